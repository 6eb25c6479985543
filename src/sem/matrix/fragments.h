/* Matrices that are dealt out to the registers of a warp. */
#ifndef PTXKIT_SEM_MATRIX_FRAGMENTS_H
#define PTXKIT_SEM_MATRIX_FRAGMENTS_H

#include "sem/matrix/multiply.h"

enum { MAX_FRAGMENT = 8 };

/* A register of scale factors, and which of its bytes and which lanes of each quad count. */
struct scale_operand {
    const struct lanes *factors;
    unsigned byte, thread;
};

/* The operands of mma or wmma.mma, register by register. D may be the storage of any input. */
struct fragments {
    struct lanes *d[MAX_FRAGMENT];
    const struct lanes *a[MAX_FRAGMENT], *b[MAX_FRAGMENT], *c[MAX_FRAGMENT];
    const struct lanes *metadata;
    unsigned selector;
    struct scale_operand a_scales, b_scales;
};

/* Gives null, or why an operand has no meaning. Not for the two below. */
const char *multiply_fragments(const struct multiplier *multiplier,
                               const struct fragments *fragments);

void multiply_doubles(const struct product *product, const struct fragments *fragments);

/* .m8n8k4 with .f16, which is four products of eight lanes each. */
void multiply_quad_pairs(const struct product *product, const struct signature *signature,
                         const struct fragments *fragments);

/* The registers of A, which go down the bands first, as the cores of a tile. */
void gather_a(struct lanes *cores, const struct lanes *const *registers, unsigned bands,
              unsigned chunks);

/* Of 16 rows. Gives null, or why it has no meaning. */
const char *gather_metadata(uint64_t rows[2 * CORE_ROWS], const struct product *product,
                            const struct lanes *metadata, unsigned selector);

/* Each lane holds two neighbours of eight by eight cells: in two registers, or as .f16 in one. */
static inline unsigned registers_per_cells(enum type type)
{
    return type == TYPE_f16 ? 1 : 2;
}

void gather_cells(struct cells *cells, const struct lanes *const *registers, enum type type,
                  unsigned count);
void scatter_cells(struct lanes *const *registers, const struct cells *cells, enum type type,
                   unsigned count);

#endif
