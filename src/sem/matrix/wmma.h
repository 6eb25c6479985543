/* Where wmma.load and wmma.store put each element. The ISA leaves that open. These are the layouts
 * of mma, on which kernels that reach into an accumulator rely. */
#ifndef PTXKIT_SEM_MATRIX_WMMA_H
#define PTXKIT_SEM_MATRIX_WMMA_H

#include "sem/decode.h"
#include "sem/lanes.h"

enum { MAX_WMMA_BYTES = 1024, MAX_WMMA_WORDS = 8 };

enum wmma_matrix { WMMA_A, WMMA_B, WMMA_ACCUMULATOR };

/* In memory the matrix is lines, which are its rows or its columns. */
struct wmma_layout {
    enum wmma_matrix matrix;
    unsigned bits; /* of an element */
    unsigned rows, columns;
    bool by_rows;
    unsigned lines, line_bytes;
    unsigned words; /* in each lane's fragment, without the copies that pad one of .f16 */
};

struct wmma_layout wmma_layout_of(const struct signature *signature);

/* Between the lines, one after the other, and the words of the fragment. */
void deal_lines(const struct wmma_layout *layout, const uint8_t *lines, struct lanes *words);
void collect_lines(const struct wmma_layout *layout, uint8_t *lines, const struct lanes *words);

#endif
