/* The type checker: one instruction against the instruction table. */
#ifndef PTXKIT_CHECK_INSTRUCTION_INSTRUCTION_H
#define PTXKIT_CHECK_INSTRUCTION_INSTRUCTION_H

#include "ast/ast.h"
#include "base/unit.h"

/* ptxas overlooks some wrong operands. A predicate has 32 bits to it, but it cannot store one. */
enum leniency { LENIENCY_NONE, LENIENCY_STORE, LENIENCY_FULL };

/* A file has a few hundred mnemonics at most, so each is resolved once. */
struct resolution {
    const struct signature *signatures;
    const struct target *target; /* a .target further down the file makes it stale */
    unsigned version;
    bool is_known;
    /* See precedent.h. Each of its operands has a bit for each case that has passed. */
    const struct signature *precedent;
    uint64_t *cases;
};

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

static inline const struct resolution *current_resolution(const struct type_checker *checker,
                                                          uint32_t atom)
{
    if (atom >= checker->resolutions.count)
        return NULL;
    const struct resolution *known = &checker->resolutions.items[atom];
    return known->is_known && known->target == checker->platform.target &&
                   known->version == checker->platform.version
               ? known
               : NULL;
}

/* Null if the mnemonic with this atom is illegal. */
const struct signature *signatures_of(struct type_checker *checker, uint32_t atom);

/* Checks the guard and the operands, whose names must be bound. If all is well it sets the
 * signature and each operand's access and type. An unknown name draws no further error.
 * The operands of a call are left to the caller. True if it had nothing to overlook. */
bool check_instruction(struct type_checker *checker, struct instruction *instruction);

/* The part of that which looks past the kinds and types of the operands. */
bool passes_named_checks(struct type_checker *checker, struct instruction *instruction);

#endif
