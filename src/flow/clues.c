/* What is known of the predicates at a place in the graph. */
#include "flow/condition.h"

enum { MAX_BRANCH_CLUES = MAX_CLUES - 2 };

struct clue operand_clue(const struct flow *flow, const struct step *step,
                         const struct operand *operand, bool truth, const struct clue *later)
{
    bool is_negated = operand->flags & OPERAND_NOT;
    if (operand_is_literal(operand) && (operand->bits != 0) != truth)
        return (struct clue){.later = later, .kind = CLUE_ABSURD};
    return (struct clue){.later = later,
                         .kind = CLUE_PREDICATE,
                         .value = value_read(flow, step, operand),
                         .truth = truth != is_negated};
}

struct clue guard_clue(const struct flow *flow, const struct step *step, bool runs,
                       const struct clue *later)
{
    struct clue clue = operand_clue(flow, step, step->instruction->guard, runs, later);
    clue.step = step;
    clue.runs = runs;
    return clue;
}

/* The guard that decides the only way into a block, other than from the loop that it heads. */
static const struct step *entry_guard(const struct flow *flow, uint32_t block, bool *taken)
{
    uint32_t parent = flow->dominators.parent[block];
    struct list from = list_at(flow->graph.predecessors, block);
    if (from.count > 2)
        return NULL;
    for (uint32_t i = 0; i < from.count; i++)
        if (from.items[i] != parent && block_is_reachable(flow, from.items[i]) &&
            !dominates(&flow->dominators, block, from.items[i]))
            return NULL;
    return edge_guard(flow, parent, block, taken);
}

uint32_t *find_guarded_blocks(struct flow *flow)
{
    uint32_t *nearest = ARENA_ARRAY(&flow->arena, uint32_t, flow->blocks.count);
    for (uint32_t i = 1; i < flow->dominators.order.count; i++) {
        uint32_t block = flow->dominators.order.items[i];
        bool taken;
        nearest[block] =
            entry_guard(flow, block, &taken) ? block : nearest[flow->dominators.parent[block]];
    }
    return nearest;
}

const struct clue *branch_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                                uint32_t block, uint32_t limit, struct clue *room,
                                const struct clue *later)
{
    for (unsigned i = 0; i < MAX_BRANCH_CLUES; i++) {
        block = guarded_blocks[block];
        if (dominates(&flow->dominators, block, limit))
            break;
        uint32_t parent = flow->dominators.parent[block];
        bool taken = false;
        const struct step *branch = edge_guard(flow, parent, block, &taken);
        room[i] = guard_clue(flow, branch, taken, later);
        later = &room[i];
        block = parent;
    }
    return later;
}

const struct clue *edge_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                              uint32_t block, uint32_t input, struct clue *room,
                              const struct clue *later)
{
    uint32_t from = list_at(flow->graph.predecessors, block).items[input];
    room[0] = (struct clue){.later = later,
                            .kind = edge_goes_back(flow, from, block) ? CLUE_LOOP : CLUE_EDGE,
                            .block = block,
                            .input = input};
    bool taken = false;
    const struct step *branch = edge_guard(flow, from, block, &taken);
    if (branch)
        room[1] = guard_clue(flow, branch, taken, &room[0]);
    return branch_clues(flow, guarded_blocks, from, block, room + 2, &room[branch != NULL]);
}

static const struct operand *only_predicate(const struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].type == TYPE_pred)
            return &instruction->operands[i];
    return NULL;
}

const struct operand *selecting_operand(const struct step *step, const struct use *use, bool *truth)
{
    const struct operand *operands = step->instruction->operands;
    enum action action = step->signature->action;
    if (action == ACTION_wgmma && use->operand->access == ACCESS_UPDATE) {
        *truth = true;
        return only_predicate(step->instruction);
    }
    bool is_logic =
        (action == ACTION_and || action == ACTION_or) && step->signature->types[0] == TYPE_pred;
    if (action != ACTION_select && action != ACTION_setp && !is_logic)
        return NULL;
    bool is_first = use->operand == &operands[1];
    if (!is_first && use->operand != &operands[2])
        return NULL;
    if (is_logic) {
        *truth = action == ACTION_and;
        return &operands[is_first ? 2 : 1];
    }
    *truth = action == ACTION_select ? is_first : step->signature->options.combiner == COMBINE_AND;
    return step->instruction->operand_count == 4 && step->signature->options.combiner != COMBINE_XOR
               ? &operands[3]
               : NULL;
}

const struct clue *use_clues(const struct flow *flow, const uint32_t *guarded_blocks,
                             const struct step *step, const struct use *use, uint32_t limit,
                             struct clue *room, const struct clue *later)
{
    later = branch_clues(flow, guarded_blocks, step->block, limit, room + 2, later);
    if (step->instruction->guard && use->operand != step->instruction->guard) {
        room[0] = guard_clue(flow, step, true, later);
        later = &room[0];
    }
    bool truth = false;
    const struct operand *selector = selecting_operand(step, use, &truth);
    if (!selector)
        return later;
    room[1] = operand_clue(flow, step, selector, truth, later);
    return &room[1];
}
