#include "lsp/cursor.h"

#include "isa/resolve.h"
#include "parse/tokens.h"

#include <ctype.h>

enum stage { BEFORE_STATEMENT, IN_GUARD, IN_OPERANDS, IN_DIRECTIVE };

struct reading {
    struct cursor *cursor;
    const char *text;
    enum stage stage;
    unsigned depth, brackets;
    struct token previous;
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

/* With its modifiers or selector, where "::" is a part of the word and a label's ':' is not. */
static uint32_t word_end(const char *text, uint32_t at)
{
    bool has_dot = false;
    for (at += text[at] == '%';
         is_name_byte(text[at]) || text[at] == '.' || (has_dot && text[at] == ':'); at++)
        has_dot |= text[at] == '.';
    return at;
}

static bool starts_line(const struct reading *reading, uint32_t offset)
{
    uint32_t from = reading->previous.span.end;
    return strcspn(reading->text + from, "\r\n") < offset - from;
}

static bool wants_more(const struct reading *reading)
{
    return reading->previous.kind == TOKEN_PUNCTUATION &&
           strchr(",([{|+", reading->text[reading->previous.span.begin]);
}

/* The statement before may lack its end, or operands may run over several lines. */
static bool begins_anew(const struct reading *reading, struct token token)
{
    const char *text = reading->text + token.span.begin;
    if (!starts_line(reading, token.span.begin))
        return false;
    if (token.kind != TOKEN_NAME || *text == '%')
        return token.kind == TOKEN_DOTTED || *text == '@';
    return !wants_more(reading) || opcode_find(text, token.span.end - token.span.begin);
}

static void read_operand_token(struct reading *reading, char first)
{
    if (strchr("([{", first)) {
        reading->depth++;
        reading->brackets += first == '[';
    } else if (strchr(")]}", first) && reading->depth) {
        reading->depth--;
        reading->brackets -= first == ']' && reading->brackets;
    } else if (first == '}' || first == ':') {
        reading->stage = BEFORE_STATEMENT;
    } else if (first == ',' && !reading->depth) {
        reading->cursor->operand++;
    }
}

static void read_token(struct reading *reading, struct token token)
{
    char first = reading->text[token.span.begin];
    if (reading->stage != BEFORE_STATEMENT && begins_anew(reading, token))
        reading->stage = BEFORE_STATEMENT;
    if (first == ';') {
        reading->stage = BEFORE_STATEMENT;
    } else if (reading->stage == IN_OPERANDS) {
        read_operand_token(reading, first);
    } else if (reading->stage == IN_GUARD) {
        reading->stage = token.kind == TOKEN_PUNCTUATION ? IN_GUARD : BEFORE_STATEMENT;
    } else if (reading->stage == IN_DIRECTIVE) {
        reading->stage = first == '{' || first == '}' ? BEFORE_STATEMENT : IN_DIRECTIVE;
    } else if (token.kind == TOKEN_NAME) {
        reading->stage = IN_OPERANDS;
        reading->cursor->mnemonic = token.span;
        reading->cursor->operand = reading->depth = reading->brackets = 0;
    } else if (first == '@' || token.kind == TOKEN_DOTTED) {
        reading->stage = first == '@' ? IN_GUARD : IN_DIRECTIVE;
    }
    reading->previous = token;
}

static enum cursor_place place_of(const struct reading *reading)
{
    static const enum cursor_place places[] = {[BEFORE_STATEMENT] = AT_MNEMONIC,
                                               [IN_GUARD] = AT_GUARD,
                                               [IN_OPERANDS] = AT_OPERAND,
                                               [IN_DIRECTIVE] = AT_NOTHING};
    return places[reading->stage];
}

static void stop_at_word(struct reading *reading, struct token word)
{
    if (begins_anew(reading, word))
        reading->stage = BEFORE_STATEMENT;
    reading->cursor->word = word.span;
    reading->cursor->place = place_of(reading);
    if (reading->cursor->place == AT_MNEMONIC)
        reading->cursor->mnemonic = word.span;
    reading->cursor->is_in_address = reading->brackets;
}

static bool hides_cursor(const char *text, struct token token, uint32_t offset)
{
    bool is_closed = token.kind == TOKEN_COMMENT && text[token.span.begin + 1] == '*';
    return token.kind != TOKEN_NAME && token.kind != TOKEN_PUNCTUATION &&
           offset < token.span.end + !is_closed;
}

static struct token next_word(struct token_stream *stream, const char *text)
{
    struct token token = token_stream_next(stream);
    /* A sign alone starts a register's name, unless it is the first of an asm string's two. */
    bool is_lone_sign = text[token.span.begin] == '%' && text[token.span.begin + 1] != '%';
    if (token.kind == TOKEN_NAME || (token.kind != TOKEN_END && is_lone_sign)) {
        token = (struct token){TOKEN_NAME, {token.span.begin, word_end(text, token.span.begin)}};
        token_stream_seek(stream, token.span.end);
    }
    return token;
}

static void read_up_to_cursor(struct cursor *cursor, struct token_stream *stream, const char *text)
{
    uint32_t offset = cursor->excerpt.offset;
    struct reading reading = {.cursor = cursor, .text = text};
    for (;;) {
        struct token token = next_word(stream, text);
        if (token.kind == TOKEN_NAME && token.span.begin <= offset && offset <= token.span.end) {
            stop_at_word(&reading, token);
            return;
        }
        if (token.kind == TOKEN_END || token.span.begin >= offset + (token.kind == TOKEN_NAME)) {
            enum token_kind kind = wants_more(&reading) ? TOKEN_END : TOKEN_NAME;
            stop_at_word(&reading, (struct token){kind, {offset, offset}});
            return;
        }
        if (hides_cursor(text, token, offset) && token.kind != TOKEN_NUMBER)
            return;
        if (token.kind != TOKEN_COMMENT)
            read_token(&reading, token);
    }
}

struct cursor find_cursor(struct job *job, const struct buffer *text, uint32_t offset,
                          const struct check_options *options)
{
    struct cursor cursor = {0};
    if (!find_excerpt(job, text, offset, options->language, &cursor.excerpt))
        return cursor;
    const struct source *source = &cursor.excerpt.source;
    cursor.audience = cursor.excerpt.string
                          ? find_audience(job, source->text, source->length, options)
                          : find_audience(job, text->text, text->length, options);
    struct token_stream stream;
    token_stream_open(&stream, source);
    read_up_to_cursor(&cursor, &stream, source->text);
    token_stream_close(&stream);
    return cursor;
}

const struct signature *signatures_at(const struct cursor *cursor, struct arena *arena)
{
    struct span span = cursor->mnemonic;
    struct mnemonic mnemonic;
    if (cursor->place < AT_MNEMONIC || !mnemonic_split(cursor->excerpt.source.text + span.begin,
                                                       span.end - span.begin, &mnemonic, NULL))
        return NULL;
    return resolve_mnemonic(arena, &mnemonic, &cursor->audience.platform);
}
