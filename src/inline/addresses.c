/* What the C++ around a statement says of the operands that it uses as addresses. */
#include "inline/trial.h"

/* The asm operand that is the base of the instruction's operand at an index, or null. */
static const struct asm_operand *base_of(const struct trial *trial,
                                         const struct instruction *instruction, uint32_t index)
{
    const struct operand *address = &instruction->operands[index];
    uint32_t number = address->kind == OPERAND_ADDRESS ? operand_number(trial, address) : NO_INDEX;
    return number == NO_INDEX ? NULL : &trial->statement->operands[number];
}

struct span find_cxx_access(const struct trial *trial, const struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct asm_operand *base = base_of(trial, instruction, i);
        if (base && base->evidence.access.end)
            return base->evidence.access;
    }
    return (struct span){0};
}

/* A global address equals its generic one, and no C++ pointer leads to .param. */
static bool check_address(struct trial *trial, const struct instruction *instruction,
                          uint32_t index)
{
    const struct signature *signature = instruction->signature;
    const struct asm_operand *base = base_of(trial, instruction, index);
    enum pointer_origin least =
        trial->neighbours->file->has_offsets_in_pointers ? POINTER_TO_OBJECT : POINTER_PARAMETER;
    enum space space = signature->operands[index].space;
    if (!base || base->evidence.origin < least || base->is_output ||
        (space != SPACE_shared && space != SPACE_local && space != SPACE_const))
        return true;
    struct diagnostic *diagnostic =
        report(trial->draft, RULE_ASM_GENERIC_ADDRESS,
               trial_span(trial, instruction->operands[index].span),
               "%s takes a %s address, but '%%%u' is a generic pointer", signature->name,
               space_name(space), (uint32_t)(base - trial->statement->operands));
    add_note(trial->draft, diagnostic, base->expression_span, "every C++ pointer is generic");
    add_help(trial->draft, diagnostic, "convert it with __cvta_generic_to_%s",
             space == SPACE_const ? "constant" : space_name(space) + 1);
    return false;
}

void check_generic_addresses(struct trial *trial)
{
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct instruction *instruction = instruction_at(trial, i);
        for (uint32_t k = 0; instruction && k < instruction->operand_count &&
                             k < instruction->signature->operand_count;
             k++)
            if (!check_address(trial, instruction, k))
                return;
    }
}
