/* The state of one host file's check. */
#ifndef PTXKIT_INLINE_DRIVER_H
#define PTXKIT_INLINE_DRIVER_H

#include "inline/inline.h"
#include "inline/trial.h"

struct driver {
    struct unit *unit;
    const struct check_options *options;
    struct host_file *file;
    struct neighbours neighbours;
    struct asm_counts counts;
    struct job scratch; /* the trial or the module at hand */
    uint32_t offset;    /* where that stands in the file */
    struct trial trial;
    struct map published; /* by place and message, since readings share their text */
    struct map fates;     /* see report.c */
};

/* statements.c and modules.c */
void check_asm_statements(struct driver *driver);
void check_embedded_file(struct driver *driver, const struct embedded_file *file);

/* Makes a draft's diagnostic the user's, unless it repeats one or is ignored: a comment on the
 * first or last line of `whole` covers all of it. Gives the copy, or null. */
struct diagnostic *publish_draft(struct driver *driver, const struct diagnostic *draft,
                                 struct span whole, struct span macro_use);

void count_checked(struct driver *driver, const struct asm_statement *statement);
void count_skipped(struct driver *driver, struct skip skip);

/* Counts and reports the skips, once it is known which macros were checked where they are used. */
void report_skips(struct driver *driver);

#endif
