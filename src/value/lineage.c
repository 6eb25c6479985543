/* Most addresses are a pointer parameter plus a scaled index, and nothing can be proved of them.
 * This tells those from the rest at a few nanoseconds each, so that they need not be evaluated. */
#include "value/slice.h"

enum { MAX_DEPTH = 24 };

static struct lineage trace_back(const struct flow *flow, struct lineage *memo, uint32_t value,
                                 unsigned depth);

static struct lineage of_operand(const struct flow *flow, struct lineage *memo,
                                 const struct step *step, uint32_t index, unsigned depth)
{
    const struct operand *operand = &step->instruction->operands[index];
    if (operand_is_literal(operand))
        return (struct lineage){.zeros = ALL_BITS};
    if (operand->kind == OPERAND_ELEMENT)
        operand = operand->items;
    enum symbol_kind kind = flow->function->bindings[operand->binding].kind;
    if (operand->binding && (kind == SYMBOL_VARIABLE || kind == SYMBOL_FUNCTION))
        return (struct lineage){operand->binding, .has_space = true, .zeros = ALL_BITS};
    return trace_back(flow, memo, value_read(flow, step, operand), depth);
}

static struct lineage together(struct lineage a, struct lineage b)
{
    struct lineage sum = a.has_space || (a.root && !b.has_space) ? a : b;
    sum.zeros = a.zeros < b.zeros ? a.zeros : b.zeros;
    return sum;
}

static struct lineage of_product(const struct step *step)
{
    const struct operand *factor = &step->instruction->operands[2];
    if (factor->kind != OPERAND_INTEGER)
        return (struct lineage){.zeros = ALL_BITS};
    bool is_shift = step->signature->action == ACTION_shl;
    return (struct lineage){.zeros =
                                (uint8_t)(is_shift ? factor->bits % 64 : low_zeros(factor->bits))};
}

static struct lineage of_load(const struct flow *flow, struct lineage *memo,
                              const struct step *step, unsigned depth)
{
    const struct operand *address = &step->instruction->operands[1];
    const struct binding *binding = &flow->function->bindings[address->binding];
    if (!address->binding || binding->kind != SYMBOL_VARIABLE || binding->space != SPACE_param)
        return (struct lineage){.zeros = ALL_BITS};
    if (binding->symbol->origin != ORIGIN_PARAMETER)
        return trace_back(flow, memo, value_read(flow, step, address), depth);
    return (struct lineage){address->binding, .is_passed = true, .zeros = ALL_BITS};
}

static struct lineage of_step(const struct flow *flow, struct lineage *memo,
                              const struct step *step, unsigned depth)
{
#define SOURCE(index) of_operand(flow, memo, step, index, depth)
    struct lineage lineage = {0};
    switch (step->signature->action) {
    case ACTION_move:
    case ACTION_convert:
    case ACTION_store:
    case ACTION_map_to_rank:
        return SOURCE(1);
    case ACTION_to_generic:
    case ACTION_from_generic:
        lineage = SOURCE(1);
        lineage.has_space |= step->signature->spaces[0] != SPACE_global;
        return lineage;
    case ACTION_add:
    case ACTION_sub:
    case ACTION_or:
    case ACTION_select:
        return together(SOURCE(1), SOURCE(2));
    case ACTION_and:
    case ACTION_xor:
        lineage = SOURCE(1);
        lineage.zeros = ALL_BITS;
        return lineage;
    case ACTION_mul:
    case ACTION_shl:
        return of_product(step);
    case ACTION_mad:
        return together(SOURCE(3), of_product(step));
    case ACTION_load:
        return of_load(flow, memo, step, depth);
    case ACTION_call:
        return (struct lineage){.has_space = true, .zeros = ALL_BITS};
    default:
        return lineage;
    }
#undef SOURCE
}

static struct lineage trace_back(const struct flow *flow, struct lineage *memo, uint32_t value,
                                 unsigned depth)
{
    if (memo[value].is_known || depth == MAX_DEPTH)
        return memo[value];
    const struct value *at = &flow->values.items[value];
    struct lineage lineage = {.is_known = true, .zeros = ALL_BITS};
    if (at->kind == VALUE_WRITE) {
        lineage = of_step(flow, memo, &flow->steps.items[at->step], depth + 1);
    } else if (at->kind == VALUE_PARAMETER) {
        lineage = (struct lineage){at->reg, .is_passed = true, .zeros = ALL_BITS};
    } else if (at->kind < VALUE_WRITE) {
        lineage.zeros = 0;
    } else {
        memo[value] = lineage;
        struct list inputs = value_inputs(flow, at);
        for (uint32_t i = 0; i < inputs.count && !lineage.root && !lineage.has_space; i++)
            lineage = trace_back(flow, memo, inputs.items[i], depth + 1);
    }
    lineage.is_known = true;
    return memo[value] = lineage;
}

struct lineage lineage_of(const struct flow *flow, struct lineage *memo, uint32_t value)
{
    return trace_back(flow, memo, value, 0);
}
