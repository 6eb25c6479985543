/* Reading a multiplicand through its descriptor. */
#ifndef PTXKIT_RUN_TENSOR_SHARED_MATRIX_H
#define PTXKIT_RUN_TENSOR_SHARED_MATRIX_H

#include "run/observe/observe.h"
#include "sem/matrix/descriptor.h"

struct matrix_read {
    struct shared_matrix matrix;
    const char *name;          /* "A", for messages */
    const struct block *owner; /* of the shared memory */
    unsigned lane;             /* that asks */
    const struct async *async; /* null with -w */
    struct lanes *unset_bits;  /* if given, the sanitizer puts here those of each core */
};

/* Fills the cores, and for the sanitizer each band's unset rows, unless it has `unset_bits`.
 * False if the lane faulted. */
bool read_shared_matrix(struct issue *issue, const struct matrix_read *read, struct lanes *cores,
                        uint8_t *unset_bands);

#endif
