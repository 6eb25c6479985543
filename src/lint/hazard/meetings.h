/* Instructions that threads must run together. */
#ifndef PTXKIT_LINT_HAZARD_MEETINGS_H
#define PTXKIT_LINT_HAZARD_MEETINGS_H

#include "lint/hazard/hazard.h"

/* It outlives the function's body. */
struct meeting {
    const struct signature *signature;
    struct span span;
    bool is_for_block; /* and not only for the warp */
    uint32_t mask;     /* the lanes that must come */
};

static inline bool is_block_barrier(enum action action)
{
    return action >= ACTION_barrier_sync && action <= ACTION_barrier_reduce;
}

/* Whether the threads of the two visits can meet each other there. */
bool can_meet(const struct visit *a, const struct visit *b);

enum { MAX_SEARCHED = 256 }; /* visits each way, for what the other threads do */

/* Whether the threads that this visit lacks come to one of their own that can meet it. */
bool has_partner(struct linter *linter, const struct visit *visit);

/* Adds where the threads part, and why. */
void explain_split(struct linter *linter, struct diagnostic *diagnostic, const struct visit *visit,
                   const struct step *split, const struct step *source);

/* member_masks.c. False if the mask is unknown or was reported. */
bool check_member_mask(struct linter *linter, const struct visit *visit, uint32_t *mask);

#endif
