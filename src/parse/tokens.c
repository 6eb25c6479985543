#include "parse/tokens.h"

#include "base/text.h"
#include "grammar/ptx_parser.h"

/* Too rare to pay for rows in the scanner's full tables. */
static const struct {
    char text[32];
    int token;
} rare_keywords[] = {
    {".hidden", T_HIDDEN},
    {".language", T_LANGUAGE},
    {".local_maxnreg", T_LOCAL_MAXNREG},
    {".unified_func_stub", T_STUB},
    {".nv_intermediate_source_section", T_SOURCE_SECTION},
    {".code_block", T_CODE_BLOCK},
    {".metadata_section", T_METADATA_SECTION},
    {".metadata", T_METADATA},
    {".metadata_index", T_METADATA_INDEX},
    {".metadata_label", T_METADATA_LABEL},
};

static bool is_word(const char *word, const char *begin, size_t length)
{
    return word[1] == begin[1] && !strncmp(word, begin, length) && !word[length];
}

int classify_dotted(const char *begin, const char *end, int *code)
{
    size_t length = (size_t)(end - begin);
    *code = type_find(begin, length);
    if (*code != TYPE_NONE)
        return T_TYPE;
    if (length < strlen(".hidden"))
        return T_DOTTED;
    for (*code = DIRECTIVE_MAXNREG; *code <= DIRECTIVE_BLOCKSARECLUSTERS; ++*code)
        if (is_word(directive_name((enum directive_kind) * code), begin, length))
            return T_TUNING;
    for (size_t i = 0; i < COUNT_OF(rare_keywords); i++)
        if (is_word(rare_keywords[i].text, begin, length))
            return rare_keywords[i].token;
    return T_DOTTED;
}

/* The closing word has a line of its own, and that is not the very next one. */
const char *raw_text_end(const char *after_keyword)
{
    static const char closing[] = ".source_end";
    const char *at = strchr(after_keyword, '\n');
    while (at && (at = strchr(at + 1, '\n'))) {
        const char *word = at + 1 + strspn(at + 1, " \t");
        if (!starts_with(word, closing))
            continue;
        const char *end = word + strlen(closing);
        if (end[strspn(end, " \t")] == '\n')
            return end;
    }
    return NULL;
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
    case T_RAW_TEXT:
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
