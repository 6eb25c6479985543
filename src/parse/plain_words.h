/* The names and mnemonics of plain statements. Each reader gives the end of what it has read, or
 * null if that is not plain. */
#ifndef PTXKIT_PARSE_PLAIN_WORDS_H
#define PTXKIT_PARSE_PLAIN_WORDS_H

#include "parse/build.h"
#include "parse/runs.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* These give 0 for text that the grammar reads otherwise, or that is over the limit on names. */
uint32_t plain_stem(struct parser *p, const char *text, size_t length);
uint32_t plain_mnemonic(struct parser *p, const char *text, size_t length);

const char *read_any_name(struct parser *p, const char *at, struct name *name);

static inline struct span span_between(const struct parser *p, const char *begin, const char *end)
{
    return (struct span){(uint32_t)(begin - p->text), (uint32_t)(end - p->text)};
}

static inline size_t cache_place(chunk text)
{
    uint64_t hash = word_at(&text) + 31 * word_at((const char *)&text + 8);
    return hash * UINT64_C(0x9E3779B97F4A7C15) >> (64 - ATOM_CACHE_BITS);
}

/* A short stem and a short index, as registers and labels have, need no call. */
static ALWAYS_INLINE const char *read_name(struct parser *p, const char *at, struct name *name)
{
    chunk bytes = chunk_at(at);
    unsigned length = run_length(test_bits(followers_in(bytes)) | 1);
    unsigned others = (~test_bits(digits_in(bytes)) & ((1U << length) - 1)) | 1;
    unsigned stem_length = 32 - (unsigned)__builtin_clz(others), digits = length - stem_length;
    if (length == CHUNK || digits - 1 >= 8 || (at[stem_length] == '0' && digits > 1))
        return read_any_name(p, at, name);
    chunk stem = first_bytes(bytes, stem_length);
    struct cached_stem *cached = &p->stem_cache[cache_place(stem)];
    if (!chunks_equal(chunk_at(cached->text), stem)) {
        memcpy(cached->text, &stem, CHUNK);
        cached->atom = plain_stem(p, at, stem_length);
    }
    *name = (struct name){cached->atom, digits_value(at + stem_length, digits)};
    return cached->atom ? at + length : NULL;
}

static ALWAYS_INLINE uint32_t mnemonic_atom(struct parser *p, const char *text, size_t length)
{
    if (length > sizeof(chunk[2]))
        return plain_mnemonic(p, text, length);
    size_t head_length = length < CHUNK ? length : CHUNK;
    chunk head = first_bytes(chunk_at(text), head_length);
    chunk tail = first_bytes(chunk_at(text + head_length), length - head_length);
    struct cached_mnemonic *cached = &p->mnemonic_cache[cache_place(head + tail)];
    if (!chunks_equal((chunk_at(cached->head) ^ head) | (chunk_at(cached->tail) ^ tail),
                      (chunk){0})) {
        memcpy(cached->head, &head, CHUNK);
        memcpy(cached->tail, &tail, CHUNK);
        cached->atom = plain_mnemonic(p, text, length);
    }
    return cached->atom;
}

#endif
