/* Random matrices whose product is exact in every type, and that product by the host. Nothing here
 * uses the library's formats or layouts. */
#ifndef PTXKIT_TESTSUITE_TENSOR_PROBLEM_H
#define PTXKIT_TESTSUITE_TENSOR_PROBLEM_H

#include "testsuite/tensor/rig.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables list them in this order */
struct problem {
    unsigned m, n, k;
    const char *a, *b, *d; /* types, without the dot */
    bool is_sparse;
    unsigned scales; /* along k */
    const char *scale_type;
    bool is_xor;
};

enum { MAX_SIDE = 256 };

struct matrices {
    struct problem problem;
    unsigned bits;   /* from one element to the next in a register */
    unsigned stored; /* elements in a row of A */
    uint64_t a[MAX_SIDE][MAX_SIDE], b[MAX_SIDE][MAX_SIDE]; /* codes; b is [column][k] */
    uint8_t indices[MAX_SIDE][16];                         /* four bits for each group of a row */
    uint8_t a_scales[MAX_SIDE][4], b_scales[MAX_SIDE][4];
    double c[MAX_SIDE][MAX_SIDE], product[MAX_SIDE][MAX_SIDE];
};

/* The result is valid until the next call. */
const struct matrices *pose(struct problem problem);

unsigned width_of(const char *type);

/* Of a value that the type holds exactly. */
uint64_t code_of(const char *type, double value);

/* The code as it lies in a register or in tensor memory. */
uint64_t in_register(const struct matrices *matrices, const char *type, uint64_t code);

/* For a warp's rows from `first_row` on, as the figures of mma.sp have it. */
void put_metadata(uint32_t lanes[32], const struct matrices *matrices, unsigned first_row,
                  unsigned selector);

/* One of the manual's canonical layouts. */
struct shared_layout {
    unsigned span; /* of the swizzle, or 16 for none */
    bool is_transposed;
    bool has_wide_atoms; /* of 32 bytes */
    unsigned skew;       /* lines by which the pattern is moved */
};

/* Writes rows of A or columns of B from `start` on, which is a multiple of 1024, and gives the
 * descriptor's fields but for the swizzle and the version. */
uint64_t put_shared(uint8_t *shared, unsigned start, struct shared_layout layout,
                    const struct matrices *matrices, bool is_b, unsigned first, unsigned count);

#endif
