#include "emit/naming.h"

#include "base/text.h"
#include "emit/labels.h"

enum { TYPES = TYPE_f64 + 1 };

static const char class_letters[TYPES][3] = {
    [TYPE_pred] = "p",   [TYPE_b8] = "rb",  [TYPE_b16] = "rs", [TYPE_b32] = "r",  [TYPE_b64] = "rd",
    [TYPE_b128] = "rq",  [TYPE_u8] = "ub",  [TYPE_u16] = "us", [TYPE_u32] = "u",  [TYPE_u64] = "ud",
    [TYPE_s8] = "sb",    [TYPE_s16] = "ss", [TYPE_s32] = "s",  [TYPE_s64] = "sd", [TYPE_f16] = "h",
    [TYPE_f16x2] = "hh", [TYPE_f32] = "f",  [TYPE_f64] = "fd",
};

static unsigned vector_of(unsigned stem)
{
    return stem < TYPES ? 0 : 1U << stem / TYPES;
}

static void spell_stems(struct naming *naming)
{
    static const char *const others[] = {"%arg", "%ret", "$L", "$D"};
    struct unit *unit = naming->printer->unit;
    struct buffer text = {.job = unit->job};
    for (unsigned stem = 0; stem < STEM_COUNT; stem++, text.length = 0) {
        if (stem >= REGISTER_STEMS) {
            buffer_puts(&text, others[stem - REGISTER_STEMS]);
        } else {
            buffer_puts(&text, vector_of(stem) ? "%v" : "%");
            if (vector_of(stem))
                buffer_decimal(&text, vector_of(stem));
            buffer_puts(&text, class_letters[stem % TYPES]);
        }
        for (uint32_t i = 0; i < naming->padding; i++)
            buffer_putc(&text, '_');
        naming->stems[stem] = (struct alias){arena_string(&unit->arena, text.text, text.length),
                                             (uint32_t)text.length, 0};
    }
    job_free(unit->job, text.text);
}

void naming_init(struct naming *naming, struct ast_printer *printer)
{
    struct job *job = printer->unit->job;
    *naming =
        (struct naming){.printer = printer, .pinned = {.job = job}, .taken_paddings = {.job = job}};
    spell_stems(naming);
}

static void reserve_name(struct naming *naming, struct name name)
{
    const struct atom *atom = atom_at(&naming->printer->unit->names, name.stem);
    if (atom->text[0] != '%' && atom->text[0] != '$')
        return;
    uint32_t end = atom->length;
    while (is_digit(atom->text[end - 1]))
        end--;
    uint32_t bare = end;
    while (atom->text[bare - 1] == '_')
        bare--;
    for (const struct alias *stem = naming->stems; stem < naming->stems + STEM_COUNT; stem++)
        if (stem->length - naming->padding == bare && !memcmp(stem->stem, atom->text, bare))
            *map_slot(&naming->taken_paddings, end - bare) = 1;
}

static void reserve_declarations(struct naming *naming, const struct declaration *declaration,
                                 bool renames_registers)
{
    for (; declaration; declaration = declaration->next)
        for (const struct variable *variable = declaration->variables; variable;
             variable = variable->next)
            if (declaration->space != SPACE_reg || !renames_registers)
                reserve_name(naming, variable->name);
}

static void reserve_function(struct naming *naming, const struct function *function)
{
    reserve_name(naming, function->name);
    reserve_declarations(naming, function->prototype.parameters, true);
    reserve_declarations(naming, function->prototype.results, true);
    for (uint32_t i = 0; i < function->statement_count; i++)
        if (function->statements[i].kind == STATEMENT_DECLARATION)
            reserve_declarations(naming, function->statements[i].declaration, true);
}

static void choose_padding(struct naming *naming)
{
    uint32_t before = naming->padding;
    while (map_get(&naming->taken_paddings, naming->padding))
        naming->padding++;
    if (naming->padding != before)
        spell_stems(naming);
}

void reserve_names(struct naming *naming, const struct item *item)
{
    if (item->kind == ITEM_FUNCTION)
        reserve_function(naming, item->function);
    else if (item->kind == ITEM_DECLARATION)
        reserve_declarations(naming, item->declaration, false);
    choose_padding(naming);
}

static void reserve_pinned(struct naming *naming, const struct directive *section)
{
    struct data_reader reader = {.rest = section->data};
    for (struct datum datum; data_read(&reader, &datum);) {
        if (datum.name.stem && map_get(&naming->pinned, name_key(datum.name)))
            reserve_name(naming, datum.name);
        if (datum.other.stem && map_get(&naming->pinned, name_key(datum.other)))
            reserve_name(naming, datum.other);
    }
}

