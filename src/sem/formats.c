#include "sem/formats.h"

#include "sem/floats.h"

/* What the codes with the highest exponent stand for. */
enum __attribute__((packed)) top_codes { TOP_IEEE, TOP_ONE_NAN, TOP_NUMBERS };

struct format {
    uint8_t exponent_bits, fraction_bits;
    enum top_codes top;
    bool is_unsigned;
    bool lacks_zero; /* the lowest exponent is one like any other */
    uint8_t padding; /* unused bits below the fraction */
};

static const struct format formats[TYPE_COUNT] = {
    [TYPE_f64] = {11, 52, .top = TOP_IEEE},
    [TYPE_f32] = {8, 23, .top = TOP_IEEE},
    [TYPE_tf32] = {8, 10, .top = TOP_IEEE, .padding = 13},
    [TYPE_bf16] = {8, 7, .top = TOP_IEEE},
    [TYPE_f16] = {5, 10, .top = TOP_IEEE},
    [TYPE_e5m2] = {5, 2, .top = TOP_IEEE},
    [TYPE_e4m3] = {4, 3, .top = TOP_ONE_NAN},
    [TYPE_e3m2] = {3, 2, .top = TOP_NUMBERS},
    [TYPE_e2m3] = {2, 3, .top = TOP_NUMBERS},
    [TYPE_e2m1] = {2, 1, .top = TOP_NUMBERS},
    [TYPE_ue5m3] = {5, 3, .top = TOP_ONE_NAN, .is_unsigned = true},
    [TYPE_ue4m3] = {4, 3, .top = TOP_ONE_NAN, .is_unsigned = true},
    [TYPE_ue8m0] = {8, 0, .top = TOP_ONE_NAN, .is_unsigned = true, .lacks_zero = true},
};

static const struct packing packings[TYPE_COUNT] = {
    [TYPE_u16x2] = {TYPE_u16, 2, 16},    [TYPE_s16x2] = {TYPE_s16, 2, 16},
    [TYPE_u8x4] = {TYPE_u8, 4, 8},       [TYPE_s8x4] = {TYPE_s8, 4, 8},
    [TYPE_f16x2] = {TYPE_f16, 2, 16},    [TYPE_bf16x2] = {TYPE_bf16, 2, 16},
    [TYPE_f32x2] = {TYPE_f32, 2, 32},    [TYPE_s2f6x2] = {TYPE_s8, 2, 8},
    [TYPE_e4m3x2] = {TYPE_e4m3, 2, 8},   [TYPE_e4m3x4] = {TYPE_e4m3, 4, 8},
    [TYPE_e5m2x2] = {TYPE_e5m2, 2, 8},   [TYPE_e5m2x4] = {TYPE_e5m2, 4, 8},
    [TYPE_e2m3x2] = {TYPE_e2m3, 2, 8},   [TYPE_e2m3x4] = {TYPE_e2m3, 4, 8},
    [TYPE_e3m2x2] = {TYPE_e3m2, 2, 8},   [TYPE_e3m2x4] = {TYPE_e3m2, 4, 8},
    [TYPE_e2m1x2] = {TYPE_e2m1, 2, 4},   [TYPE_e2m1x4] = {TYPE_e2m1, 4, 4},
    [TYPE_ue8m0x2] = {TYPE_ue8m0, 2, 8}, [TYPE_ue8m0x4] = {TYPE_ue8m0, 4, 8},
    [TYPE_ue5m3x2] = {TYPE_ue5m3, 2, 8}, [TYPE_e2m1p4x4] = {TYPE_e2m1, 4, 8},
};

struct packing packing_of(enum type type)
{
    if (packings[type].count)
        return packings[type];
    return (struct packing){type, 1, (uint8_t)type_bits(type)};
}

bool is_real(enum type type)
{
    return formats[type].exponent_bits;
}

/* Codes are counted without their padding. Those below the sign bit rise with the magnitude. */
static uint64_t sign_code(const struct format *format)
{
    return UINT64_C(1) << (format->exponent_bits + format->fraction_bits);
}

static uint64_t largest_code(const struct format *format)
{
    uint64_t reserved =
        format->top == TOP_IEEE ? UINT64_C(1) << format->fraction_bits : format->top == TOP_ONE_NAN;
    return sign_code(format) - 1 - reserved;
}

static int lowest_exponent(const struct format *format)
{
    return 2 - (1 << (format->exponent_bits - 1)) - format->lacks_zero;
}

