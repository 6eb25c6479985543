/* The shapes in which data moves into and out of tensor memory. */
#ifndef PTXKIT_SEM_MATRIX_TMEM_LAYOUT_H
#define PTXKIT_SEM_MATRIX_TMEM_LAYOUT_H

#include "isa/signature.h"

enum { TMEM_LANES = 128, TMEM_COLUMNS = 512, QUARTER_LANES = 32, QUARTERS = 4 };

struct tmem_place {
    uint32_t lane, column;
};

static inline struct tmem_place tmem_place_of(uint32_t address)
{
    return (struct tmem_place){address >> 16, address & 0xffff};
}

enum tmem_shape { SHAPE_32x32, SHAPE_16x64, SHAPE_16x128, SHAPE_16x256, SHAPE_16x32_TWICE };

/* Of tcgen05.ld and tcgen05.st. */
struct tmem_access {
    enum tmem_shape shape;
    bool is_packed;       /* a register is the low halves of two neighbouring cells */
    unsigned lanes;       /* that it covers */
    unsigned columns;     /* in one run */
    uint32_t half_offset; /* from that run to the second, for SHAPE_16x32_TWICE */
};

struct tmem_access tmem_access_of(const struct signature *signature, unsigned registers,
                                  uint32_t half_offset);

/* From the access's address. */
struct tmem_place place_of_register(const struct tmem_access *access, unsigned thread,
                                    unsigned reg);

/* Of tcgen05.cp, but for .4x256b. */
struct tmem_copy_shape {
    unsigned rows, chunks;        /* in shared memory */
    unsigned first_row[QUARTERS]; /* that each quarter gets */
    unsigned packed_bits;         /* 4 or 6 if it unpacks */
};

struct tmem_copy_shape tmem_copy_shape_of(const struct signature *signature);

#endif
