#include "flow/solve.h"

static void find_users(struct flow *flow)
{
    VECTOR_RESERVE(flow->job, flow->edges, (size_t)flow->uses.count + flow->inputs.count);
    struct edge *edges = flow->edges.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < flow->steps.count; i++)
        for (uint32_t use = flow->steps.items[i].first_use;
             use < flow->steps.items[i + 1].first_use; use++)
            edges[count++] = (struct edge){flow->uses.items[use].value, i};
    for (uint32_t i = 0; i < flow->values.count; i++) {
        struct list inputs = value_inputs(flow, &flow->values.items[i]);
        for (uint32_t j = 0; j < inputs.count; j++)
            edges[count++] = (struct edge){inputs.items[j], flow->steps.count + i};
    }
    flow->users = lists_from_edges(&flow->arena, flow->values.count, edges, count);
}

struct list value_users(struct flow *flow, uint32_t value)
{
    if (!flow->users.starts)
        find_users(flow);
    return list_at(flow->users, value);
}

void propagation_touch(struct propagation *propagation, uint32_t value)
{
    if (!propagation->is_pending[value])
        propagation->pending[propagation->pending_count++] = value;
    propagation->is_pending[value] = true;
}

void propagate_changes(struct propagation *propagation)
{
    struct flow *flow = propagation->flow;
    while (propagation->pending_count) {
        uint32_t value = propagation->pending[--propagation->pending_count];
        propagation->is_pending[value] = false;
        struct list users = value_users(flow, value);
        for (uint32_t i = 0; i < users.count; i++) {
            if (users.items[i] >= flow->steps.count) {
                uint32_t merge = users.items[i] - flow->steps.count;
                if (propagation->join(propagation, merge, value))
                    propagation_touch(propagation, merge);
                continue;
            }
            const struct step *step = &flow->steps.items[users.items[i]];
            if (step->write_count && propagation->transfer(propagation, step))
                for (uint32_t j = 0; j < step->write_count; j++)
                    propagation_touch(propagation, step->first_write + j);
        }
    }
}

static bool join_inputs(struct propagation *propagation, uint32_t value)
{
    struct list inputs = value_inputs(propagation->flow, &propagation->flow->values.items[value]);
    bool changed = false;
    for (uint32_t i = 0; i < inputs.count; i++)
        changed |= propagation->join(propagation, value, inputs.items[i]);
    return changed;
}

static void visit_steps(struct propagation *propagation, const struct block *block)
{
    const struct flow *flow = propagation->flow;
    for (uint32_t i = block->first_step; i < block->end_step; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!step->write_count)
            continue;
        propagation->transfer(propagation, step);
        for (uint32_t merge = step->first_write + step->write_count; merge < step[1].first_write;
             merge++)
            join_inputs(propagation, merge);
    }
}

void propagate(struct propagation *propagation)
{
    struct flow *flow = propagation->flow;
    propagation->pending = arena_alloc(&flow->arena, flow->values.count * sizeof(uint32_t));
    propagation->pending_count = 0;
    propagation->is_pending = ARENA_ARRAY(&flow->arena, bool, flow->values.count);

    uint32_t *first_phi = ARENA_ARRAY(&flow->arena, uint32_t, flow->blocks.count);
    uint32_t *next_phi = new_indexes(&flow->arena, flow->values.count - flow->first_phi);
    for (uint32_t phi = flow->first_phi; phi < flow->values.count; phi++) {
        next_phi[phi - flow->first_phi] = first_phi[flow->values.items[phi].block];
        first_phi[flow->values.items[phi].block] = phi;
    }
    for (uint32_t i = 0; i < flow->dominators.order.count; i++) {
        uint32_t block = flow->dominators.order.items[i];
        for (uint32_t phi = first_phi[block]; phi; phi = next_phi[phi - flow->first_phi])
            join_inputs(propagation, phi);
        visit_steps(propagation, &flow->blocks.items[block]);
    }
    /* Only a phi can have been visited before one of its inputs. */
    for (uint32_t phi = flow->first_phi; phi < flow->values.count; phi++)
        if (join_inputs(propagation, phi))
            propagation_touch(propagation, phi);
    propagate_changes(propagation);
}

uint64_t *solve_forward(struct flow *flow, struct block_problem *problem, uint64_t at_entry)
{
    struct list order = flow->dominators.order;
    uint64_t *before = ARENA_ARRAY(&flow->arena, uint64_t, flow->blocks.count);
    bool *is_settled = ARENA_ARRAY(&flow->arena, bool, flow->blocks.count);
    uint32_t *queue = arena_copy(&flow->arena, order.items, order.count * sizeof *queue);
    before[ENTRY_BLOCK] = at_entry;
    for (size_t head = 0, tail = order.count; head < tail; head++) {
        uint32_t block = queue[head % order.count];
        is_settled[block] = true;
        uint64_t after = problem->transfer(problem, block, before[block]);
        struct list successors = list_at(flow->graph.successors, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            uint32_t next = successors.items[i];
            if (after & ~before[next] && is_settled[next]) {
                is_settled[next] = false;
                queue[tail++ % order.count] = next;
            }
            before[next] |= after;
        }
    }
    return before;
}

