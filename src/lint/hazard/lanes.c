#include "lint/hazard/lanes.h"

#include "flow/comparison.h"

enum { MAX_EVALUATED = 24, MAX_SOURCES = 3 };

static void *find_shape(struct linter *linter)
{
    struct shape *shape = ARENA_NEW(&linter->flow->arena, struct shape);
    *shape = (struct shape){{WARP_SIZE, 1, 1}, 0, UINT32_MAX};
    for (const struct directive *at = linter->flow->function->prototype.directives; at;
         at = at->next) {
        if (at->kind != DIRECTIVE_REQNTID && at->kind != DIRECTIVE_MAXNTID)
            continue;
        shape->threads = 1;
        for (uint32_t i = 0; i < at->number_count && i < COUNT_OF(shape->extents); i++) {
            uint32_t extent = at->numbers[i] - 1 < 1024 ? (uint32_t)at->numbers[i] : 1024;
            shape->threads *= extent;
            if (at->kind == DIRECTIVE_REQNTID)
                shape->extents[i] = extent;
        }
        shape->lanes = shape->threads < WARP_SIZE ? (1U << shape->threads) - 1 : UINT32_MAX;
    }
    return shape;
}

const struct shape *block_shape(struct linter *linter)
{
    return function_fact(linter, find_shape);
}

struct evaluation {
    struct linter *linter;
    unsigned left; /* steps that it may still look at, which also bounds the recursion */
};

static bool index_values(struct linter *linter, enum thread_index index, uint32_t *values)
{
    const struct shape *shape = block_shape(linter);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = index == INDEX_LANE ? lane
                       : index == INDEX_X  ? lane % shape->extents[0]
                                           : lane / shape->extents[0];
    return index == INDEX_LANE || index == INDEX_X ||
           (index == INDEX_Y && shape->extents[1] > 1 && shape->extents[2] == 1);
}

/* How many operands an instruction reads, or 0 if it is not one that apply() knows. */
static unsigned source_count(const struct step *step)
{
    const struct signature *signature = step->signature;
    enum type type = signature->types[0];
    if (!signature_is_integral(signature) || (type != TYPE_pred && type_bits(type) != 32))
        return 0;
    switch (signature->opcode) {
    case OP_mov:
    case OP_not:
        return 1;
    case OP_mul:
        return has_modifier(signature, MOD_lo) ? 2 : 0;
    case OP_setp:
        return step->instruction->operand_count == 3 ? 2 : 0;
    case OP_add:
    case OP_sub:
    case OP_and:
    case OP_or:
    case OP_xor:
    case OP_shl:
    case OP_shr:
    case OP_div:
    case OP_rem:
        return 2;
    case OP_selp:
        return 3;
    default:
        return 0;
    }
}

static uint32_t apply(enum opcode opcode, bool is_signed, uint32_t a, uint32_t b, uint32_t c)
{
    int64_t left = is_signed ? (int32_t)a : (int64_t)a, right = is_signed ? (int32_t)b : (int64_t)b;
    switch (opcode) {
    case OP_not:
        return ~a;
    case OP_add:
        return a + b;
    case OP_sub:
        return a - b;
    case OP_mul:
        return a * b;
    case OP_and:
        return a & b;
    case OP_or:
        return a | b;
    case OP_xor:
        return a ^ b;
    case OP_shl:
        return b < 32 ? a << b : 0;
    case OP_shr:
        return (uint32_t)(left >> (b < 32 ? b : 32));
    case OP_div:
        return b ? (uint32_t)(left / right) : 0;
    case OP_rem:
        return b ? (uint32_t)(left % right) : 0;
    case OP_selp:
        return c ? a : b;
    case OP_setp:
        return left < right ? LESS : left == right ? EQUAL : GREATER;
    default:
        return a;
    }
}

static bool evaluate(struct evaluation *evaluation, const struct step *step,
                     const struct operand *operand, uint32_t *values);

static bool evaluate_value(struct evaluation *evaluation, uint32_t value, uint32_t *values)
{
    const struct flow *flow = evaluation->linter->flow;
    const struct step *step = value_step(flow, value);
    unsigned count = step && evaluation->left ? source_count(step) : 0;
    if (!count || step_operand(step, 0)->kind == OPERAND_VECTOR)
        return false;
    evaluation->left--;
    uint32_t sources[MAX_SOURCES][WARP_SIZE];
    for (unsigned i = 0; i < count; i++)
        if (!evaluate(evaluation, step, step_operand(step, i + 1), sources[i]))
            return false;
    const struct signature *signature = step->signature;
    unsigned outcomes = comparison_outcomes(signature);
    const struct operand *result = step_operand(step, 0);
    bool is_negated =
        result->kind == OPERAND_PAIR && flow->values.items[value].operand != result->items;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t bits = apply(signature->opcode, signature->types[0] == TYPE_s32, sources[0][lane],
                              sources[count > 1][lane], sources[count - 1][lane]);
        if (signature->opcode == OP_setp)
            bits = ((bits & outcomes) != 0) != is_negated;
        values[lane] = signature->types[0] == TYPE_pred ? bits & 1 : bits;
    }
    return true;
}

