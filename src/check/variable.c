/* Declarations of variables and registers. */
#include "check/checker.h"

static uint64_t element_size(const struct declaration *declaration)
{
    uint64_t bytes = (type_bits(declaration->type) + 7) / 8;
    return declaration->vector ? bytes * declaration->vector : bytes;
}

struct entry *variable_entry(struct checker *checker, const struct declaration *declaration,
                             const struct variable *variable)
{
    enum symbol_kind kind = declaration->space == SPACE_reg ? SYMBOL_REGISTER : SYMBOL_VARIABLE;
    struct entry *entry = new_entry(checker, kind, variable->name, variable->span);
    entry->is_range = variable->is_range;
    entry->range = variable->range < NO_INDEX ? (uint32_t)variable->range : NO_INDEX;
    struct symbol *symbol = &entry->symbol;
    symbol->type = declaration->type;
    symbol->space = declaration->space;
    symbol->vector = declaration->vector;
    symbol->declaration = declaration;
    symbol->variable = variable;
    symbol->size = element_size(declaration);
    symbol->align = declaration->has_align ? declaration->align : symbol->size;
    for (uint32_t i = 0; i < variable->dimension_count; i++)
        if (__builtin_mul_overflow(symbol->size, variable->dimensions[i], &symbol->size))
            symbol->size = UINT64_MAX;
    return entry;
}

void check_declaration(struct checker *checker, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        struct entry *entry = variable_entry(checker, declaration, variable);
        if (at_module_scope(checker))
            add_entry(checker, entry);
        else
            declare(checker, entry);
    }
}
