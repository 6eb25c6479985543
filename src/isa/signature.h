/* What one mnemonic means: a form of the instruction table with every choice made. */
#ifndef PTXKIT_ISA_SIGNATURE_H
#define PTXKIT_ISA_SIGNATURE_H

#include "isa/target.h"
#include "isa/types.h"
#include "isa/words.h" /* generated: OP_ld, MOD_global, MOD_L2_cache_hint, MOD_shared_cta */

enum { MAX_MODIFIERS = 24, MAX_TYPES = 6 };

/* What an instruction does beyond reading and writing its operands. */
#define EFFECT_LIST(X)                                                                             \
    X(branch)    /* may go to a label */                                                           \
    X(stop)      /* ends the function or the thread */                                             \
    X(carry_in)  /* reads the carry flag */                                                        \
    X(carry_out) /* writes it */                                                                   \
    X(barrier)   /* waits for, or arrives at, a barrier of the block or cluster */                 \
    X(aligned)   /* every thread of the warp must run this same instruction */                     \
    X(varying)   /* its result differs between threads even if its inputs do not */                \
    X(uniform)   /* its result is the same in a warp even if its inputs are not */                 \
    X(ordering)  /* orders, publishes or completes other memory accesses */                        \
    X(impure)    /* must not be dropped or merged though its inputs and outputs allow it */

enum effect {
#define X(name) EFFECT_##name,
    EFFECT_LIST(X)
#undef X
};

/* A bit set. For an address it is what happens to the memory there. */
enum __attribute__((packed)) access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE };

enum __attribute__((packed)) spec_kind {
    SPEC_VALUE, /* a register or an immediate */
    SPEC_REGISTER,
    SPEC_IMMEDIATE,
    SPEC_ADDRESS,
    SPEC_TUPLE,  /* [a, {x, y}] */
    SPEC_PAIR,   /* d|p */
    SPEC_HANDLE, /* a variable of an opaque type, or a 64-bit register */
    SPEC_LABEL,
    SPEC_ANY, /* left to a named check */
};

/* docs/instruction-table.md says what each means. */
#define TRAIT_LIST(X)                                                                              \
    X(wider)                                                                                       \
    X(sink) X(negatable) X(special) X(symbol) X(selector) X(braces) X(unified) X(mask) X(absolute) \
        X(any_width)

enum trait {
#define X(name) TRAIT_##name,
    TRAIT_LIST(X)
#undef X
};

struct value_range {
    int64_t low, high;
};

struct operand_spec {
    enum spec_kind kind;
    enum access access;
    enum type type;
    enum space space;
    uint16_t traits;
    uint16_t count;       /* a vector's elements, or 0 for a scalar; a tuple's or a pair's items */
    uint32_t registers;   /* a bit for each register type that fits */
    uint16_t range_count; /* 0: any immediate */
    uint16_t step;        /* an immediate is a multiple of this, if it is not 0 */
    const struct value_range *ranges;
    const struct operand_spec *items;
};

struct signature {
    enum opcode opcode;
    uint16_t effects;
    uint16_t checks_count;
    uint32_t operand_count;
    const struct operand_spec *operands;
    const struct signature *next; /* another way to give operands to the same mnemonic */
    bool available;               /* on the platform that it was resolved for */
    const enum named_check *checks;

    uint8_t modifier_count, type_count;
    uint8_t vector;                         /* 4 for .v4, otherwise 0 */
    enum space spaces[2];                   /* as written: the destination comes first */
    enum type types[MAX_TYPES];             /* as written */
    enum modifier modifiers[MAX_MODIFIERS]; /* in the table's order */

    const char *name;     /* "mul.lo" */
    const char *mnemonic; /* the canonical spelling, "mul.lo.u32" */
    struct gate gate;
    const char *gated_feature; /* what to blame if it is not available */
    const char *modern_hint;   /* only for a form of the 2011 dialect */
    const struct form *form;
};

static inline bool has_effect(const struct signature *signature, enum effect effect)
{
    return signature->effects >> effect & 1;
}

static inline bool has_trait(const struct operand_spec *spec, enum trait trait)
{
    return spec->traits >> trait & 1;
}

static inline bool has_modifier(const struct signature *signature, enum modifier modifier)
{
    for (unsigned i = 0; i < signature->modifier_count; i++)
        if (signature->modifiers[i] == modifier)
            return true;
    return false;
}

const char *opcode_name(enum opcode opcode);
const char *modifier_name(enum modifier modifier); /* with its dot */

/* These give OP_NONE and MOD_NONE for an unknown word. A modifier has its dot. */
enum opcode opcode_find(const char *text, size_t length);
enum modifier modifier_find(const char *text, size_t length);

#endif
