/* What an instruction asks of its operands, and what else it does. */
#ifndef PTXKIT_ISA_OPERAND_SPEC_H
#define PTXKIT_ISA_OPERAND_SPEC_H

#include "isa/meaning.h"
#include "isa/types.h"

#include <stdint.h>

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
/* clang-format off */
#define TRAIT_LIST(X) \
    X(wider) X(sink) X(negatable) X(special) X(symbol) X(selector) X(braces) X(unified) \
    X(mask) X(absolute) X(any_width) X(any_space) X(exact) X(padded) X(indexed) X(loose) \
    X(truncated) X(or_predicate) X(sized) X(whole) X(pointer_wide) X(only_b32) X(or_byte)
/* clang-format on */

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
    enum role role;
    enum type type;
    enum space space;
    bool is_cluster_wide; /* the space is .shared::cluster */
    uint8_t base_bits;    /* the narrowest register that an address may be in */
    uint16_t size, align; /* of the memory at an address, in bytes; 0 if not fixed */
    uint32_t traits;
    uint32_t registers;   /* a bit for each register type that fits */
    uint16_t count;       /* a vector's elements, or 0 for a scalar; a tuple's or a pair's items */
    uint16_t range_count; /* 0: any immediate */
    uint16_t step;        /* an immediate is a multiple of this, if it is not 0 */
    const struct value_range *ranges;
    const struct operand_spec *items;
};

static inline bool has_trait(const struct operand_spec *spec, enum trait trait)
{
    return spec->traits >> trait & 1;
}

#endif
