#include "inline/literal.h"

struct decoder {
    struct mapped_text *out;
    const struct lexeme *literal;
    enum language language;
    const char *at, *end;
    bool is_raw, has_fields;
    bool is_in_place; /* no macro has moved it, so each byte has a place of its own */
};

enum { NO_BYTE = 256, UNKNOWN_BYTE };

/* For the text from `begin` to where the decoder is. */
static void put(const struct decoder *decoder, char byte, const char *begin)
{
    const struct lexeme *literal = decoder->literal;
    struct place place = {literal->span, literal->origin, 0};
    if (decoder->is_in_place)
        place.span = (struct span){literal->span.begin + (uint32_t)(begin - literal->text),
                                   literal->span.begin + (uint32_t)(decoder->at - literal->text)};
    mapped_append(decoder->out, &byte, 1, place);
}

static unsigned read_digits(struct decoder *decoder, unsigned base, unsigned most)
{
    static const char digits[] = "0123456789abcdef";
    unsigned value = 0;
    for (const char *digit; most-- && decoder->at < decoder->end && *decoder->at >= '0' &&
                            (digit = memchr(digits, *decoder->at | ' ', base));
         decoder->at++)
        value = value * base + (unsigned)(digit - digits);
    return value > 127 ? UNKNOWN_BYTE : value;
}

static unsigned read_llvm_escape(struct decoder *decoder)
{
    const char *start = decoder->at;
    unsigned byte = read_digits(decoder, 16, 2);
    if (decoder->at == start + 2)
        return byte;
    decoder->at = start + (*start == '\\');
    return '\\';
}

/* Rust also drops the space that starts the next line. */
static unsigned join_lines(struct decoder *decoder)
{
    decoder->at += decoder->at[0] == '\r' && decoder->at[1] == '\n' ? 2 : 1;
    if (decoder->language == LANGUAGE_RUST)
        decoder->at += strspn(decoder->at, " \t\r\n");
    return NO_BYTE;
}

/* The decoder is past the backslash. */
static unsigned read_escape(struct decoder *decoder)
{
    static const char letters[] = "abfnrtv\\'\"?%", bytes[] = "\a\b\f\n\r\t\v\\'\"?%";
    enum language language = decoder->language;
    char letter = *decoder->at;
    if (language == LANGUAGE_LLVM)
        return read_llvm_escape(decoder);
    if (letter == '\r' || letter == '\n')
        return join_lines(decoder);
    if (letter >= '0' && letter <= '7')
        return read_digits(decoder, 8, language == LANGUAGE_RUST ? 1 : 3);
    if (language == LANGUAGE_PYTHON && !strchr("abfnrtv\\'\"xuUN", letter))
        return '\\';
    decoder->at++;
    if (letter == 'x')
        return read_digits(decoder, 16, language == LANGUAGE_CUDA ? 7 : 2);
    const char *known = strchr(letters, letter);
    return known ? (unsigned)bytes[known - letters] : UNKNOWN_BYTE;
}

/* The decoder is past a brace of an f-string. */
static unsigned read_field(struct decoder *decoder, char brace)
{
    if (*decoder->at == brace)
        return (unsigned)*decoder->at++;
    for (uint32_t depth = brace == '{'; depth && decoder->at < decoder->end; decoder->at++)
        depth += (uint32_t)((*decoder->at == '{') - (*decoder->at == '}'));
    return UNKNOWN_BYTE;
}

static void find_inside(struct decoder *decoder)
{
    const char *text = decoder->literal->text, *quote = text + strcspn(text, "\"'");
    size_t prefix = (size_t)(quote - text), opening = 1, closing = 1;
    decoder->is_raw = memchr(text, 'r', prefix) || memchr(text, 'R', prefix);
    if (decoder->language == LANGUAGE_PYTHON) {
        decoder->has_fields = strcspn(text, "fFtT\"'") < prefix;
        if (decoder->literal->length - prefix >= 6 && quote[1] == *quote && quote[2] == *quote)
            opening = closing = 3;
    } else if (decoder->language == LANGUAGE_RUST) {
        for (const char *at = text; at < quote; at++)
            closing += *at == '#';
    } else if (decoder->is_raw) {
        opening = closing = strcspn(quote, "(") + 1;
    }
    decoder->at = quote + opening;
    decoder->end = text + decoder->literal->length - closing;
}

void append_host_literal(struct mapped_text *text, const struct source *source,
                         enum language language, const struct lexeme *literal)
{
    struct decoder decoder = {.out = text,
                              .literal = literal,
                              .language = language,
                              .at = literal->text,
                              .end = literal->text + literal->length,
                              .is_raw = true,
                              .is_in_place = literal->text == source->text + literal->span.begin};
    if (literal->kind == LEXEME_STRING)
        find_inside(&decoder);
    while (decoder.at < decoder.end) {
        const char *begin = decoder.at++;
        unsigned byte = (unsigned char)*begin;
        if (byte == '\\' && !decoder.is_raw)
            byte = read_escape(&decoder);
        else if (decoder.has_fields && (byte == '{' || byte == '}'))
            byte = read_field(&decoder, *begin);
        /* A module for the driver may spell out the NUL that ends it. */
        if (byte == UNKNOWN_BYTE || (!byte && decoder.at < decoder.end))
            put(&decoder, *GAP, begin);
        else if (byte && byte != NO_BYTE)
            put(&decoder, (char)byte, begin);
    }
}
