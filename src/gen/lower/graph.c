/* The order in which blocks are lowered, and which dominate which. */
#include "gen/lower/lower.h"

#define NONE UINT32_MAX

struct node {
    uint32_t tried; /* operands of its terminator that the search has looked at */
    bool is_seen;
};

uint32_t block_named(struct lowering *l, const struct ir_value *label)
{
    const struct slot *slot = slot_of(l, label);
    if (!slot->is_label || !slot->block) {
        l->context->span = label->span;
        invalid(l->context, slot->is_label ? "a branch cannot go to the first block"
                                           : "this is a value, not a block");
    }
    return slot->block;
}

static const struct ir_list *terminator_operands(const struct lowering *l, uint32_t block)
{
    const struct ir_global *function = l->function->ir;
    const struct ir_block *ir = &function->blocks[block];
    return &function->instructions[ir->first + ir->count - 1].operands;
}

/* The next successor to search, or NONE. The one searched last comes first in the order, so of a
 * branch's two that is the earlier in the text. */
static uint32_t next_successor(struct lowering *l, uint32_t block, struct node *node)
{
    const struct ir_list *operands = terminator_operands(l, block);
    bool is_swapped = operands->count == 3 &&
                      block_named(l, &operands->items[1]) > block_named(l, &operands->items[2]);
    while (node->tried < operands->count) {
        uint32_t place = operands->count - ++node->tried;
        const struct ir_value *operand = &operands->items[is_swapped && place ? 3 - place : place];
        if (!operand->type)
            return block_named(l, operand);
    }
    return NONE;
}

/* The finished blocks fill `order` from its end while the search's stack grows from its start.
 * Gives the number of edges that it followed. */
static uint32_t search(struct lowering *l, struct edge *edges)
{
    uint32_t count = l->function->ir->block_count, depth = 1, finished = count, edge_count = 0;
    struct node *nodes = ARENA_ARRAY(&l->context->unit->arena, struct node, count);
    uint32_t *order = ARENA_ARRAY(&l->context->unit->arena, uint32_t, count);
    while (depth) {
        uint32_t block = order[depth - 1], successor = next_successor(l, block, &nodes[block]);
        if (successor == NONE) {
            depth--;
            order[--finished] = block;
            continue;
        }
        edges[edge_count++] = (struct edge){block, successor};
        if (!nodes[successor].is_seen) {
            nodes[successor].is_seen = true;
            order[depth++] = successor;
        }
    }
    l->order = order + finished;
    l->order_count = count - finished;
    for (uint32_t i = 0; i < l->order_count; i++)
        l->blocks[l->order[i]].rank = i + 1;
    return edge_count;
}

void order_blocks(struct lowering *l)
{
    struct arena *arena = &l->context->unit->arena;
    uint32_t count = l->function->ir->block_count;
    size_t most_edges = 0;
    for (uint32_t block = 0; block < count; block++)
        most_edges += terminator_operands(l, block)->count;
    struct edge *edges = ARENA_ARRAY(arena, struct edge, most_edges);
    l->blocks = ARENA_ARRAY(arena, struct block, count);
    struct graph graph = graph_from_edges(arena, count, 0, edges, search(l, edges));
    l->dominators = find_dominators(arena, &graph);
}
