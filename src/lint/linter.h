/* What a lint is given. To add one, write lint_NAME() in a file of its own, list it in lints.def
 * and local.mk, and give it an entry in base/rules/ and a test in testsuite/expect/lint/. */
#ifndef PTXKIT_LINT_LINTER_H
#define PTXKIT_LINT_LINTER_H

#include "check/check.h"
#include "flow/flow.h"

struct linter;

typedef void *fact_maker(struct linter *linter);

struct facts {
    VECTOR(struct fact) made;
};

struct linter {
    struct unit *unit;
    const struct check_options *options;
    struct flow *flow;           /* of the function at hand; stale at the end of the module */
    const struct target *target; /* of the latest .target, or else the option; may be null */
    const struct declaration *declaration; /* for a DECLARATION_LINT */
    struct facts function_facts, module_facts;
};

/* What lints share. These call `make` the first time that they are given it for this function, or
 * this module, and afterwards return the same pointer. Allocate a function's facts from
 * flow->arena and a module's from unit->arena. */
void *function_fact(struct linter *linter, fact_maker *make);
void *module_fact(struct linter *linter, fact_maker *make);

/* The name of one of the function's bindings, for messages. */
const char *reg_text(const struct linter *linter, uint32_t reg);

#define LINT(name, ...) void lint_##name(struct linter *linter);
#define DECLARATION_LINT LINT
#define MODULE_LINT LINT
#include "lint/lints.def"
#undef MODULE_LINT
#undef DECLARATION_LINT
#undef LINT

#endif
