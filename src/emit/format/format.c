/* Where lines start, and how deep. */
#include "emit/format/format.h"

#include "emit/format/printer.h"
#include "parse/parse.h"

struct formatter {
    struct item_listener listener;
    struct printer printer;
    uint32_t earlier_errors;
    bool after_block, has_locals;
};

static char peek_character(struct printer *printer)
{
    return printer->text[peek_token(printer).span.begin];
}

static void print_before(struct printer *printer, uint32_t offset)
{
    while (peek_token(printer).span.begin < offset) {
        print_token(printer);
        print_numbers(printer);
    }
}

/* Whether the rest of the list that was just opened has no comment, and fits on this line. */
static bool list_fits(struct printer *printer)
{
    size_t width = printer->out->length - printer->line_start + strlen(";");
    token_stream_seek(&printer->stream, printer->position);
    for (unsigned depth = 1; depth;) {
        struct token token = token_stream_next(&printer->stream);
        char first = printer->text[token.span.begin];
        width += token.span.end - token.span.begin + (first == ',') + (first == '=' ? 2 : 0);
        if (token.kind == TOKEN_COMMENT || token.kind == TOKEN_LINE || width > LINE_WIDTH)
            return false;
        depth += (unsigned)((first == '{') - (first == '}'));
    }
    return true;
}

/* A list too long for its line gets lines of its own: one for each list in it, or filled ones. */
static void print_initializer(struct printer *printer, struct data initializer, unsigned level)
{
    struct data_reader reader = {.rest = initializer};
    unsigned depth = 0, broken = 0; /* the outermost `broken` lists have their own lines */
    bool starts_list = false;
    for (struct datum datum; data_read(&reader, &datum);) {
        if (datum.kind != DATUM_OPEN && datum.kind != DATUM_CLOSE) {
            starts_list = false;
            continue;
        }
        print_before(printer, datum.span.begin);
        bool is_broken = depth && depth == broken;
        if (datum.kind == DATUM_CLOSE) {
            if (is_broken)
                start_closing_line(printer, level + --broken);
            print_token(printer);
            depth--;
            continue;
        }
        if (is_broken && !starts_list)
            start_line(printer, level + broken, BLANK_AS_WRITTEN);
        print_token(printer);
        starts_list = depth++ == broken && peek_character(printer) != '}' && !list_fits(printer);
        if (starts_list) {
            start_line(printer, level + ++broken, BLANK_NEVER);
            printer->wrap_level = printer->level;
        }
    }
}

static void print_declaration(struct printer *printer, const struct declaration *declaration)
{
    unsigned level = printer->level;
    for (const struct variable *at = declaration->variables; at; at = at->next)
        print_initializer(printer, at->initializer, level);
    print_through(printer, declaration->span.end);
}

static void print_section(struct printer *printer, const struct directive *section)
{
    print_through(printer, section->label.span.end);
    start_line(printer, 0, BLANK_NEVER);
    print_token(printer);
    struct data_reader reader = {.rest = section->data};
    enum blank blank = BLANK_NEVER;
    for (struct datum datum; data_read(&reader, &datum); blank = BLANK_AS_WRITTEN) {
        if (datum.kind == DATUM_TYPE || datum.kind == DATUM_LABEL)
            start_line(printer, datum.kind == DATUM_TYPE, blank);
        print_through(printer, datum.span.end);
        if (datum.kind == DATUM_LABEL)
            print_token(printer);
    }
    start_closing_line(printer, 0);
    print_token(printer);
}

/* The raw text is one token, so it stays as it is. */
static void print_code_block(struct printer *printer, const struct directive *block)
{
    print_token(printer);
    print_token(printer); /* '{' */
    for (unsigned field = 0; field < 2; field++) {
        start_line(printer, 2, BLANK_NEVER);
        print_token(printer);
        print_token(printer);
    }
    start_line(printer, 2, BLANK_NEVER);
    print_through(printer, block->words[1].span.end);
    start_closing_line(printer, 1);
}

static void print_members(struct printer *printer, const struct directive *section)
{
    print_token(printer);
    start_line(printer, 0, BLANK_NEVER);
    print_token(printer);
    for (const struct directive *member = section->members; member; member = member->next) {
        start_line(printer, 1, member == section->members ? BLANK_NEVER : BLANK_AS_WRITTEN);
        if (member->kind == DIRECTIVE_CODE_BLOCK)
            print_code_block(printer, member);
        print_through(printer, member->span.end);
    }
    start_closing_line(printer, 0);
}