static bool evaluate(struct evaluation *evaluation, const struct step *step,
                     const struct operand *operand, uint32_t *values)
{
    const struct flow *flow = evaluation->linter->flow;
    if (operand->kind == OPERAND_INTEGER) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            values[lane] = (uint32_t)operand->bits;
        return true;
    }
    if (operand->kind != OPERAND_NAME)
        return false;
    enum thread_index index = thread_index_of(evaluation->linter, operand);
    if (index)
        return index_values(evaluation->linter, index, values);
    if (operand->selector || !evaluate_value(evaluation, value_read(flow, step, operand), values))
        return false;
    for (uint32_t lane = 0; operand->flags & OPERAND_NOT && lane < WARP_SIZE; lane++)
        values[lane] = !values[lane];
    return true;
}

bool lane_values(struct linter *linter, const struct step *step, const struct operand *operand,
                 uint32_t values[WARP_SIZE])
{
    struct evaluation evaluation = {linter, MAX_EVALUATED};
    return evaluate(&evaluation, step, operand, values);
}

bool block_only_stops(const struct flow *flow, uint32_t block)
{
    if (block == flow->exit_block)
        return true;
    const struct step *first = &flow->steps.items[flow->blocks.items[block].first_step];
    return has_effect(first->signature, EFFECT_stop) && !first->instruction->guard;
}

/* Leaves those for whom the guarded step `runs`, or does not. */
static void narrow(struct linter *linter, struct arrivals *arrivals, const struct step *guarded,
                   bool runs, uint32_t detour)
{
    uint32_t values[WARP_SIZE], kept = 0;
    if (!lane_values(linter, guarded, guarded->instruction->guard, values)) {
        arrivals->is_exact = false;
        return;
    }
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        kept |= (uint32_t)((values[lane] != 0) == runs) << lane;
    uint32_t lost = arrivals->lanes & ~kept;
    arrivals->lanes &= kept;
    if (!lost || (detour != NO_INDEX && block_only_stops(linter->flow, detour)))
        return;
    arrivals->split = guarded;
    arrivals->detour = detour;
    arrivals->absent |= lost;
}

/* The only block from which this one is entered, other than round a loop; or NO_INDEX. */
static uint32_t only_way_in(const struct flow *flow, uint32_t block)
{
    struct list from = list_at(flow->graph.predecessors, block);
    uint32_t way = NO_INDEX;
    for (uint32_t i = 0; i < from.count; i++) {
        if (dominates(&flow->dominators, block, from.items[i]))
            continue;
        if (way != NO_INDEX)
            return NO_INDEX;
        way = from.items[i];
    }
    return way;
}

static struct arrivals enter(struct linter *linter, uint32_t block, struct arrivals arrivals)
{
    const struct flow *flow = linter->flow;
    uint32_t from = only_way_in(flow, block);
    struct list to = from == NO_INDEX ? (struct list){0} : list_at(flow->graph.successors, from);
    bool taken;
    const struct step *guarded = to.count == 2 ? edge_guard(flow, from, block, &taken) : NULL;
    if (guarded)
        narrow(linter, &arrivals, guarded, taken, to.items[to.items[0] == block]);
    else if (to.count != 1)
        arrivals.is_exact = false;
    return arrivals;
}

/* Filled in on demand, down the dominator tree. */
struct block_arrivals {
    struct arrivals *arrivals;
    bool *is_known;
    uint32_t *stack;
};

static void *new_block_arrivals(struct linter *linter)
{
    struct arena *arena = &linter->flow->arena;
    size_t count = linter->flow->blocks.count;
    struct block_arrivals blocks = {arena_alloc(arena, count * sizeof(struct arrivals)),
                                    ARENA_ARRAY(arena, bool, count),
                                    arena_alloc(arena, count * sizeof(uint32_t))};
    blocks.arrivals[ENTRY_BLOCK] = (struct arrivals){.lanes = block_shape(linter)->lanes,
                                                     .is_exact = linter->flow->function->is_kernel};
    blocks.is_known[ENTRY_BLOCK] = true;
    return arena_copy(arena, &blocks, sizeof blocks);
}

struct arrivals step_arrivals(struct linter *linter, const struct step *step)
{
    const struct block_arrivals *blocks = function_fact(linter, new_block_arrivals);
    uint32_t block = step->block, depth = 0;
    for (; !blocks->is_known[block]; block = linter->flow->dominators.parent[block])
        blocks->stack[depth++] = block;
    struct arrivals arrivals = blocks->arrivals[block];
    while (depth) {
        block = blocks->stack[--depth];
        arrivals = blocks->arrivals[block] = enter(linter, block, arrivals);
        blocks->is_known[block] = true;
    }
    if (step->instruction->guard)
        narrow(linter, &arrivals, step, true, NO_INDEX);
    return arrivals;
}
