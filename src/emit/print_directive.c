#include "emit/print.h"

bool is_debug_directive(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_FILE || directive->kind == DIRECTIVE_LOC ||
           directive->kind == DIRECTIVE_SECTION || directive->kind == DIRECTIVE_DWARF ||
           directive->kind == DIRECTIVE_LOC_INTERMEDIATE || has_members(directive);
}

static void print_debug_name(struct ast_printer *printer, struct name name)
{
    uint32_t number = map_get(&printer->debug_labels, name_key(name));
    if (!number) {
        name_append(&printer->unit->names, name, printer->out);
        return;
    }
    buffer_puts(printer->out, printer->debug_stem);
    buffer_decimal(printer->out, number - 1);
}

static void print_numbers(struct buffer *out, const uint64_t *numbers, uint32_t count,
                          const char *separator)
{
    for (uint32_t i = 0; i < count; i++) {
        buffer_puts(out, i ? separator : " ");
        buffer_decimal(out, numbers[i]);
    }
}

static void print_words(struct ast_printer *printer, const struct directive *directive)
{
    const char *separator = " ";
    for (uint32_t i = 0; i < directive->word_count; i++) {
        struct name name = directive->words[i].name;
        if (directive->kind == DIRECTIVE_TARGET && printer->drops_debug_target &&
            !strcmp(name_text(&printer->unit->names, name), "debug"))
            continue;
        buffer_puts(printer->out, separator);
        name_append(&printer->unit->names, name, printer->out);
        separator = ", ";
    }
}

static void print_location(struct ast_printer *printer, const struct directive *directive)
{
    print_numbers(printer->out, directive->numbers, 3, " ");
    if (!directive->word_count)
        return;
    buffer_puts(printer->out, ", function_name ");
    print_debug_name(printer, directive->words[0].name);
    if (directive->numbers[3]) {
        buffer_putc(printer->out, '+');
        buffer_decimal(printer->out, directive->numbers[3]);
    }
    buffer_puts(printer->out, ", inlined_at");
    print_numbers(printer->out, directive->numbers + 4, 3, " ");
}

static void print_section_value(struct ast_printer *printer, const struct datum *datum)
{
    struct buffer *out = printer->out;
    if (datum->kind == DATUM_INTEGER) {
        if (datum->is_unsigned)
            buffer_decimal(out, datum->bits);
        else
            print_signed(out, (int64_t)datum->bits);
        return;
    }
    print_debug_name(printer, datum->name);
    if (datum->kind == DATUM_DIFFERENCE) {
        buffer_putc(out, '-');
        print_debug_name(printer, datum->other);
    } else if (datum->offset) {
        buffer_putc(out, '+');
        buffer_decimal(out, (uint64_t)datum->offset);
    }
}

/* Numbers of one type share lines; a name stands alone, as ptxas requires. */
static void print_section(struct ast_printer *printer, const struct directive *directive)
{
    struct buffer *out = printer->out;
    buffer_putc(out, ' ');
    name_append(&printer->unit->names, directive->label.name, out);
    buffer_puts(out, "\n{");
    struct data_reader reader = {.rest = directive->data};
    enum type type = TYPE_NONE;
    unsigned room = 0;
    for (struct datum datum; data_read(&reader, &datum);) {
        if (datum.kind == DATUM_TYPE) {
            room = datum.type == type ? room : 0;
            type = datum.type;
        } else if (datum.kind == DATUM_LABEL) {
            buffer_putc(out, '\n');
            print_debug_name(printer, datum.name);
            buffer_putc(out, ':');
            room = 0;
        } else if (room && datum.kind == DATUM_INTEGER) {
            buffer_puts(out, ", ");
            print_section_value(printer, &datum);
            room--;
        } else {
            buffer_printf(out, "\n    %s ", type_name(type));
            print_section_value(printer, &datum);
            room = datum.kind == DATUM_INTEGER ? VALUES_PER_LINE - 1 : 0;
        }
    }
    buffer_puts(out, "\n}");
}

