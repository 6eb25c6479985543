#include "flow/loops.h"

struct finder {
    const struct flow *flow;
    struct loops *loops;
    uint32_t *outermost; /* by loop, so far */
    uint32_t *stack, depth;
};

static uint32_t outermost_of(const struct finder *finder, uint32_t loop)
{
    while (finder->outermost[loop] != loop)
        loop = finder->outermost[loop] = finder->outermost[finder->outermost[loop]];
    return loop;
}

/* Takes into the newest loop each predecessor of the block that its header dominates. */
static void claim_predecessors(struct finder *finder, uint32_t loop, uint32_t block)
{
    struct loops *loops = finder->loops;
    struct list from = list_at(finder->flow->graph.predecessors, block);
    for (uint32_t i = 0; i < from.count; i++) {
        uint32_t other = from.items[i];
        if (!dominates(&finder->flow->dominators, loops->items[loop].header, other))
            continue;
        if (loops->innermost[other] == NO_INDEX) {
            loops->innermost[other] = loop;
            finder->stack[finder->depth++] = other;
            continue;
        }
        uint32_t inner = outermost_of(finder, loops->innermost[other]);
        if (inner != loop) {
            finder->outermost[inner] = loops->items[inner].parent = loop;
            finder->stack[finder->depth++] = loops->items[inner].header;
        }
    }
}

static bool is_header(const struct flow *flow, uint32_t block)
{
    struct list from = list_at(flow->graph.predecessors, block);
    for (uint32_t i = 0; i < from.count; i++)
        if (dominates(&flow->dominators, block, from.items[i]))
            return true;
    return false;
}

static void add_loop(struct finder *finder, uint32_t header)
{
    struct loops *loops = finder->loops;
    uint32_t loop = loops->whole++;
    loops->items[loop] = (struct loop){.header = header, .parent = NO_INDEX, .size = 1};
    loops->innermost[header] = finder->outermost[loop] = loop;
    claim_predecessors(finder, loop, header);
    while (finder->depth)
        claim_predecessors(finder, loop, finder->stack[--finder->depth]);
}

static void number_loops(struct loops *loops, uint32_t *next_enter)
{
    loops->items[loops->whole] = (struct loop){ENTRY_BLOCK, NO_INDEX, .size = 1};
    for (uint32_t i = 0; i < loops->whole; i++) {
        struct loop *loop = &loops->items[i];
        loop->parent = loop->parent == NO_INDEX ? loops->whole : loop->parent;
        loops->items[loop->parent].size += loop->size;
    }
    next_enter[loops->whole] = 1;
    for (uint32_t i = loops->whole; i--;) {
        struct loop *loop = &loops->items[i];
        loop->depth = loops->items[loop->parent].depth + 1;
        loops->deepest = loop->depth > loops->deepest ? loop->depth : loops->deepest;
        loop->enter = next_enter[loop->parent];
        next_enter[loop->parent] += loop->size;
        next_enter[i] = loop->enter + 1;
    }
}

static void list_members(struct flow *flow, struct loops *loops)
{
    struct list order = flow->dominators.order;
    struct edge *edges = arena_alloc(&flow->arena, (order.count + loops->whole) * sizeof *edges);
    uint32_t count = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        uint32_t block = order.items[i], loop = loops->innermost[block];
        edges[count++] = (struct edge){loop, block};
        if (loop != loops->whole && loops->items[loop].header == block)
            edges[count++] = (struct edge){loops->items[loop].parent, block};
    }
    loops->members = lists_from_edges(&flow->arena, loops->whole + 1, edges, count);
}

const struct loops *flow_loops(struct flow *flow)
{
    if (flow->loops)
        return flow->loops;
    struct arena *arena = &flow->arena;
    size_t count = flow->blocks.count;
    struct loops *loops = ARENA_NEW(arena, struct loops);
    loops->items = arena_alloc(arena, count * sizeof *loops->items);
    loops->innermost = new_indexes(arena, count);
    struct finder finder = {flow, loops, arena_alloc(arena, count * sizeof(uint32_t)),
                            arena_alloc(arena, count * sizeof(uint32_t)), 0};
    for (uint32_t i = flow->dominators.order.count; i--;)
        if (is_header(flow, flow->dominators.order.items[i]))
            add_loop(&finder, flow->dominators.order.items[i]);
    for (size_t block = 0; block < count; block++)
        if (loops->innermost[block] == NO_INDEX)
            loops->innermost[block] = loops->whole;
    number_loops(loops, finder.outermost);
    list_members(flow, loops);
    return flow->loops = loops;
}
