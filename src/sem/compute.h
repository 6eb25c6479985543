/* What instructions compute. Pure: no memory, no thread, no diagnostic. The host's floating-point
 * environment must be the default one. */
#ifndef PTXKIT_SEM_COMPUTE_H
#define PTXKIT_SEM_COMPUTE_H

#include "sem/decode.h"
#include "sem/lanes.h"

enum { MAX_OUTPUTS = 4, MAX_INPUTS = 6 };

/* Where the values of a decoded instruction's outputs and inputs are, in the same order. Each has
 * words_of(term.type) words. A sink has storage too, and an output may be the very storage of an
 * input. cvt extends a narrow integer result to 32 bits by the sign of its type. */
struct ports {
    struct lanes *out[MAX_OUTPUTS];
    const struct lanes *in[MAX_INPUTS];
};

struct operation;
struct scalars;

/* Computes all 32 lanes, and is defined for any bits in them. */
typedef void compute_function(const struct operation *operation, const struct ports *ports);

/* The same for one element of one lane. */
typedef uint64_t scalar_function(struct scalars *x);

struct constants {
    uint32_t word[4];
};

/* One instruction, with every choice that does not depend on values already made. It applies !p,
 * -a and selectors itself, but not a term's offset. */
struct operation {
    compute_function *compute;
    const struct decoded *decoded;

    /* The rest is for `compute` alone. */
    struct constants constants;
    scalar_function *scalar;
    compute_function *inner;      /* what does part of the work, as the comparison of setp.and */
    compute_function *uninverted; /* what follows the inversion of each !p */
};

/* Null if it succeeds, otherwise why this form cannot be computed. For the lane actions. `decoded`
 * must outlive the operation. */
const char *prepare_operation(const struct decoded *decoded, struct operation *operation);

static inline bool is_lane_action(enum action action)
{
    return action >= ACTION_move && action < ACTION_shuffle;
}

/* What atom, red and the bulk reductions leave in memory that held `old`. The type has at most 64
 * bits, and `replacement` is the last operand of .cas. f32 additions flush subnormals in global
 * memory only, so the caller says whether to. */
uint64_t combine(enum combiner combiner, enum type type, bool flush, uint64_t old, uint64_t value,
                 uint64_t replacement);

/* shfl, vote, match, redux, elect and activemask among the lanes of `members`, which are those
 * that met there. The other lanes of the outputs mean nothing. `sources` gets, for a shuffle, the
 * lane that each one read, which may be no member. */
void compute_warp(const struct decoded *decoded, const struct ports *ports, uint32_t members,
                  struct lanes *sources);

#endif
