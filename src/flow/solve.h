/* The dataflow engine: fixed points over values and over blocks, and control dependence. */
#ifndef PTXKIT_FLOW_SOLVE_H
#define PTXKIT_FLOW_SOLVE_H

#include "flow/flow.h"

/* Who reads a value. A number below flow->steps.count is a step; subtract that count from any
 * other to get a value that has it as an input. The first call for a function makes all the lists.
 */
struct list value_users(struct flow *flow, uint32_t value);

/* Sparse forward propagation. Put this first in a struct that holds one fact for each value, all
 * starting as "nothing known yet" but for parameters, UNSET and UNKNOWN, which you set. Facts may
 * only rise, and only a few times. Both functions return whether they changed a fact. */
struct propagation {
    /* Works out the facts of a step's writes from those of its uses. */
    bool (*transfer)(struct propagation *self, const struct step *step);
    /* Joins the fact of an input into that of a phi, a guarded write or a partial one. */
    bool (*join)(struct propagation *self, uint32_t value, uint32_t input);

    struct flow *flow;
    /* Private. */
    uint32_t *pending, pending_count;
    bool *is_pending;
};

/* Visits each reachable step that writes, definitions before uses, and then what loops change. */
void propagate(struct propagation *propagation);

/* After propagate(): says that you raised a value's fact yourself. propagate_changes() then brings
 * the others up to date. The two callbacks may call this while propagate_changes() runs. */
void propagation_touch(struct propagation *propagation, uint32_t value);
void propagate_changes(struct propagation *propagation);

/* Up to 64 facts that hold on some path, such as "a copy has not been waited for". Put this first
 * in a struct that holds your state. */
struct block_problem {
    /* The facts after a block, given those before it. More facts in must not give fewer out. */
    uint64_t (*transfer)(struct block_problem *self, uint32_t block, uint64_t facts);
};

/* The facts before each block; 0 for an unreachable one. */
uint64_t *solve_forward(struct flow *flow, struct block_problem *problem, uint64_t at_entry);

/* Marks each value that a marked one is computed from, given a mark for each value. `passes` says
 * whether a step's writes depend on that use; if it is null, only merges are followed. */
void mark_sources(struct flow *flow, bool *marks,
                  bool (*passes)(const struct step *step, const struct use *use));

/* For each value, whether some use can read it. */
const bool *find_read_values(struct flow *flow);

struct control {
    /* Of the reversed graph, where an endless loop has an edge to the exit block. */
    struct dominators post_dominators;
    /* For each block, those whose branches decide directly whether it runs. */
    struct lists deciders;
    bool is_complete; /* if not, there were too many deciders and the lists are empty */
};

struct control find_control(struct flow *flow);

enum { MAX_REACHING = 8 };

/* The steps whose writes can be the value, in source order. It takes bounded time. */
struct reaching {
    uint32_t steps[MAX_REACHING], count;
    bool has_parameter, has_unset;
    bool has_more; /* than it has room or time for */
};

struct reaching reaching_definitions(const struct flow *flow, uint32_t value);

#endif
