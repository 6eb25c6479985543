#include "flow/graph.h"

static uint32_t *new_numbers(struct arena *arena, size_t count)
{
    return arena_alloc(arena, count * sizeof(uint32_t));
}

uint32_t *new_indexes(struct arena *arena, size_t count)
{
    return memset(new_numbers(arena, count), 0xff, count * sizeof(uint32_t));
}

static inline struct lists group_edges(struct arena *arena, uint32_t node_count,
                                       const struct edge *edges, uint32_t edge_count, bool reversed)
{
    struct lists lists = {ARENA_ARRAY(arena, uint32_t, (size_t)node_count + 1),
                          new_numbers(arena, edge_count)};
    for (uint32_t i = 0; i < edge_count; i++)
        lists.starts[reversed ? edges[i].to : edges[i].from]++;
    for (uint32_t node = 0; node < node_count; node++)
        lists.starts[node + 1] += lists.starts[node];
    for (uint32_t i = edge_count; i--;) {
        struct edge edge = reversed ? (struct edge){edges[i].to, edges[i].from} : edges[i];
        lists.items[--lists.starts[edge.from]] = edge.to;
    }
    return lists;
}

struct lists lists_from_edges(struct arena *arena, uint32_t node_count, const struct edge *edges,
                              uint32_t edge_count)
{
    return group_edges(arena, node_count, edges, edge_count, false);
}

struct graph graph_from_edges(struct arena *arena, uint32_t node_count, uint32_t root,
                              const struct edge *edges, uint32_t edge_count)
{
    return (struct graph){node_count, root,
                          group_edges(arena, node_count, edges, edge_count, false),
                          group_edges(arena, node_count, edges, edge_count, true)};
}

/* A node of the depth-first tree. These are indexed, and refer to each other, by preorder number.
 * The names are those of Lengauer and Tarjan, whose simple algorithm this is: the iterative ones
 * are quadratic on a long run of branches to one label. */
struct visit {
    uint32_t node, parent, next_edge;
    uint32_t semi, ancestor, label, dominator;
    uint32_t bucket, next_in_bucket;
};

struct search {
    struct visit *visits;
    uint32_t *numbers; /* by node */
    uint32_t *path;
    uint32_t count;
};

static uint32_t discover(struct search *search, const struct graph *graph, uint32_t node,
                         uint32_t parent)
{
    uint32_t number = search->numbers[node] = search->count++;
    search->visits[number] = (struct visit){.node = node,
                                            .parent = parent,
                                            .next_edge = graph->successors.starts[node],
                                            .semi = number,
                                            .ancestor = NO_INDEX,
                                            .label = number,
                                            .bucket = NO_INDEX};
    return number;
}

/* Fills `order` backwards from its end. */
static void search_depth_first(struct search *search, const struct graph *graph, uint32_t *end)
{
    uint32_t at = discover(search, graph, graph->root, NO_INDEX);
    while (at != NO_INDEX) {
        struct visit *visit = &search->visits[at];
        if (visit->next_edge == graph->successors.starts[visit->node + 1]) {
            *--end = visit->node;
            at = visit->parent;
            continue;
        }
        uint32_t next = graph->successors.items[visit->next_edge++];
        if (search->numbers[next] == NO_INDEX)
            at = discover(search, graph, next, at);
    }
}

/* The linked ancestor with the least semidominator. It shortens the path on the way. */
static uint32_t evaluate(struct search *search, uint32_t number)
{
    struct visit *visits = search->visits;
    if (visits[number].ancestor == NO_INDEX)
        return number;
    uint32_t depth = 0;
    for (uint32_t at = number; visits[visits[at].ancestor].ancestor != NO_INDEX;
         at = visits[at].ancestor)
        search->path[depth++] = at;
    while (depth--) {
        struct visit *visit = &visits[search->path[depth]];
        const struct visit *ancestor = &visits[visit->ancestor];
        if (visits[ancestor->label].semi < visits[visit->label].semi)
            visit->label = ancestor->label;
        visit->ancestor = ancestor->ancestor;
    }
    return visits[number].label;
}

