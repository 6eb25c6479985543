#include "emit/labels.h"

#include "base/text.h"

enum { IS_LABEL = 1, IS_SYMBOL = 2 };

static void mark_variables(struct map *kinds, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next)
        *map_slot(kinds, name_key(variable->name)) |= IS_SYMBOL;
}

static void mark_function(struct map *kinds, const struct function *function)
{
    uint32_t label_kind = has_names_in_initializers(function) ? IS_SYMBOL : IS_LABEL;
    *map_slot(kinds, name_key(function->name)) |= IS_SYMBOL;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_LABEL)
            *map_slot(kinds, name_key(statement->label.name)) |= label_kind;
        else if (statement->kind == STATEMENT_DECLARATION &&
                 statement->declaration->space != SPACE_reg)
            mark_variables(kinds, statement->declaration);
    }
}

static struct data_reader section_reader(const struct item *item)
{
    bool is_section = item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_SECTION;
    return (struct data_reader){.rest = is_section ? item->directive->data : (struct data){0}};
}

static void number_name(struct ast_printer *printer, const struct map *kinds, struct name name,
                        struct map *pinned)
{
    if (map_get(kinds, name_key(name)) != IS_LABEL) {
        *map_slot(pinned, name_key(name)) = 1;
        return;
    }
    uint32_t *number = map_slot(&printer->debug_labels, name_key(name));
    if (!*number)
        *number = printer->debug_labels.count;
}

void number_debug_labels(struct ast_printer *printer, const struct module *module,
                         struct map *pinned)
{
    struct map kinds = {.job = printer->unit->job};
    const struct item *items = module->items.items;
    struct datum datum;
    for (uint32_t i = 0; i < module->items.count; i++) {
        if (items[i].kind == ITEM_FUNCTION)
            mark_function(&kinds, items[i].function);
        else if (items[i].kind == ITEM_DECLARATION)
            mark_variables(&kinds, items[i].declaration);
        for (struct data_reader reader = section_reader(&items[i]); data_read(&reader, &datum);)
            if (datum.kind == DATUM_LABEL)
                *map_slot(&kinds, name_key(datum.name)) |= IS_LABEL;
    }
    for (uint32_t i = 0; i < module->items.count; i++) {
        for (struct data_reader reader = section_reader(&items[i]); data_read(&reader, &datum);) {
            if (datum.kind == DATUM_LABEL || datum.kind == DATUM_NAME ||
                datum.kind == DATUM_DIFFERENCE)
                number_name(printer, &kinds, datum.name, pinned);
            if (datum.kind == DATUM_DIFFERENCE)
                number_name(printer, &kinds, datum.other, pinned);
        }
    }
    job_free(kinds.job, kinds.entries);
}

static void mark_operands(bool *named, const struct operand *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        named[operands[i].binding] = true;
        if (operand_has_items(&operands[i]))
            mark_operands(named, operands[i].items, operands[i].count);
    }
}

/* The others are about their basic block. */
static bool is_about_next_instruction(const struct names *names, const struct directive *pragma)
{
    static const char mask[] = "\"used_bytes_mask";
    return pragma->word_count == 1 &&
           starts_with(atom_at(names, pragma->words[0].name.stem)->text, mask);
}

/* To ptxas any label starts a block, and "nounroll" works only in the first block of a loop. */
static void mark_pragma_labels(bool *needed, const struct names *names,
                               const struct function *function)
{
    uint32_t label = 0;
    bool is_adjacent = false;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_LABEL) {
            label = statement->label.binding;
            is_adjacent = true;
        } else if (statement->kind == STATEMENT_INSTRUCTION) {
            label = has_effect(statement->instruction.signature, EFFECT_branch) ? 0 : label;
            is_adjacent = false;
        } else if (statement->kind == STATEMENT_DIRECTIVE &&
                   statement->directive->kind == DIRECTIVE_PRAGMA) {
            needed[label] |= is_adjacent || !is_about_next_instruction(names, statement->directive);
        }
    }
}

bool *find_needed_bindings(struct unit *unit, const struct function *function)
{
    bool *named = job_zalloc(unit->job, function->binding_count + 1, sizeof *named);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_INSTRUCTION)
            mark_operands(named, statement->instruction.operands,
                          statement->instruction.operand_count);
        else if (statement->kind == STATEMENT_DIRECTIVE)
            mark_operands(named, statement->directive->operands,
                          statement->directive->operand_count);
    }
    mark_pragma_labels(named, &unit->names, function);
    return named;
}

bool has_names_in_initializers(const struct function *function)
{
    for (uint32_t i = 0; i < function->statement_count; i++) {
        if (function->statements[i].kind != STATEMENT_DECLARATION)
            continue;
        const struct variable *variable = function->statements[i].declaration->variables;
        for (struct datum datum; variable; variable = variable->next)
            for (struct data_reader reader = {.rest = variable->initializer};
                 data_read(&reader, &datum);)
                if (datum.kind == DATUM_NAME)
                    return true;
    }
    return false;
}