static void print_header(struct printer *printer, const struct function *function)
{
    const struct prototype *prototype = &function->prototype;
    print_through(printer, function->name_span.end);
    if (prototype->parameter_count > 1) {
        for (const struct declaration *at = prototype->parameters; at; at = at->next) {
            print_token(printer); /* '(' or ',' */
            start_line(printer, 1, BLANK_NEVER);
            print_through(printer, at->span.end);
        }
        start_closing_line(printer, 0);
        print_token(printer);
    }
    for (const struct directive *at = prototype->directives; at; at = at->next) {
        print_before(printer, at->span.begin);
        if (function->has_body)
            start_line(printer, 0, BLANK_NEVER);
        print_through(printer, at->span.end);
    }
}

/* A prototype inside a body has no statement, so it shows as text before the next one. */
static void print_local_prototypes(struct printer *printer, uint32_t next, unsigned level)
{
    while (peek_token(printer).span.begin < next) {
        start_line(printer, level, BLANK_AS_WRITTEN);
        do
            print_token(printer);
        while (printer->text[printer->position - 1] != ';');
    }
}

static void print_statement(struct printer *printer, const struct statement *statement)
{
    if (statement->kind == STATEMENT_INSTRUCTION)
        print_instruction(printer, statement);
    else if (statement->kind == STATEMENT_DECLARATION)
        print_declaration(printer, statement->declaration);
    else
        print_through(printer, statement->span.end);
}

static void print_body(struct printer *printer, const struct function *function, bool has_locals)
{
    while (peek_character(printer) != '{')
        print_token(printer);
    start_line(printer, 0, BLANK_NEVER);
    print_token(printer);

    unsigned level = 1;
    enum blank blank = BLANK_NEVER;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (has_locals)
            print_local_prototypes(printer, statement->span.begin, level);
        if (statement->kind == STATEMENT_CLOSE)
            start_closing_line(printer, --level);
        else
            start_line(printer, level - (statement->kind == STATEMENT_LABEL), blank);
        if (statement->kind == STATEMENT_LABEL)
            printer->comment_level = level;
        print_statement(printer, statement);
        level += statement->kind == STATEMENT_OPEN;
        blank = statement->kind == STATEMENT_OPEN ? BLANK_NEVER : BLANK_AS_WRITTEN;
    }
    print_local_prototypes(printer, function->span.end - 1, level);
    start_closing_line(printer, 0);
    print_token(printer);
}

static void print_item(struct item_listener *listener, struct item *item)
{
    struct formatter *formatter = (struct formatter *)listener;
    struct printer *printer = &formatter->printer;
    if (printer->unit->diagnostics.rejections > formatter->earlier_errors)
        return;
    const struct function *function = item->kind == ITEM_FUNCTION ? item->function : NULL;
    if (function && function->is_local) {
        formatter->has_locals = true;
        return;
    }
    bool is_section = item->kind == ITEM_DIRECTIVE && item->directive->kind == DIRECTIVE_SECTION;
    bool is_group = item->kind == ITEM_DIRECTIVE && has_members(item->directive);
    bool is_block = is_section || is_group || (function && function->has_body);
    start_line(printer, 0, is_block || formatter->after_block ? BLANK_ALWAYS : BLANK_AS_WRITTEN);
    formatter->after_block = is_block;

    if (function)
        print_header(printer, function);
    if (function && function->has_body)
        print_body(printer, function, formatter->has_locals);
    else if (is_section)
        print_section(printer, item->directive);
    else if (is_group)
        print_members(printer, item->directive);
    else if (item->kind == ITEM_DECLARATION)
        print_declaration(printer, item->declaration);
    print_through(printer, item->span.end);
    formatter->has_locals = false;
}

bool format_source(struct unit *unit, struct buffer *out)
{
    struct formatter formatter = {.listener = {print_item},
                                  .earlier_errors = unit->diagnostics.rejections};
    buffer_reserve(out, unit->source.length + unit->source.length / 4);
    printer_open(&formatter.printer, unit, out);
    parse_module(unit, &(struct parse_options){0}, &formatter.listener);
    start_line(&formatter.printer, 0, BLANK_AS_WRITTEN);
    printer_close(&formatter.printer);
    return unit->diagnostics.rejections == formatter.earlier_errors;
}
