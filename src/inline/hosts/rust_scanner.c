#include "inline/hosts/hosts.h"

/* Block comments nest. */
static uint32_t skip_comment(const char *text, uint32_t at)
{
    if (text[at + 1] == '/')
        return at + (uint32_t)strcspn(text + at, "\n");
    uint32_t depth = 0;
    do {
        bool opens = text[at] == '/' && text[at + 1] == '*';
        bool closes = text[at] == '*' && text[at + 1] == '/';
        depth += (uint32_t)(opens - closes);
        at += opens || closes ? 2 : 1;
    } while (depth && text[at]);
    return at;
}

/* Where the quote of a string such as br#"..."# stands, or null if none starts here. */
static const char *find_quote(const char *start)
{
    const char *at = start + (*start == 'b' || *start == 'c');
    if (*at == 'r')
        at += 1 + strspn(at + 1, "#");
    return *at == '"' ? at : NULL;
}

static uint32_t add_string(struct lexemes *lexemes, uint32_t begin, const char *quote)
{
    const char *text = lexemes->unit->source.text, *at = quote + 1;
    const char *raw = memchr(text + begin, 'r', (size_t)(quote - text) - begin);
    size_t hashes = raw ? (size_t)(quote - raw - 1) : 0;
    while (*at && (*at != '"' || (hashes && strspn(at + 1, "#") < hashes)))
        at += *at == '\\' && !raw && at[1] ? 2 : 1;
    struct span span = {begin, (uint32_t)(at - text) + (*at ? 1 + (uint32_t)hashes : 0)};
    add_lexeme(lexemes, *at ? LEXEME_STRING : LEXEME_OTHER, span);
    return span.end;
}

/* The length of a character that could be taken for something else; a lifetime has none. */
static uint32_t character_length(const char *text)
{
    uint32_t length = text[0] != '\'' || !text[1] ? 0 : text[1] == '\\' ? 4 : 3;
    return length && text[length - 2] && text[length - 1] == '\'' ? length : 0;
}

struct lexemes scan_rust(struct unit *unit)
{
    struct lexemes lexemes = {.unit = unit};
    const char *text = unit->source.text;
    uint32_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    add_margin(&lexemes, 0);
    while (text[at]) {
        const char *quote = find_quote(text + at);
        uint32_t character = character_length(text + at);
        if (text[at] == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
            at = skip_comment(text, at);
        } else if (quote) {
            at = add_string(&lexemes, at, quote);
        } else if (character) {
            add_lexeme(&lexemes, LEXEME_OTHER, (struct span){at, at + character});
            at += character;
        } else {
            at = (unsigned char)text[at] <= ' ' ? at + 1 : add_plain_lexeme(&lexemes, at);
        }
    }
    add_margin(&lexemes, at);
    pair_brackets(&lexemes);
    return lexemes;
}
