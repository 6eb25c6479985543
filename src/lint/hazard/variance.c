#include "lint/hazard/variance.h"

#include "flow/comparison.h"
#include "lint/hazard/lanes.h"

struct varying {
    enum variance variance;
    uint32_t source; /* a step */
};

struct variances {
    struct propagation propagation;
    struct linter *linter;
    struct varying *values;
};

static struct varying wider(struct varying a, struct varying b)
{
    return b.variance > a.variance ? b : a;
}

static struct varying special_variance(struct linter *linter, const struct step *step)
{
    struct varying varying = {VARIES_NOT, (uint32_t)(step - linter->flow->steps.items)};
    const struct operand *source = step_operand(step, step->instruction->operand_count - 1);
    if (source->kind != OPERAND_NAME || !operand_names(linter->flow, source, SYMBOL_SPECIAL))
        return varying;
    enum spread spread = operand_binding(linter->flow, source)->symbol->spread;
    enum thread_index index = thread_index_of(linter, source);
    const struct shape *shape = block_shape(linter);
    if (spread == SPREAD_BLOCK || shape->threads == 1)
        return varying;
    if (index == INDEX_X || index == INDEX_LANE)
        varying.variance = VARIES_AS_INDEX;
    else if (spread == SPREAD_WARP || (index && shape->extents[0] % WARP_SIZE == 0))
        varying.variance = VARIES_BY_WARP;
    else
        varying.variance = VARIES_BY_LANE;
    return varying;
}

/* What becomes of an index that meets a constant. */
static enum variance index_variance(struct linter *linter, const struct step *step)
{
    enum opcode opcode = step->signature->opcode;
    uint32_t lanes[WARP_SIZE];
    if (opcode == OP_mov || opcode == OP_cvt || opcode == OP_add || opcode == OP_mad)
        return VARIES_AS_INDEX;
    if (step->instruction->operand_count < 3)
        return VARIES_BY_LANE;
    const struct operand *second = step_operand(step, 2);
    if (second->kind != OPERAND_INTEGER && !lane_values(linter, step, second, lanes))
        return VARIES_BY_LANE;
    uint64_t constant = second->kind == OPERAND_INTEGER ? second->bits : lanes[WARP_SIZE - 1];
    unsigned outcomes = comparison_outcomes(step->signature) & (LESS | EQUAL | GREATER);
    bool drops_lane = false;
    if (opcode == OP_shr || opcode == OP_bfe)
        drops_lane = constant >= 5;
    else if (opcode == OP_div || opcode == OP_and || outcomes == LESS ||
             outcomes == (GREATER | EQUAL))
        drops_lane = constant % WARP_SIZE == 0;
    else if (outcomes == GREATER || outcomes == (LESS | EQUAL))
        drops_lane = constant % WARP_SIZE == WARP_SIZE - 1;
    if (opcode == OP_and && constant % WARP_SIZE == WARP_SIZE - 1)
        return VARIES_AS_INDEX;
    return drops_lane ? VARIES_BY_WARP : VARIES_BY_LANE;
}

/* Whether a setp compares %tid.x with a limit that no thread of the block reaches. */
static bool is_past_block(struct linter *linter, const struct step *step)
{
    const struct step *source =
        value_step(linter->flow, value_read(linter->flow, step, step_operand(step, 1)));
    const struct operand *limit = step_operand(step, 2);
    uint32_t threads = block_shape(linter)->threads;
    if (!threads || !source || source->signature->opcode != OP_mov ||
        limit->kind != OPERAND_INTEGER || step->instruction->operand_count != 3 ||
        !thread_index_of(linter, step_operand(source, 1)))
        return false;
    unsigned outcomes = comparison_outcomes(step->signature);
    return limit->bits >= threads - (!(outcomes & LESS) == !(outcomes & EQUAL));
}

static struct varying result_variance(const struct variances *variances, const struct step *step)
{
    const struct flow *flow = variances->propagation.flow;
    const struct signature *signature = step->signature;
    if (has_effect(signature, EFFECT_barrier))
        return (struct varying){0};
    /* Threads leave a wait for an mbarrier at different times, but they all leave it. */
    if (has_effect(signature, EFFECT_varying))
        return (struct varying){has_effect(signature, EFFECT_ordering) ? VARIES_NOT
                                                                       : VARIES_BY_LANE,
                                (uint32_t)(step - flow->steps.items)};
    struct varying varying = special_variance(variances->linter, step);
    for (uint32_t i = step->instruction->guard != NULL; i < step_use_count(step); i++)
        varying = wider(varying, variances->values[step_uses(flow, step)[i].value]);
    bool is_broadcast = signature->opcode == OP_shfl &&
                        !variances->values[value_read(flow, step, step_operand(step, 2))].variance;
    if (varying.variance > VARIES_BY_WARP &&
        (has_effect(signature, EFFECT_uniform) || is_broadcast))
        varying.variance = VARIES_BY_WARP;
    if (varying.variance && signature->opcode == OP_setp && is_past_block(variances->linter, step))
        return (struct varying){0};
    if (varying.variance == VARIES_AS_INDEX)
        varying.variance = index_variance(variances->linter, step);
    if (varying.variance == VARIES_BY_WARP &&
        block_shape(variances->linter)->threads - 1 < WARP_SIZE)
        varying.variance = VARIES_NOT;
    return varying;
}

