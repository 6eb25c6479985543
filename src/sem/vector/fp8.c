/* cvt.rn to and from pairs of .e4m3 and .e5m2. */
#include "sem/vector/lanewise.h"

enum { FP8_SIGN = 0x80, FP8_NAN = 0x7f };

/* As f16_bits does it, with .satfinite. */
static ALWAYS_INLINE uint32_t fp8_bits(float value, unsigned fraction_bits, uint32_t bias,
                                       uint32_t largest)
{
    uint32_t size = float_bits(value) & ~F32_SIGN, cut = 23 - fraction_bits;
    uint32_t normal =
        (size - ((127 - bias) << 23) + (1U << (cut - 1)) - 1 + (size >> cut & 1)) >> cut;
    uint32_t shifter = (128 - bias + cut) << 23;
    uint32_t subnormal = float_bits(float_of(size) + float_of(shifter)) - shifter;
    uint32_t code =
        blend(size < (128 - bias) << 23, subnormal, normal < largest ? normal : largest);
    return blend(size > F32_INFINITY, FP8_NAN, (float_bits(value) >> 24 & FP8_SIGN) | code);
}

static ALWAYS_INLINE uint32_t e4m3_bits(float value)
{
    return fp8_bits(value, 3, 7, 0x7e);
}

static ALWAYS_INLINE uint32_t e5m2_bits(float value)
{
    return fp8_bits(value, 2, 15, 0x7b);
}

/* With its fields in the places of a half's, an .e4m3 is 256 times too small. */
static ALWAYS_INLINE uint32_t f16_of_e4m3(uint32_t bits)
{
    float value = f16_value((bits & FP8_SIGN) << 8 | (bits & 0x7f) << 7) * 256;
    return blend((bits & FP8_NAN) == FP8_NAN, HALF_NAN, f16_bits(value));
}

static ALWAYS_INLINE uint32_t f16_of_e5m2(uint32_t bits)
{
    return blend((bits & FP8_NAN) > 0x7c, HALF_NAN, (bits & 0xff) << 8);
}

BINARY(e4m3x2_from_f32, u32, f32, f32, e4m3_bits(a) << 8 | e4m3_bits(b))
BINARY(e5m2x2_from_f32, u32, f32, f32, e5m2_bits(a) << 8 | e5m2_bits(b))
UNARY(f16x2_from_e4m3x2, u32, u32, f16_of_e4m3(a >> 8) << 16 | f16_of_e4m3(a))
UNARY(f16x2_from_e5m2x2, u32, u32, f16_of_e5m2(a >> 8) << 16 | f16_of_e5m2(a))

compute_function *choose_fp8(const struct decoded *decoded)
{
    enum type to = decoded->outputs->type, from = decoded->inputs->type;
    if (decoded->options.relu || decoded->options.rounding != ROUND_NEAREST ||
        argument_of(decoded, ROLE_scale))
        return NULL;
    if (from == TYPE_f32)
        return to == TYPE_e4m3x2 ? BEST(e4m3x2_from_f32) : BEST(e5m2x2_from_f32);
    if (to == TYPE_f16x2)
        return from == TYPE_e4m3x2 ? BEST(f16x2_from_e4m3x2) : BEST(f16x2_from_e5m2x2);
    return NULL;
}
