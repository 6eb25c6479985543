/* How each form of statement spells what a message wants to say. */
#ifndef PTXKIT_INLINE_WORDING_H
#define PTXKIT_INLINE_WORDING_H

#include "inline/statement.h"

/* What starts an operand's name in the fragment: %0 for C++, and otherwise $0. */
static inline char sigil_of(const struct asm_statement *statement)
{
    return statement->form == FORM_CXX ? '%' : '$';
}

/* As the template names it: %0, $0 or {sum}. */
const char *asm_operand_name(struct unit *draft, const struct asm_statement *statement,
                             uint32_t number);

/* The checker's message, with the operands named so. */
const char *with_operand_names(struct unit *draft, const struct asm_statement *statement,
                               const char *message);

/* "=r" with its quotes, or out(reg32). With a letter, the same for that letter's register. */
const char *spelt_constraint(struct unit *draft, const struct asm_statement *statement,
                             const struct asm_operand *operand, char letter);

/* Such as: write "+r" */
const char *advice_to_read_output(struct unit *draft, const struct asm_statement *statement,
                                  uint32_t number);

/* Such as: write 'asm volatile' */
const char *advice_to_be_volatile(const struct asm_statement *statement);

#endif
