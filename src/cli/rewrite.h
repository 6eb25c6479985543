/* What fmt and normalize share: where the new text goes. */
#ifndef PTXKIT_CLI_REWRITE_H
#define PTXKIT_CLI_REWRITE_H

#include "cli/task.h"

struct rewrite_options {
    struct options shared;
    bool write, check, diff;
    /* False, after a report, if the file has errors. */
    bool (*produce)(const struct settings *settings, struct unit *unit, struct buffer *out);
    /* Whether the text may replace the file. */
    bool (*verify)(const struct settings *settings, struct unit *unit, const struct buffer *text);
    const char *participle; /* "formatted" */
};

/* -w, --check and --diff, as a child of the command's own parser. */
extern const struct argp rewrite_argp;

enum status rewrite_files(const struct rewrite_options *options);

#endif
