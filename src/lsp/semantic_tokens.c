/* Colours, for an editor that has no grammar for PTX. */
#include "lsp/mentions.h"
#include "lsp/server.h"

/* All are the protocol's own, which themes know. It has none for a label. */
/* clang-format off */
#define COLOUR_LIST(X) \
    X(variable) X(parameter) X(function) X(enumMember) X(macro) X(keyword) X(modifier) X(type) \
    X(number) X(string) X(comment)

enum __attribute__((packed)) colour {
    COLOUR_NONE,
#define X(name) COLOUR_##name,
    COLOUR_LIST(X)
#undef X
};
/* clang-format on */

enum { SHARED_NUMBERS = 128 };

struct painter {
    struct mention_visitor visitor;
    struct document *document;
    struct span span;   /* that is scanned */
    enum colour *names; /* for each of its bytes, of the name that starts there */
    struct place last;
    json_t *data;
    json_t *numbers[SHARED_NUMBERS]; /* five a token would take many times the file's size */
};

json_t *semantic_legend(void)
{
    json_t *types = json_array();
#define X(name) json_array_append_new(types, json_string(#name));
    COLOUR_LIST(X)
#undef X
    return json_pack("{so s[]}", "tokenTypes", types, "tokenModifiers");
}

static enum colour colour_of_symbol(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_SPECIAL)
        return COLOUR_macro;
    if (symbol->kind >= SYMBOL_FUNCTION)
        return symbol->kind == SYMBOL_FUNCTION ? COLOUR_function : COLOUR_enumMember;
    return symbol->origin == ORIGIN_PARAMETER || symbol->origin == ORIGIN_RESULT ? COLOUR_parameter
                                                                                 : COLOUR_variable;
}

static void note_name(struct mention_visitor *visitor, const struct mention *mention,
                      const struct symbol *symbol)
{
    struct painter *painter = (struct painter *)visitor;
    uint32_t begin =
        narrow_to_name(&painter->document->analysis, mention->span, mention->name).begin;
    if (begin >= painter->span.begin && begin < painter->span.end)
        painter->names[begin - painter->span.begin] = colour_of_symbol(symbol);
}

static enum colour colour_of(const struct painter *painter, struct token token, bool follows_name)
{
    const char *text = painter->document->text.bytes.text + token.span.begin;
    size_t length = token.span.end - token.span.begin;
    switch (token.kind) {
    case TOKEN_NAME:
        if (painter->names[token.span.begin - painter->span.begin])
            return painter->names[token.span.begin - painter->span.begin];
        return opcode_find(text, length)   ? COLOUR_keyword
               : target_find(text, length) ? COLOUR_macro
                                           : COLOUR_variable;
    case TOKEN_DOTTED:
        return type_find(text, length) ? COLOUR_type
               : follows_name          ? COLOUR_modifier
                                       : COLOUR_keyword;
    case TOKEN_NUMBER:
        return COLOUR_number;
    case TOKEN_STRING:
        return COLOUR_string;
    case TOKEN_COMMENT:
    case TOKEN_LINE:
        return COLOUR_comment;
    default:
        return COLOUR_NONE;
    }
}

static void put_number(struct painter *painter, uint32_t number)
{
    json_array_append_new(painter->data, number < SHARED_NUMBERS
                                             ? json_incref(painter->numbers[number])
                                             : json_integer(number));
}

/* Each place is given from the one before, and not every client takes a token of several lines. */
static void put_token(struct painter *painter, struct span span, enum colour colour)
{
    struct text *text = &painter->document->text;
    for (uint32_t begin = span.begin, end; begin < span.end; begin = end + 1) {
        for (end = begin;
             end < span.end && text->bytes.text[end] != '\n' && text->bytes.text[end] != '\r';)
            end++;
        if (end == begin)
            continue;
        struct place place = text_place(text, begin);
        bool is_same_line = place.line == painter->last.line;
        put_number(painter, place.line - painter->last.line);
        put_number(painter, place.character - (is_same_line ? painter->last.character : 0));
        put_number(painter, text_place(text, end).character - place.character);
        put_number(painter, (uint32_t)colour - 1);
        put_number(painter, 0);
        painter->last = place;
    }
}

static void put_tokens(struct painter *painter, uint32_t from)
{
    struct analysis *analysis = &painter->document->analysis;
    uint32_t name_end = NO_INDEX; /* of a name and the modifiers that are joined to it */
    for (struct token token = token_from(analysis, painter->span.begin);
         token.kind != TOKEN_END && token.span.begin < painter->span.end;
         token = token_stream_next(&analysis->tokens)) {
        bool follows_name = token.span.begin == name_end;
        if (token.kind == TOKEN_NAME || (token.kind == TOKEN_DOTTED && follows_name))
            name_end = token.span.end;
        enum colour colour = colour_of(painter, token, follows_name);
        if (colour && token.span.end > from)
            put_token(painter, token.span, colour);
    }
}

/* The scanner must not start inside a comment. */
static uint32_t start_before(const struct module *module, uint32_t offset)
{
    uint32_t start = 0;
    for (uint32_t i = 0; i < module->items.count; i++) {
        uint32_t begin = module->items.items[i].span.begin;
        start = begin <= offset && begin > start ? begin : start;
    }
    return start;
}

static json_t *paint(struct request *request, struct span wanted)
{
    struct analysis *analysis = &request->document->analysis;
    if (request->document->language != LANGUAGE_PTX || !analysis->unit)
        return NULL;
    struct painter painter = {.visitor = {note_name},
                              .document = request->document,
                              .span = {start_before(&analysis->module, wanted.begin), wanted.end}};
    painter.names = job_zalloc(&request->job, painter.span.end - painter.span.begin + 1, 1);
    visit_mentions(analysis, wanted, &painter.visitor);
    painter.data = json_array();
    for (uint32_t i = 0; i < SHARED_NUMBERS; i++)
        painter.numbers[i] = json_integer(i);
    put_tokens(&painter, wanted.begin);
    for (uint32_t i = 0; i < SHARED_NUMBERS; i++)
        json_decref(painter.numbers[i]);
    return json_pack("{so}", "data", painter.data);
}

json_t *handle_all_tokens(struct request *request)
{
    return paint(request, (struct span){0, (uint32_t)request->document->text.bytes.length});
}

json_t *handle_some_tokens(struct request *request)
{
    struct span span;
    if (!read_range(&request->document->text, json_object_get(request->params, "range"), &span))
        request_fail(request, ERROR_INVALID_PARAMS, "range needs a start, then an end");
    return paint(request, span);
}
