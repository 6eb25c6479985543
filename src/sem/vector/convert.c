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

static compute_function *from_integer(struct operation *operation, enum type to, enum type from)
{
    set_field(operation, SOURCE_FIELD, from);
    if (to == TYPE_f64 && type_bits(from) < 64)
        return from == TYPE_u32 ? BEST(f64_from_u32) : BEST(f64_from_signed);
    if (to != TYPE_f32 || operation->decoded->options.rounding != ROUND_NEAREST)
        return NULL;
    if (type_bits(from) == 64)
        return from == TYPE_s64 ? BEST(f32_from_s64) : BEST(f32_from_u64);
    return from == TYPE_u32 ? BEST(f32_from_u32) : BEST(f32_from_signed);
}

/* From .f32 to a whole number. The constants say, for a positive and a negative value, whether it
 * is rounded away from zero and toward it, and which bits of a subnormal count. */
enum { AWAY, TOWARD, SUBNORMAL_MASK };
enum { IF_POSITIVE = 1, IF_NEGATIVE = 2 };

static ALWAYS_INLINE float rounded(uint32_t bits, struct constants k)
{
    uint32_t side = bits >> 31 ? IF_NEGATIVE : IF_POSITIVE;
    float size = fabsf(float_of(blend(bits & F32_INFINITY, bits, bits & k.word[SUBNORMAL_MASK])));
    float nearest =
        float_of(blend(size < 0x1p23f, float_bits(size + 0x1p23f - 0x1p23f), float_bits(size)));
    uint32_t more = blend(nearest < size, k.word[AWAY] & side, 0);
    uint32_t less = blend(nearest > size, k.word[TOWARD] & side, 0);
    float step = float_of(blend(more, float_bits(1), blend(less, float_bits(-1), 0)));
    return float_of(float_bits(nearest + step) | (bits & F32_SIGN));
}

/* What is out of range never reaches C's conversion, for which it would be undefined. */
static ALWAYS_INLINE uint32_t clamped_s32(float whole)
{
    bool fits = fabsf(whole) < 0x1p31f;
    uint32_t limit = blend(whole > 0, INT32_MAX, blend(whole < 0, UINT32_C(1) << 31, 0));
    return blend(fits, (uint32_t)(int32_t)float_of(blend(fits, float_bits(whole), 0)), limit);
}

static ALWAYS_INLINE uint32_t clamped_u32(float whole)
{
    uint32_t upper = clamped_s32(whole - 0x1p31f) | UINT32_C(1) << 31;
    return blend(whole >= 0x1p31f, upper, blend(whole > 0, clamped_s32(whole), 0));
}

UNARY(whole_f32, f32, u32, rounded(a, k))
UNARY(s32_from_f32, u32, u32, clamped_s32(rounded(a, k)))
UNARY(u32_from_f32, u32, u32, clamped_u32(rounded(a, k)))

static compute_function *to_whole(struct operation *operation, enum type to)
{
    const struct form_options *options = &operation->decoded->options;
    uint32_t away = options->rounding == ROUND_UP     ? IF_POSITIVE
                    : options->rounding == ROUND_DOWN ? IF_NEGATIVE
                                                      : 0;
    operation->constants.word[AWAY] = away;
    operation->constants.word[TOWARD] = options->rounding == ROUND_NEAREST ? 0 : ~away;
    operation->constants.word[SUBNORMAL_MASK] = options->ftz ? 0 : UINT32_MAX;
    if (to == TYPE_f32)
        return options->sat ? NULL : BEST(whole_f32);
    return to == TYPE_s32 ? BEST(s32_from_f32) : to == TYPE_u32 ? BEST(u32_from_f32) : NULL;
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
    if (decoded->options.to_integer)
        return from == TYPE_f32 ? to_whole(operation, to) : NULL;
    if (!type_is_integer(from))
        return between_reals(&decoded->options, to, from);
    if (decoded->options.sat)
        return NULL;
    return type_is_integer(to) ? between_integers(operation, to, from)
                               : from_integer(operation, to, from);
}
