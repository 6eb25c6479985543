/* The common conversions. */
#include "sem/bits.h"
#include "sem/vector/lanewise.h"

/* Between integers. The constants are a mask and a sign bit, of the source and of the result. */
enum { SOURCE_FIELD = 0, RESULT_FIELD = 2 };

static ALWAYS_INLINE uint32_t extended(uint32_t bits, struct constants k, unsigned field)
{
    return ((bits & k.word[field]) ^ k.word[field + 1]) - k.word[field + 1];
}

static ALWAYS_INLINE struct words widened(uint32_t low, bool is_signed)
{
    return words(low, blend(is_signed, -(low >> 31), 0));
}

UNARY(resize, u32, u32, extended(extended(a, k, SOURCE_FIELD), k, RESULT_FIELD))
UNARY(widen, words, u32, widened(extended(a, k, SOURCE_FIELD), k.word[SOURCE_FIELD + 1]))

static void set_field(struct operation *operation, unsigned field, enum type type)
{
    uint32_t mask = (uint32_t)low_bits(UINT32_MAX, type_bits(type));
    operation->constants.word[field] = mask;
    operation->constants.word[field + 1] = is_signed_type(type) ? mask / 2 + 1 : 0;
}

static compute_function *between_integers(struct operation *operation, enum type to, enum type from)
{
    set_field(operation, SOURCE_FIELD, from);
    set_field(operation, RESULT_FIELD, to);
    if (type_bits(to) < 64)
        return BEST(resize);
    return type_bits(from) < 64 ? BEST(widen) : NULL;
}

UNARY(f32_from_signed, f32, u32, (float)(int32_t)extended(a, k, SOURCE_FIELD))
UNARY(f32_from_u32, f32, u32, (float)a)
UNARY(f32_from_s64, f32, s64, (float)a)
UNARY(f32_from_u64, f32, u64, (float)a)
UNARY(f64_from_signed, f64, u32, (int32_t)extended(a, k, SOURCE_FIELD))
UNARY(f64_from_u32, f64, u32, a)

UNARY(f64_from_s64, f64, s64, (double)a)
UNARY(f64_from_u64, f64, u64, (double)a)

static compute_function *from_integer(struct operation *operation, enum type to, enum type from)
{
    set_field(operation, SOURCE_FIELD, from);
    if (to == TYPE_f64 && type_bits(from) < 64)
        return from == TYPE_u32 ? BEST(f64_from_u32) : BEST(f64_from_signed);
    if (operation->decoded->options.rounding != ROUND_NEAREST)
        return NULL;
    if (to == TYPE_f64)
        return from == TYPE_s64 ? BEST(f64_from_s64) : BEST(f64_from_u64);
    if (to != TYPE_f32)
        return NULL;
    if (type_bits(from) == 64)
        return from == TYPE_s64 ? BEST(f32_from_s64) : BEST(f32_from_u64);
    return from == TYPE_u32 ? BEST(f32_from_u32) : BEST(f32_from_signed);
}

static ALWAYS_INLINE float unit_interval(float a)
{
    return float_of(blend(a > 1, float_bits(1), blend(a > 0, float_bits(a), 0)));
}

/* The host's conversions between float and double keep a NaN's payload as a GPU does. */
UNARY(saturate_f32, f32, f32, unit_interval(a))
UNARY(saturate_ftz, ftz, ftz, unit_interval(a))
UNARY(f32_from_f16, f32, f16, a)
UNARY(f32_from_bf16, u32, bf16, float_bits(a))
UNARY(f32_from_f64, u32, f64, float_bits((float)a))
UNARY(f64_from_f32, f64, f32, a)
UNARY(f16_from_f32, f16, f32, a)
UNARY(bf16_from_f32, bf16, f32, a)
BINARY(f16x2_from_f32, u32, f32, f32, f16_bits(a) << 16 | f16_bits(b))
BINARY(bf16x2_from_f32, u32, f32, f32, bf16_bits(a) << 16 | bf16_bits(b))

static ALWAYS_INLINE uint32_t tf32_away(uint32_t bits)
{
    return blend((bits & ~F32_SIGN) > F32_INFINITY, F32_NAN, bits + 0x1000) & ~UINT32_C(0x1fff);
}

UNARY(tf32_from_f32, u32, u32, tf32_away(a))

static compute_function *from_f32(enum type to)
{
    switch (to) {
    case TYPE_f64:
        return BEST(f64_from_f32);
    case TYPE_f16:
        return BEST(f16_from_f32);
    case TYPE_bf16:
        return BEST(bf16_from_f32);
    case TYPE_f16x2:
        return BEST(f16x2_from_f32);
    case TYPE_bf16x2:
        return BEST(bf16x2_from_f32);
    default:
        return NULL;
    }
}

static compute_function *between_reals(const struct form_options *options, enum type to,
                                       enum type from)
{
    if (options->sat && to == TYPE_f32 && from == TYPE_f32)
        return options->ftz ? BEST(saturate_ftz) : BEST(saturate_f32);
    if (options->sat || options->ftz || options->relu || options->satfinite)
        return NULL;
    if (options->rounding == ROUND_NEAREST_AWAY)
        return BEST(tf32_from_f32);
    if (to == TYPE_f32 && (from == TYPE_f16 || from == TYPE_bf16))
        return from == TYPE_f16 ? BEST(f32_from_f16) : BEST(f32_from_bf16);
    if (options->rounding > ROUND_NEAREST)
        return NULL;
    if (from == TYPE_f32)
        return from_f32(to);
    return to == TYPE_f32 && from == TYPE_f64 ? BEST(f32_from_f64) : NULL;
}

compute_function *choose_convert(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    enum type to = decoded->outputs->type, from = decoded->inputs->type;
    if (decoded->action != ACTION_convert || has_modifier(decoded->signature, MOD_pzo))
        return NULL;
    if (to == TYPE_e4m3x2 || to == TYPE_e5m2x2 || from == TYPE_e4m3x2 || from == TYPE_e5m2x2)
        return choose_fp8(decoded);
    if (decoded->options.to_integer)
        return choose_whole(operation);
    if (!type_is_integer(from))
        return between_reals(&decoded->options, to, from);
    if (decoded->options.sat)
        return NULL;
    return type_is_integer(to) ? between_integers(operation, to, from)
                               : from_integer(operation, to, from);
}