static bool widen(struct variances *variances, uint32_t value, struct varying varying)
{
    bool rises = varying.variance > variances->values[value].variance;
    variances->values[value] = wider(variances->values[value], varying);
    return rises;
}

static bool transfer(struct propagation *self, const struct step *step)
{
    struct variances *variances = (struct variances *)self;
    struct varying varying = result_variance(variances, step);
    bool changed = false;
    for (uint32_t i = 0; i < step->write_count; i++)
        changed |= widen(variances, step->first_write + i, varying);
    return changed;
}

/* Of a guard, and of a jump table's index. */
static struct varying choice_variance(const struct variances *variances, const struct step *step)
{
    const struct use *uses = step_uses(variances->propagation.flow, step);
    struct varying varying = {0};
    if (step->instruction->guard)
        varying = variances->values[uses[0].value];
    if (step->signature->opcode == OP_brx && step_use_count(step))
        varying = wider(varying, variances->values[uses[step_use_count(step) - 1].value]);
    if (varying.variance == VARIES_AS_INDEX)
        varying.variance = VARIES_BY_LANE;
    return varying;
}

/* A merge also varies as the choice between its inputs does. */
static bool join(struct propagation *self, uint32_t value, uint32_t input)
{
    struct variances *variances = (struct variances *)self;
    const struct flow *flow = self->flow;
    const struct value *merge = &flow->values.items[value];
    const struct step *chooser = NULL;
    if (merge->kind == VALUE_GUARDED)
        chooser = &flow->steps.items[merge->step];
    else if (merge->kind == VALUE_PHI && value_inputs(flow, merge).count == 2) {
        struct list from = list_at(flow->graph.predecessors, merge->block);
        if (!edge_goes_back(flow, from.items[0], merge->block) &&
            !edge_goes_back(flow, from.items[1], merge->block))
            chooser = block_terminator(flow, flow->dominators.parent[merge->block]);
    }
    struct varying varying = variances->values[input];
    return widen(variances, value,
                 chooser ? wider(varying, choice_variance(variances, chooser)) : varying);
}

static void *find_variances(struct linter *linter)
{
    struct flow *flow = linter->flow;
    struct variances *variances = ARENA_NEW(&flow->arena, struct variances);
    *variances = (struct variances){{.transfer = transfer, .join = join, .flow = flow},
                                    linter,
                                    ARENA_ARRAY(&flow->arena, struct varying, flow->values.count)};
    propagate(&variances->propagation);
    return variances;
}

const struct step *guard_source(struct linter *linter, const struct step *step)
{
    struct varying varying = choice_variance(function_fact(linter, find_variances), step);
    return varying.variance ? &linter->flow->steps.items[varying.source] : NULL;
}

static bool improves(const struct divergence *known, const struct divergence *other)
{
    return other->split && (!known->split || (known->only_stops && !other->only_stops));
}

/* How a block is affected by the branch that ends one of its deciders. */
static struct divergence decided(struct linter *linter, const struct control *control,
                                 uint32_t decider, uint32_t block, enum variance least)
{
    const struct flow *flow = linter->flow;
    const struct step *branch = block_terminator(flow, decider);
    if (!branch || choice_variance(function_fact(linter, find_variances), branch).variance < least)
        return (struct divergence){0};
    struct list to = list_at(flow->graph.successors, decider);
    uint32_t detour =
        to.items[to.count > 1 && dominates(&control->post_dominators, block, to.items[0])];
    return (struct divergence){branch, guard_source(linter, branch), detour,
                               to.count == 2 && block_only_stops(flow, detour)};
}

/* A block diverges if a decider's branch varies, or if the decider itself diverges. */
static struct divergence *find_divergences(struct linter *linter, const struct control *control,
                                           enum variance least)
{
    struct flow *flow = linter->flow;
    struct divergence *blocks = ARENA_ARRAY(&flow->arena, struct divergence, flow->blocks.count);
    struct list order = flow->dominators.order;
    /* The second round carries a loop's exit test back to the blocks before it. */
    for (uint32_t i = 0; control->is_complete && i < 2 * order.count; i++) {
        uint32_t block = order.items[i % order.count];
        struct list deciders = list_at(control->deciders, block);
        for (uint32_t j = 0; j < deciders.count; j++) {
            struct divergence direct = decided(linter, control, deciders.items[j], block, least);
            if (improves(&blocks[block], &direct))
                blocks[block] = direct;
            if (improves(&blocks[block], &blocks[deciders.items[j]]))
                blocks[block] = blocks[deciders.items[j]];
        }
    }
    return blocks;
}

struct divergences {
    const struct divergence *by_warp, *by_lane;
};

static void *find_all_divergences(struct linter *linter)
{
    struct control control = find_control(linter->flow);
    struct divergences all = {find_divergences(linter, &control, VARIES_BY_WARP),
                              find_divergences(linter, &control, VARIES_BY_LANE)};
    return arena_copy(&linter->flow->arena, &all, sizeof all);
}

struct divergence step_divergence(struct linter *linter, const struct step *step,
                                  enum variance least)
{
    if (choice_variance(function_fact(linter, find_variances), step).variance >= least)
        return (struct divergence){step, guard_source(linter, step), NO_INDEX, false};
    const struct divergences *all = function_fact(linter, find_all_divergences);
    return (least == VARIES_BY_WARP ? all->by_warp : all->by_lane)[step->block];
}
