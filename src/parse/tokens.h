/* PTX text as tokens and comments, for code that cares how it was written. */
#ifndef PTXKIT_PARSE_TOKENS_H
#define PTXKIT_PARSE_TOKENS_H

#include "base/text.h"
#include "parse/scanner.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,   /* ld, %r1 */
    TOKEN_DOTTED, /* .global, .L2::128B: "ld.global.f32" is three tokens */
    TOKEN_NUMBER,
    TOKEN_STRING, /* or all of .source_begin to .source_end */
    TOKEN_PUNCTUATION,
    TOKEN_COMMENT, /* a line comment stops before its newline */
    TOKEN_LINE,    /* takes the rest of its line: '# 40 "file"' or "@@DWARF ..." */
    TOKEN_INVALID,
};

struct token {
    enum token_kind kind;
    struct span span;
};

/* It must not move while it is open. Opening one inside an item_listener is safe. */
struct token_stream {
    struct scanner scanner;
};

void token_stream_open(struct token_stream *stream, const struct source *source);
void token_stream_close(struct token_stream *stream);

/* The offset must not be inside a token. */
void token_stream_seek(struct token_stream *stream, uint32_t offset);
struct token token_stream_next(struct token_stream *stream);

/* Whether only space, a decimal number without a sign and then a comma come next. */
static inline bool number_before_comma(const char *text, uint32_t at, struct span *number)
{
    while (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r')
        at++;
    uint32_t end = at;
    while (is_digit(text[end]))
        end++;
    *number = (struct span){at, end};
    return end > at && text[end] == ',' && (text[at] != '0' || end == at + 1);
}

/* Runs the bare scanner over a whole source, and counts the tokens other than comments. */
size_t count_tokens(const struct source *source);

#endif
