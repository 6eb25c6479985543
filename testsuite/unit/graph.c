/* Dominators and intervals, against their definitions. */
#include "flow/comparison.h"
#include "testsuite/unit/harness.h"

enum { MAX_NODES = 14, MAX_EDGES = 30, GRAPHS = 3000 };

/* A bit for each node that the root reaches without passing `removed`. */
static uint32_t reached_without(const struct edge *edges, uint32_t count, uint32_t removed)
{
    uint32_t reached = removed != 0;
    for (unsigned round = 0; round < MAX_NODES; round++)
        for (uint32_t i = 0; i < count; i++)
            if (reached >> edges[i].from & 1 && edges[i].to != removed)
                reached |= 1U << edges[i].to;
    return reached;
}

static bool frontier_is_right(const struct graph *graph, const struct dominators *tree,
                              struct list frontier, uint32_t node)
{
    uint32_t expected = 0, found = 0;
    for (uint32_t join = 0; join < graph->count; join++) {
        struct list from = list_at(graph->predecessors, join);
        for (uint32_t i = 0; i < from.count; i++)
            if (dominates(tree, node, from.items[i]) &&
                (node == join || !dominates(tree, node, join)))
                expected |= 1U << join;
    }
    for (uint32_t i = 0; i < frontier.count; i++)
        found += 1U << frontier.items[i];
    return found == expected;
}

static void dominators_and_frontiers_of_random_graphs(void)
{
    struct arena arena = {.job = test_job()};
    uint64_t seed = 1;
    unsigned wrong = 0;
    for (unsigned trial = 0; trial < GRAPHS; trial++) {
        struct edge edges[MAX_EDGES];
        uint32_t nodes = 2 + (uint32_t)(test_random(&seed) % (MAX_NODES - 1));
        uint32_t count = (uint32_t)(test_random(&seed) % MAX_EDGES);
        for (uint32_t i = 0; i < count; i++) {
            edges[i].from = (uint32_t)(test_random(&seed) % nodes);
            edges[i].to = 1 + (uint32_t)(test_random(&seed) % (nodes - 1));
        }
        arena_reset(&arena);
        struct graph graph = graph_from_edges(&arena, nodes, 0, edges, count);
        struct dominators tree = find_dominators(&arena, &graph);
        struct lists frontiers;
        wrong += !find_frontiers(&arena, &graph, &tree, SIZE_MAX, &frontiers);
        uint32_t reached = reached_without(edges, count, NO_INDEX);
        for (uint32_t above = 0; above < nodes; above++) {
            uint32_t cut_off = reached & ~reached_without(edges, count, above);
            for (uint32_t below = 0; below < nodes; below++)
                wrong += dominates(&tree, above, below) != (cut_off >> below & 1);
            wrong += !frontier_is_right(&graph, &tree, list_at(frontiers, above), above);
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static void frontiers_stop_at_the_limit(void)
{
    struct arena arena = {.job = test_job()};
    static const struct edge diamond[] = {{0, 1}, {0, 2}, {1, 3}, {2, 3}};
    struct graph graph = graph_from_edges(&arena, 4, 0, diamond, COUNT_OF(diamond));
    struct dominators tree = find_dominators(&arena, &graph);
    struct lists frontiers;
    CU_ASSERT(find_frontiers(&arena, &graph, &tree, 2, &frontiers));
    CU_ASSERT(!find_frontiers(&arena, &graph, &tree, 1, &frontiers));
    CU_ASSERT_EQUAL(list_at(frontiers, 1).count, 0);
}

static void intervals_of_every_byte_comparison(void)
{
    unsigned wrong = 0;
    for (unsigned trial = 0; trial < 2 * 8 * 256; trial++) {
        unsigned outcomes = trial / 256 % 8, constant = trial % 256;
        unsigned flip = trial < 8 * 256 ? 0 : 128; /* puts signed bytes in their order */
        struct interval where = interval_where(flip ? TYPE_s8 : TYPE_u8, outcomes, constant);
        for (unsigned byte = 0; byte < 256; byte++) {
            unsigned outcome = byte == constant                    ? EQUAL
                               : (byte ^ flip) < (constant ^ flip) ? LESS
                                                                   : GREATER;
            wrong += interval_has(where, byte) != ((outcomes & outcome) != 0);
            wrong += interval_has(interval_complement(where), byte) == interval_has(where, byte);
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(dominators_and_frontiers_of_random_graphs),
        TEST(frontiers_stop_at_the_limit),
        TEST(intervals_of_every_byte_comparison),
    };
    return RUN_TESTS("graph", tests);
}
