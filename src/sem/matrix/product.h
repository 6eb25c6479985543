/* What one matrix multiplication is, whichever instruction asks for it. */
#ifndef PTXKIT_SEM_MATRIX_PRODUCT_H
#define PTXKIT_SEM_MATRIX_PRODUCT_H

#include "sem/decode.h"

enum sparsity { DENSE, SPARSE, SPARSE_ORDERED };

struct product {
    unsigned m, n, k; /* k counts the zeros of a sparse A too */
    enum type a, b, c, d;
    unsigned bits; /* that an element of A or B takes in a core, with any padding */
    enum sparsity sparsity;
    unsigned scale_count; /* of scale factors along k, or 0 */
    enum type scale_type;
    bool is_negated, saturates;
    bool is_xor;            /* it counts the bits that differ, not those that both have */
    unsigned c_shift;       /* C is divided by 2 to this power */
    enum rounding rounding; /* of .f64 */
};

/* How many cores lie side by side along k. */
static inline unsigned b_chunks(const struct product *product)
{
    return product->k * product->bits / 128;
}

static inline unsigned a_chunks(const struct product *product)
{
    return b_chunks(product) / (product->sparsity ? 2 : 1);
}

/* From a modifier such as .m16n8k16 or .m8n8. What it lacks is 0. */
struct shape {
    unsigned m, n, k;
};
struct shape shape_of(const struct signature *signature);

/* For mma, wmma.mma and wgmma.mma_async. */
struct product product_of(const struct decoded *decoded);

/* What .scale_vec or .block says, or the kind's default. */
unsigned scale_count_of(const struct signature *signature);

#endif
