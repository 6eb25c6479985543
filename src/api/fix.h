/* check --fix. */
#ifndef PTXKIT_API_FIX_H
#define PTXKIT_API_FIX_H

#include "check/check.h"

struct applied_fix {
    enum rule rule;
    struct position position;
    const char *old_text, *new_text; /* whole words, so that neither is empty */
};

struct repair {
    VECTOR(struct applied_fix) fixes; /* in source order */
    struct buffer text;               /* the new source, if there are fixes */
};

/* Applies the certain fixes to a copy of the unit's source. It takes only fixes for what ptxas
 * rejects, so valid code never changes, and only those that leave their statement right. */
struct repair repair_source(struct unit *unit, const struct check_options *options);

#endif
