/* Runs the first warp of a block through whatever is computed from its index and constants alone.
 */
#ifndef PTXKIT_LINT_HAZARD_LANES_H
#define PTXKIT_LINT_HAZARD_LANES_H

#include "lint/hazard/steps.h"

enum { WARP_SIZE = 32 };

struct shape {
    uint32_t extents[3]; /* from .reqntid or .maxntid */
    uint32_t threads;    /* 0 if neither is given */
    uint32_t lanes;      /* a bit for each that the first warp has */
};

const struct shape *block_shape(struct linter *linter);

/* The operand in each lane, in 32 bits; a predicate is 0 or 1. It takes bounded time, and gives
 * false if it cannot tell. */
bool lane_values(struct linter *linter, const struct step *step, const struct operand *operand,
                 uint32_t values[WARP_SIZE]);

/* Who comes to a place. */
struct arrivals {
    uint32_t lanes; /* no other lane of the first warp does */
    bool is_exact;  /* and all of these do */
    /* The guard that last kept some lanes away, unless they only stop; or null. */
    const struct step *split;
    uint32_t detour; /* the block that they go to; NO_INDEX if they skip just one step */
    uint32_t absent; /* all the lanes that are kept away and go on */
};

/* The step must be reachable. */
struct arrivals step_arrivals(struct linter *linter, const struct step *step);

/* Whether the block does nothing but end the thread. */
bool block_only_stops(const struct flow *flow, uint32_t block);

#endif
