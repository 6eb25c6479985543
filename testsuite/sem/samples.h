/* Operands for a warp: random, but mostly at the edges of their types. */
#ifndef PTXKIT_TESTSUITE_SEM_SAMPLES_H
#define PTXKIT_TESTSUITE_SEM_SAMPLES_H

#include "sem/bits.h"
#include "sem/compute.h"

enum { MAX_WORDS = 4 };

/* The actions of compute_warp. */
static inline bool is_exchange(enum action action)
{
    return action >= ACTION_shuffle && action <= ACTION_active_mask;
}

static inline bool is_computed(enum action action)
{
    return is_lane_action(action) || is_exchange(action);
}

struct warp_values {
    struct lanes out[MAX_OUTPUTS][MAX_WORDS], in[MAX_INPUTS][MAX_WORDS];
};

/* The bits above a narrow type's width are noise. An input depends only on the seed, its place and
 * the types up to it. */
void fill_inputs(const struct decoded *decoded, uint64_t seed, struct warp_values *values);

/* With `in_place`, each output has the storage of an input. All lanes are members. */
void run_case(const struct decoded *decoded, struct warp_values *values, bool in_place);

/* Without the bits that mean nothing. */
uint128 value_in_lane(const struct lanes *words, enum type type, unsigned lane);

void show_lane(const struct decoded *decoded, const struct warp_values *values, unsigned lane);

#endif
