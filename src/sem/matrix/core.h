/* A core matrix is eight rows of 16 bytes. One register of a warp holds exactly that, four lanes a
 * row, and every layout of a multiplicand, in registers or in memory, is made of them. */
#ifndef PTXKIT_SEM_MATRIX_CORE_H
#define PTXKIT_SEM_MATRIX_CORE_H

#include "isa/signature.h"
#include "sem/lanes.h"
#include "sem/matrix/swizzle.h"

enum { CORE_ROWS = 8, QUAD = 4 };

/* Rows run on into the next core. */
static inline uint8_t *core_row(struct lanes *core, unsigned row)
{
    return (uint8_t *)core + row * CHUNK_BYTES;
}

/* Of eight by eight 16-bit elements. */
void transpose_halves(struct lanes *core);

/* Of 16 by 16 bytes, whose second eight rows are in the second core. */
void transpose_bytes(struct lanes cores[2]);

/* The eight rows that stmatrix.m16n8 stores from a register of bytes. */
void transpose_byte_pairs(struct lanes *core);

/* Gives a byte to each of the 16 elements of 4 or 6 bits at the start of each row, and moves it
 * `shift` bits up in there. */
void unpack_core(struct lanes *core, unsigned bits, unsigned shift);

/* Those bits for .b6x16_p32 and .b4x16_p64, and otherwise 0. */
static inline unsigned packed_bits_of(const struct signature *signature)
{
    return has_modifier(signature, MOD_b6x16_p32)   ? 6
           : has_modifier(signature, MOD_b4x16_p64) ? 4
                                                    : 0;
}

/* How far up in its byte the tensor cores expect an element of this width. */
static inline unsigned shift_in_byte(unsigned bits)
{
    return bits == 4 ? 2 : 0;
}

/* Between 16 elements of 6 bits in 12 bytes, or of 4 bits in 8, and the same in 16 bytes. */
void unpack_elements(uint8_t chunk[CHUNK_BYTES], unsigned bits, unsigned shift);
void pack_elements(uint8_t chunk[CHUNK_BYTES], unsigned bits);

#endif
