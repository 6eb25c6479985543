/* A kernel's parameters and bounds, and everything that it can reach. */
#include "run/program/lower.h"

#include <stdlib.h>

enum { MAX_PARAMETER_BYTES = 1 << 20 };

static struct extent extent_of(const struct directive *directive)
{
    uint32_t sizes[3] = {1, 1, 1};
    for (uint32_t i = 0; i < directive->number_count && i < COUNT_OF(sizes); i++)
        sizes[i] = (uint32_t)directive->numbers[i];
    return (struct extent){sizes[0], sizes[1], sizes[2]};
}

static void take_directive(struct kernel *kernel, const struct directive *directive)
{
    struct extent extent = extent_of(directive);
    if (directive->kind == DIRECTIVE_REQNTID)
        kernel->required_block = extent;
    else if (directive->kind == DIRECTIVE_REQNCTAPERCLUSTER)
        kernel->required_cluster = extent;
    else if (directive->kind == DIRECTIVE_MAXNTID)
        kernel->max_threads = extent.x * extent.y * extent.z;
    else if (directive->kind == DIRECTIVE_MAXCLUSTERRANK)
        kernel->max_cluster = extent.x;
    else if (directive->kind == DIRECTIVE_EXPLICITCLUSTER)
        kernel->needs_cluster = true;
    else if (directive->kind == DIRECTIVE_BLOCKSARECLUSTERS)
        kernel->grid_counts_clusters = true;
}

struct kernel describe_kernel(struct program *program, struct routine *routine)
{
    const struct function *function = routine->function;
    uint32_t count = function->prototype.parameter_count;
    struct kernel_parameter *parameters =
        ARENA_ARRAY(&program->arena, struct kernel_parameter, count);
    uint64_t bytes = 0;
    const struct declaration *declaration = function->prototype.parameters;
    for (uint32_t i = 0; i < count; i++, declaration = declaration->next) {
        const struct symbol *symbol = function->bindings[1 + i].symbol;
        if (symbol->size > MAX_PARAMETER_BYTES || symbol->align > MAX_PARAMETER_BYTES ||
            bytes > MAX_PARAMETER_BYTES)
            job_abort(program->job, JOB_LIMIT, "the parameters of '%s' are too large",
                      routine->name);
        bytes = round_up(bytes, symbol->align);
        parameters[i] = (struct kernel_parameter){
            name_text(&routine->unit->names, declaration->variables->name), declaration->span,
            declaration->type, (uint32_t)bytes, (uint32_t)symbol->size};
        bytes += symbol->size;
    }
    routine->kernel_parameters = parameters;
    struct kernel kernel = {.name = routine->name,
                            .unit = routine->unit,
                            .span = function->name_span,
                            .parameters = parameters,
                            .parameter_count = count,
                            .parameter_bytes = (uint32_t)bytes,
                            .routine = routine};
    for (const struct directive *each = function->prototype.directives; each; each = each->next)
        take_directive(&kernel, each);
    return kernel;
}

static void reach_routine(struct program *program, struct kernel_layout *layout,
                          struct routine *routine)
{
    if (layout->first_sites[routine->index] != NO_INDEX ||
        (routine->function->is_kernel && layout->routines.count))
        return;
    layout->first_sites[routine->index] = 0;
    layout->uses_heap |= routine->builtin == BUILTIN_MALLOC || routine->builtin == BUILTIN_FREE;
    if (routine->function->has_body)
        *VECTOR_PUSH(program->job, layout->routines) = routine;
}

static void reach_shared(struct program *program, struct kernel_layout *layout, struct map *seen,
                         const struct static_variable *variable)
{
    uint32_t *is_seen = map_slot(seen, variable->index);
    if (*is_seen)
        return;
    *is_seen = true;
    *VECTOR_PUSH(program->job, layout->shared) = variable;
}

static bool calls_through_register(const struct function *function)
{
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION ||
            statement->instruction.signature->action != ACTION_call)
            continue;
        const struct operand *callee = statement->instruction.operands;
        callee += callee->kind == OPERAND_LIST;
        if (function->bindings[callee->binding].kind != SYMBOL_FUNCTION)
            return true;
    }
    return false;
}

