/* What the hazard lints share. */
#ifndef PTXKIT_LINT_HAZARD_HAZARD_H
#define PTXKIT_LINT_HAZARD_HAZARD_H

#include "flow/loops.h"
#include "flow/solve.h"
#include "lint/linter.h"
#include "value/trace.h"

const struct trace *function_trace(struct linter *linter);

/* Whether a visit is a call of a function that may wait, copy or order memory. */
bool is_loud_call(struct linter *linter, const struct visit *visit);

/* A module_fact() is known by its maker, so each map needs a maker of its own that calls this. */
struct map *new_module_map(struct linter *linter);

/* A loop brings the same step up again and again. This is true once for each step and rule. */
bool is_new_finding(struct linter *linter, const struct step *step, enum rule rule);

/* "5", or "(5, 1)". */
const char *thread_name(struct linter *linter, uint32_t thread);

/* The steps that are the only way out of a loop, and whose guards nothing in it changes. */
struct list unchanging_loops(struct linter *linter);

static inline const struct symbol *base_symbol(const struct flow *flow,
                                               const struct quantity *address)
{
    return address->base ? flow->function->bindings[address->base].symbol : NULL;
}

/* Results and parameters are a function's first bindings. */
static inline uint32_t first_parameter(const struct function *function)
{
    return 1 + (function->bindings[1].symbol->origin == ORIGIN_RESULT
                    ? function->prototype.result_count
                    : 0);
}

static inline uint32_t parameter_binding(const struct function *function, uint32_t place)
{
    return first_parameter(function) + place;
}

static inline uint32_t parameter_place(const struct function *function, uint32_t binding)
{
    return binding - first_parameter(function);
}

/* The step that computes the value, unless it is a merge or comes from outside. */
static inline const struct step *value_step(const struct flow *flow, uint32_t value)
{
    const struct value *at = &flow->values.items[value];
    return at->kind == VALUE_WRITE ? &flow->steps.items[at->step] : NULL;
}

static inline struct span visit_span(const struct visit *visit)
{
    return visit->step->instruction->mnemonic_span;
}

/* Whether one launch can bring all the threads of both visits to them. */
static inline bool can_both_run(const struct visit *a, const struct visit *b)
{
    return premise_admits_all(a->who->premise) && premise_admits_all(b->who->premise) &&
           premises_agree(a->who->premise, b->who->premise);
}

#endif
