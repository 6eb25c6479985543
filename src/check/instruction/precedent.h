/* The short cut for an instruction that is like one that has passed. For each mnemonic it keeps the
 * kinds and types of operand that the rules have taken in each place, so it states no rule itself.
 */
#ifndef PTXKIT_CHECK_INSTRUCTION_PRECEDENT_H
#define PTXKIT_CHECK_INSTRUCTION_PRECEDENT_H

#include "check/names/members.h"

/* A case is a register's type, plus the first of these for an address; or the second plus a
 * literal's kind. */
enum { CASE_OF_ADDRESS = TYPE_f64 + 1, CASE_OF_LITERAL = 2 * CASE_OF_ADDRESS };

/* Call it with an instruction that has just passed all the rules. */
void set_precedent(struct type_checker *checker, const struct instruction *instruction);

static inline bool follows_case(struct checker *checker, struct operand *operand,
                                const struct operand_spec *spec, uint64_t cases)
{
    operand->access = spec->access;
    operand->type = spec->type;
    if (operand->kind > OPERAND_ADDRESS)
        return cases >> (CASE_OF_LITERAL + operand->kind) & 1;
    const struct symbol *range = bind_plain_member(checker, operand);
    if (!range || range->kind != SYMBOL_REGISTER || range->vector || range->type > TYPE_f64)
        return false;
    if (operand->kind == OPERAND_NAME)
        return !operand->flags && !operand->selector && cases >> range->type & 1;
    operand->access = ACCESS_READ;
    operand->type = range->type;
    return operand->kind == OPERAND_ADDRESS && !(operand->flags & OPERAND_UNIFIED) &&
           cases >> (CASE_OF_ADDRESS + range->type) & 1;
}

/* Binds and fits the operands, and sets the signature. If it gives false, do all that in full. */
static inline bool follows_precedent(struct checker *checker, struct instruction *instruction)
{
    const struct resolution *known = current_resolution(&checker->types, instruction->mnemonic);
    const struct signature *signature = known ? known->precedent : NULL;
    if (!signature || signature->operand_count != instruction->operand_count || instruction->guard)
        return false;
    const struct operand_spec *spec = signature->operands;
    const uint64_t *cases = known->cases;
    struct operand *end = instruction->operands + instruction->operand_count;
    for (struct operand *operand = instruction->operands; operand < end; operand++)
        if (!follows_case(checker, operand, spec++, *cases++))
            return false;
    instruction->signature = signature;
    return true;
}

#endif
