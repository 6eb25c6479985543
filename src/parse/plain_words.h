/* The names, numbers and mnemonics of plain statements. Each reader gives the end of what it has
 * read, or null if that is not plain. */
#ifndef PTXKIT_PARSE_PLAIN_WORDS_H
#define PTXKIT_PARSE_PLAIN_WORDS_H

#include "base/text.h"
#include "parse/build.h"
#include "parse/runs.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

enum { MOST_CACHE_BITS = 9 };

/* These give 0 for text that the grammar reads otherwise, or that is over the limit on names. */
uint32_t plain_stem(struct parser *p, const char *text, size_t length);
uint32_t plain_mnemonic(struct parser *p, const char *text, size_t length);

const char *read_plain_name(struct parser *p, const char *at, struct name *name);

static inline bool is_space(char character)
{
    const uint64_t spaces = UINT64_C(1) << ' ' | 1 << '\t' | 1 << '\r' | 1 << '\n' | 1 << '\f';
    return (unsigned char)character <= ' ' && spaces >> character & 1;
}

static inline const char *skip_space(const char *at)
{
    if (*at == ' ' && at[1] > ' ')
        return at + 1;
    while (is_space(*at))
        at++;
    return at;
}

static inline const char *read_natural(const char *at, uint64_t *value)
{
    enum { HALF = CHUNK / 2, HALF_SCALE = 100000000 };
    unsigned count = run_length(test_bits(digits_in(chunk_at(at))));
    if (!count || count == CHUNK || (*at == '0' && count > 1))
        return NULL;
    if (count <= HALF)
        *value = digits_value(at, count);
    else
        *value = (uint64_t)digits_value(at, count - HALF) * HALF_SCALE +
                 digits_value(at + count - HALF, HALF);
    return at + count;
}

static inline struct span span_between(const struct parser *p, const char *begin, const char *end)
{
    return (struct span){(uint32_t)(begin - p->text), (uint32_t)(end - p->text)};
}

static inline size_t cache_place(const struct parser *p, uint64_t word)
{
    return word * UINT64_C(0x9E3779B97F4A7C15) >> (64 - MOST_CACHE_BITS) & p->cache_mask;
}

static inline uint64_t folded(chunk text)
{
    return word_at(&text) + 31 * word_at((const char *)&text + 8);
}

static inline bool is_follower(char character)
{
    static const uint64_t followers[4] = {UINT64_C(0x03FF001000000000),
                                          UINT64_C(0x07FFFFFE87FFFFFE)};
    return followers[(unsigned char)character / 64] >> (unsigned char)character % 64 & 1;
}

/* read_plain_name() for what is most likely a few letters and an index, as "%rd12" is. All before
 * the first digit is taken for the stem, so only a new one need be looked at closely. */
static ALWAYS_INLINE const char *read_register(struct parser *p, const char *at, struct name *name)
{
    enum { WORD = 8 };
    unsigned digit_bits = test_bits(digits_in(chunk_at(at)));
    unsigned stem_length = run_length(~digit_bits & ((1U << WORD) - 1));
    unsigned digits = run_length(digit_bits >> stem_length);
    const char *index = at + stem_length, *end = index + digits;
    if (*at != '%' || digits - 1 >= WORD || is_follower(*end) || (*index == '0' && digits > 1))
        return read_plain_name(p, at, name);
    uint64_t stem = word_at(at) << 8 * (WORD - stem_length);
    struct cached_word *cached = &p->register_cache[cache_place(p, stem)];
    if (cached->word != stem)
        *cached = (struct cached_word){stem, plain_stem(p, at, stem_length)};
    if (!cached->atom)
        return read_plain_name(p, at, name);
    *name = (struct name){cached->atom, digits_value(index, digits)};
    return end;
}

static ALWAYS_INLINE uint32_t mnemonic_atom(struct parser *p, const char *text, size_t length)
{
    if (length > sizeof(chunk[2]))
        return plain_mnemonic(p, text, length);
    size_t head_length = length < CHUNK ? length : CHUNK;
    chunk head = first_bytes(chunk_at(text), head_length);
    chunk tail = first_bytes(chunk_at(text + head_length), length - head_length);
    struct cached_mnemonic *cached = &p->mnemonic_cache[cache_place(p, folded(head + tail))];
    if (!chunks_equal((chunk_at(cached->head) ^ head) | (chunk_at(cached->tail) ^ tail),
                      (chunk){0})) {
        memcpy(cached->head, &head, CHUNK);
        memcpy(cached->tail, &tail, CHUNK);
        cached->atom = plain_mnemonic(p, text, length);
    }
    return cached->atom;
}

#endif
