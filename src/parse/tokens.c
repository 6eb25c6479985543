#include "parse/tokens.h"

#include "grammar/ptx_parser.h"

int classify_dotted(const char *begin, const char *end, int *code)
{
    size_t length = (size_t)(end - begin);
    *code = type_find(begin, length);
    if (*code != TYPE_NONE)
        return T_TYPE;
    if (length < strlen(".maxnreg"))
        return T_DOTTED;
    for (*code = DIRECTIVE_MAXNREG; *code <= DIRECTIVE_BLOCKSARECLUSTERS; ++*code) {
        const char *name = directive_name((enum directive_kind) * code);
        if (!strncmp(name, begin, length) && !name[length])
            return T_TUNING;
    }
    return T_DOTTED;
}

/* What the C preprocessor leaves: '# 40 "file" 1 3' or '#line 40 "file"'. */
bool is_line_marker(const char *begin, const char *end)
{
    const char *at = begin + 1;
    at += strspn(at, " \t");
    if (!strncmp(at, "line", 4))
        at += 4 + strspn(at + 4, " \t");
    size_t digits = strspn(at, "0123456789"), blanks = strspn(at + digits, " \t");
    at += digits + blanks;
    if (!digits || !blanks || *at != '"')
        return false;
    at = memchr(at + 1, '"', (size_t)(end - at - 1));
    return at && at + 1 + strspn(at + 1, " \t\r0123456789") == end;
}

uint32_t text_start(const struct source *source)
{
    return strncmp(source->text, "\xEF\xBB\xBF", 3) ? 0 : 3;
}

void token_stream_open(struct token_stream *stream, const struct source *source)
{
    scanner_open(&stream->scanner, source);
    stream->scanner.keeps_trivia = true;
}

void token_stream_close(struct token_stream *stream)
{
    scanner_close(&stream->scanner);
}

void token_stream_seek(struct token_stream *stream, uint32_t offset)
{
    scanner_seek(&stream->scanner, offset);
}

static enum token_kind kind_of(int token, char first)
{
    switch (token) {
    case T_END:
        return TOKEN_END;
    case T_NAME:
    case T_CALL:
    case T_FUNCTION_NAME:
    case T_INLINED_AT:
        return TOKEN_NAME;
    case T_INTEGER:
    case T_F32:
    case T_F64:
        return TOKEN_NUMBER;
    case T_STRING:
        return TOKEN_STRING;
    case T_COMMENT:
        return TOKEN_COMMENT;
    case T_LINE_MARKER:
    case T_DWARF:
        return TOKEN_LINE;
    case T_BAD_NUMBER:
    case T_OPEN_STRING:
    case T_OPEN_COMMENT:
    case T_PREPROCESSOR:
    case T_STRAY:
    case T_WIDE_SPACE:
        return TOKEN_INVALID;
    default:
        return first == '.' ? TOKEN_DOTTED : TOKEN_PUNCTUATION;
    }
}

struct token token_stream_next(struct token_stream *stream)
{
    int token = scanner_next(&stream->scanner);
    struct span span = stream->scanner.last.span;
    return (struct token){kind_of(token, stream->scanner.text[span.begin]), span};
}

size_t count_tokens(const struct source *source)
{
    struct scanner scanner;
    size_t count = 0;
    scanner_open(&scanner, source);
    while (scanner_next(&scanner) != T_END)
        count++;
    scanner_close(&scanner);
    return count;
}
