/* The edges between blocks. */
#include "flow/build.h"

static bool never_returns(const struct symbol *callee)
{
    if (!callee || !callee->function)
        return false;
    for (const struct directive *at = callee->function->prototype.directives; at; at = at->next)
        if (at->kind == DIRECTIVE_NORETURN)
            return true;
    return false;
}

bool step_ends_block(const struct flow *flow, const struct step *step)
{
    return has_effect(step->signature, EFFECT_branch) || has_effect(step->signature, EFFECT_stop) ||
           (step->signature->action == ACTION_call && never_returns(step_callee(flow, step)));
}

const struct step *block_terminator(const struct flow *flow, uint32_t block)
{
    const struct block *steps = &flow->blocks.items[block];
    if (steps->first_step == steps->end_step)
        return NULL;
    const struct step *last = &flow->steps.items[steps->end_step - 1];
    return step_ends_block(flow, last) ? last : NULL;
}

/* The operands that name the labels of a bra or a brx.idx. */
static const struct operand *branch_labels(const struct flow *flow, const struct step *branch,
                                           uint32_t *count)
{
    const struct instruction *instruction = branch->instruction;
    const struct operand *target = &instruction->operands[instruction->operand_count - 1];
    const struct binding *binding = &flow->function->bindings[target->binding];
    if (binding->kind != SYMBOL_BRANCH_TARGETS) {
        *count = 1;
        return target;
    }
    *count = binding->symbol->directive->operand_count;
    return binding->symbol->directive->operands;
}

const struct step *edge_guard(const struct flow *flow, uint32_t from, uint32_t to, bool *taken)
{
    const struct step *last = block_terminator(flow, from);
    struct list successors = list_at(flow->graph.successors, from);
    if (!last || !last->instruction->guard || successors.count < 2)
        return NULL;
    *taken = to != from + 1;
    /* Running on comes last, unless a jump table has already named the next block. */
    bool next_is_target = successors.items[successors.count - 1] != from + 1;
    return *taken || !next_is_target ? last : NULL;
}

static void add_edge(struct flow *flow, uint32_t *latest_source, uint32_t from, uint32_t to)
{
    if (latest_source[to] != from)
        *VECTOR_PUSH(flow->job, flow->edges) = (struct edge){from, to};
    latest_source[to] = from;
    flow->has_back_edge |= to <= from;
}

/* Gives the number of labels that it looked at. */
static uint32_t add_branch_edges(struct flow *flow, uint32_t *latest_source,
                                 const struct step *branch)
{
    uint32_t count, from = branch->block;
    const struct operand *labels = branch_labels(flow, branch, &count);
    for (uint32_t i = 0; i < count; i++)
        if (flow->tracks.items[labels[i].binding].block == from + 1)
            add_edge(flow, latest_source, from, from + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = flow->tracks.items[labels[i].binding].block;
        add_edge(flow, latest_source, from, to == ENTRY_BLOCK ? flow->exit_block : to);
    }
    return count;
}

bool connect_blocks(struct flow *flow)
{
    uint32_t *latest_source = new_indexes(&flow->arena, flow->blocks.count);
    size_t labels = 0;
    flow->edges.count = 0;
    flow->has_back_edge = false;
    for (uint32_t block = 0; block < flow->exit_block; block++) {
        const struct step *last = block_terminator(flow, block);
        if (last && has_effect(last->signature, EFFECT_branch))
            labels += add_branch_edges(flow, latest_source, last);
        else if (last)
            add_edge(flow, latest_source, block, flow->exit_block);
        if (!last || last->instruction->guard)
            add_edge(flow, latest_source, block, block + 1);
        if (labels > flow_budget(flow))
            return false;
    }
    flow->graph = graph_from_edges(&flow->arena, flow->blocks.count, ENTRY_BLOCK, flow->edges.items,
                                   flow->edges.count);
    flow->dominators = find_dominators(&flow->arena, &flow->graph);
    return true;
}
