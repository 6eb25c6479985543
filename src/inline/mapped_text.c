#include "inline/mapped_text.h"

void mapped_append(struct mapped_text *text, const char *bytes, size_t length, struct place place)
{
    buffer_append(&text->bytes, bytes, length);
    while (length--)
        *VECTOR_PUSH(text->bytes.job, text->places) = place;
}

void mapped_puts(struct mapped_text *text, const char *bytes, struct place place)
{
    mapped_append(text, bytes, strlen(bytes), place);
}

static void append_written(struct mapped_text *text, char byte, uint32_t begin, uint32_t end)
{
    mapped_append(text, &byte, 1, (struct place){{begin, end}, PLACE_WRITTEN, 0});
}

static unsigned read_digits(const char *source, uint32_t *at, unsigned base, unsigned most)
{
    static const char digits[] = "0123456789abcdef";
    unsigned value = 0;
    for (const char *digit;
         most-- && source[*at] >= '0' && (digit = memchr(digits, source[*at] | ' ', base)); ++*at)
        value = value * base + (unsigned)(digit - digits);
    return value;
}

/* `at` is past the backslash, and is left past the escape. Gives 0 for one that is of no use. */
static unsigned read_escape(const char *source, uint32_t *at)
{
    static const char letters[] = "abfnrtv\\'\"?%", bytes[] = "\a\b\f\n\r\t\v\\'\"?%";
    if (source[*at] >= '0' && source[*at] <= '7')
        return read_digits(source, at, 8, 3);
    char letter = source[(*at)++];
    if (letter == 'x')
        return read_digits(source, at, 16, 7);
    const char *known = strchr(letters, letter);
    return known ? (unsigned)bytes[known - letters] : 0;
}

static bool append_escaped(struct mapped_text *text, const char *source, struct span inside)
{
    for (uint32_t at = inside.begin; at < inside.end;) {
        uint32_t begin = at++;
        if (source[begin] != '\\') {
            append_written(text, source[begin], begin, at);
        } else if (source[at] == '\r' || source[at] == '\n') {
            at += source[at] == '\r' && source[at + 1] == '\n' ? 2 : 1;
        } else {
            unsigned byte = read_escape(source, &at);
            if (!byte || byte > 127)
                return false;
            append_written(text, (char)byte, begin, at);
        }
    }
    return true;
}

bool mapped_append_literal(struct mapped_text *text, const struct cxx_file *file,
                           const struct cxx_token *literal)
{
    const char *source = file->unit->source.text;
    struct span span = literal->span;
    if (literal->kind == CXX_STRING)
        return append_escaped(text, source, (struct span){span.begin + 1, span.end - 1});
    const char *quote = strchr(source + span.begin, '"');
    uint32_t fence = (uint32_t)strcspn(quote, "(") + 1;
    for (uint32_t at = (uint32_t)(quote - source) + fence; at < span.end - fence; at++)
        append_written(text, source[at], at, at + 1);
    return true;
}

const struct place *place_at(const struct mapped_text *text, uint32_t offset)
{
    return &text->places.items[offset < text->places.count ? offset : text->places.count - 1];
}

struct span original_span(const struct mapped_text *text, struct span span)
{
    const struct place *first = place_at(text, span.begin);
    if (span.end <= span.begin) {
        /* A gap belongs to what it follows: the next byte may be in a string on another line. */
        const struct place *before = place_at(text, span.begin ? span.begin - 1 : 0);
        uint32_t at = before->kind < PLACE_FRAME ? before->span.end : first->span.begin;
        return (struct span){at, at};
    }
    const struct place *last = place_at(text, span.end - 1);
    return last->span.end > first->span.begin && last->kind < PLACE_FRAME
               ? (struct span){first->span.begin, last->span.end}
               : first->span;
}
