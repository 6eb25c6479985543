/* diff: what really differs between two modules. */
#ifndef PTXKIT_EMIT_DIFF_DIFF_H
#define PTXKIT_EMIT_DIFF_DIFF_H

#include "ast/ast.h"
#include "base/unit.h"

struct diff_options {
    uint32_t context; /* statements */
    bool strip_debug;
};

/* A module that was checked whole and has no errors. */
struct version {
    struct unit *unit;
    struct module module;
};

struct hunk {
    const char *function;         /* or "" */
    uint32_t old_line, old_count; /* the source line of its first statement; how many it has */
    uint32_t new_line, new_count;
    const char *text; /* lines that start with ' ', '-' or '+' */
};

struct difference {
    VECTOR(struct hunk) hunks;
};

/* No hunks means that the modules are the same but for what docs/normalize.md lists. Both units
 * belong to one job. */
struct difference diff_modules(const struct version *old, const struct version *new,
                               const struct diff_options *options);

#endif