void name_debug_labels(struct naming *naming, const struct module *module)
{
    number_debug_labels(naming->printer, module, &naming->pinned);
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_SECTION)
            reserve_pinned(naming, item->directive);
        reserve_names(naming, item);
    }
    naming->printer->debug_stem = naming->stems[STEM_DEBUG_LABEL].stem;
}

static struct alias next_name(struct naming *naming, unsigned stem)
{
    struct alias name = naming->stems[stem];
    naming->stems[stem].number++;
    return name;
}

/* For something that is declared and has no binding. */
static uint32_t add_alias(struct ast_printer *printer, struct alias alias)
{
    *VECTOR_PUSH(printer->unit->job, printer->aliases) = alias;
    return printer->aliases.count - 1;
}

static void name_parameters(struct naming *naming, const struct declaration *parameter,
                            unsigned stem)
{
    struct ast_printer *printer = naming->printer;
    for (; parameter; parameter = parameter->next) {
        struct alias alias = next_name(naming, stem);
        if (parameter->space == SPACE_reg)
            *map_slot(&printer->declared, address_key(parameter->variables)) =
                add_alias(printer, alias);
    }
}

static struct alias label_name(struct naming *naming, struct name name)
{
    uint32_t number = map_get(&naming->printer->debug_labels, name_key(name));
    if (number) {
        const struct alias *stem = &naming->stems[STEM_DEBUG_LABEL];
        return (struct alias){stem->stem, stem->length, number - 1};
    }
    return map_get(&naming->pinned, name_key(name)) ? (struct alias){0}
                                                    : next_name(naming, STEM_LABEL);
}

static void name_labels(struct naming *naming, const struct function *function, const bool *kept)
{
    struct ast_printer *printer = naming->printer;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_LABEL && (!kept || kept[statement->label.binding]))
            printer->aliases.items[statement->label.binding] =
                label_name(naming, statement->label.name);
        else if (statement->kind == STATEMENT_DIRECTIVE && statement->directive->label.name.stem)
            *map_slot(&printer->declared, address_key(statement->directive)) =
                add_alias(printer, next_name(naming, STEM_LABEL));
    }
}

static void name_binding(struct naming *naming, const struct binding *binding, struct alias *alias)
{
    const struct ast_printer *printer = naming->printer;
    const struct symbol *symbol = binding->symbol;
    if (binding->kind > SYMBOL_LABEL) {
        *alias =
            printer->aliases.items[map_get(&printer->declared, address_key(symbol->directive))];
    } else if (binding->kind == SYMBOL_REGISTER && symbol->origin == ORIGIN_BODY) {
        unsigned row = binding->vector ? (unsigned)__builtin_ctz(binding->vector) : 0;
        *alias = next_name(naming, row * TYPES + binding->type);
    } else if (binding->kind == SYMBOL_REGISTER) {
        *alias = printer->aliases.items[map_get(&printer->declared, address_key(symbol->variable))];
    }
}

void assign_names(struct naming *naming, const struct function *function, const bool *kept_labels)
{
    struct ast_printer *printer = naming->printer;
    uint32_t count = function->binding_count ? function->binding_count : 1;
    VECTOR_RESERVE(printer->unit->job, printer->aliases, count);
    printer->aliases.count = count;
    memset(printer->aliases.items, 0, count * sizeof *printer->aliases.items);
    for (unsigned stem = 0; stem < STEM_COUNT; stem++)
        naming->stems[stem].number = 0;
    name_parameters(naming, function->prototype.parameters, STEM_ARGUMENT);
    name_parameters(naming, function->prototype.results, STEM_RESULT);
    name_labels(naming, function, kept_labels);
    for (uint32_t i = 1; i < count; i++)
        name_binding(naming, &function->bindings[i], &printer->aliases.items[i]);
}

void print_register_declarations(const struct naming *naming)
{
    struct buffer *out = naming->printer->out;
    size_t start = out->length;
    for (unsigned stem = 0; stem < REGISTER_STEMS; stem++) {
        if (!naming->stems[stem].number)
            continue;
        buffer_puts(out, "    .reg ");
        if (vector_of(stem))
            buffer_printf(out, ".v%u ", vector_of(stem));
        buffer_printf(out, "%s %s<%u>;\n", type_name((enum type)(stem % TYPES)),
                      naming->stems[stem].stem, naming->stems[stem].number);
    }
    if (out->length > start)
        buffer_putc(out, '\n');
}
