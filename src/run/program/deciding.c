/* Finds the registers that can decide where a thread goes, at once or through memory. A loop that
 * changes none of them, and reads the same values into them, cannot end by itself. */
#include "run/program/lower.h"

struct slice {
    struct lowering *lowering;
    struct lists writers; /* of each register */
    bool *is_taken;       /* for each instruction */
    uint32_t *pending, pending_count;
};

static void take_term(struct slice *slice, const struct term *term)
{
    if (!term || !is_register_term(term) || slice->lowering->registers[term->binding].is_deciding)
        return;
    slice->lowering->registers[term->binding].is_deciding = true;
    slice->pending[slice->pending_count++] = term->binding;
}

static void take_instruction(struct slice *slice, uint32_t index)
{
    if (slice->is_taken[index])
        return;
    slice->is_taken[index] = true;
    const struct decoded *decoded = slice->lowering->instructions[index].decoded;
    take_term(slice, decoded->guard);
    for (uint32_t i = 0; i < decoded->input_count; i++)
        take_term(slice, &decoded->inputs[i]);
    for (uint32_t i = 0; i < decoded->count; i++)
        for (uint32_t j = 0; decoded->arguments[i].is_address && j < decoded->arguments[i].count;
             j++)
            take_term(slice, &decoded->arguments[i].terms[j]);
}

/* Whether its operands matter even if its results do not. A caller may have a loop round all. */
static bool has_consequences(const struct lowering *lowering,
                             const struct lowered_instruction *instruction)
{
    enum action action = instruction->decoded->action;
    if (!instruction->is_in_loop && lowering->function->is_kernel)
        return false;
    return action > ACTION_movmatrix && action != ACTION_load && action != ACTION_sleep &&
           action != ACTION_hint;
}

static struct lists find_writers(struct lowering *lowering)
{
    struct job *job = lowering->program->job;
    VECTOR(struct edge) edges = {0};
    for (uint32_t i = 0; i < lowering->instruction_count; i++) {
        const struct decoded *decoded = lowering->instructions[i].decoded;
        for (uint32_t j = 0; j < decoded->output_count; j++)
            if (is_register_term(&decoded->outputs[j]) &&
                (lowering->instructions[i].is_in_loop || !lowering->function->is_kernel))
                *VECTOR_PUSH(job, edges) = (struct edge){decoded->outputs[j].binding, i};
    }
    struct lists writers = lists_from_edges(&lowering->scratch, lowering->function->binding_count,
                                            edges.items, edges.count);
    job_free(job, edges.items);
    return writers;
}

void find_deciding(struct lowering *lowering)
{
    const struct function *function = lowering->function;
    struct slice slice = {lowering, find_writers(lowering),
                          ARENA_ARRAY(&lowering->scratch, bool, lowering->instruction_count),
                          new_indexes(&lowering->scratch, function->binding_count), 0};
    for (uint32_t i = 1; i < function->binding_count; i++)
        if (function->bindings[i].kind == SYMBOL_REGISTER &&
            function->bindings[i].symbol->origin == ORIGIN_RESULT)
            take_term(&slice, &(struct term){.kind = TERM_REGISTER, .binding = i});
    for (uint32_t i = 0; i < lowering->instruction_count; i++)
        if (has_consequences(lowering, &lowering->instructions[i]))
            take_instruction(&slice, i);
    while (slice.pending_count) {
        struct list writers = list_at(slice.writers, slice.pending[--slice.pending_count]);
        for (uint32_t i = 0; i < writers.count; i++) {
            lowering->instructions[writers.items[i]].is_poll = true;
            take_instruction(&slice, writers.items[i]);
        }
    }
}
