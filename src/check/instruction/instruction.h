/* The type checker: one instruction against the instruction table. */
#ifndef PTXKIT_CHECK_INSTRUCTION_INSTRUCTION_H
#define PTXKIT_CHECK_INSTRUCTION_INSTRUCTION_H

#include "ast/ast.h"
#include "base/unit.h"

/* ptxas overlooks some wrong operands. A predicate has 32 bits to it, but it cannot store one. */
enum leniency { LENIENCY_NONE, LENIENCY_STORE, LENIENCY_FULL };

struct type_checker {
    struct unit *unit;
    struct platform platform;
    const struct binding *bindings; /* of the function at hand; the caller keeps it current */
    bool independent_textures;      /* .target texmode_independent */
    bool wide_addresses;            /* .address_size 64 */

    enum leniency leniency; /* strict, except during a second try at some operands */

    /* The caller sets these two, the second to null, at the start of each function. */
    bool in_kernel;
    const struct instruction *first_cta_group;

    VECTOR(struct resolution) resolutions; /* by mnemonic atom */
};

/* Null if the mnemonic with this atom is illegal. */
const struct signature *signatures_of(struct type_checker *checker, uint32_t atom);

/* Checks the guard and the operands, whose names must be bound. If all is well it sets the
 * signature and each operand's access and type. An unknown name draws no further error.
 * The operands of a call are left to the caller. */
void check_instruction(struct type_checker *checker, struct instruction *instruction);

#endif
