/* The natural loops of a function, and how they nest. A cycle with two ways in is no loop. */
#ifndef PTXKIT_FLOW_LOOPS_H
#define PTXKIT_FLOW_LOOPS_H

#include "flow/flow.h"

struct loop {
    uint32_t header, parent;
    uint32_t depth;
    uint32_t enter, size; /* as in struct dominators */
};

/* A loop comes before those around it. The last, `whole`, is the function, at depth 0. */
struct loops {
    struct loop *items;
    uint32_t whole, deepest;
    uint32_t *innermost; /* by block */
    /* For each loop, in reverse postorder: its own blocks, and the headers of those just inside. */
    struct lists members;
};

/* The first call for a function finds them. */
const struct loops *flow_loops(struct flow *flow);

static inline bool loop_contains(const struct loops *loops, uint32_t loop, uint32_t block)
{
    const struct loop *outer = &loops->items[loop];
    return loops->items[loops->innermost[block]].enter - outer->enter < outer->size;
}

#endif
