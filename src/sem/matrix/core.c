#include "sem/matrix/core.h"

#include "sem/vectorize.h"

#include <string.h>

/* A perfect shuffle rotates the bits of each index by one, and compiles to few instructions. */
static ALWAYS_INLINE void shuffle_halves(uint16_t *restrict to, const uint16_t *restrict from)
{
    for (size_t i = 0; i < WARP_SIZE; i++) {
        to[2 * i] = from[i];
        to[2 * i + 1] = from[i + WARP_SIZE];
    }
}

VECTORIZED(shuffle_thrice, (struct lanes * core), (core))
{
    uint16_t one[2 * WARP_SIZE], other[2 * WARP_SIZE];
    memcpy(one, core, sizeof one);
    shuffle_halves(other, one);
    shuffle_halves(one, other);
    shuffle_halves(other, one);
    memcpy(core, other, sizeof other);
}

void transpose_halves(struct lanes *core)
{
    BEST(shuffle_thrice)(core);
}

void transpose_bytes(struct lanes cores[2])
{
    uint8_t from[CHUNK_BYTES][CHUNK_BYTES], to[CHUNK_BYTES][CHUNK_BYTES];
    memcpy(from, cores, sizeof from);
    for (unsigned row = 0; row < CHUNK_BYTES; row++)
        for (unsigned column = 0; column < CHUNK_BYTES; column++)
            to[column][row] = from[row][column];
    memcpy(cores, to, sizeof to);
}

void transpose_byte_pairs(struct lanes *core)
{
    const struct lanes from = *core;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        for (unsigned byte = 0; byte < 4; byte++)
            core_row(core, lane % QUAD * 2 + byte % 2)[lane / QUAD + byte / 2 * CORE_ROWS] =
                (uint8_t)(from.lane[lane] >> 8 * byte);
}

void unpack_elements(uint8_t chunk[CHUNK_BYTES], unsigned bits, unsigned shift)
{
    uint8_t packed[CHUNK_BYTES];
    memcpy(packed, chunk, sizeof packed);
    for (unsigned i = 0; i < CHUNK_BYTES; i++) {
        unsigned at = i * bits, pair = packed[at / 8] | (unsigned)packed[at / 8 + 1] << 8;
        chunk[i] = (uint8_t)((pair >> at % 8 & ((1u << bits) - 1)) << shift);
    }
}

void pack_elements(uint8_t chunk[CHUNK_BYTES], unsigned bits)
{
    uint8_t packed[CHUNK_BYTES] = {0};
    for (unsigned i = 0; i < CHUNK_BYTES; i++) {
        unsigned at = i * bits, pair = (chunk[i] & ((1u << bits) - 1)) << at % 8;
        packed[at / 8] |= (uint8_t)pair;
        packed[at / 8 + 1] |= (uint8_t)(pair >> 8);
    }
    memcpy(chunk, packed, sizeof packed);
}

void unpack_core(struct lanes *core, unsigned bits, unsigned shift)
{
    for (unsigned row = 0; row < CORE_ROWS; row++)
        unpack_elements(core_row(core, row), bits, shift);
}
