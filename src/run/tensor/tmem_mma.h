/* tcgen05.mma, once its descriptors are decoded and its shared memory is read. */
#ifndef PTXKIT_RUN_TENSOR_TMEM_MMA_H
#define PTXKIT_RUN_TENSOR_TMEM_MMA_H

#include "run/tensor/tmem.h"
#include "sem/matrix/multiply.h"
#include "sem/matrix/tmem_product.h"

/* One lane's instruction. */
struct tmem_mma {
    struct issue *issue;
    unsigned lane;
    const struct async *async; /* null with -w */
    struct tmem_product decoded;
    const struct multiplier *multiplier;
    bool accumulates;
    struct lanes b[MAX_MATRIX_CORES];
    uint8_t unset_b[MAX_COLUMN_BANDS];

    /* Of the block at hand. */
    struct block *block;
    struct lanes a[TMEM_LANES / CORE_ROWS * MAX_A_CHUNKS];
    uint8_t unset_a[TMEM_LANES / CORE_ROWS];
};

/* Of the block at hand, but for the disabled lanes. False if the issuing lane faulted. */
bool multiply_quarter(struct tmem_mma *mma, unsigned number, uint32_t disabled);

#endif
