/* cvt between integers, floats of every format, and the fixed-point .s2f6. */
#include "sem/bits.h"
#include "sem/floats.h"
#include "sem/real.h"
#include "sem/scalar.h"

enum { S2F6_ONE = 64 };

static double round_to_whole(double value, enum rounding mode)
{
    return mode == ROUND_ZERO   ? trunc(value)
           : mode == ROUND_DOWN ? floor(value)
           : mode == ROUND_UP   ? ceil(value)
                                : nearbyint(value);
}

static uint64_t clamped_integer(double whole, enum type type)
{
    return saturate((int128)fmin(fmax(whole, -0x1p64), 0x1p64), type_bits(type),
                    is_signed_type(type));
}

static bool is_fixed_point(const struct scalars *x, unsigned type_index)
{
    return x->decoded->signature->types[type_index] == TYPE_s2f6x2;
}

/* Several .f32 sources fill the result from its top. */
static uint64_t source_bits(const struct scalars *x)
{
    bool is_separate = packing_of(x->decoded->signature->types[1]).count == 1;
    return x->in[is_separate ? x->element_count - 1 - x->element : 0];
}

static uint64_t last_input(const struct scalars *x)
{
    return x->in[x->decoded->input_count - 1];
}

/* GPUs do not flush on the way to .f16, whatever the manual says. */
static bool flushes_source(const struct scalars *x)
{
    if (is_written(x, MOD_scaled_n1_ue8m0))
        return true;
    return x->options.ftz && x->types[0] == TYPE_f32 && x->result_type != TYPE_f16;
}

/* A scale divides on the way to a narrower format and multiplies on the way back. Both are exact.
 */
static double source_value(const struct scalars *x)
{
    enum type type = x->types[0];
    uint64_t bits = flushes_source(x) ? flush_subnormal(type, source_bits(x)) : source_bits(x);
    double value = is_fixed_point(x, 1) ? (double)(int64_t)bits / S2F6_ONE : real_value(type, bits);
    if (!argument_of(x->decoded, ROLE_scale))
        return value;
    double scale = real_value(TYPE_ue8m0, last_input(x));
    return type_bits(x->result_type) < x->bits ? value / scale : value * scale;
}

/* Four results share 32 random bits: each pair reads 16 of them, the upper one backward. */
static uint16_t random_fraction(const struct scalars *x)
{
    uint64_t bits = last_input(x);
    if (x->element_count == 2)
        return (uint16_t)(bits >> 16 * x->element << (x->result_type == TYPE_f16 ? 3 : 0));
    unsigned pair = x->element / 2;
    uint64_t share = x->result_type == TYPE_e2m1
                         ? (bits >> 8 * pair & 0xff) | (bits >> 8 * (pair + 1) & 0xff00)
                         : bits >> 16 * pair;
    return (uint16_t)(x->element % 2 ? reverse_bits(share, 16) : share);
}

static uint64_t finish(const struct scalars *x, struct real value)
{
    enum type type = x->result_type;
    struct rounding_rule rule = {x->options.rounding, x->options.satfinite,
                                 x->options.rounding == ROUND_STOCHASTIC ? random_fraction(x) : 0};
    uint64_t bits = round_real(type, value, rule);
    if (x->options.ftz && type == TYPE_f32)
        bits = flush_subnormal(type, bits);
    if (is_written(x, MOD_pzo) && real_value(type, bits) == 0)
        return 0;
    return clamp_real(type, bits, &x->options);
}

static uint64_t from_integer(const struct scalars *x)
{
    int128 number = number_of(x->a, x->is_signed);
    if (is_real(x->result_type))
        return finish(x, (struct real){REAL_FINITE, number < 0, 0, number < 0 ? -x->a : x->a});
    if (x->options.sat)
        return saturate(number, type_bits(x->result_type), is_signed_type(x->result_type));
    return x->a;
}

static uint64_t to_integer(const struct scalars *x, double value)
{
    unsigned bits = type_bits(x->result_type);
    if (isnan(value))
        return x->bits == 64 || bits == 64 ? UINT64_C(1) << (bits - 1) : 0;
    return clamped_integer(round_to_whole(value, x->options.rounding), x->result_type);
}

static uint64_t to_fixed_point(const struct scalars *x, double value)
{
    if (isnan(value))
        return INT8_MAX;
    if (x->options.relu && value < 0)
        return 0;
    return clamped_integer(round_to_whole(value * S2F6_ONE, x->options.rounding), TYPE_s8);
}

/* To or from .f64 a NaN keeps its sign and the top of its payload, and turns quiet. */
static uint64_t carry_payload(const struct scalars *x)
{
    unsigned bits = type_bits(x->result_type);
    uint64_t from_infinity = real_bits(x->types[0], INFINITY);
    uint64_t infinity = real_bits(x->result_type, INFINITY);
    int from_fraction = __builtin_ctzll(from_infinity), fraction = __builtin_ctzll(infinity);
    uint64_t payload = (x->a << (64 - from_fraction) | UINT64_C(1) << 63) >> (64 - fraction);
    return x->a >> (x->bits - 1) << (bits - 1) | infinity | payload;
}

static uint64_t convert(struct scalars *x)
{
    if (!is_real(x->types[0]) && !is_fixed_point(x, 1))
        return from_integer(x);
    double value = source_value(x);
    if (!is_real(x->result_type))
        return is_fixed_point(x, 0) ? to_fixed_point(x, value) : to_integer(x, value);
    if (isnan(value) && !x->options.sat && (x->bits == 64 || x->result_type == TYPE_f64))
        return carry_payload(x);
    if (x->options.to_integer)
        value = round_to_whole(value, x->options.rounding);
    return finish(x, real_of(value));
}

static uint64_t convert_and_pack(struct scalars *x)
{
    enum type type = x->decoded->signature->types[0];
    unsigned bits = type_bits(type);
    uint64_t high = saturate((int64_t)x->a, bits, is_signed_type(type));
    uint64_t low = saturate((int64_t)x->b, bits, is_signed_type(type));
    return (x->c << bits | low_bits(high, bits)) << bits | low_bits(low, bits);
}

scalar_function *convert_meaning(enum action action)
{
    return action == ACTION_convert        ? convert
           : action == ACTION_convert_pack ? convert_and_pack
                                           : NULL;
}
