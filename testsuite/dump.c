#include "testsuite/dump.h"

#include "parse/parse.h"

#include <inttypes.h>

struct dumper {
    struct item_listener listener;
    struct unit *unit;
    struct buffer out;
    bool with_spans;
};

static void dump_span(struct dumper *dumper, struct span span)
{
    if (dumper->with_spans)
        buffer_printf(&dumper->out, "<%u-%u>", span.begin, span.end);
}

/* NOLINTNEXTLINE(misc-no-recursion): operands nest three deep at most */
static void dump_operand(struct dumper *dumper, const struct operand *operand)
{
    static const char *const kinds[] = {"name", "offset", "address", "int",   "f32",  "f64",
                                        "sink", "vector", "pair",    "tuple", "list", "element"};
    struct buffer *out = &dumper->out;
    buffer_printf(out, " %s", kinds[operand->kind]);
    dump_span(dumper, operand->span);
    if (operand->flags)
        buffer_printf(out, "/%u", operand->flags);
    buffer_putc(out, '(');
    if (operand_has_name(operand))
        name_append(&dumper->unit->names, operand->name, out);
    if (operand_has_name(operand) && dumper->with_spans)
        buffer_printf(out, "#%u", operand->name.index);
    if (operand->kind == OPERAND_NAME)
        buffer_puts(out, atom_at(&dumper->unit->names, operand->selector)->text);
    else if (operand->kind <= OPERAND_INTEGER)
        buffer_printf(out, "%+" PRId64, operand->offset);
    else if (operand_is_literal(operand))
        buffer_printf(out, "%" PRIX64, operand->bits);
    for (uint32_t i = 0; operand_has_items(operand) && i < operand->count; i++)
        dump_operand(dumper, &operand->items[i]);
    buffer_putc(out, ')');
}

static void dump_declaration(struct dumper *dumper, const struct declaration *declaration)
{
    dump_span(dumper, declaration->span);
    dump_span(dumper, declaration->type_span);
    buffer_printf(&dumper->out, "%d,%d,%d", declaration->space, declaration->type,
                  declaration->vector);
    for (const struct variable *at = declaration->variables; at; at = at->next) {
        dump_span(dumper, at->span);
        buffer_printf(&dumper->out, "%s,%d,%" PRIu64 ",%u",
                      name_text(&dumper->unit->names, at->name), at->is_range, at->range,
                      at->dimension_count);
    }
}

static void dump_statement(struct dumper *dumper, const struct statement *statement)
{
    const struct instruction *instruction = &statement->instruction;
    dump_span(dumper, statement->span);
    if (statement->kind == STATEMENT_LABEL)
        name_append(&dumper->unit->names, statement->label.name, &dumper->out);
    if (statement->kind == STATEMENT_OPEN || statement->kind == STATEMENT_CLOSE)
        buffer_putc(&dumper->out, statement->kind == STATEMENT_OPEN ? '{' : '}');
    if (statement->kind == STATEMENT_DECLARATION)
        dump_declaration(dumper, statement->declaration);
    if (statement->kind == STATEMENT_DIRECTIVE)
        for (uint32_t i = 0; i < statement->directive->number_count; i++)
            buffer_printf(&dumper->out, "%" PRIu64 ",", statement->directive->numbers[i]);
    if (statement->kind == STATEMENT_INSTRUCTION) {
        buffer_puts(&dumper->out, atom_at(&dumper->unit->names, instruction->mnemonic)->text);
        dump_span(dumper, instruction->mnemonic_span);
        if (instruction->guard)
            dump_operand(dumper, instruction->guard);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            dump_operand(dumper, &instruction->operands[i]);
    }
    buffer_putc(&dumper->out, statement->kind == STATEMENT_BROKEN ? '?' : ';');
}

static void dump_data(struct dumper *dumper, struct data data)
{
    struct data_reader reader = {.rest = data};
    for (struct datum datum; data_read(&reader, &datum);)
        buffer_printf(
            &dumper->out, "'%.*s'=%s%" PRIX64 "%+" PRId64 "&%" PRIX64 " ",
            (int)(datum.span.end - datum.span.begin), dumper->unit->source.text + datum.span.begin,
            name_text(&dumper->unit->names, datum.name), datum.bits, datum.offset, datum.mask);
}

static void dump_item(struct item_listener *listener, struct item *item)
{
    struct dumper *dumper = (struct dumper *)listener;
    if (item->kind == ITEM_DECLARATION)
        dump_data(dumper, item->declaration->variables->initializer);
    for (uint32_t i = 0; item->kind == ITEM_FUNCTION && i < item->function->statement_count; i++)
        dump_statement(dumper, &item->function->statements[i]);
}

struct buffer dump_parse(struct unit *unit, bool grammar_only, bool with_spans)
{
    struct dumper dumper = {{dump_item}, unit, {.job = unit->job}, with_spans};
    parse_module(unit, &(struct parse_options){.grammar_only = grammar_only}, &dumper.listener);
    for (uint32_t i = 0; with_spans && i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        dump_span(&dumper, diagnostic->span);
        buffer_printf(&dumper.out, "%s %s %d", diagnostic->message,
                      diagnostic->help ? diagnostic->help : "", diagnostic->fix.certainty);
    }
    buffer_string(&dumper.out);
    return dumper.out;
}
