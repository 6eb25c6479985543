#include "check/instruction/precedent.h"

/* Whether all that is left to check, once the operands fit, is in its named checks. */
static bool is_routine(const struct signature *signature)
{
    return signature->operand_count && !signature->ignored && !signature->tolerated &&
           !signature->accident && !signature->has_bank && signature->opcode != OP_call &&
           (signature->opcode != OP_cvta || signature->types[0] != TYPE_u32);
}

/* Otherwise a mix of cases that it has taken might fit an earlier one. */
static bool is_first_candidate(const struct signature *first, const struct signature *signature)
{
    while (first != signature &&
           (!first->available || first->operand_count != signature->operand_count))
        first = first->next;
    return first == signature;
}

/* 0 if more than the case decides whether it fits. */
static uint64_t case_of(const struct type_checker *checker, const struct operand *operand,
                        const struct operand_spec *spec)
{
    bool is_as_stated = operand->access == spec->access && operand->type == spec->type;
    if (operand_is_literal(operand))
        return (uint64_t)(is_as_stated && !spec->range_count && !spec->step)
               << (CASE_OF_LITERAL + operand->kind);
    const struct binding *binding = &checker->bindings[operand->binding];
    if (binding->kind != SYMBOL_REGISTER || binding->vector || binding->type > TYPE_f64)
        return 0;
    if (operand->kind == OPERAND_NAME)
        return (uint64_t)(is_as_stated && !operand->flags && !operand->selector) << binding->type;
    bool is_plain_address = operand->kind == OPERAND_ADDRESS && spec->kind == SPEC_ADDRESS &&
                            !spec->type && checker->wide_addresses;
    return (uint64_t)is_plain_address << (CASE_OF_ADDRESS + binding->type);
}

void set_precedent(struct type_checker *checker, const struct instruction *instruction)
{
    struct resolution *known = &checker->resolutions.items[instruction->mnemonic];
    const struct signature *signature = instruction->signature;
    if (!known->precedent) {
        if (!is_routine(signature) || !is_first_candidate(known->signatures, signature))
            return;
        known->precedent = signature;
        known->cases = ARENA_ARRAY(&checker->unit->arena, uint64_t, signature->operand_count);
    }
    for (uint32_t i = 0; signature == known->precedent && i < signature->operand_count; i++)
        known->cases[i] |= case_of(checker, &instruction->operands[i], &signature->operands[i]);
}
