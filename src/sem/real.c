/* Float arithmetic in every format and rounding mode, but for the approximations of .f32, which are
 * in vector/real.c. docs/arithmetic.md states the choices. */
#include "sem/real.h"

#include "sem/exact.h"
#include "sem/floats.h"
#include "sem/scalar.h"

/* What a tensor copy writes outside the tensor, and fma.oob looks for. */
enum { OUT_OF_BOUNDS_NAN = 0x7ff7 };

uint64_t clamp_real(enum type type, uint64_t bits, const struct form_options *options)
{
    if (!options->sat && !options->relu)
        return bits;
    double value = real_value(type, bits);
    if (isnan(value))
        return options->sat ? 0 : bits;
    return value <= 0 ? 0 : options->sat && value > 1 ? real_bits(type, 1) : bits;
}

uint64_t propagate_nan(const uint64_t *inputs, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (isnan(double_of(inputs[i])))
            return inputs[i] | F64_QUIET;
    return F64_NAN;
}

uint64_t real_extreme(enum type type, bool is_max, bool nan_wins, uint64_t a, uint64_t b)
{
    double x = real_value(type, a), y = real_value(type, b);
    if (nan_wins ? isunordered(x, y) : isnan(x) && isnan(y))
        return type == TYPE_f64 ? propagate_nan((uint64_t[]){a, b}, 2) : real_bits(type, NAN);
    if (isunordered(x, y))
        return isnan(x) ? b : a;
    return (x < y || (x == y && signbit(x))) != is_max ? a : b;
}

static uint64_t flushed(const struct scalars *x, enum type type, uint64_t bits)
{
    return x->options.ftz ? flush_subnormal(type, bits) : bits;
}

/* An .f16 beside a .bf16 is first rounded to the type of the result. */
static double input(const struct scalars *x, unsigned i)
{
    enum type type = x->types[i], result = x->result_type;
    double value = real_value(type, flushed(x, type, x->in[i]));
    bool is_other_half = type != result && type_bits(type) == 16 && type_bits(result) == 16;
    return is_other_half ? real_value(result, real_bits(result, value)) : value;
}

/* A sum of .f32 that is narrowed is cut off, even with no .rz written. */
static enum rounding rounding_of(const struct scalars *x)
{
    return x->types[0] == TYPE_f32 && type_bits(x->result_type) == 16 ? ROUND_ZERO
                                                                      : x->options.rounding;
}

static uint64_t finish(const struct scalars *x, struct real value)
{
    enum type type = x->result_type;
    if (value.kind == REAL_NAN && type == TYPE_f64)
        return propagate_nan(x->in, x->decoded->input_count);
    struct rounding_rule rule = {.mode = rounding_of(x), .satfinite = x->options.satfinite};
    return clamp_real(type, flushed(x, type, round_real(type, value, rule)), &x->options);
}

static uint64_t add(struct scalars *x)
{
    return finish(x, exact_fma(input(x, 0), 1, input(x, 1), x->options.rounding));
}

static uint64_t subtract(struct scalars *x)
{
    return finish(x, exact_fma(input(x, 0), 1, -input(x, 1), x->options.rounding));
}

static uint64_t multiply(struct scalars *x)
{
    return finish(x, exact_product(input(x, 0), input(x, 1)));
}

static uint64_t multiply_add(struct scalars *x)
{
    if (is_written(x, MOD_oob) &&
        ((x->a & HALF_NAN) == OUT_OF_BOUNDS_NAN || (x->b & HALF_NAN) == OUT_OF_BOUNDS_NAN))
        return 0;
    return finish(x, exact_fma(input(x, 0), input(x, 1), input(x, 2), x->options.rounding));
}

static uint64_t divide(struct scalars *x)
{
    return finish(x, exact_quotient(input(x, 0), input(x, 1)));
}

static uint64_t square_root(struct scalars *x)
{
    return finish(x, exact_root(input(x, 0)));
}

/* rcp and rsqrt with .approx.ftz.f64 see only the upper word, and give only that. */
static bool is_coarse(const struct scalars *x)
{
    return x->bits == 64 && x->options.ftz;
}

static uint64_t coarse_reciprocal(const struct scalars *x, bool of_root)
{
    const uint64_t upper = ~(uint64_t)UINT32_MAX;
    double a = double_of(flush_subnormal(TYPE_f64, x->a & upper));
    double result = 1 / (of_root ? sqrt(a) : a);
    if (isnan(result))
        return (uint64_t)F32_NAN << 32;
    return flush_subnormal(TYPE_f64, (double_bits(result) + F32_SIGN) & upper);
}

static uint64_t reciprocal(struct scalars *x)
{
    return is_coarse(x) ? coarse_reciprocal(x, false) : finish(x, exact_quotient(1, input(x, 0)));
}

static uint64_t reciprocal_root(struct scalars *x)
{
    return is_coarse(x) ? coarse_reciprocal(x, true) : finish(x, real_of(1 / sqrt(input(x, 0))));
}

static uint64_t power_of_two(struct scalars *x)
{
    return finish(x, real_of(exp2(input(x, 0))));
}

static uint64_t hyperbolic_tangent(struct scalars *x)
{
    return finish(x, real_of(tanh(input(x, 0))));
}

/* These two leave an .f64 NaN as it is. */
static uint64_t absolute(struct scalars *x)
{
    double a = input(x, 0);
    return x->bits == 64 && isnan(a) ? x->a : finish(x, real_of(fabs(a)));
}

static uint64_t negate(struct scalars *x)
{
    double a = input(x, 0);
    return x->bits == 64 && isnan(a) ? x->a : finish(x, real_of(-a));
}

static uint64_t sign_bit(const struct scalars *x)
{
    return UINT64_C(1) << (x->bits - 1);
}

static uint64_t copy_sign(struct scalars *x)
{
    return (x->a & sign_bit(x)) | (x->b & ~sign_bit(x));
}

static uint64_t extreme(struct scalars *x)
{
    enum type type = x->result_type;
    uint64_t kept = is_written(x, MOD_abs) ? ~sign_bit(x) : UINT64_MAX;
    uint64_t chosen = flushed(x, type, x->a & kept);
    for (unsigned i = 1; i < x->decoded->input_count; i++)
        chosen = real_extreme(type, x->decoded->action == ACTION_real_max, is_written(x, MOD_NaN),
                              chosen, flushed(x, type, x->in[i] & kept));
    bool takes_sign = is_written(x, MOD_xorsign) && !isnan(real_value(type, chosen));
    return takes_sign ? chosen | ((x->a ^ x->b) & sign_bit(x)) : chosen;
}

scalar_function *real_meaning(enum action action)
{
    static scalar_function *const meanings[ACTION_COUNT] = {
        [ACTION_real_add] = add,       [ACTION_real_sub] = subtract,
        [ACTION_real_mul] = multiply,  [ACTION_real_fma] = multiply_add,
        [ACTION_real_div] = divide,    [ACTION_sqrt] = square_root,
        [ACTION_rcp] = reciprocal,     [ACTION_rsqrt] = reciprocal_root,
        [ACTION_ex2] = power_of_two,   [ACTION_tanh] = hyperbolic_tangent,
        [ACTION_real_abs] = absolute,  [ACTION_real_neg] = negate,
        [ACTION_copysign] = copy_sign, [ACTION_real_min] = extreme,
        [ACTION_real_max] = extreme,
    };
    return meanings[action];
}
