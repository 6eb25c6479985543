/* Loops whose every way out depends only on what was computed before them. */
#include "flow/loops.h"
#include "lint/hazard/hazard.h"
#include "sem/compute.h"

enum { MAX_EXAMINED = 16 }; /* values, for one guard */

struct examination {
    const struct flow *flow;
    const struct loops *loops;
    uint32_t loop;
    unsigned left;
};

static bool reads_clock(const struct flow *flow, const struct step *step)
{
    const struct operand *source =
        &step->instruction->operands[step->instruction->operand_count - 1];
    const struct binding *binding = &flow->function->bindings[source->binding];
    return source->binding &&
           (binding->kind == SYMBOL_SPECIAL || binding->symbol->origin == ORIGIN_MODULE);
}

/* Compilers leave loops that only a grid or a block of no size could go round. */
static bool is_launch_size(const struct flow *flow, uint32_t value)
{
    const struct step *step = value_step(flow, value);
    if (!step || step->signature->action != ACTION_move)
        return false;
    const struct binding *source =
        &flow->function->bindings[step->instruction->operands[1].binding];
    return source->kind == SYMBOL_SPECIAL &&
           (source->symbol->special == SPECIAL_nctaid || source->symbol->special == SPECIAL_ntid);
}

static bool is_unchanging(struct examination *examination, uint32_t number)
{
    const struct flow *flow = examination->flow;
    const struct value *value = &flow->values.items[number];
    if (value->kind == VALUE_PARAMETER ||
        (number > UNKNOWN && !loop_contains(examination->loops, examination->loop, value->block)))
        return true;
    const struct step *step = value_step(flow, number);
    if (!step || !is_lane_action(step->signature->action) || reads_clock(flow, step) ||
        !examination->left)
        return false;
    if (step->signature->action == ACTION_setp && step_use_count(step) == 1 &&
        is_launch_size(flow, step_uses(flow, step)->value))
        return false;
    examination->left--;
    for (uint32_t i = 0; i < step_use_count(step); i++)
        if (!is_unchanging(examination, step_uses(flow, step)[i].value))
            return false;
    return true;
}

struct verdict {
    const struct step *exit; /* one of them */
    bool can_end;
};

/* An edge that leaves a loop is a way out of each loop that it leaves. */
static void take_exit(struct examination *examination, struct verdict *verdicts, uint32_t from,
                      uint32_t to)
{
    const struct flow *flow = examination->flow;
    const struct loops *loops = examination->loops;
    const struct step *last = block_terminator(flow, from);
    for (uint32_t loop = loops->innermost[from]; !loop_contains(loops, loop, to);
         loop = loops->items[loop].parent) {
        struct verdict *verdict = &verdicts[loop];
        examination->loop = loop;
        examination->left = MAX_EXAMINED;
        verdict->can_end = verdict->can_end || verdict->exit || loop != loops->innermost[from] ||
                           !last || !last->instruction->guard ||
                           last->signature->action == ACTION_branch_indexed ||
                           !is_unchanging(examination, step_uses(flow, last)->value);
        verdict->exit = last;
    }
}

/* Whether every trip comes to the block. */
static bool is_on_every_trip(const struct flow *flow, const struct loops *loops, uint32_t loop,
                             uint32_t block)
{
    struct list from = list_at(flow->graph.predecessors, loops->items[loop].header);
    for (uint32_t i = 0; i < from.count; i++)
        if (loop_contains(loops, loop, from.items[i]) &&
            !dominates(&flow->dominators, block, from.items[i]))
            return false;
    return true;
}

static void *find_unchanging_loops(struct linter *linter)
{
    enum { MAX_DEPTH = 32 };
    struct flow *flow = linter->flow;
    struct list *exits = ARENA_NEW(&flow->arena, struct list);
    if (!flow->has_back_edge || !rule_enabled(linter->unit, RULE_ENDLESS_LOOP))
        return exits;
    const struct loops *loops = flow_loops(flow);
    struct examination examination = {.flow = flow, .loops = loops};
    struct verdict *verdicts = ARENA_ARRAY(&flow->arena, struct verdict, loops->whole);
    for (uint32_t block = 0; block < flow->exit_block && loops->deepest <= MAX_DEPTH; block++) {
        struct list to = list_at(flow->graph.successors, block);
        for (uint32_t i = 0; loops->innermost[block] != loops->whole && i < to.count; i++)
            if (loops->innermost[to.items[i]] != loops->innermost[block])
                take_exit(&examination, verdicts, block, to.items[i]);
    }
    uint32_t *steps = arena_alloc(&flow->arena, loops->whole * sizeof *steps);
    for (uint32_t i = 0; i < loops->whole; i++)
        if (verdicts[i].exit && !verdicts[i].can_end &&
            is_on_every_trip(flow, loops, i, verdicts[i].exit->block))
            steps[exits->count++] = (uint32_t)(verdicts[i].exit - flow->steps.items);
    exits->items = steps;
    return exits;
}

struct list unchanging_loops(struct linter *linter)
{
    return *(const struct list *)function_fact(linter, find_unchanging_loops);
}

/* Whether a call in the loop may end the thread. */
static bool has_call(const struct trace *trace, const struct visit *gap)
{
    for (const struct visit *visit = trace->visits + gap->loop_start; visit < gap; visit++)
        if (visit->action == ACTION_call)
            return true;
    return false;
}

/* The trace has a gap in such a loop only if some thread can go round it. */
void lint_endless_loops(struct linter *linter)
{
    struct flow *flow = linter->flow;
    struct list exits = unchanging_loops(linter);
    if (!exits.count)
        return;
    const struct loops *loops = flow_loops(flow);
    const struct step **exit_of = ARENA_ARRAY(&flow->arena, const struct step *, loops->whole);
    for (uint32_t i = 0; i < exits.count; i++)
        exit_of[loops->innermost[flow->steps.items[exits.items[i]].block]] =
            &flow->steps.items[exits.items[i]];
    const struct trace *trace = function_trace(linter);
    EACH_VISIT (visit, trace) {
        const struct step *exit = visit->is_gap ? exit_of[visit->loop] : NULL;
        if (!exit || has_call(trace, visit) || !is_new_finding(linter, exit, RULE_ENDLESS_LOOP))
            continue;
        const struct operand *guard = exit->instruction->guard;
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_ENDLESS_LOOP, guard->span,
                   "only '%s' can end this loop, and nothing in the loop changes it",
                   reg_text(linter, guard->binding));
        const struct step *test = value_step(flow, step_uses(flow, exit)->value);
        if (test)
            add_note(linter->unit, diagnostic, step_span(test), "it is set here");
        add_help(linter->unit, diagnostic, "step the counter, or load the flag, inside the loop");
    }
}
