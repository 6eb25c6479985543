/* Edits by word and by line. Most edits by byte end at the parser, and the later layers see only
 * what parses. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);

enum grain { WORD, LINE };
enum { LONGEST_PIECE = 256 };

struct piece {
    size_t begin, end;
};

static bool belongs(uint8_t byte, enum grain grain)
{
    return grain == LINE ? byte != '\n' : !strchr(" \t\n.,;:@!()[]{}<>+|\"", byte);
}

/* A line has the newline before it. */
static struct piece pick(const uint8_t *data, size_t size, enum grain grain, unsigned *seed)
{
    size_t at = (size_t)rand_r(seed) % (size + 1);
    while (at < size && !belongs(data[at], grain))
        at++;
    struct piece piece = {at, at};
    while (piece.begin && belongs(data[piece.begin - 1], grain))
        piece.begin--;
    while (piece.end < size && belongs(data[piece.end], grain))
        piece.end++;
    piece.begin -= grain == LINE && piece.begin;
    return piece;
}

static size_t replace(uint8_t *data, size_t size, size_t capacity, struct piece old,
                      const void *text, size_t length)
{
    uint8_t copy[LONGEST_PIECE];
    size_t new_size = size - (old.end - old.begin) + length;
    if (length > sizeof copy || new_size > capacity)
        return size;
    memcpy(copy, text, length);
    memmove(data + old.begin + length, data + old.end, size - old.end);
    memcpy(data + old.begin, copy, length);
    return new_size;
}

/* Inserts a line of `from`, or replaces a word with one that starts as it does. */
static size_t borrow(uint8_t *data, size_t size, size_t capacity, const uint8_t *from,
                     size_t from_size, unsigned *seed)
{
    enum grain grain = rand_r(seed) % 2 ? WORD : LINE;
    struct piece old = pick(data, size, grain, seed), new = pick(from, from_size, grain, seed);
    if (grain == LINE)
        old.end = old.begin;
    for (int tries = 0; grain == WORD && tries < 16 && old.begin < size; tries++)
        if (new.begin == from_size || from[new.begin] != data[old.begin])
            new = pick(from, from_size, grain, seed);
    return replace(data, size, capacity, old, from + new.begin, new.end - new.begin);
}

static size_t use_edge_number(uint8_t *data, size_t size, size_t capacity, unsigned *seed)
{
    static const char *const numbers[] = {"0",          "1",
                                          "-1",         "64",
                                          "65536",      "2147483647",
                                          "2147483648", "4294967295",
                                          "4294967296", "9223372036854775807",
                                          "1e400",      "-9223372036854775808",
                                          "-0.0",       "18446744073709551615"};
    struct piece old = pick(data, size, WORD, seed);
    for (int tries = 0; tries < 16 && old.begin < size; tries++)
        if (data[old.begin] < '0' || data[old.begin] > '9')
            old = pick(data, size, WORD, seed);
    const char *number = numbers[(size_t)rand_r(seed) % (sizeof numbers / sizeof *numbers)];
    return replace(data, size, capacity, old, number, strlen(number));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    switch (rand_r(&seed) % 8) {
    case 0:
        return replace(data, size, capacity, pick(data, size, LINE, &seed), "", 0);
    case 1:
        return use_edge_number(data, size, capacity, &seed);
    case 2:
    case 3:
    case 4:
        return borrow(data, size, capacity, data, size, &seed);
    default:
        return LLVMFuzzerMutate(data, size, capacity);
    }
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed)
{
    size = size < capacity ? size : capacity;
    memcpy(out, data, size);
    return borrow(out, size, capacity, other, other_size, &seed);
}
