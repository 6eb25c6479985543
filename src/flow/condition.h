/* Whether some things known about predicates can all be so. It follows setp (with p|q and its
 * Boolean operand), mov, not, and, or, xor and guarded writes down to the comparisons. */
#ifndef PTXKIT_FLOW_CONDITION_H
#define PTXKIT_FLOW_CONDITION_H

#include "flow/formula.h"

enum clue_kind {
    CLUE_PREDICATE, /* `value` is `truth` */
    CLUE_ABSURD,    /* a constant is what it is not */
    CLUE_EDGE,      /* `block` was entered from its predecessor number `input` */
    CLUE_LOOP,      /* the clues beyond this are from a later trip round the loop at `block` */
};

/* One thing known of a path. A search adds them as it goes backwards, in a list on its stack. */
struct clue {
    const struct clue *later;
    enum clue_kind kind;
    uint32_t value, block, input;
    const struct step *step; /* whose guard it is, if it is a guard */
    bool truth, runs;
};

struct clue operand_clue(const struct flow *flow, const struct step *step,
                         const struct operand *operand, bool truth, const struct clue *later);

/* The predicate operand that must be `truth` for this use to affect the result, or null. */
const struct operand *selecting_operand(const struct step *step, const struct use *use,
                                        bool *truth);

/* That a guarded step runs, or does not. */
struct clue guard_clue(const struct flow *flow, const struct step *step, bool runs,
                       const struct clue *later);

enum possibility clues_can_hold(const struct flow *flow, const struct clue *clues);

/* For each reachable block, the nearest one, from itself up the dominator tree, that can be entered
 * only by one outcome of a guard; or the entry block. */
uint32_t *find_guarded_blocks(struct flow *flow);

/* The next three put clues in `room`, which holds this many, and link them in front of `later`. */
enum { MAX_CLUES = 18 };

/* The nearest guards that held on the way to a block, but not those on the way to block `limit`. */
const struct clue *branch_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                                uint32_t block, uint32_t limit, struct clue *room,
                                const struct clue *later);

/* That a block is entered from its predecessor number `input`. */
const struct clue *edge_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                              uint32_t block, uint32_t input, struct clue *room,
                              const struct clue *later);

/* That a use counts: its step runs, and any selecting operand picks it. */
const struct clue *use_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                             const struct step *step, const struct use *use, uint32_t limit,
                             struct clue *room, const struct clue *later);

#endif
