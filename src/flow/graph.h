/* Directed graphs and their dominators. Nothing here knows PTX. */
#ifndef PTXKIT_FLOW_GRAPH_H
#define PTXKIT_FLOW_GRAPH_H

#include "base/names.h"

struct edge {
    uint32_t from, to;
};

/* A list of numbers for each node. */
struct lists {
    uint32_t *starts, *items;
};

struct list {
    const uint32_t *items;
    uint32_t count;
};

static inline struct list list_at(struct lists lists, uint32_t node)
{
    uint32_t start = lists.starts[node];
    return (struct list){lists.items + start, lists.starts[node + 1] - start};
}

/* For each node, where its edges go, in the order given. */
struct lists lists_from_edges(struct arena *arena, uint32_t node_count, const struct edge *edges,
                              uint32_t edge_count);

struct graph {
    uint32_t count, root;
    struct lists successors, predecessors;
};

struct graph graph_from_edges(struct arena *arena, uint32_t node_count, uint32_t root,
                              const struct edge *edges, uint32_t edge_count);

struct dominators {
    struct list order; /* the nodes that the root reaches, in reverse postorder */
    uint32_t *rank;    /* a node's place in that order; NO_INDEX if it is not reached */
    uint32_t *parent;  /* its immediate dominator; NO_INDEX for the root and if not reached */
    /* A node dominates those whose `enter` is among the `size` numbers that start at its own. */
    uint32_t *enter, *size;
};

struct dominators find_dominators(struct arena *arena, const struct graph *graph);

/* A node dominates itself. False if either is not reached. */
static inline bool dominates(const struct dominators *tree, uint32_t above, uint32_t below)
{
    return tree->enter[below] - tree->enter[above] < tree->size[above];
}

/* Each node's dominance frontier. They can be quadratic, so past `limit` entries in all it gives
 * up and returns false. */
bool find_frontiers(struct arena *arena, const struct graph *graph, const struct dominators *tree,
                    size_t limit, struct lists *frontiers);

/* `count` numbers, each NO_INDEX. */
uint32_t *new_indexes(struct arena *arena, size_t count);

#endif
