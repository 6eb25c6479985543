/* Operations on scalars of any width. Two operands always have the same width, and no result
 * depends on what lies in a register above its scalar. */
#ifndef PTXKIT_GEN_BUILD_ARITHMETIC_H
#define PTXKIT_GEN_BUILD_ARITHMETIC_H

#include "gen/build/builder.h"
#include "gen/gen.h"
#include "gen/operation.h"

/* integer.c */
struct scalar resize(struct builder *b, struct scalar x, unsigned bits, enum extension extension);
struct scalar number_like(struct builder *b, struct scalar like, int64_t value);
struct scalar integer_operation(struct builder *b, enum operation operation, struct scalar x,
                                struct scalar y);
struct scalar with_number(struct builder *b, enum operation operation, struct scalar x,
                          int64_t number);
struct scalar compare_integers(struct builder *b, unsigned comparison, struct scalar x,
                               struct scalar y);
struct scalar is_negative(struct builder *b, struct scalar x);
struct scalar choose_scalar(struct builder *b, struct scalar predicate, struct scalar x,
                            struct scalar y);

/* The amount has 32 bits and, as in PTX, may reach or pass the width. */
struct scalar shift(struct builder *b, enum operation operation, struct scalar x,
                    struct scalar amount);

/* wide.c: the same for more than 64 bits */
struct scalar resize_wide(struct builder *b, struct scalar x, unsigned bits,
                          enum extension extension);
struct scalar wide_operation(struct builder *b, enum operation operation, struct scalar x,
                             struct scalar y);
struct scalar compare_wide(struct builder *b, unsigned comparison, struct scalar x,
                           struct scalar y);
struct scalar shift_wide(struct builder *b, enum operation operation, struct scalar x,
                         struct scalar amount);

/* idiom.c: DO_ABS to DO_SMUL, where DO_UADD and those after it saturate */
struct scalar idiom(struct builder *b, enum operation operation, const struct scalar *inputs);
struct scalar with_overflow(struct builder *b, enum operation operation, struct scalar x,
                            struct scalar y, struct scalar *overflow);

/* real.c */
struct scalar real_operation(struct builder *b, enum operation operation,
                             const struct scalar *inputs);
struct scalar compare_reals(struct builder *b, unsigned comparison, struct scalar x,
                            struct scalar y);
struct scalar is_in_class(struct builder *b, struct scalar x, unsigned classes);
struct scalar split_fraction(struct builder *b, struct scalar x, struct scalar *whole);
struct scalar split_exponent(struct builder *b, struct scalar x, struct scalar *exponent);

/* convert.c. `clamp` is PTX's .sat, to [0, 1]. */
struct scalar real_to_real(struct builder *b, struct scalar x, enum type to, enum rounding rounding,
                           bool clamp);
struct scalar integer_to_real(struct builder *b, struct scalar x, enum extension extension,
                              enum type to, enum rounding rounding, bool clamp);

/* Out of range, the result is arbitrary unless it saturates, which also takes NaN to 0. */
struct scalar real_to_integer(struct builder *b, struct scalar x, unsigned bits,
                              enum extension extension, enum rounding rounding, bool saturate);

#endif
