/* What a value depends on, from the text alone. It only decides what is worth evaluating, so it may
 * be wrong at the cost of a finding, but for one thing: a value with no DEPENDS_ON_THREAD,
 * DEPENDS_ON_PATH or DEPENDS_ON_DATA is the same in all threads. */
#include "sem/compute.h"
#include "value/slice.h"

enum { MAX_DEPTH = 48, IS_FOUND = 0x80 };

static unsigned find(const struct flow *flow, uint8_t *memo, uint32_t value, unsigned depth);

static unsigned of_source(const struct flow *flow, const struct step *step)
{
    const struct operand *source = &step->instruction->operands[1];
    const struct binding *binding = &flow->function->bindings[source->binding];
    if (operand_has_items(source))
        return DEPENDS_ON_PATH;
    if (!source->binding || binding->kind != SYMBOL_SPECIAL)
        return 0;
    if (binding->symbol->spread != SPREAD_BLOCK)
        return DEPENDS_ON_THREAD;
    return binding->symbol->special == SPECIAL_ntid ? 0 : DEPENDS_ON_LAUNCH;
}

/* One known side of `and` or `or` still sorts threads, and low bits are often known. */
static unsigned of_logic(const struct step *step, unsigned all, bool has_known_side)
{
    const struct operand *mask = &step->instruction->operands[2];
    if (step->signature->types[0] == TYPE_pred)
        return has_known_side ? all | HAS_KNOWN_PART : all;
    return mask->kind == OPERAND_INTEGER && mask->bits < MAX_THREADS && all & DEPENDS_ON_THREAD
               ? all & ~(unsigned)DEPENDS_ON_LAUNCH
               : all;
}

static unsigned of_step(const struct flow *flow, uint8_t *memo, const struct step *step,
                        unsigned depth)
{
    const struct signature *signature = step->signature;
    enum action action = signature->action;
    if (action == ACTION_load && signature->spaces[0] == SPACE_param)
        return flow->function->is_kernel && !step_use_count(step) ? DEPENDS_ON_LAUNCH
                                                                  : DEPENDS_ON_DATA;
    if (action == ACTION_elect)
        return DEPENDS_ON_THREAD;
    if (action == ACTION_mbarrier_wait)
        return 0;
    bool is_load =
        action == ACTION_load && signature->spaces[0] && signature->spaces[0] != SPACE_local;
    if (!is_load && !is_lane_action(action) && action != ACTION_shuffle && action != ACTION_store &&
        (action < ACTION_to_generic || action > ACTION_rank_of))
        return DEPENDS_ON_DATA;
    unsigned all = action == ACTION_move || action == ACTION_convert ? of_source(flow, step) : 0;
    bool has_known_side = false;
    const struct use *uses = step_uses(flow, step);
    for (uint32_t i = step_has_guard(step); i < step_use_count(step); i++) {
        unsigned one = find(flow, memo, uses[i].value, depth);
        has_known_side |= may_sort_threads(one);
        all |= one;
    }
    if (is_load)
        return all & (DEPENDS_ON_THREAD | DEPENDS_ON_DATA) ? DEPENDS_ON_DATA
                                                           : all | DEPENDS_ON_LAUNCH;
    return action == ACTION_and || action == ACTION_or ? of_logic(step, all, has_known_side) : all;
}

static unsigned find(const struct flow *flow, uint8_t *memo, uint32_t value, unsigned depth)
{
    if (memo[value])
        return memo[value] & ~(unsigned)IS_FOUND;
    const struct value *at = &flow->values.items[value];
    unsigned found = DEPENDS_ON_PATH;
    if (depth == MAX_DEPTH)
        return found;
    if (at->kind == VALUE_WRITE) {
        found = of_step(flow, memo, &flow->steps.items[at->step], depth + 1);
    } else if (at->kind < VALUE_WRITE) {
        found = DEPENDS_ON_DATA;
    } else {
        memo[value] = IS_FOUND | DEPENDS_ON_PATH;
        found |= find(flow, memo, value_inputs(flow, at).items[0], depth + 1);
    }
    memo[value] = (uint8_t)(found | IS_FOUND);
    return found;
}

unsigned dependence_of(const struct flow *flow, uint8_t *memo, uint32_t value)
{
    return find(flow, memo, value, 0);
}
