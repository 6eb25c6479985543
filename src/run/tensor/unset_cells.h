/* Which elements of a product hold no value: those whose row of A, column of B or element of C has
 * an unset bit. A band has a bit for each row, and cells have one for each cell. */
#ifndef PTXKIT_RUN_TENSOR_UNSET_CELLS_H
#define PTXKIT_RUN_TENSOR_UNSET_CELLS_H

#include "run/observe/observe.h"

/* Each of the next two sets *origin if it finds something. */

/* Of a register that holds a core, looking at these lanes only. */
uint8_t unset_rows(const struct issue *issue, uint32_t slot, uint32_t lanes,
                   struct unset_origin *origin);

/* Of the one or two registers that hold some cells. */
uint64_t unset_cells(const struct issue *issue, const uint32_t *slots, enum type type,
                     struct unset_origin *origin);

uint64_t crossed_cells(uint8_t rows, uint8_t columns);

/* These follow a write of whole words through slot_at. `unset` may be null. */
void settle_cells(const struct issue *issue, const uint32_t *slots, enum type type, uint64_t unset,
                  struct unset_origin origin);
void settle_word(const struct issue *issue, uint32_t slot, const struct lanes *unset,
                 struct unset_origin origin);

/* The bits of a word that are unset, and *origin if there are any. */
struct lanes unset_word(const struct issue *issue, uint32_t slot, struct unset_origin *origin);

/* Between that and the bits that are set, as memory has them. */
void invert_words(struct lanes *words, unsigned count);

#endif
