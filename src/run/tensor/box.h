/* The part of a tensor that one copy moves, row by row. A row runs along dimension 0. */
#ifndef PTXKIT_RUN_TENSOR_BOX_H
#define PTXKIT_RUN_TENSOR_BOX_H

#include "run/tensor/tensor_map.h"

enum { MAX_ROW_BYTES = MAX_BOX * 8, GATHERED_ROWS = 4 };

struct box {
    struct tensor_map map;
    /* Where it starts. With `is_gathered`, a column and then the four rows. */
    int32_t coordinates[MAX_RANK];
    bool is_gathered, is_stored;

    /* These follow. */
    uint64_t rows;
    uint32_t global_bytes, shared_bytes; /* of a row */
    uint32_t pitch;                      /* from row to row in shared memory */
};

/* Gives null, or why this copy cannot use the map. `rank` is the instruction's. */
const char *measure_box(struct box *box, unsigned rank);

/* The bytes of a row that are inside the tensor. There may be none. */
struct box_row {
    uint64_t address;
    uint32_t skipped, size;
};

struct box_row box_row_at(const struct box *box, uint32_t index);

/* What a load gives outside the tensor. */
void fill_row(const struct box *box, uint8_t *row);

/* A load does the first two to a row, in place, and a store the third. */
void round_row(const struct box *box, uint8_t row[MAX_ROW_BYTES]);
void pad_row(const struct box *box, uint8_t row[MAX_ROW_BYTES]);
void pack_row(const struct box *box, uint8_t row[MAX_ROW_BYTES]);

#endif
