/* A checked instruction, flattened once, so that nothing after it reads the operands' syntax. */
#ifndef PTXKIT_SEM_DECODE_H
#define PTXKIT_SEM_DECODE_H

#include "ast/ast.h"
#include "isa/meaning.h"

enum __attribute__((packed)) term_kind {
    TERM_SINK,     /* _ */
    TERM_REGISTER, /* binding, element */
    TERM_LITERAL,  /* bits, in the term's type and zero above it; a predicate is 0 or 1 */
    TERM_SPECIAL,  /* binding, element: %tid.y is element 1 */
    TERM_SYMBOL,   /* binding: the address of a variable or function, a label or a list of them */
    TERM_CARRY,    /* the thread's carry flag, 0 or 1 */
};

/* One scalar. A vector register that is named whole gives a term for each element. */
struct term {
    enum term_kind kind;
    enum type type;   /* as the instruction takes it; a register may be wider */
    uint8_t element;  /* of a vector register */
    bool is_inverted; /* !p */
    bool is_negated;  /* -a */
    uint32_t binding;
    /* A video selector as written: the bytes (.b3210) or halves (.h10) that it lists, four bits
     * each with the last one lowest. */
    uint8_t selector_bits, selector_count; /* 8 or 16, and how many; 0 for no selector */
    uint16_t selector;
    union {
        uint64_t bits;
        int64_t offset; /* added to a register or a symbol: [%rd1+4], table+4, table[1] */
    };
};

/* One operand. The halves of d|p and the parts of [map, {x, y}] are arguments of their own, and so
 * are a call's results, callee, arguments and prototype. */
struct argument {
    enum role role;
    enum access access; /* to its registers, or for an address to the memory there */
    /* An address has one term, which is a literal for [4]. table[%r1+2] has a second, the index
     * register, to be multiplied by `scale`; the constant part is in the first one's offset. */
    bool is_address;
    enum space space;      /* of an address */
    bool is_cluster_wide;  /* the space is .shared::cluster */
    bool is_tensor_memory; /* the address is there, and has no space */
    uint32_t scale;
    uint32_t size, align; /* of the memory touched; each is 0 unless the instruction fixes it */
    uint32_t count;
    const struct term *terms;
    struct span span;
};

struct decoded {
    const struct signature *signature;
    enum action action;
    struct form_options options;
    const char *unsupported;  /* why, for ACTION_unsupported, which an accident is too */
    const struct term *guard; /* or null */
    uint32_t count;
    const struct argument *arguments; /* as written */

    /* The same terms in two flat lists, as written, but for addresses. A read and written operand
     * is in both. The carry flag comes last in each where the form uses it. */
    uint32_t output_count, input_count;
    const struct term *outputs, *inputs;
};

/* The instruction must have a signature. What `decoded` points to is in the arena. */
void decode(struct arena *arena, const struct names *names, const struct function *function,
            const struct instruction *instruction, struct decoded *decoded);

/* The first argument with the role, or null. */
static inline const struct argument *argument_of(const struct decoded *decoded, enum role role)
{
    for (uint32_t i = 0; i < decoded->count; i++)
        if (decoded->arguments[i].role == role)
            return &decoded->arguments[i];
    return NULL;
}

#endif
