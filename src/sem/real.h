/* The rules of float results that arithmetic, conversions, atomics and redux share. */
#ifndef PTXKIT_SEM_REAL_H
#define PTXKIT_SEM_REAL_H

#include "sem/formats.h"

/* Applies .sat and .relu to a rounded result. */
uint64_t clamp_real(enum type type, uint64_t bits, const struct form_options *options);

/* An .f64 result that is NaN: the first input that is one, made quiet, or else the default. */
uint64_t propagate_nan(const uint64_t *inputs, unsigned count);

/* -0 is below +0. A NaN gives way to a number unless `nan_wins`. */
uint64_t real_extreme(enum type type, bool is_max, bool nan_wins, uint64_t a, uint64_t b);

#endif
