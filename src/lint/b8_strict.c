/* For generators that keep 8-bit registers out of everything but moving data. */
#include "lint/linter.h"

static const struct operand *byte_register(const struct flow *flow, const struct operand *operand)
{
    const struct binding *binding = &flow->function->bindings[operand ? operand->binding : 0];
    return operand && binding->kind == SYMBOL_REGISTER && type_bits(binding->type) == 8 ? operand
                                                                                        : NULL;
}

void lint_b8_strict(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        enum opcode opcode = step->signature->opcode;
        if (opcode == OP_ld || opcode == OP_ldu || opcode == OP_st || opcode == OP_mov)
            continue;
        const struct operand *operand = NULL;
        for (uint32_t j = 0; !operand && j < step->write_count; j++)
            operand = byte_register(flow, flow->values.items[step->first_write + j].operand);
        for (uint32_t j = 0; !operand && j < step_use_count(step); j++)
            operand = byte_register(flow, step_uses(flow, step)[j].operand);
        if (!operand)
            continue;
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_B8_STRICT, operand->span,
                   "'%s' is an 8-bit register, and is used here by %s rather than ld, st or mov",
                   reg_text(linter, operand->binding), step->signature->name);
        add_note(linter->unit, diagnostic, flow->function->bindings[operand->binding].symbol->span,
                 "it is declared here");
        add_help(linter->unit, diagnostic,
                 "keep the byte in a .b16 register: ld, st and cvt take one for 8-bit types");
    }
}
