#include "lint/hazard/hazard.h"

static void *new_tracer(struct linter *linter)
{
    return tracer_new(linter->unit->job, &linter->unit->names);
}

static void *make_trace(struct linter *linter)
{
    static const enum rule of_any_address[] = {RULE_GLOBAL_CVTA, RULE_SUSPECT_ADDRESS,
                                               RULE_MAYBE_MISALIGNED, RULE_MAYBE_NONCOHERENT_LOAD};
    struct trace_wishes wishes = {.every_guard = rule_enabled(linter->unit, RULE_MAYBE_DIVERGENT) ||
                                                 rule_enabled(linter->unit, RULE_EXIT_BEFORE_SYNC),
                                  .steps = unchanging_loops(linter)};
    for (size_t i = 0; i < COUNT_OF(of_any_address); i++)
        wishes.every_address |= rule_enabled(linter->unit, of_any_address[i]);
    return (void *)trace_function(module_fact(linter, new_tracer), linter->flow, &wishes);
}

const struct trace *function_trace(struct linter *linter)
{
    return function_fact(linter, make_trace);
}

bool is_loud_call(struct linter *linter, const struct visit *visit)
{
    if (visit->action != ACTION_call)
        return false;
    const struct symbol *callee = step_callee(linter->flow, visit->step);
    return !callee || !function_is_quiet(module_fact(linter, new_tracer), callee);
}

struct map *new_module_map(struct linter *linter)
{
    struct map *map = ARENA_NEW(&linter->unit->arena, struct map);
    map->job = linter->unit->job;
    return map;
}

static void *new_findings(struct linter *linter)
{
    return new_module_map(linter);
}

bool is_new_finding(struct linter *linter, const struct step *step, enum rule rule)
{
    uint32_t *count =
        map_slot(module_fact(linter, new_findings), (uint64_t)step_span(step).begin << 16 | rule);
    return !(*count)++;
}

const char *thread_name(struct linter *linter, uint32_t thread)
{
    return shape_thread_text(&linter->flow->arena, &function_trace(linter)->shape, thread);
}
