/* What is known of a register's value in each thread: base + term + known.
 *
 * The base is the address of a variable or what a parameter holds. The term is a sum of multiples
 * of unknown numbers, kept as a linear hash, so that equal sums are equal and can cancel. Widening
 * a value with a term takes it that its 32-bit sum did not wrap. */
#ifndef PTXKIT_VALUE_QUANTITY_H
#define PTXKIT_VALUE_QUANTITY_H

#include "value/premise.h"

enum __attribute__((packed)) quantity_kind {
    QUANTITY_NUMBER,     /* an integer, or an address of which nothing is known */
    QUANTITY_PARAMETER,  /* what the caller passed, which need not be an address */
    QUANTITY_ADDRESS,    /* into `space` */
    QUANTITY_DESCRIPTOR, /* `known` is what bit operations make of a shared address if its base is 0
                          */
    QUANTITY_FUNCTION,
};

enum taint {
    TAINT_SIZE = 1,   /* it comes from %ntid, which is not known for sure */
    TAINT_TRIP = 2,   /* it comes from a loop's state on a trip that stands for all trips */
    TAINT_LOOP = 8,   /* it comes from a register that a loop changes */
    TAINT_SIGNAL = 4, /* it comes from memory through which threads may signal */
};

enum { ALL_BITS = 64 };
#define UNBOUNDED UINT32_MAX

struct quantity {
    struct pattern known;
    uint64_t term; /* 0 if there is none */
    /* A predicate with a term is true where `known` and all of these are; or else, if it
     * `is_negated`, false there. */
    const struct premise *conditions;
    const struct step *source; /* of the difference between threads; null if there may be none */
    const struct step *origin; /* that gave an address its space */
    uint32_t span;             /* the term is at most this, and not negative; or UNBOUNDED */
    uint32_t base;             /* the binding of a variable, a function or a parameter; or 0 */
    uint16_t field;            /* where in the parameter it was */
    enum quantity_kind kind;
    enum space space;
    enum variance variance; /* of base + term */
    uint8_t zeros;          /* how many low bits of the term are 0 */
    uint8_t taints;
    bool is_passed : 1;    /* the base is what the parameter holds, not the parameter */
    bool is_generic : 1;   /* rather than an address within its space */
    bool is_remote : 1;    /* mapa has moved it to some block of the cluster */
    bool is_truncated : 1; /* it has been through 32 bits */
    bool is_negated : 1;
};

static inline bool is_known(const struct quantity *quantity)
{
    return quantity->kind == QUANTITY_NUMBER && !quantity->term;
}

/* Known, and the same in all threads. */
static inline bool is_constant(const struct quantity *quantity)
{
    return is_known(quantity) && !quantity->known.table;
}

static inline bool same_base(const struct quantity *a, const struct quantity *b)
{
    return a->base == b->base && a->field == b->field && a->is_passed == b->is_passed;
}

static inline unsigned term_zeros(const struct quantity *quantity)
{
    return quantity->term ? quantity->zeros : ALL_BITS;
}

static inline enum variance variance_of(const struct quantity *quantity)
{
    const struct table *table = quantity->known.table;
    return table && table->variance > quantity->variance ? table->variance : quantity->variance;
}

static inline unsigned low_zeros(uint64_t bits)
{
    return bits ? (unsigned)__builtin_ctzll(bits) : ALL_BITS;
}

static inline uint8_t fewer(unsigned a, unsigned b)
{
    return (uint8_t)(a < b ? a : b);
}

static inline struct quantity number(int64_t value)
{
    return (struct quantity){.known = {value, NULL}};
}

/* An unknown number. Equal symbols stand for equal numbers. */
static inline struct quantity unknown(uint64_t symbol, enum variance variance)
{
    return (struct quantity){.term = symbol | 1, .span = UNBOUNDED, .variance = variance};
}

/* Gives a result the taints of something that it depends on, and the reason that it varies. */
static inline void inherit(struct quantity *result, const struct quantity *input)
{
    result->taints |= input->taints;
    if (input->source && (!result->source || variance_of(input) > result->variance))
        result->source = input->source;
}

/* The same for an unknown result, which also varies as much. */
static inline void absorb(struct quantity *result, const struct quantity *input)
{
    inherit(result, input);
    if (variance_of(input) > result->variance)
        result->variance = variance_of(input);
}

/* Equal for two quantities only if their values are. */
uint64_t quantity_hash(const struct quantity *quantity);

/* How many low bits of term + known are 0 in every thread. */
static inline unsigned offset_zeros(const struct quantity *quantity)
{
    const struct table *table = quantity->known.table;
    return fewer(fewer(term_zeros(quantity), table ? table->zeros : ALL_BITS),
                 low_zeros((uint64_t)quantity->known.offset));
}

/* With its base moved into its term. */
struct quantity as_number(const struct quantity *quantity);

/* Which multiple of what a parameter holds a term is, if it is one at all. */
int64_t parameter_multiple(uint64_t term, uint32_t binding);

/* a + factor * b, in 32 or 64 bits. False if it cannot be held. */
bool quantity_sum(struct pool *pool, const struct quantity *a, const struct quantity *b,
                  int64_t factor, unsigned bits, struct quantity *result);

/* An unknown offset from the same base. */
struct quantity quantity_blurred(const struct quantity *quantity, uint64_t symbol);

/* What two have in common. `symbol` names the part that differs. */
struct quantity quantity_either(const struct quantity *a, const struct quantity *b,
                                uint64_t symbol);

/* `b` in these threads and `a` in the others. False if it cannot be held. */
bool quantity_blend(struct pool *pool, const struct quantity *a, const struct quantity *b,
                    const struct threads *take_b, unsigned bits, struct quantity *result);

#endif
