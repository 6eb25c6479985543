/* Runs of name characters and of digits, measured and converted without a loop over their bytes:
 * a processor cannot predict where such a loop ends. The source's padding lets these read sixteen
 * bytes from anywhere in the text. */
#ifndef PTXKIT_PARSE_RUNS_H
#define PTXKIT_PARSE_RUNS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

enum { CHUNK = 16 };

typedef uint8_t chunk __attribute__((vector_size(CHUNK)));
typedef int8_t chunk_test __attribute__((vector_size(CHUNK))); /* -1 where it holds, else 0 */

static inline chunk chunk_at(const void *at)
{
    chunk bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first byte is the lowest. */
static inline uint64_t word_at(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* One bit for each byte, the first lowest. */
static inline unsigned test_bits(chunk_test test)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)test);
#else
    const uint64_t places = UINT64_C(0x8040201008040201);
    uint64_t low = word_at(&test) & places, high = word_at((const char *)&test + 8) & places;
    return (unsigned)(EACH_BYTE(low) >> 56 | EACH_BYTE(high) >> 56 << 8);
#endif
}

/* For how many bytes from the start the test holds. */
static inline unsigned run_length(unsigned bits)
{
    return (unsigned)__builtin_ctz(~bits);
}

/* Shifted so that one signed comparison, which every vector unit has, tests both ends. */
static inline chunk_test within(chunk bytes, uint8_t low, uint8_t high)
{
    return (chunk_test)(bytes + (uint8_t)(127 - high)) > (int8_t)(126 - (high - low));
}

static inline chunk_test digits_in(chunk bytes)
{
    return within(bytes, '0', '9');
}

/* What may follow the first character of a name. */
static inline chunk_test followers_in(chunk bytes)
{
    return within(bytes | ' ', 'a', 'z') | digits_in(bytes) | (bytes == '_') | (bytes == '$');
}

static inline chunk_test mnemonic_bytes_in(chunk bytes)
{
    return followers_in(bytes) | (bytes == '.') | (bytes == ':');
}

static inline const char *end_of_run(const char *at, chunk_test test(chunk))
{
    unsigned length;
    while ((length = run_length(test_bits(test(chunk_at(at))))) == CHUNK)
        at += CHUNK;
    return at + length;
}

/* Zeros all but the first `count` bytes, up to CHUNK. */
static inline chunk first_bytes(chunk bytes, size_t count)
{
    static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    return bytes & chunk_at((const char *)ones_then_zeros + CHUNK - count);
}

static inline bool chunks_equal(chunk a, chunk b)
{
    return run_length(test_bits(a == b)) == CHUNK;
}

/* The value of one to eight digits. */
static inline uint32_t digits_value(const char *at, unsigned count)
{
    uint64_t digits = (word_at(at) ^ EACH_BYTE('0')) << (64 - 8 * count);
    digits = (digits * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * (100 << 16 | 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
}

#endif