static double magnitude_of(const struct format *format, uint64_t code)
{
    if (code > largest_code(format))
        return format->top == TOP_IEEE && code == largest_code(format) + 1 ? INFINITY : NAN;
    code += format->lacks_zero;
    uint64_t field = code >> format->fraction_bits, binade = field ? field - 1 : 0;
    int exponent = lowest_exponent(format) + (int)binade - format->fraction_bits;
    double unit = double_of((uint64_t)(exponent + 1023) << 52);
    return (double)(code - (binade << format->fraction_bits)) * unit;
}

double real_value(enum type type, uint64_t bits)
{
    if (type == TYPE_f64)
        return double_of(bits);
    const struct format *format = &formats[type];
    uint64_t code = bits >> format->padding, sign = sign_code(format);
    double magnitude = magnitude_of(format, code & (sign - 1));
    return code & sign && !format->is_unsigned ? -magnitude : magnitude;
}

uint64_t flush_subnormal(enum type type, uint64_t bits)
{
    const struct format *format = &formats[type];
    uint64_t sign = sign_code(format) << format->padding;
    return (bits & (sign - 1)) >> (format->fraction_bits + format->padding) ? bits : bits & sign;
}

struct real real_of(double value)
{
    uint64_t bits = double_bits(value), hidden = UINT64_C(1) << 52;
    int field = (int)(bits >> 52 & 0x7ff);
    return (struct real){
        .kind = isnan(value)   ? REAL_NAN
                : isinf(value) ? REAL_INFINITE
                               : REAL_FINITE,
        .is_negative = bits >> 63,
        .exponent = (field ? field : 1) - 1075,
        .significand = (bits & (hidden - 1)) | (field ? hidden : 0),
    };
}

/* `rest` is what was cut off below `kept`, in units of 2^-64. */
static bool rounds_away(uint64_t kept, uint64_t rest, bool is_negative, struct rounding_rule rule)
{
    const uint64_t half = UINT64_C(1) << 63;
    switch (rule.mode) {
    case ROUND_ZERO:
        return false;
    case ROUND_DOWN:
        return rest && is_negative;
    case ROUND_UP:
        return rest && !is_negative;
    case ROUND_NEAREST_AWAY:
        return rest >= half;
    case ROUND_STOCHASTIC:
        return ((rest >> 48) + rule.random) >> 16;
    default:
        return rest > half || (rest == half && kept & 1);
    }
}

/* The code of a finite value that is not 0, as if the exponents went on upward. */
static uint64_t unbounded_code(const struct format *format, struct real value,
                               struct rounding_rule rule)
{
    int lowest = lowest_exponent(format);
    int leading = value.exponent + 63 - __builtin_clzll(value.significand);
    int binade = leading > lowest ? leading : lowest;
    if (binade - lowest >= 1 << format->exponent_bits)
        return UINT64_MAX;
    int cut = binade - format->fraction_bits - value.exponent;
    uint64_t kept = cut <= 0 ? value.significand << -cut : cut < 64 ? value.significand >> cut : 0;
    uint64_t rest = cut <= 0    ? 0
                    : cut <= 64 ? value.significand << (64 - cut)
                    : cut < 128 ? value.significand >> (cut - 64) | 1
                                : 1;
    kept += rounds_away(kept, rest, value.is_negative, rule);
    uint64_t code = ((uint64_t)(binade - lowest) << format->fraction_bits) + kept;
    return code - (format->lacks_zero && code);
}

static uint64_t magnitude_code(const struct format *format, struct real value,
                               struct rounding_rule rule)
{
    uint64_t largest = largest_code(format);
    bool saturates = rule.satfinite || format->top == TOP_NUMBERS;
    if (value.kind == REAL_FINITE) {
        uint64_t code = value.significand ? unbounded_code(format, value, rule) : 0;
        if (code <= largest)
            return code;
        saturates |=
            rule.mode == ROUND_ZERO || rule.mode == (value.is_negative ? ROUND_UP : ROUND_DOWN);
    }
    return saturates ? largest : largest + 1;
}

uint64_t round_real(enum type type, struct real value, struct rounding_rule rule)
{
    const struct format *format = &formats[type];
    uint64_t sign = sign_code(format);
    value.is_negative &= !format->is_unsigned;
    uint64_t code = value.kind == REAL_NAN ? sign - 1 : magnitude_code(format, value, rule);
    bool is_nan = code > largest_code(format) + (format->top == TOP_IEEE);
    if (value.is_negative && value.kind != REAL_NAN && !is_nan)
        code |= sign;
    return code << format->padding;
}

uint64_t real_bits(enum type type, double value)
{
    return round_real(type, real_of(value), (struct rounding_rule){.mode = ROUND_NEAREST});
}
