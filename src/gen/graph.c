/* The order in which blocks are lowered, and which dominate which. */
#include "gen/lower.h"

#define NONE UINT32_MAX

struct edge {
    uint32_t from, next;
};

struct node {
    uint32_t tried;     /* operands of its terminator that the search has looked at */
    uint32_t last_edge; /* of those into it, plus 1 */
    uint32_t dominator, next_child;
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

/* The finished blocks fill `order` from its end while the search's stack grows from its start. */
static void search(struct lowering *l, struct node *nodes)
{
    uint32_t count = l->function->ir->block_count, depth = 1, finished = count;
    uint32_t *order = ARENA_ARRAY(&l->context->unit->arena, uint32_t, count);
    while (depth) {
        uint32_t block = order[depth - 1], successor = next_successor(l, block, &nodes[block]);
        if (successor == NONE) {
            depth--;
            order[--finished] = block;
        } else if (!nodes[successor].is_seen) {
            nodes[successor].is_seen = true;
            order[depth++] = successor;
        }
    }
    l->order = order + finished;
    l->order_count = count - finished;
    for (uint32_t i = 0; i < l->order_count; i++)
        l->blocks[l->order[i]].rank = i + 1;
}

static uint32_t common_dominator(const struct lowering *l, const struct node *nodes, uint32_t a,
                                 uint32_t b)
{
    while (a != b) {
        if (l->blocks[a].rank > l->blocks[b].rank)
            a = nodes[a].dominator;
        else
            b = nodes[b].dominator;
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration. Taking the latest predecessor first keeps it linear on
 * a long chain of blocks that all leave for one exit. */
static void find_dominators(struct lowering *l, struct node *nodes)
{
    VECTOR(struct edge) edges = {0};
    for (uint32_t i = 0; i < l->order_count; i++) {
        uint32_t block = l->order[i];
        nodes[block].tried = 0;
        nodes[block].dominator = block ? NONE : 0;
        for (uint32_t to; (to = next_successor(l, block, &nodes[block])) != NONE;) {
            *VECTOR_PUSH(l->context->unit->job, edges) = (struct edge){block, nodes[to].last_edge};
            nodes[to].last_edge = edges.count;
        }
    }
    for (bool changed = edges.count; changed;) {
        changed = false;
        for (uint32_t i = 1; i < l->order_count; i++) {
            struct node *node = &nodes[l->order[i]];
            uint32_t found = NONE;
            for (uint32_t edge = node->last_edge; edge; edge = edges.items[edge - 1].next) {
                uint32_t from = edges.items[edge - 1].from;
                if (nodes[from].dominator != NONE)
                    found = found == NONE ? from : common_dominator(l, nodes, found, from);
            }
            changed |= found != node->dominator;
            node->dominator = found;
        }
    }
    job_free(l->context->unit->job, edges.items);
}

static void number_subtrees(struct lowering *l, struct node *nodes)
{
    for (uint32_t i = l->order_count; i--;) {
        uint32_t block = l->order[i];
        l->blocks[block].size++;
        if (block)
            l->blocks[nodes[block].dominator].size += l->blocks[block].size;
    }
    nodes[0].next_child = 1;
    for (uint32_t i = 1; i < l->order_count; i++) {
        uint32_t block = l->order[i];
        struct node *parent = &nodes[nodes[block].dominator];
        l->blocks[block].enter = parent->next_child;
        nodes[block].next_child = parent->next_child + 1;
        parent->next_child += l->blocks[block].size;
    }
}

void order_blocks(struct lowering *l)
{
    struct arena *arena = &l->context->unit->arena;
    uint32_t count = l->function->ir->block_count;
    struct node *nodes = ARENA_ARRAY(arena, struct node, count);
    l->blocks = ARENA_ARRAY(arena, struct block, count);
    search(l, nodes);
    find_dominators(l, nodes);
    number_subtrees(l, nodes);
}

bool dominates(const struct lowering *l, uint32_t dominator, uint32_t block)
{
    return l->blocks[block].enter - l->blocks[dominator].enter < l->blocks[dominator].size;
}
