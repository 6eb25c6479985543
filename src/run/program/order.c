/* Lays out basic blocks so that each comes after those that lead to it, and each loop is in one
 * piece. Lanes that have parted then meet again if the ones that are furthest behind go first. */
#include "run/program/lower.h"

enum { DEPTHS = 64, WORK_PER_BLOCK = 64 };

uint32_t block_of_label(const struct lowering *lowering, uint32_t binding)
{
    return lowering->block_of_statement[lowering->function->bindings[binding].symbol->statement];
}

const struct directive *branch_targets(const struct lowering *lowering,
                                       const struct decoded *decoded)
{
    uint32_t binding = argument_of(decoded, ROLE_targets)->terms->binding;
    return lowering->function->bindings[binding].symbol->directive;
}

static void mark_targets(const struct lowering *lowering, bool *is_target)
{
    for (uint32_t i = 0; i < lowering->instruction_count; i++) {
        const struct decoded *decoded = lowering->instructions[i].decoded;
        if (decoded->action == ACTION_branch)
            is_target[decoded->arguments->terms->binding] = true;
        if (decoded->action != ACTION_branch_indexed)
            continue;
        const struct directive *list = branch_targets(lowering, decoded);
        for (uint32_t j = 0; j < list->operand_count; j++)
            is_target[list->operands[j].binding] = true;
    }
}

static void cut(struct lowering *lowering, uint32_t at)
{
    struct basic_block *last = &lowering->blocks[lowering->block_count - 1];
    if (last->first == at)
        return;
    last->end = at;
    lowering->blocks[lowering->block_count++] = (struct basic_block){at, at, 0};
}

static void find_blocks(struct lowering *lowering)
{
    const struct function *function = lowering->function;
    bool *is_target = ARENA_ARRAY(&lowering->scratch, bool, function->binding_count);
    mark_targets(lowering, is_target);
    lowering->blocks =
        ARENA_ARRAY(&lowering->scratch, struct basic_block, lowering->instruction_count + 1);
    lowering->block_count = 1;
    lowering->block_of_statement = new_indexes(&lowering->scratch, function->statement_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_LABEL && is_target[statement->label.binding]) {
            cut(lowering, count);
            lowering->block_of_statement[i] = lowering->block_count - 1;
        } else if (statement->kind == STATEMENT_INSTRUCTION &&
                   ends_block(lowering->instructions[count++].decoded)) {
            cut(lowering, count);
        }
    }
    cut(lowering, count);
}

static struct graph connect(struct lowering *lowering)
{
    struct job *job = lowering->program->job;
    VECTOR(struct edge) edges = {0};
    for (uint32_t i = 0; i + 1 < lowering->block_count; i++) {
        const struct decoded *last = lowering->instructions[lowering->blocks[i].end - 1].decoded;
        if (last->action == ACTION_branch)
            *VECTOR_PUSH(job, edges) =
                (struct edge){i, block_of_label(lowering, last->arguments->terms->binding)};
        const struct directive *list =
            last->action == ACTION_branch_indexed ? branch_targets(lowering, last) : NULL;
        for (uint32_t j = 0; list && j < list->operand_count; j++)
            *VECTOR_PUSH(job, edges) =
                (struct edge){i, block_of_label(lowering, list->operands[j].binding)};
        if (goes_on(last))
            *VECTOR_PUSH(job, edges) = (struct edge){i, i + 1};
    }
    struct graph graph =
        graph_from_edges(&lowering->scratch, lowering->block_count, 0, edges.items, edges.count);
    job_free(job, edges.items);
    return graph;
}

struct loops {
    struct graph graph;
    const uint32_t *rank;
    uint32_t *depth, *seen_for, *stack;
    bool *is_header;
    size_t work_left; /* deep nests would be quadratic; past this, depths stay too low */
};

static bool is_forward(const struct loops *loops, uint32_t from, uint32_t to)
{
    return loops->rank[from] < loops->rank[to];
}

static void measure_loop(struct loops *loops, uint32_t header)
{
    uint32_t count = 0;
    loops->stack[count++] = header;
    loops->seen_for[header] = header;
    while (count && loops->work_left) {
        uint32_t block = loops->stack[--count];
        struct list before = list_at(loops->graph.predecessors, block);
        for (uint32_t i = 0; i < before.count; i++) {
            uint32_t from = before.items[i];
            if (loops->rank[from] == NO_INDEX || is_forward(loops, from, header))
                continue;
            loops->is_header[header] = true;
            if (loops->seen_for[from] == header)
                continue;
            loops->seen_for[from] = header;
            loops->depth[from]++;
            loops->stack[count++] = from;
        }
        loops->work_left--;
    }
}

/* A header has the depth of what is round its loop, so a loop ends before the next begins. */
static struct list lay_out(struct arena *arena, const struct loops *loops)
{
    const struct graph *graph = &loops->graph;
    uint32_t *waiting = ARENA_ARRAY(arena, uint32_t, graph->count);
    for (uint32_t from = 0; from < graph->count; from++) {
        struct list after = list_at(graph->successors, from);
        for (uint32_t i = 0; i < after.count; i++)
            waiting[after.items[i]] += is_forward(loops, from, after.items[i]);
    }
    uint32_t *order = new_indexes(arena, graph->count), *next = new_indexes(arena, graph->count);
    uint32_t *ready = new_indexes(arena, DEPTHS), count = 0;
    ready[0] = 0;
    for (uint32_t depth = 1; depth;) {
        uint32_t block = ready[depth - 1];
        if (block == NO_INDEX) {
            depth--;
            continue;
        }
        ready[depth - 1] = next[block];
        order[count++] = block;
        struct list after = list_at(graph->successors, block);
        for (uint32_t i = 0; i < after.count; i++) {
            uint32_t to = after.items[i];
            if (!is_forward(loops, block, to) || --waiting[to])
                continue;
            uint32_t level = loops->depth[to] < DEPTHS ? loops->depth[to] : DEPTHS - 1;
            next[to] = ready[level];
            ready[level] = to;
            depth = level + 1 > depth ? level + 1 : depth;
        }
    }
    return (struct list){order, count};
}

void lay_out_blocks(struct lowering *lowering)
{
    struct arena *arena = &lowering->scratch;
    find_blocks(lowering);
    uint32_t count = lowering->block_count;
    struct loops loops = {.graph = connect(lowering),
                          .depth = ARENA_ARRAY(arena, uint32_t, count),
                          .seen_for = new_indexes(arena, count),
                          .stack = new_indexes(arena, count),
                          .is_header = ARENA_ARRAY(arena, bool, count),
                          .work_left = (size_t)count * WORK_PER_BLOCK};
    struct dominators tree = find_dominators(arena, &loops.graph);
    loops.rank = tree.rank;
    for (uint32_t i = 0; i < tree.order.count; i++)
        measure_loop(&loops, tree.order.items[i]);
    lowering->order = lay_out(arena, &loops);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = lowering->blocks[i].first; j < lowering->blocks[i].end; j++)
            lowering->instructions[j].is_in_loop =
                loops.depth[i] || loops.is_header[i] || !loops.work_left;
}