static void print_code_block(struct ast_printer *printer, const struct directive *block)
{
    const struct names *names = &printer->unit->names;
    buffer_puts(printer->out, " {\n        .ir_name: ");
    name_append(names, block->words[0].name, printer->out);
    buffer_puts(printer->out, "\n        .sourceFileName:");
    print_numbers(printer->out, block->numbers, 1, "");
    buffer_puts(printer->out, "\n        ");
    name_append(names, block->words[1].name, printer->out);
    buffer_puts(printer->out, "\n    }");
}

static void print_members(struct ast_printer *printer, const struct directive *section)
{
    struct buffer *out = printer->out;
    buffer_puts(out, "\n{");
    for (const struct directive *member = section->members; member; member = member->next) {
        buffer_printf(out, "\n    %s", directive_name(member->kind));
        if (member->kind == DIRECTIVE_CODE_BLOCK) {
            print_code_block(printer, member);
            continue;
        }
        print_numbers(out, member->numbers, 1, "");
        buffer_puts(out, " {");
        print_words(printer, member);
        buffer_puts(out, " }");
    }
    buffer_puts(out, "\n}");
}

static void print_languages(struct buffer *out, const struct directive *directive)
{
    for (uint32_t i = 0; i < directive->number_count; i++) {
        const char *name = language_name(directive->numbers[i]);
        buffer_puts(out, i ? ", " : " ");
        if (name)
            buffer_printf(out, "\"%s\"", name);
        else
            buffer_decimal(out, directive->numbers[i]);
    }
}

static void print_prototype(struct ast_printer *printer, const struct prototype *prototype)
{
    buffer_putc(printer->out, ' ');
    if (prototype->results) {
        print_parameters(printer, prototype->results, false);
        buffer_putc(printer->out, ' ');
    }
    buffer_puts(printer->out, "_ ");
    print_parameters(printer, prototype->parameters, false);
    for (const struct directive *tuning = prototype->directives; tuning; tuning = tuning->next) {
        buffer_putc(printer->out, ' ');
        print_directive(printer, tuning);
    }
}

static void print_labelled_directive(struct ast_printer *printer, const struct directive *directive)
{
    print_binding(printer, map_get(&printer->declared, address_key(directive)),
                  directive->label.name);
    buffer_printf(printer->out, ": %s", directive_name(directive->kind));
    if (directive->kind == DIRECTIVE_CALLPROTOTYPE)
        print_prototype(printer, directive->prototype);
    for (uint32_t i = 0; i < directive->operand_count; i++) {
        buffer_puts(printer->out, i ? ", " : " ");
        print_binding(printer, directive->operands[i].binding, directive->operands[i].name);
    }
    buffer_putc(printer->out, ';');
}

void print_directive(struct ast_printer *printer, const struct directive *directive)
{
    struct buffer *out = printer->out;
    const uint64_t *numbers = directive->numbers;
    if (directive->kind >= DIRECTIVE_BRANCHTARGETS && directive->kind <= DIRECTIVE_CALLPROTOTYPE) {
        print_labelled_directive(printer, directive);
        return;
    }
    buffer_puts(out, directive_name(directive->kind));
    switch (directive->kind) {
    case DIRECTIVE_VERSION:
        print_numbers(out, numbers, 2, ".");
        break;
    case DIRECTIVE_FILE:
        print_numbers(out, numbers, 1, "");
        print_words(printer, directive);
        buffer_puts(out, directive->number_count > 1 ? "," : "");
        print_numbers(out, numbers + 1, directive->number_count - 1, ", ");
        break;
    case DIRECTIVE_LANGUAGE:
        print_languages(out, directive);
        break;
    case DIRECTIVE_SOURCE_SECTION:
    case DIRECTIVE_METADATA_SECTION:
        print_members(printer, directive);
        break;
    case DIRECTIVE_LOC:
    case DIRECTIVE_LOC_INTERMEDIATE:
        print_location(printer, directive);
        break;
    case DIRECTIVE_SECTION:
        print_section(printer, directive);
        break;
    default:
        print_numbers(out, numbers, directive->number_count, ", ");
        print_words(printer, directive);
        if (directive->kind == DIRECTIVE_PRAGMA || directive->kind == DIRECTIVE_ALIAS)
            buffer_putc(out, ';');
    }
}
