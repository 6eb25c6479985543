/* Names across inputs, and those that only a linker could supply. */
#include "cli/ptxas/program.h"

struct global {
    struct unit *unit;
    struct span span;
    enum linkage linkage;
    bool is_function, is_kernel, is_defined, is_reported;
};

static struct global *find_global(struct program *program, const char *text, size_t length)
{
    uint32_t place = map_get(&program->places, intern(&program->names, text, length));
    return place ? &program->globals.items[place - 1] : NULL;
}

static struct global *global_named(struct program *program, struct name name)
{
    const char *text = name_text(&program->unit->names, name);
    return find_global(program, text, strlen(text));
}

/* ptxas does not link: the inputs share one scope, and only variables and declarations without
 * linkage are private to theirs. */
static bool clashes(const struct global *old, const struct global *new)
{
    if (old->linkage == LINKAGE_NONE)
        return old->is_function && old->is_defined && new->is_defined;
    if (old->is_function != new->is_function)
        return true;
    if (old->is_function)
        return old->is_defined || new->is_defined;
    return old->is_defined && new->is_defined;
}

static void add_global(struct program *program, struct name name, struct global new)
{
    struct unit *unit = new.unit = program->unit;
    const char *text = name_text(&unit->names, name);
    uint32_t *place = map_slot(&program->places, intern(&program->names, text, strlen(text)));
    if (!*place) {
        *VECTOR_PUSH(unit->job, program->globals) = new;
        *place = program->globals.count;
        return;
    }
    struct global *old = &program->globals.items[*place - 1];
    if (old->unit != unit && clashes(old, &new)) {
        add_help(
            unit,
            report(unit, RULE_DUPLICATE_NAME, new.span, "'%s' is already %s in %s", text,
                   old->is_defined ? "defined" : "declared", old->unit->source.path),
            "ptxas does not link; assemble each file alone with -c, and join them with nvlink");
    }
    if (old->unit == unit && old->is_function)
        old->is_defined |= new.is_defined;
    else if (new.is_defined || old->linkage == LINKAGE_NONE)
        *old = new;
}

static void report_unresolved(struct unit *unit, struct name name, struct span span)
{
    add_help(unit,
             report(unit, RULE_LINKAGE, span, "nothing defines the .extern '%s'",
                    name_text(&unit->names, name)),
             "define it here, or pass -c and link the result");
}

static void check_use(struct program *program, struct name name, struct span span)
{
    struct global *global = global_named(program, name);
    if (!global || !global->is_function || global->linkage != LINKAGE_EXTERN ||
        global->is_reported || is_system_call(name_text(&program->unit->names, name)))
        return;
    global->is_reported = true;
    report_unresolved(program->unit, name, span);
}

static void check_initializers(struct program *program, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        struct data_reader reader = {.rest = variable->initializer};
        for (struct datum datum; data_read(&reader, &datum);)
            if (datum.kind == DATUM_NAME)
                check_use(program, datum.name, datum.span);
    }
}

static void check_uses(struct program *program, const struct function *function)
{
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_DECLARATION)
            check_initializers(program, statement->declaration);
        for (uint32_t j = 0;
             statement->kind == STATEMENT_INSTRUCTION && j < statement->instruction.operand_count;
             j++) {
            const struct operand *operand = &statement->instruction.operands[j];
            if (operand_has_name(operand) &&
                function->bindings[operand->binding].kind == SYMBOL_FUNCTION)
                check_use(program, operand->name, operand->span);
        }
    }
}

static void add_function(struct program *program, const struct function *function)
{
    add_global(program, function->name,
               (struct global){.span = function->name_span,
                               .linkage = function->linkage,
                               .is_function = true,
                               .is_kernel = function->is_kernel,
                               .is_defined = function->has_body});
    if (is_whole_program(program) && !function->has_errors)
        check_uses(program, function);
}

static void add_variables(struct program *program, const struct declaration *declaration)
{
    bool is_extern = declaration->linkage == LINKAGE_EXTERN;
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        add_global(program, variable->name,
                   (struct global){.span = variable->span,
                                   .linkage = declaration->linkage,
                                   .is_defined = !is_extern});
        /* One with a size becomes a definition, and dynamic shared memory needs none. */
        if (is_whole_program(program) && is_extern && declaration->space != SPACE_shared &&
            variable->dimension_count && !variable->dimensions[0])
            report_unresolved(program->unit, variable->name, variable->span);
    }
    if (is_whole_program(program))
        check_initializers(program, declaration);
}

static bool promotes_warnings(const struct program *program)
{
    return program->request->flags[FLAG_WERROR] && !program->request->flags[FLAG_NO_WARNINGS];
}

static void add_item(struct item_listener *listener, struct item *item)
{
    struct program *program = (struct program *)listener;
    if (item->kind == ITEM_FUNCTION)
        add_function(program, item->function);
    else if (item->kind == ITEM_DECLARATION)
        add_variables(program, item->declaration);
    if (promotes_warnings(program))
        promote_warnings(program, item);
}

void start_program(struct program *program, struct job *job)
{
    program->listener.item = add_item;
    program->places.job = job;
    names_init(&program->names, job);
    if (promotes_warnings(program))
        promote_option_warnings(program);
}

void check_input(struct program *program, struct unit *unit, const struct check_options *options)
{
    program->unit = unit;
    program->debug = (struct debug_data){0};
    check_source(unit, options, &program->listener);
    if (promotes_warnings(program))
        promote_last_warnings(program);
}

void check_entries(struct program *program)
{
    const struct ptxas_request *request = program->request;
    for (size_t i = 0; program->compiles && i < request->entry_count; i++) {
        const char *name = request->entries[i];
        do {
            size_t length = strcspn(name, ",");
            const struct global *global = find_global(program, name, length);
            if (!global || !global->is_function || !global->is_defined ||
                !(global->is_kernel || request->flags[FLAG_COMPILE_ONLY]))
                job_abort(program->places.job, JOB_LIMIT,
                          "-e names '%.*s', but no input defines such a kernel",
                          length < 100 ? (int)length : 100, name);
            name += length;
        } while (*name++);
    }
}