static void find_immediate_dominators(struct search *search, const struct graph *graph)
{
    struct visit *visits = search->visits;
    for (uint32_t number = search->count; --number;) {
        struct visit *visit = &visits[number];
        struct list predecessors = list_at(graph->predecessors, visit->node);
        for (uint32_t i = 0; i < predecessors.count; i++) {
            uint32_t from = search->numbers[predecessors.items[i]];
            uint32_t semi = from == NO_INDEX ? NO_INDEX : visits[evaluate(search, from)].semi;
            if (semi < visit->semi)
                visit->semi = semi;
        }
        visit->next_in_bucket = visits[visit->semi].bucket;
        visits[visit->semi].bucket = number;
        visit->ancestor = visit->parent;

        struct visit *parent = &visits[visit->parent];
        for (uint32_t at = parent->bucket; at != NO_INDEX; at = visits[at].next_in_bucket) {
            uint32_t least = evaluate(search, at);
            visits[at].dominator = visits[least].semi < visits[at].semi ? least : visit->parent;
        }
        parent->bucket = NO_INDEX;
    }
    for (uint32_t number = 1; number < search->count; number++)
        if (visits[number].dominator != visits[number].semi)
            visits[number].dominator = visits[visits[number].dominator].dominator;
}

static void number_subtrees(struct dominators *tree, uint32_t *next_free)
{
    const uint32_t *order = tree->order.items;
    for (uint32_t i = tree->order.count; --i;)
        tree->size[tree->parent[order[i]]] += ++tree->size[order[i]];
    tree->size[order[0]]++;
    tree->enter[order[0]] = 0;
    next_free[order[0]] = 1;
    for (uint32_t i = 1; i < tree->order.count; i++) {
        uint32_t node = order[i];
        tree->enter[node] = next_free[tree->parent[node]];
        next_free[tree->parent[node]] += tree->size[node];
        next_free[node] = tree->enter[node] + 1;
    }
}

struct dominators find_dominators(struct arena *arena, const struct graph *graph)
{
    uint32_t count = graph->count;
    struct search search = {arena_alloc(arena, count * sizeof(struct visit)),
                            new_indexes(arena, count), new_numbers(arena, count), 0};
    uint32_t *order_end = new_numbers(arena, count) + count;
    search_depth_first(&search, graph, order_end);
    find_immediate_dominators(&search, graph);

    struct dominators tree = {.order = {order_end - search.count, search.count},
                              .rank = new_indexes(arena, count),
                              .parent = new_indexes(arena, count),
                              .enter = new_indexes(arena, count),
                              .size = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 0; i < search.count; i++)
        tree.rank[tree.order.items[i]] = i;
    for (uint32_t i = 1; i < search.count; i++)
        tree.parent[search.visits[i].node] = search.visits[search.visits[i].dominator].node;
    number_subtrees(&tree, search.path);
    return tree;
}

bool find_frontiers(struct arena *arena, const struct graph *graph, const struct dominators *tree,
                    size_t limit, struct lists *frontiers)
{
    VECTOR(struct edge) found = {0};
    uint32_t *latest = new_indexes(arena, graph->count);
    for (uint32_t join = 0; join < graph->count && found.count <= limit; join++) {
        struct list predecessors = list_at(graph->predecessors, join);
        for (uint32_t i = 0; i < predecessors.count; i++) {
            uint32_t at = predecessors.items[i];
            if (tree->rank[at] == NO_INDEX)
                continue;
            for (; at != tree->parent[join] && latest[at] != join; at = tree->parent[at]) {
                latest[at] = join;
                *VECTOR_PUSH(arena->job, found) = (struct edge){at, join};
            }
        }
    }
    bool complete = found.count <= limit;
    *frontiers = lists_from_edges(arena, graph->count, found.items, complete ? found.count : 0);
    job_free(arena->job, found.items);
    return complete;
}
