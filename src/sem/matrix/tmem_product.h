/* What the instruction descriptor of tcgen05.mma asks for, and where that lies in tensor memory. */
#ifndef PTXKIT_SEM_MATRIX_TMEM_PRODUCT_H
#define PTXKIT_SEM_MATRIX_TMEM_PRODUCT_H

#include "sem/matrix/product.h"

enum tmem_kind { KIND_F16, KIND_TF32, KIND_F8F6F4, KIND_I8, KIND_MXF8F6F4, KIND_MXF4, KIND_NVF4 };

/* What the mnemonic says. */
struct tmem_form {
    enum tmem_kind kind;
    unsigned blocks; /* 2 for .cta_group::2 */
    bool is_sparse, is_weight_stationary;
    unsigned scale_count;
};

struct tmem_product {
    struct product product; /* m and n are those of all its blocks together */
    bool a_is_transposed, b_is_transposed;
    bool is_k96; /* of which no more is decoded */
    unsigned sparsity_selector;
    unsigned a_scale_byte, b_scale_byte;
};

struct tmem_form tmem_form_of(const struct signature *signature);

/* Gives null, or why the descriptor is invalid. */
const char *decode_tmem_product(const struct tmem_form *form, uint32_t bits,
                                struct tmem_product *decoded);

/* Each quarter of a block's lanes computes some rows and columns of D, from its first lane and
 * column on. It also holds its own copy of what it needs of A, the metadata and the scales. */
struct quarter {
    unsigned first_row, rows; /* among the block's */
    unsigned first_column, columns;
};

struct quarter quarter_of(const struct tmem_form *form, const struct product *product,
                          unsigned number);

/* For .ws: whether the descriptor has this column of B read as zeros, and how far it moves B. */
bool is_zero_column(uint64_t descriptor, const struct product *product, unsigned column);

static inline unsigned column_shift(uint64_t descriptor)
{
    return descriptor >> 56 & 63;
}

#endif