struct marking {
    bool *marks;
    uint32_t *stack, depth;
};

static void mark(struct marking *marking, uint32_t value)
{
    if (!marking->marks[value])
        marking->stack[marking->depth++] = value;
    marking->marks[value] = true;
}

void mark_sources(struct flow *flow, bool *marks,
                  bool (*passes)(const struct step *step, const struct use *use))
{
    struct marking marking = {marks,
                              arena_alloc(&flow->arena, flow->values.count * sizeof(uint32_t)), 0};
    bool *is_step_done = ARENA_ARRAY(&flow->arena, bool, flow->steps.count);
    for (uint32_t i = 0; i < flow->values.count; i++)
        if (marks[i])
            marking.stack[marking.depth++] = i;
    while (marking.depth) {
        const struct value *value = &flow->values.items[marking.stack[--marking.depth]];
        struct list inputs = value_inputs(flow, value);
        for (uint32_t i = 0; i < inputs.count; i++)
            mark(&marking, inputs.items[i]);
        if (!passes || value->kind != VALUE_WRITE || is_step_done[value->step])
            continue;
        is_step_done[value->step] = true;
        const struct step *step = &flow->steps.items[value->step];
        const struct use *uses = step_uses(flow, step);
        for (uint32_t i = 0; i < step_use_count(step); i++)
            if (passes(step, &uses[i]))
                mark(&marking, uses[i].value);
    }
}

const bool *find_read_values(struct flow *flow)
{
    bool *is_read = ARENA_ARRAY(&flow->arena, bool, flow->values.count);
    for (uint32_t i = 0; i < flow->uses.count; i++)
        is_read[flow->uses.items[i].value] = true;
    mark_sources(flow, is_read, NULL);
    return is_read;
}

static void mark_ancestors(const struct flow *flow, struct marking *marking, uint32_t block)
{
    mark(marking, block);
    while (marking->depth) {
        struct list from = list_at(flow->graph.predecessors, marking->stack[--marking->depth]);
        for (uint32_t i = 0; i < from.count; i++)
            mark(marking, from.items[i]);
    }
}

static struct graph reversed_graph(struct flow *flow)
{
    uint32_t count = flow->blocks.count;
    struct marking leaves = {ARENA_ARRAY(&flow->arena, bool, count),
                             arena_alloc(&flow->arena, count * sizeof(uint32_t)), 0};
    flow->edges.count = 0;
    mark_ancestors(flow, &leaves, flow->exit_block);
    for (uint32_t i = flow->dominators.order.count; i--;) {
        uint32_t block = flow->dominators.order.items[i];
        if (!leaves.marks[block]) {
            *VECTOR_PUSH(flow->job, flow->edges) = (struct edge){flow->exit_block, block};
            mark_ancestors(flow, &leaves, block);
        }
        struct list to = list_at(flow->graph.successors, block);
        for (uint32_t j = 0; j < to.count; j++)
            *VECTOR_PUSH(flow->job, flow->edges) = (struct edge){to.items[j], block};
    }
    return graph_from_edges(&flow->arena, count, flow->exit_block, flow->edges.items,
                            flow->edges.count);
}

struct control find_control(struct flow *flow)
{
    struct graph reversed = reversed_graph(flow);
    struct control control = {.post_dominators = find_dominators(&flow->arena, &reversed)};
    control.is_complete = find_frontiers(&flow->arena, &reversed, &control.post_dominators,
                                         flow_budget(flow), &control.deciders);
    return control;
}

static void add_reaching(struct reaching *reaching, uint32_t step)
{
    if (reaching->count == MAX_REACHING) {
        reaching->has_more = true;
        return;
    }
    uint32_t at = reaching->count++;
    for (; at && reaching->steps[at - 1] > step; at--)
        reaching->steps[at] = reaching->steps[at - 1];
    reaching->steps[at] = step;
}

struct reaching reaching_definitions(const struct flow *flow, uint32_t value)
{
    enum { MAX_VALUES = 64, MAX_INPUTS = 256 };
    struct reaching reaching = {0};
    uint32_t seen[MAX_VALUES] = {value}, count = 1, inputs_left = MAX_INPUTS;
    for (uint32_t i = 0; i < count; i++) {
        const struct value *at = &flow->values.items[seen[i]];
        reaching.has_unset |= at->kind == VALUE_UNSET;
        reaching.has_more |= at->kind == VALUE_UNKNOWN;
        reaching.has_parameter |= at->kind == VALUE_PARAMETER;
        if (at->kind == VALUE_WRITE)
            add_reaching(&reaching, at->step);
        struct list inputs = value_inputs(flow, at);
        uint32_t taken = 0;
        for (; taken < inputs.count && inputs_left && count < MAX_VALUES; taken++, inputs_left--) {
            uint32_t known = 0;
            while (known < count && seen[known] != inputs.items[taken])
                known++;
            if (known == count)
                seen[count++] = inputs.items[taken];
        }
        reaching.has_more |= taken < inputs.count;
    }
    return reaching;
}
