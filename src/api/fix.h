/* check --fix. */
#ifndef PTXKIT_API_FIX_H
#define PTXKIT_API_FIX_H

#include "check/check.h"

/* Applies the certain fixes to the unit's source, and gives their number. It takes only fixes for
 * what ptxas rejects, so valid code never changes. It adds no diagnostic to the unit. */
uint32_t fix_source(struct unit *unit, const struct check_options *options);

#endif
