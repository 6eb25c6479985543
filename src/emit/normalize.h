/* normalize: one text for one program, printed from the AST. */
#ifndef PTXKIT_EMIT_NORMALIZE_H
#define PTXKIT_EMIT_NORMALIZE_H

#include "check/check.h"

struct normalize_options {
    bool keep_names, keep_comments, strip_debug;
};

/* Checks the source and prints it. False if it has errors. */
bool normalize_source(struct unit *unit, const struct check_options *checking,
                      const struct normalize_options *options, struct buffer *out);

/* Prints a module that has passed check_module. */
void normalize_module(struct unit *unit, const struct module *module,
                      const struct normalize_options *options, struct buffer *out);

#endif
