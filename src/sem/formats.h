/* The float formats, from .f64 down to .e2m1, and the packed types. A double holds every value of
 * every format exactly. */
#ifndef PTXKIT_SEM_FORMATS_H
#define PTXKIT_SEM_FORMATS_H

#include "isa/meaning.h"
#include "isa/types.h"

#include <stdint.h>

/* .f16x2 is two of .f16, `stride` bits apart and the first one lowest. A scalar is one of itself.
 */
struct packing {
    enum type element;
    uint8_t count, stride;
};

struct packing packing_of(enum type type);

/* Whether it is one float, in any format. The functions below take only such types. */
bool is_real(enum type type);

/* Bits above the format's width are ignored, and so are the low 13 of a .tf32. */
double real_value(enum type type, uint64_t bits);

/* Rounded to the nearest, ties to even. See round_real for what does not fit. */
uint64_t real_bits(enum type type, double value);

/* A subnormal becomes a zero of the same sign. */
uint64_t flush_subnormal(enum type type, uint64_t bits);

/* significand * 2^exponent. Where a result has more bits than fit, the lowest stands for them all.
 */
struct real {
    enum { REAL_FINITE, REAL_INFINITE, REAL_NAN } kind;
    bool is_negative;
    int exponent;
    uint64_t significand;
};

struct real real_of(double value);

struct rounding_rule {
    enum rounding mode; /* to the nearest if it is unstated */
    bool satfinite;
    uint16_t random; /* for .rs: the fraction of a last place that is added before cutting off */
};

/* A NaN becomes all ones but for the sign, which is the largest number of a format without NaN.
 * Overflow gives infinity, or failing that the same. An unsigned format drops the sign. */
uint64_t round_real(enum type type, struct real value, struct rounding_rule rule);

#endif
