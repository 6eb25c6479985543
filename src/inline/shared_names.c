#include "inline/shared_names.h"

enum { RANGE_INDEX = NO_INDEX - 1 }; /* no name has it, so it can key "%r<N>" */

struct collector {
    struct shared_names *shared;
    struct unit *ptx;
    const struct mapped_text *fragment;
};

static void add(const struct collector *collector, struct name name, bool is_range,
                const char *declaration, struct span span)
{
    struct shared_names *shared = collector->shared;
    const char *text = name_text(&collector->ptx->names, name);
    struct name own = name_from_text(&shared->unit->names, text, strlen(text));
    own.index = is_range ? RANGE_INDEX : own.index;
    *VECTOR_PUSH(shared->unit->job, shared->all) = (struct shared_name){
        name_key(own), shared->statement, declaration, original_span(collector->fragment, span)};
}

static const char *register_text(const struct collector *collector,
                                 const struct declaration *declaration,
                                 const struct variable *variable)
{
    struct arena *scratch = &collector->ptx->arena;
    if (declaration->space != SPACE_reg || variable->dimension_count)
        return NULL;
    return arena_printf(
        &collector->shared->unit->arena, ".reg %s%s %s%s;\n",
        declaration->vector ? arena_printf(scratch, ".v%u ", declaration->vector) : "",
        type_name(declaration->type), name_text(&collector->ptx->names, variable->name),
        variable->is_range ? arena_printf(scratch, "<%llu>", (unsigned long long)variable->range)
                           : "");
}

static void add_names(const struct collector *collector, const struct statement *statement)
{
    if (statement->kind == STATEMENT_LABEL) {
        add(collector, statement->label.name, false, NULL, statement->span);
    } else if (statement->kind == STATEMENT_DIRECTIVE && statement->directive->label.name.stem) {
        add(collector, statement->directive->label.name, false, NULL, statement->span);
    } else if (statement->kind == STATEMENT_DECLARATION) {
        const struct declaration *declaration = statement->declaration;
        for (const struct variable *each = declaration->variables; each; each = each->next)
            if (each->name.stem)
                add(collector, each->name, each->is_range,
                    register_text(collector, declaration, each), each->span);
    }
}

void collect_shared_names(struct shared_names *shared, struct unit *ptx,
                          const struct mapped_text *fragment, const struct function *function)
{
    const struct collector collector = {shared, ptx, fragment};
    uint32_t first = shared->all.count;
    VECTOR(uint32_t) scope_starts = {0};
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (!is_in_template(fragment, statement->span))
            continue;
        if (statement->kind == STATEMENT_OPEN)
            *VECTOR_PUSH(ptx->job, scope_starts) = shared->all.count;
        else if (statement->kind == STATEMENT_CLOSE && scope_starts.count)
            shared->all.count = scope_starts.items[--scope_starts.count];
        else
            add_names(&collector, statement);
    }
    for (uint32_t i = first; i < shared->all.count; i++) {
        uint32_t *place = map_slot(&shared->nearest, shared->all.items[i].key);
        *place = *place ? *place : i + 1;
    }
}

void move_to_statement(struct shared_names *shared, uint32_t statement)
{
    shared->statement = statement;
    for (;
         shared->passed < shared->all.count && shared->all.items[shared->passed].owner < statement;
         shared->passed++)
        *map_slot(&shared->nearest, shared->all.items[shared->passed].key) = shared->passed + 1;
}

const struct shared_name *find_shared_name(struct shared_names *shared, const char *text,
                                           size_t length)
{
    if (!shared->all.count)
        return NULL;
    struct name name = name_from_text(&shared->unit->names, text, length);
    uint32_t place = map_get(&shared->nearest, name_key(name));
    if (!place && name.index != NO_INDEX)
        place = map_get(&shared->nearest, name_key((struct name){name.stem, RANGE_INDEX}));
    const struct shared_name *found = place ? &shared->all.items[place - 1] : NULL;
    return found && found->owner != shared->statement ? found : NULL;
}
