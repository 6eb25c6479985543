/* Arithmetic on .f64 that rounds to the nearest. */
#include "sem/vector/lanewise.h"

/* As propagate_nan does: hosts differ in the NaN that they give, and compilers swap operands. */
static ALWAYS_INLINE uint64_t with_payload(double result, double a, double b, double c)
{
    uint64_t nan = blend64(isnan(b), double_bits(b), blend64(isnan(c), double_bits(c), F64_NAN));
    nan = blend64(isnan(a), double_bits(a), nan) | F64_QUIET;
    return blend64(isnan(result), nan, double_bits(result));
}

static ALWAYS_INLINE uint64_t with_sign(double value, double changed)
{
    return blend64(isnan(value), double_bits(value), double_bits(changed));
}

BINARY(add_f64, u64, f64, f64, with_payload(a + b, a, b, 0))
BINARY(subtract_f64, u64, f64, f64, with_payload(a - b, a, b, 0))
BINARY(multiply_f64, u64, f64, f64, with_payload((a * b), a, b, 0))
TERNARY(multiply_add_f64, u64, f64, f64, f64, with_payload(fma(a, b, c), a, b, c))
BINARY(divide_f64, u64, f64, f64, with_payload(a / b, a, b, 0))
UNARY(reciprocal_f64, u64, f64, with_payload(1 / a, a, 0, 0))
UNARY(root_f64, u64, f64, with_payload(sqrt(a), a, 0, 0))
UNARY(absolute_f64, u64, f64, with_sign(a, fabs(a)))
UNARY(negate_f64, u64, f64, with_sign(a, -a))

static ALWAYS_INLINE double double_minimum(double a, double b)
{
    uint64_t x = double_bits(a), y = double_bits(b);
    return double_of(blend64(a == b, x | y, blend64(a < b, x, blend64(isnan(b), x, y))));
}

BINARY(minimum_f64, u64, f64, f64, with_payload(double_minimum(a, b), a, b, 0))
BINARY(maximum_f64, u64, f64, f64, with_payload(-double_minimum(-a, -b), a, b, 0))

compute_function *choose_f64(enum action action)
{
    switch (action) {
    case ACTION_real_add:
        return BEST(add_f64);
    case ACTION_real_sub:
        return BEST(subtract_f64);
    case ACTION_real_mul:
        return BEST(multiply_f64);
    case ACTION_real_fma:
        return BEST(multiply_add_f64);
    case ACTION_real_div:
        return BEST(divide_f64);
    case ACTION_rcp:
        return BEST(reciprocal_f64);
    case ACTION_sqrt:
        return BEST(root_f64);
    case ACTION_real_abs:
        return BEST(absolute_f64);
    case ACTION_real_neg:
        return BEST(negate_f64);
    case ACTION_real_min:
        return BEST(minimum_f64);
    case ACTION_real_max:
        return BEST(maximum_f64);
    default:
        return NULL;
    }
}
