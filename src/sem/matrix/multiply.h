/* D = A * B + C on a tile of cores, for every type but .f64.
 *
 * Elements are widened to f32, in which each product is exact. So are the sums of the integer
 * types, which stay below 2^24. The order of a sum is fixed, so every host gives the same bits. */
#ifndef PTXKIT_SEM_MATRIX_MULTIPLY_H
#define PTXKIT_SEM_MATRIX_MULTIPLY_H

#include "sem/matrix/core.h"
#include "sem/matrix/product.h"

enum {
    MAX_ROW_BANDS = 4, /* a band is eight rows of A, or eight columns of B */
    MAX_COLUMN_BANDS = 32,
    MAX_A_CHUNKS = 2,
    MAX_B_CHUNKS = 4,
};

/* Eight rows of eight elements of C or D. An .f16 is in the low half of its cell. */
struct cells {
    uint32_t cell[CORE_ROWS * CORE_ROWS];
};

/* A product, and the value of each element of a byte or less. */
struct multiplier {
    struct product product;
    float a_values[256], b_values[256];
};

void prepare_multiplier(struct multiplier *multiplier, const struct product *product);

struct tile {
    unsigned row_bands, column_bands;
    const struct lanes *a, *b; /* [band][chunk]; a row of a core of B is a column of B */
    struct cells *d;           /* [column band][row band], and C before */
    bool accumulates;          /* otherwise C is not read */
    /* For each row of a sparse A, its indices from the lowest bit up. */
    const uint64_t *metadata;
    /* For each row of A and column of B, the scale factors from the lowest byte up. */
    const uint32_t *a_scales, *b_scales;
};

void multiply_tile(const struct multiplier *multiplier, const struct tile *tile);

/* The bits of metadata that one chunk of a row takes. */
static inline unsigned metadata_bits(const struct product *product)
{
    return product->bits >= 16 ? 16 : 32;
}

/* Null, or why the indices of these rows have no meaning. */
const char *fault_in_metadata(const struct product *product, const uint64_t *rows, unsigned count);

#endif
