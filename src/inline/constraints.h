/* Constraints, and whether the operands fit them. */
#ifndef PTXKIT_INLINE_CONSTRAINTS_H
#define PTXKIT_INLINE_CONSTRAINTS_H

#include "inline/statement.h"
#include "isa/target.h"
#include "isa/types.h"

/* The register that a letter stands for; TYPE_NONE for any other letter. */
enum type constraint_type(char letter);

/* The type that the compiler declares that register with. `arch` may be null. */
enum type declared_type(const struct asm_statement *statement, char letter,
                        const struct target *arch);

/* The letter whose register an operand of this type takes, or 0. */
char constraint_for(enum type type);

/* Fills in what the operand's constraint implies, in C++ or as LLVM has it. */
void interpret_constraint(enum asm_form form, struct asm_operand *operand);

/* Gives the statement a copy of the operands, with tied inputs joined to their outputs. */
void set_asm_operands(struct unit *unit, struct asm_statement *statement,
                      const struct asm_operand *operands, uint32_t count);

/* Reads a list such as "=r,r,~{memory}" into the statement. */
void read_llvm_constraints(struct unit *unit, struct asm_statement *statement,
                           const struct mapped_text *list);

void check_constraints(struct unit *draft, const struct asm_statement *statement);

/* In operand_types.c. */
void check_cxx_operand(struct unit *draft, const struct asm_operand *operand);

/* Reports, unless no nvcc gets to see the statement, that only clang takes `what`. */
struct diagnostic *report_clang_only(struct unit *draft, const struct asm_statement *statement,
                                     struct span span, const char *what);

#endif
