/* Types and float formats, stated again without src/sem: from their names, and by their values. */
#ifndef PTXKIT_TESTSUITE_SEM_REFERENCE_H
#define PTXKIT_TESTSUITE_SEM_REFERENCE_H

#include "isa/types.h"

#include <stdint.h>

enum { OUT_OF_BOUNDS_NAN = 0x7ff7 };

struct reference_format {
    const char *name;
    unsigned exponent_bits, fraction_bits;
    double largest;
    bool has_infinity, has_nan;
};

struct reference_type {
    unsigned count, stride, bits; /* of its elements */
    bool is_signed;
    const struct reference_format *format; /* or null */
};

const struct reference_type *reference_type(enum type type);

/* The bit above exponent and fraction, which an unsigned format lacks. */
uint64_t sign_of_format(const struct reference_format *format);
bool format_has_sign(const struct reference_format *format);

/* The magnitude of a code without its sign, as if every code were a number. */
double code_magnitude(const struct reference_format *format, uint64_t code);

/* A .tf32 is given without its 13 lowest bits. */
double code_value(const struct reference_format *format, uint64_t code);

#endif
