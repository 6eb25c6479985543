#include "emit/diff/placeless.h"

/* By reg: written more than once, or read where that write may not have happened. */
static bool *find_unsteady(struct flow *flow)
{
    bool *unsteady = ARENA_ARRAY(&flow->arena, bool, flow->tracks.count);
    for (uint32_t i = 0; i < flow->uses.count; i++)
        if (flow->values.items[flow->uses.items[i].value].kind != VALUE_WRITE)
            unsteady[flow->uses.items[i].reg] = true;
    for (uint32_t reg = 1; reg < flow->tracks.count; reg++) {
        const struct value *last = &flow->values.items[flow->tracks.items[reg].last];
        unsteady[reg] |= last->kind != VALUE_WRITE || last->earlier;
    }
    return unsteady;
}

static bool reads_parameter(const struct function *function, const struct instruction *instruction)
{
    const struct operand *source = &instruction->operands[1];
    const struct binding *binding = &function->bindings[source->binding];
    return instruction->signature->spaces[0] == SPACE_param && source->kind == OPERAND_ADDRESS &&
           binding->kind == SYMBOL_VARIABLE && binding->symbol->origin == ORIGIN_PARAMETER;
}

const bool *find_placeless_registers(struct flow *flow, const struct function *function)
{
    if (!function->is_kernel || !flow_build(flow, function))
        return NULL;
    const bool *unsteady = find_unsteady(flow);
    bool *placeless = ARENA_ARRAY(&flow->arena, bool, function->binding_count);
    static const enum opcode in_turn[] = {OP_ld, OP_cvta};
    for (size_t turn = 0; turn < COUNT_OF(in_turn); turn++) {
        for (uint32_t i = 0; i < flow->steps.count; i++) {
            const struct instruction *instruction = flow->steps.items[i].instruction;
            if (flow->steps.items[i].signature->opcode != in_turn[turn] || instruction->guard ||
                instruction->operands[0].kind != OPERAND_NAME)
                continue;
            uint32_t result = instruction->operands[0].binding;
            placeless[result] =
                !unsteady[result] &&
                (in_turn[turn] == OP_ld ? reads_parameter(function, instruction)
                                        : placeless[instruction->operands[1].binding]);
        }
    }
    return placeless;
}
