/* The 64 bits by which wgmma and tcgen05 find a matrix in shared memory. */
#ifndef PTXKIT_SEM_MATRIX_DESCRIPTOR_H
#define PTXKIT_SEM_MATRIX_DESCRIPTOR_H

#include "sem/matrix/core.h"

struct descriptor {
    uint32_t start, leading, stride; /* in bytes */
    uint32_t first_line;             /* of the swizzle's pattern, modulo eight */
    enum swizzle swizzle;
    bool has_absolute_leading;
};

struct descriptor wgmma_descriptor(uint64_t bits);

/* Gives null, or why it is invalid. */
const char *tcgen05_descriptor(uint64_t bits, struct descriptor *descriptor);

/* A multiplicand, whose rows run along k. */
struct shared_matrix {
    struct descriptor descriptor;
    bool is_transposed;   /* neighbours in memory have the same k */
    unsigned bits;        /* that an element takes, padded */
    unsigned packed_bits; /* 4 or 6 if 16 elements are packed before their padding, otherwise 0 */
    unsigned bands, chunks;
};

enum { MAX_MATRIX_CORES = 128, MAX_MATRIX_CHUNKS = MAX_MATRIX_CORES * CORE_ROWS };

/* Null, or why the ISA does not define this layout. */
const char *fault_in_layout(const struct shared_matrix *matrix);

/* Lists the shared address of each of its 16-byte chunks, and gives their number, which is eight
 * for each core. */
unsigned list_chunks(const struct shared_matrix *matrix, uint32_t *addresses);

/* Turns the chunks, read in that order, into the cores [band][chunk]. */
void arrange_cores(const struct shared_matrix *matrix, struct lanes *cores);

#endif
