/* An edge ends each logical line. */
#include "inline/hosts/hosts.h"

struct scanner {
    struct lexemes lexemes;
    const char *text;
    uint32_t depth;
    bool never_closes[2]; /* a ''' or a """ was seen to run to the end of the file */
};

/* Where the quote of a string such as rb"..." stands, or null if none starts here. */
static const char *find_quote(const char *at)
{
    for (int prefix = 0; prefix < 2 && *at && strchr("rRbBuUfFtT", *at); prefix++)
        at++;
    return *at == '"' || *at == '\'' ? at : NULL;
}

/* Since Python 3.12, a field of an f-string may hold a string with the same quotes. */
static const char *skip_in_field(const char *at)
{
    const char stops[] = {*at, '\n', 0};
    const char *end = at + 1 + strcspn(at + 1, stops);
    return *end == *at ? end + 1 : NULL;
}

/* Gives the end of the string, or null if it has none. */
static const char *find_end(const char *quote, size_t fence, bool has_fields)
{
    uint32_t depth = 0;
    for (const char *at = quote + fence; *at && (fence == 3 || *at != '\n');) {
        const char *inner = depth && (*at == '"' || *at == '\'') ? skip_in_field(at) : NULL;
        if (inner) {
            at = inner;
        } else if (!strncmp(at, quote, fence)) {
            return at + fence;
        } else if (*at == '\\' && at[1] && at[1] != '{') {
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        } else if (has_fields && *at == '{' && at[1] == '{' && !depth) {
            at += 2;
        } else {
            depth += (uint32_t)((has_fields && *at == '{') - (depth && *at == '}'));
            at++;
        }
    }
    return NULL;
}

static uint32_t add_string(struct scanner *scanner, uint32_t begin, const char *quote)
{
    const char *text = scanner->text;
    size_t fence = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    bool *never_closes = &scanner->never_closes[*quote == '"'];
    bool has_fields = text + begin + strcspn(text + begin, "fFtT\"'") < quote;
    const char *end = fence == 3 && *never_closes ? NULL : find_end(quote, fence, has_fields);
    enum lexeme_kind kind = end ? LEXEME_STRING : LEXEME_OTHER;
    if (!end) {
        *never_closes |= fence == 3;
        for (end = quote; *end && *end != '\n'; end++)
            end += *end == '\\' && end[1] ? 1 + (end[1] == '\r' && end[2] == '\n') : 0;
    }
    add_lexeme(&scanner->lexemes, kind, (struct span){begin, (uint32_t)(end - text)});
    return (uint32_t)(end - text);
}

/* These words start only statements, so a bracket that is still open before one is a mistake. */
static bool starts_statement(const char *line)
{
    line += strspn(line, " \t");
    return is_listed(line, strcspn(line, " \t\r\n"), "def class return import");
}

static void end_line(struct scanner *scanner, uint32_t at)
{
    struct lexemes *lexemes = &scanner->lexemes;
    if (scanner->depth && starts_statement(scanner->text + at + 1))
        scanner->depth = 0;
    if (!scanner->depth && lexemes->all.items[lexemes->all.count - 1].kind != LEXEME_EDGE)
        add_lexeme(lexemes, LEXEME_EDGE, (struct span){at, at + 1});
}

struct lexemes scan_python(struct unit *unit)
{
    const char *text = unit->source.text;
    struct scanner scanner = {.lexemes.unit = unit, .text = text};
    uint32_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    add_margin(&scanner.lexemes, 0);
    while (text[at]) {
        const char *quote = find_quote(text + at);
        char byte = text[at];
        if (byte == '#') {
            at += (uint32_t)strcspn(text + at, "\r\n");
        } else if (quote) {
            at = add_string(&scanner, at, quote);
        } else if (byte == '\\' && (text[at + 1] == '\n' || text[at + 1] == '\r')) {
            at += text[at + 1] == '\r' && text[at + 2] == '\n' ? 3 : 2;
        } else if (byte == '\n' || (byte == '\r' && text[at + 1] != '\n')) {
            end_line(&scanner, at++);
        } else if ((unsigned char)byte <= ' ') {
            at++;
        } else {
            scanner.depth += strchr("([{", byte) != NULL;
            scanner.depth -= scanner.depth && strchr(")]}", byte);
            at = add_plain_lexeme(&scanner.lexemes, at);
        }
    }
    add_margin(&scanner.lexemes, at);
    pair_brackets(&scanner.lexemes);
    return scanner.lexemes;
}
