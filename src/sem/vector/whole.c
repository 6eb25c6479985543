/* cvt from a float to a whole number. */
#include "sem/vector/lanewise.h"

/* The constants say, for a positive and a negative value, whether it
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

/* The same from a double. Only some hosts have vectors for these. */
static ALWAYS_INLINE double rounded_double(double a, struct constants k)
{
    uint32_t side = signbit(a) ? IF_NEGATIVE : IF_POSITIVE;
    double size = fabs(a), nearest = rint(size);
    int step = ((nearest < size) & !!(k.word[AWAY] & side)) -
               ((nearest > size) & !!(k.word[TOWARD] & side));
    return copysign(nearest + step, a);
}

/* `limit` is 2^31 or 2^63, whose negation is also what a NaN gives. */
static ALWAYS_INLINE uint64_t clamped_signed(double whole, uint64_t limit)
{
    return fabs(whole) < (double)limit ? (uint64_t)(int64_t)whole : whole > 0 ? limit - 1 : -limit;
}

UNARY(whole_f64, f64, f64, rounded_double(a, k))
UNARY(s32_from_f64, u32, f64, (uint32_t)clamped_signed(rounded_double(a, k), UINT64_C(1) << 31))
UNARY(s64_from_f64, u64, f64, clamped_signed(rounded_double(a, k), UINT64_C(1) << 63))
UNARY(s64_from_f32, u64, u32, clamped_signed(rounded(a, k), UINT64_C(1) << 63))

compute_function *choose_whole(struct operation *operation)
{
    enum type to = operation->decoded->outputs->type, from = operation->decoded->inputs->type;
    const struct form_options *options = &operation->decoded->options;
    uint32_t away = options->rounding == ROUND_UP     ? IF_POSITIVE
                    : options->rounding == ROUND_DOWN ? IF_NEGATIVE
                                                      : 0;
    operation->constants.word[AWAY] = away;
    operation->constants.word[TOWARD] = options->rounding == ROUND_NEAREST ? 0 : ~away;
    operation->constants.word[SUBNORMAL_MASK] = options->ftz ? 0 : UINT32_MAX;
    if (from != TYPE_f32 && from != TYPE_f64)
        return NULL;
    bool is_single = from == TYPE_f32;
    if (to == from && !options->sat)
        return is_single ? BEST(whole_f32) : BEST(whole_f64);
    if (to == TYPE_s32)
        return is_single ? BEST(s32_from_f32) : BEST(s32_from_f64);
    if (to == TYPE_s64)
        return is_single ? BEST(s64_from_f32) : BEST(s64_from_f64);
    return to == TYPE_u32 && is_single ? BEST(u32_from_f32) : NULL;
}
