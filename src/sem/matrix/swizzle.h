/* The permutations of shared memory that tensor copies write and matrix descriptors read. */
#ifndef PTXKIT_SEM_MATRIX_SWIZZLE_H
#define PTXKIT_SEM_MATRIX_SWIZZLE_H

#include <stdint.h>

/* In the order of the driver's CUtensorMapSwizzle, which lacks SWIZZLE_96. */
enum swizzle {
    SWIZZLE_NONE,
    SWIZZLE_32,
    SWIZZLE_64,
    SWIZZLE_128,
    SWIZZLE_128_ATOM_32,
    SWIZZLE_128_ATOM_32_FLIP_8,
    SWIZZLE_128_ATOM_64,
    SWIZZLE_96,
};

/* Bytes move in chunks, within lines. */
enum { CHUNK_BYTES = 16, LINE_BYTES = 128 };

/* The bytes in one row of the pattern. */
static inline uint32_t swizzle_span(enum swizzle swizzle)
{
    return swizzle == SWIZZLE_96   ? 96
           : swizzle < SWIZZLE_128 ? (uint32_t)CHUNK_BYTES << swizzle
                                   : LINE_BYTES;
}

/* What the addresses in the pattern's line number `line` are xored with. */
static inline uint32_t swizzle_mask(enum swizzle swizzle, uint32_t line)
{
    switch (swizzle) {
    case SWIZZLE_NONE:
        return 0;
    case SWIZZLE_32:
    case SWIZZLE_96:
        return line % 2 * 16;
    case SWIZZLE_64:
        return line % 4 * 16;
    case SWIZZLE_128:
        return line % 8 * 16;
    case SWIZZLE_128_ATOM_32:
        return line % 4 * 32;
    case SWIZZLE_128_ATOM_32_FLIP_8:
        return line % 4 * 32 + line % 2 * 8;
    case SWIZZLE_128_ATOM_64:
        return line % 2 * 64;
    }
    return 0;
}

/* The pattern follows the address in shared memory, not the offset in a tile. */
static inline uint32_t swizzled(enum swizzle swizzle, uint32_t address)
{
    return address ^ swizzle_mask(swizzle, address / LINE_BYTES);
}

#endif
