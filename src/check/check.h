/* ptxas's verdict: names, types, module rules and gates. It also annotates the AST. */
#ifndef PTXKIT_CHECK_CHECK_H
#define PTXKIT_CHECK_CHECK_H

#include "ast/ast.h"
#include "base/unit.h"

/* Zero is the default. */
struct check_options {
    const struct target *arch; /* the GPU that it will be assembled for, or null */
    enum dialect dialect;
    bool keep_bodies, keep_headless; /* as in parse_options */
    /* The text stands inside a module that we cannot see, as inline asm does: it needs no header,
     * the version is unknown and the target is `arch`. */
    bool is_fragment;
};

/* Parses and checks the unit's source. The listener, if any, gets each item once it is checked. */
void check_source(struct unit *unit, const struct check_options *options,
                  struct item_listener *listener);

/* The same, keeping everything. */
struct module check_source_whole(struct unit *unit, const struct check_options *options);

/* Checks a module that was built without text. Its spans may all be zero. */
void check_module(struct unit *unit, const struct check_options *options, struct module *module);

#endif
