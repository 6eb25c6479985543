/* Constraints, and whether the C++ operands fit them. */
#ifndef PTXKIT_INLINE_CONSTRAINTS_H
#define PTXKIT_INLINE_CONSTRAINTS_H

#include "inline/statement.h"
#include "isa/target.h"
#include "isa/types.h"

/* The register that a letter stands for; TYPE_NONE for "n", "C" and letters that nvcc lacks. */
enum type constraint_type(char letter);

/* The type that the compiler declares that register with. `arch` may be null. */
enum type declared_type(char letter, const struct target *arch);

/* The letter whose register an operand of this type takes, or 0. */
char constraint_for(enum type type);

/* Whether the register holds the operand's value when the statement starts. */
static inline bool is_filled(const struct asm_operand *operand)
{
    return operand->constraint[0] != '=';
}

void check_constraints(struct unit *draft, const struct asm_statement *statement);

#endif
