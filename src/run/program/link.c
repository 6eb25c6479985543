/* Gives each name of each module its routine or its variable. */
#include "check/module/module.h"
#include "run/program/program.h"

/* An entity is one of these, or 0 for none. */
static uint32_t routine_entity(const struct routine *routine)
{
    return 2 * routine->index + 1;
}

static uint32_t variable_entity(const struct static_variable *variable)
{
    return 2 * variable->index + 2;
}

static struct routine *entity_routine(const struct program *program, uint32_t entity)
{
    return entity % 2 ? program->routines.items[entity / 2] : NULL;
}

static struct static_variable *entity_variable(const struct program *program, uint32_t entity)
{
    return entity && entity % 2 == 0 ? program->variables.items[entity / 2 - 1] : NULL;
}

struct routine *routine_named(const struct program *program, uint32_t module, struct name name)
{
    return entity_routine(program, map_get(&program->scopes[module], name_key(name)));
}

struct static_variable *variable_named(const struct program *program, uint32_t module,
                                       struct name name)
{
    return entity_variable(program, map_get(&program->scopes[module], name_key(name)));
}

static const char *spelling(const struct program *program, uint32_t module, struct name name)
{
    return name_text(&program->modules[module].unit->names, name);
}

static enum builtin builtin_named(const char *name)
{
    static const char *const names[] = {[BUILTIN_VPRINTF] = "vprintf",
                                        [BUILTIN_MALLOC] = "malloc",
                                        [BUILTIN_FREE] = "free",
                                        [BUILTIN_ASSERTFAIL] = "__assertfail"};
    for (size_t i = BUILTIN_VPRINTF; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return (enum builtin)i;
    return BUILTIN_NONE;
}

static void define_routine(struct program *program, struct routine *routine, uint32_t module,
                           const struct function *function)
{
    routine->name = spelling(program, module, function->name);
    routine->unit = program->modules[module].unit;
    routine->module = module;
    routine->function = function;
    routine->builtin = function->has_body ? BUILTIN_NONE : builtin_named(routine->name);
}

static struct routine *new_routine(struct program *program)
{
    struct routine *routine = ARENA_NEW(&program->arena, struct routine);
    routine->index = program->routines.count;
    return *VECTOR_PUSH(program->job, program->routines) = routine;
}

static void define_variable(struct program *program, struct static_variable *target,
                            uint32_t module, const struct declaration *declaration,
                            const struct variable *variable)
{
    target->name = spelling(program, module, variable->name);
    target->space = declaration->space;
    target->linkage = declaration->linkage;
    target->module = module;
    target->declaration = declaration;
    target->variable = variable;
    target->size = declared_size(declaration, variable);
    target->align = declared_alignment(declaration);
    target->is_dynamic = declaration->space == SPACE_shared && !target->size;
}

static struct static_variable *new_variable(struct program *program)
{
    struct static_variable *variable = ARENA_NEW(&program->arena, struct static_variable);
    variable->index = program->variables.count;
    return *VECTOR_PUSH(program->job, program->variables) = variable;
}

/* A stronger claim to a name replaces a weaker one. */
enum claim { CLAIM_DECLARED, CLAIM_COMMON, CLAIM_WEAK, CLAIM_DEFINED };

static enum claim claim_of(enum linkage linkage, bool is_defined)
{
    if (!is_defined)
        return CLAIM_DECLARED;
    return linkage == LINKAGE_WEAK     ? CLAIM_WEAK
           : linkage == LINKAGE_COMMON ? CLAIM_COMMON
                                       : CLAIM_DEFINED;
}

static enum claim routine_claim(const struct function *function)
{
    return claim_of(function->linkage, function->has_body);
}

static enum claim variable_claim(enum linkage linkage)
{
    return claim_of(linkage, linkage != LINKAGE_EXTERN);
}

struct linker {
    struct program *program;
    uint32_t module;
    bool has_failed;
};

/* Where the entity of a name is kept: with all modules', or with this module's. */
static uint32_t *home_of(struct linker *linker, struct name name, bool is_private)
{
    struct program *program = linker->program;
    if (is_private)
        return map_slot(&program->scopes[linker->module], name_key(name));
    const char *text = spelling(program, linker->module, name);
    return map_slot(&program->visible, intern(&program->names, text, strlen(text)));
}

static void report_clash(struct linker *linker, struct name name, struct span span, uint32_t entity)
{
    const struct program *program = linker->program;
    const struct routine *routine = entity_routine(program, entity);
    uint32_t other = routine ? routine->module : entity_variable(program, entity)->module;
    report(program->modules[linker->module].unit, RULE_LINK_CLASH, span, "'%s' is also a %s of %s",
           spelling(program, linker->module, name), routine ? "function" : "variable",
           program->modules[other].unit->source.path);
    linker->has_failed = true;
}

static bool is_known(const struct linker *linker, struct name name)
{
    return map_get(&linker->program->scopes[linker->module], name_key(name));
}

static void link_function(struct linker *linker, const struct function *function)
{
    struct program *program = linker->program;
    if (is_known(linker, function->name))
        return;
    uint32_t *home =
        home_of(linker, function->name, function->has_body && function->linkage == LINKAGE_NONE);
    struct routine *routine = *home ? entity_routine(program, *home) : new_routine(program);
    enum claim claim = routine_claim(function);
    if (!routine ||
        (*home && claim == CLAIM_DEFINED && routine_claim(routine->function) == claim)) {
        report_clash(linker, function->name, function->name_span, *home);
        return;
    }
    if (!*home || claim > routine_claim(routine->function))
        define_routine(program, routine, linker->module, function);
    *home = routine_entity(routine);
    *home_of(linker, function->name, true) = routine_entity(routine);
}

static void link_variable(struct linker *linker, const struct declaration *declaration,
                          const struct variable *variable)
{
    struct program *program = linker->program;
    if (variable->is_range || is_known(linker, variable->name))
        return;
    uint32_t *home = home_of(linker, variable->name, declaration->linkage == LINKAGE_NONE);
    struct static_variable *target =
        *home ? entity_variable(program, *home) : new_variable(program);
    enum claim claim = variable_claim(declaration->linkage), held = CLAIM_DECLARED;
    if (*home && target)
        held = variable_claim(target->linkage);
    if (!target || (claim == CLAIM_DEFINED && held == claim)) {
        report_clash(linker, variable->name, variable->span, *home);
        return;
    }
    if (!*home || claim > held ||
        (claim == CLAIM_COMMON && held == claim &&
         declared_size(declaration, variable) > target->size))
        define_variable(program, target, linker->module, declaration, variable);
    *home = variable_entity(target);
    *home_of(linker, variable->name, true) = variable_entity(target);
}

static void link_alias(struct linker *linker, const struct directive *alias)
{
    uint32_t entity =
        map_get(&linker->program->scopes[linker->module], name_key(alias->words[1].name));
    *home_of(linker, alias->words[0].name, true) = entity;
    uint32_t *visible = home_of(linker, alias->words[0].name, false);
    if (!*visible)
        *visible = entity;
}

enum pass { PASS_DEFINITIONS, PASS_ALIASES, PASS_DECLARATIONS, PASS_COUNT };

static void link_item(struct linker *linker, const struct item *item, enum pass pass)
{
    if (item->kind == ITEM_FUNCTION &&
        pass == (item->function->has_body ? PASS_DEFINITIONS : PASS_DECLARATIONS))
        link_function(linker, item->function);
    if (item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_ALIAS &&
        pass == PASS_ALIASES)
        link_alias(linker, item->directive);
    if (item->kind != ITEM_DECLARATION)
        return;
    const struct declaration *declaration = item->declaration;
    if (pass == (declaration->linkage == LINKAGE_EXTERN ? PASS_DECLARATIONS : PASS_DEFINITIONS))
        for (const struct variable *each = declaration->variables; each; each = each->next)
            link_variable(linker, declaration, each);
}

struct static_variable *variable_of(struct program *program, uint32_t module,
                                    const struct binding *binding)
{
    const struct symbol *symbol = binding->symbol;
    if (!symbol->variable->is_range &&
        (symbol->origin == ORIGIN_MODULE || symbol->declaration->linkage == LINKAGE_EXTERN)) {
        struct static_variable *linked = variable_named(program, module, symbol->name);
        if (linked)
            return linked;
    }
    uint64_t key = (uintptr_t)symbol->variable ^ (uint64_t)binding->member << 48;
    uint32_t entity = map_get(&program->in_bodies, key);
    if (entity)
        return entity_variable(program, entity);
    struct static_variable *variable = new_variable(program);
    define_variable(program, variable, module, symbol->declaration, symbol->variable);
    place_variable(program, variable);
    initialize_variable(program, variable);
    *map_slot(&program->in_bodies, key) = variable_entity(variable);
    return variable;
}

static void list_kernels(struct program *program)
{
    for (uint32_t i = 0; i < program->routines.count; i++) {
        struct routine *routine = program->routines.items[i];
        if (routine->function->is_kernel && routine->function->has_body) {
            struct kernel kernel = describe_kernel(program, routine);
            *VECTOR_PUSH(program->job, program->kernels) = kernel;
        }
    }
}

struct program *link_program(struct job *job, struct device *device,
                             const struct linked_module *modules, uint32_t count)
{
    struct program *program = job_zalloc(job, 1, sizeof *program);
    program->job = program->arena.job = job;
    program->visible.job = program->in_bodies.job = program->reported.job = job;
    program->device = device;
    program->modules = arena_copy(&program->arena, modules, count * sizeof *modules);
    program->module_count = count;
    program->next_constant = CONST_FIRST;
    program->scopes = ARENA_ARRAY(&program->arena, struct map, count);
    names_init(&program->names, job);

    struct linker linker = {.program = program};
    for (enum pass pass = PASS_DEFINITIONS; pass < PASS_COUNT; pass++) {
        for (linker.module = 0; linker.module < count; linker.module++) {
            const struct module *module = &modules[linker.module].module;
            program->scopes[linker.module].job = job;
            for (uint32_t i = 0; i < module->items.count; i++)
                link_item(&linker, &module->items.items[i], pass);
        }
    }
    if (linker.has_failed)
        return NULL;
    for (uint32_t i = 0; i < program->variables.count; i++)
        place_variable(program, program->variables.items[i]);
    for (uint32_t i = 0; i < program->variables.count; i++)
        initialize_variable(program, program->variables.items[i]);
    list_kernels(program);
    return program;
}

void unload_program(struct program *program)
{
    for (uint32_t i = 0; i < program->variables.count; i++) {
        struct static_variable *variable = program->variables.items[i];
        if (variable->object)
            device_free(program->device, variable->object);
        variable->object = NULL;
    }
}

struct object *find_variable(const struct program *program, const char *name)
{
    for (uint32_t i = 0; i < program->variables.count; i++)
        if (program->variables.items[i]->object && !strcmp(program->variables.items[i]->name, name))
            return program->variables.items[i]->object;
    return NULL;
}

const struct kernel *kernel_at(const struct program *program, uint32_t index)
{
    return index < program->kernels.count ? &program->kernels.items[index] : NULL;
}