static void reach_from(struct program *program, struct kernel_layout *layout, struct map *seen,
                       const struct routine *routine)
{
    const struct function *function = routine->function;
    for (uint32_t i = 1; i < function->binding_count; i++) {
        const struct binding *binding = &function->bindings[i];
        if (binding->kind == SYMBOL_FUNCTION)
            reach_routine(program, layout,
                          routine_named(program, routine->module, binding->symbol->name));
        else if (binding->kind == SYMBOL_SPECIAL)
            layout->uses_reserved_shared |=
                binding->symbol->special >= SPECIAL_reserved_smem_offset_begin &&
                binding->symbol->special <= SPECIAL_reserved_smem_offset_;
        else if (binding->kind == SYMBOL_VARIABLE && binding->space == SPACE_shared)
            reach_shared(program, layout, seen, variable_of(program, routine->module, binding));
    }
}

static int by_declaration(const void *left, const void *right)
{
    const struct static_variable *a = *(const struct static_variable *const *)left;
    const struct static_variable *b = *(const struct static_variable *const *)right;
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    uint32_t first = a->variable->span.begin, second = b->variable->span.begin;
    return first != second ? (first > second) - (first < second)
                           : (a->index > b->index) - (a->index < b->index);
}

static void mark_taken_addresses(const struct program *program, const struct routine *routine)
{
    const struct function *function = routine->function;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION ||
            statement->instruction.signature->action != ACTION_move)
            continue;
        const struct binding *source =
            &function->bindings[statement->instruction.operands[1].binding];
        if (source->kind == SYMBOL_FUNCTION)
            routine_named(program, routine->module, source->symbol->name)->has_address_taken = true;
    }
}

/* A pointer may come from a table, or from memory where an earlier launch left it. */
static void reach_taken_addresses(struct program *program, struct kernel_layout *layout)
{
    for (uint32_t i = 0; i < program->routines.count && !program->knows_taken_addresses; i++)
        mark_taken_addresses(program, program->routines.items[i]);
    program->knows_taken_addresses = true;
    for (uint32_t i = 0; i < program->routines.count; i++)
        if (program->routines.items[i]->has_address_taken)
            reach_routine(program, layout, program->routines.items[i]);
}

struct kernel_layout *layout_of(struct program *program, const struct kernel *kernel)
{
    if (kernel->routine->layout)
        return kernel->routine->layout;
    struct kernel_layout *layout = ARENA_NEW(&program->arena, struct kernel_layout);
    layout->first_sites = new_indexes(&program->arena, program->routines.count);
    struct map seen = {.job = program->job};
    bool has_pointers = false;
    reach_routine(program, layout, kernel->routine);
    for (uint32_t i = 0; i < layout->routines.count; i++) {
        const struct routine *routine = layout->routines.items[i];
        reach_from(program, layout, &seen, routine);
        if (!has_pointers && calls_through_register(routine->function)) {
            has_pointers = true;
            reach_taken_addresses(program, layout);
        }
    }
    job_free(program->job, seen.entries);
    if (layout->shared.count > 1)
        qsort(layout->shared.items, layout->shared.count, sizeof(struct static_variable *),
              by_declaration);
    for (uint32_t i = 0; i < layout->shared.count && layout->shared_bytes < SHARED_SPAN; i++) {
        const struct static_variable *variable = layout->shared.items[i];
        if (!variable->is_dynamic)
            layout->shared_bytes = round_up(layout->shared_bytes, variable->align) + variable->size;
    }
    return kernel->routine->layout = layout;
}

uint64_t static_shared_bytes(struct program *program, const struct kernel *kernel)
{
    return layout_of(program, kernel)->shared_bytes;
}

const struct kernel_layout *lowered_layout_of(struct program *program, const struct kernel *kernel)
{
    struct kernel_layout *layout = layout_of(program, kernel);
    if (layout->is_lowered)
        return layout;
    layout->site_count = 1; /* so that no access is all zeros */
    for (uint32_t i = 0; i < layout->routines.count; i++) {
        struct routine *routine = layout->routines.items[i];
        if (!routine->steps)
            lower_routine(program, routine);
        layout->first_sites[routine->index] = layout->site_count;
        layout->site_count += routine->site_count;
    }
    layout->sites = ARENA_ARRAY(&program->arena, const struct step *, layout->site_count);
    for (uint32_t i = 0; i < layout->routines.count; i++) {
        const struct routine *routine = layout->routines.items[i];
        for (const struct step *step = routine->steps; step < routine->steps + routine->step_count;
             step++)
            if (step->site != NO_INDEX)
                layout->sites[layout->first_sites[routine->index] + step->site] = step;
    }
    layout->is_lowered = true;
    return layout;
}
