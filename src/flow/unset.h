/* Finds a path on which a register is read before it is written, and that the guards allow. */
#ifndef PTXKIT_FLOW_UNSET_H
#define PTXKIT_FLOW_UNSET_H

#include "flow/condition.h"

struct unset_search {
    const struct flow *flow;
    const struct names *names;
    const bool *may_be_unset; /* by value, on some path of the graph, whatever the guards say */
    const uint32_t *guarded_blocks;
    size_t work_left;
};

enum { MAX_TURNS = 4 };

/* The last few guards that lead round the writes, in the order that they are met. */
struct unset_path {
    struct turn {
        const struct step *step;
        bool runs;
    } turns[MAX_TURNS];
    uint32_t turn_count;
    bool is_partial; /* other parts of the vector or variable were written */
};

struct unset_search unset_search_for(struct flow *flow, const struct names *names);

/* False if there is no such path, and also if none is found in bounded time. `afterwards`, which
 * may be null, is what else must hold. */
bool find_unset_path(struct unset_search *search, const struct step *step, const struct use *use,
                     const struct clue *afterwards, struct unset_path *path);

#endif
