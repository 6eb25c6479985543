/* A frame's .local and .param variables, and where the values of a call are passed. */
#include "run/program/lower.h"

enum { LOCAL_GAP = 256, MAX_LOCAL_BYTES = 512 << 10 };

static bool is_local(const struct lowering *lowering, const struct binding *binding)
{
    if (binding->kind != SYMBOL_VARIABLE || binding->symbol->origin == ORIGIN_MODULE)
        return false;
    if (binding->space == SPACE_param)
        return !lowering->function->is_kernel || binding->symbol->origin != ORIGIN_PARAMETER;
    return binding->space == SPACE_local;
}

void lay_out_locals(struct lowering *lowering)
{
    const struct function *function = lowering->function;
    struct routine *routine = lowering->routine;
    struct arena *arena = &lowering->program->arena;
    uint32_t count = 0;
    for (uint32_t i = 1; i < function->binding_count; i++)
        lowering->local_of[i] = is_local(lowering, &function->bindings[i]) ? count++ : NO_INDEX;
    struct local_variable *locals = ARENA_ARRAY(arena, struct local_variable, count);
    uint64_t bytes = 0, span = 0;
    for (uint32_t i = 1; i < function->binding_count; i++) {
        if (lowering->local_of[i] == NO_INDEX)
            continue;
        const struct symbol *symbol = function->bindings[i].symbol;
        if (symbol->size > MAX_LOCAL_BYTES - bytes || symbol->align > FRAME_ALIGN ||
            span > (LOCAL_END - LOCAL_FIRST) / 2)
            job_abort(lowering->program->job, JOB_LIMIT,
                      "'%s' needs more than %d KiB of local memory, or too large an alignment",
                      routine->name, MAX_LOCAL_BYTES >> 10);
        span = round_up(span + LOCAL_GAP, symbol->align > 16 ? symbol->align : 16);
        locals[lowering->local_of[i]] = (struct local_variable){
            arena_printf(arena, "'%s'", name_text(&routine->unit->names, symbol->name)),
            symbol->space,
            (uint32_t)span,
            (uint32_t)bytes,
            (uint32_t)symbol->size,
            (uint32_t)symbol->align};
        span += symbol->size;
        bytes = round_up(bytes + symbol->size, 8);
    }
    routine->locals = locals;
    routine->local_count = count;
    routine->local_bytes = (uint32_t)bytes;
    routine->local_span = count ? (uint32_t)round_up(span + LOCAL_GAP, FRAME_ALIGN) : 0;
}

static struct passed_value passed_local(const struct lowering *lowering, uint32_t binding)
{
    uint32_t local = lowering->local_of[binding];
    return (struct passed_value){local, NO_SLOT, lowering->routine->locals[local].size};
}

static struct passed_values describe_bindings(struct lowering *lowering, enum symbol_origin origin)
{
    const struct function *function = lowering->function;
    uint32_t declared = function->prototype.parameter_count + function->prototype.result_count;
    struct passed_value *values =
        ARENA_ARRAY(&lowering->program->arena, struct passed_value, declared * MAX_WORDS);
    uint32_t count = 0;
    for (uint32_t i = 1; i <= declared; i++) {
        const struct binding *binding = &function->bindings[i];
        if (!binding->symbol || binding->symbol->origin != origin)
            continue;
        if (binding->kind != SYMBOL_REGISTER) {
            values[count++] = passed_local(lowering, i);
            continue;
        }
        uint32_t words = register_words(lowering, i);
        for (uint32_t j = 0; j < (binding->vector ? binding->vector : 1U) && j < MAX_WORDS; j++)
            values[count++] =
                (struct passed_value){NO_INDEX, lowering->registers[i].slot + j * words, 4 * words};
    }
    return (struct passed_values){values, count};
}

void describe_prototype(struct lowering *lowering)
{
    if (lowering->function->is_kernel)
        return;
    lowering->routine->parameters = describe_bindings(lowering, ORIGIN_PARAMETER);
    lowering->routine->results = describe_bindings(lowering, ORIGIN_RESULT);
}

struct passed_values passed_values_of(struct lowering *lowering, const struct argument *argument,
                                      const struct slots *slots)
{
    struct passed_value *values =
        ARENA_ARRAY(&lowering->program->arena, struct passed_value, argument->count);
    for (uint32_t i = 0; i < argument->count; i++) {
        const struct term *term = &argument->terms[i];
        if (is_passed_in_memory(lowering, term))
            values[i] = passed_local(lowering, term->binding);
        else /* A constant or a sink takes the size of whatever it meets. */
            values[i] = (struct passed_value){
                NO_INDEX, slots->terms[i], is_register_term(term) ? 4 * words_of(term->type) : 0};
    }
    return (struct passed_values){values, argument->count};
}
