/* The part of a function that is worth walking: the steps to visit, and what they depend on. */
#ifndef PTXKIT_VALUE_SLICE_H
#define PTXKIT_VALUE_SLICE_H

#include "flow/loops.h"
#include "flow/solve.h"
#include "value/trace.h"

struct tracer {
    const struct names *names;
    struct pool *pool;
    struct map quiet; /* by a function's name */
    /* From a function's name to twice the space of its result, plus one if that is generic. */
    struct map results;
    VECTOR(struct visit) visits;
};

enum duty {
    DUTY_EVALUATE = 1,
    DUTY_VISIT = 2,
    DUTY_GUARD = 4,
    DUTY_SHARED = 8, /* what it loads is the same in all threads, wherever it is */
    DUTY_DONE = 16,  /* it has been visited */
};

/* What a visit does, or any visit of a loop. */
enum content {
    CONTENT_OTHER = 1,
    CONTENT_VARIABLE = 2, /* an access to one */
    CONTENT_MEETING = 4,  /* of a warp */
    CONTENT_BARRIER = 8,
    CONTENT_ASYNC = 16,
    CONTENT_MBARRIER = 32, /* a wait for one */
};

struct seed {
    const struct step *step;
    enum content content;
};

/* A value that is used after its loop. */
struct escape {
    uint32_t value;
    const struct escape *next;
};

struct loop_slice {
    unsigned contents;
    const struct escape *escapes;
};

struct slice {
    struct seed *seeds; /* the steps to visit */
    uint32_t seed_count;
    bool has_blind_write, is_quiet;
    bool has_signals; /* atomics or strong loads, by which threads may wait for each other */
    /* The rest is set only if there is a seed. */
    uint8_t *duties;                /* by step */
    bool *is_wanted;                /* by value */
    bool *is_busy;                  /* by block: some step has a duty */
    uint32_t *first_phi, *next_phi; /* a list for each block, by value - flow->first_phi */
    struct loop_slice *loops;
    struct control control;
};

void find_slice(const struct tracer *tracer, struct flow *flow, const struct trace_wishes *wishes,
                struct slice *slice);

static inline bool reads_signal(const struct signature *signature)
{
    return signature->action == ACTION_atomic ||
           (signature->action == ACTION_load && signature->options.order != ORDER_WEAK);
}

/* seeds.c: sets the fields down to has_signals. */
void find_seeds(const struct tracer *tracer, struct flow *flow, const struct trace_wishes *wishes,
                struct slice *slice);

/* Whether the operand's value is worked out for a visit. */
static inline bool is_followed_operand(const struct signature *signature,
                                       const struct operand_spec *spec)
{
    switch (spec->role) {
    case ROLE_value:
        return signature->action >= ACTION_to_generic && signature->action <= ACTION_rank_of;
    case ROLE_address:
    case ROLE_size:
    case ROLE_count:
    case ROLE_barrier:
    case ROLE_mask:
    case ROLE_lane:
    case ROLE_clamp:
    case ROLE_parity:
    case ROLE_groups:
    case ROLE_columns:
    case ROLE_tensor_map:
    case ROLE_a_descriptor:
    case ROLE_b_descriptor:
    case ROLE_source_descriptor:
        return true;
    default:
        return spec->kind == SPEC_ADDRESS;
    }
}

/* lineage.c: a quick guess, from the text alone, at what an address is made of. */
struct lineage {
    uint32_t root; /* the binding of a variable or a parameter, or 0 */
    bool is_known : 1;
    bool is_passed : 1;
    bool has_space : 1; /* it is or may be the address of a variable */
    uint8_t zeros;      /* low bits that the scales of its indexes clear */
};

/* `memo` has an entry for each value, and starts as zeros. */
struct lineage lineage_of(const struct flow *flow, struct lineage *memo, uint32_t value);

/* dependence.c */
enum dependence {
    DEPENDS_ON_THREAD = 1,
    DEPENDS_ON_LAUNCH = 2, /* an unknown that all threads share */
    DEPENDS_ON_DATA = 4,   /* an unknown that they may not */
    DEPENDS_ON_PATH = 8,
    HAS_KNOWN_PART = 16,
};

/* A set of the above. `memo` is as for lineage_of(). */
unsigned dependence_of(const struct flow *flow, uint8_t *memo, uint32_t value);

/* Whether a guard may be known for each thread. */
static inline bool may_sort_threads(unsigned dependence)
{
    return dependence & HAS_KNOWN_PART || !(dependence & (DEPENDS_ON_LAUNCH | DEPENDS_ON_DATA));
}

#endif
