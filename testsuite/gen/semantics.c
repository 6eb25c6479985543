#include "testsuite/gen/semantics.h"

#include <math.h>
#include <string.h>

#define HAS(modifier) has_modifier(signature, MOD_##modifier)

/* Rounding is done here on integers, so the host's conversions remain an independent oracle. */
struct number {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    bool is_negative;
    uint64_t digits; /* times two to the exponent */
    int exponent;
};

enum direction { TO_NEAREST, TO_ZERO, DOWNWARD, UPWARD };

static bool is_real(enum type type)
{
    return type_class(type) == CLASS_FLOAT || type == TYPE_bf16;
}

static int fraction_bits(enum type type)
{
    return type == TYPE_f64 ? 52 : type == TYPE_f32 ? 23 : type == TYPE_f16 ? 10 : 7;
}

static int top_exponent(enum type type)
{
    return (1 << ((int)type_bits(type) - 1 - fraction_bits(type))) - 1;
}

static struct number decode(uint64_t bits, enum type type)
{
    if (!is_real(type)) {
        bits = extended(bits, type);
        bool is_negative = type_class(type) == CLASS_SIGNED && bits >> 63;
        return (struct number){FINITE, is_negative, is_negative ? -bits : bits, 0};
    }
    int precision = fraction_bits(type), top = top_exponent(type);
    int field = (int)(bits >> precision) & top;
    struct number number = {FINITE, bits >> (type_bits(type) - 1) & 1,
                            bits & ((UINT64_C(1) << precision) - 1),
                            (field ? field : 1) - top / 2 - precision};
    if (field == top)
        number.kind = number.digits ? NOT_A_NUMBER : INFINITE;
    else if (field)
        number.digits |= UINT64_C(1) << precision;
    return number;
}

static bool rounds_away(struct number number, enum direction direction)
{
    return direction == (number.is_negative ? DOWNWARD : UPWARD);
}

/* To a multiple of two to the exponent. */
static struct number round_to(struct number number, int exponent, enum direction direction)
{
    int dropped = exponent - number.exponent;
    if (dropped <= 0)
        return number;
    uint64_t kept = dropped < 64 ? number.digits >> dropped : 0;
    uint64_t rest = dropped <= 64 ? number.digits << (64 - dropped) : number.digits != 0;
    uint64_t half = UINT64_C(1) << 63;
    kept += direction == TO_NEAREST ? rest > half || (rest == half && kept & 1)
                                    : rest && rounds_away(number, direction);
    return (struct number){number.kind, number.is_negative, kept, exponent};
}

static uint64_t encode_real(struct number number, enum type type, enum direction direction)
{
    int precision = fraction_bits(type), top = top_exponent(type), lowest = 1 - top / 2 - precision;
    uint64_t sign_bit = UINT64_C(1) << (type_bits(type) - 1), infinity = (uint64_t)top << precision;
    uint64_t sign = number.is_negative ? sign_bit : 0;
    if (number.kind != FINITE)
        return number.kind == INFINITE ? sign | infinity : sign_bit - 1;
    if (!number.digits)
        return sign;
    int exponent = number.exponent + 63 - __builtin_clzll(number.digits) - precision;
    exponent = exponent < lowest ? lowest : exponent;
    number = round_to(number, exponent, direction);
    uint64_t bits = ((uint64_t)(exponent - lowest) << precision) +
                    (number.digits << (number.exponent - exponent));
    if (bits >= infinity)
        bits = infinity - (direction != TO_NEAREST && !rounds_away(number, direction));
    return sign | bits;
}

static uint64_t clamp_to_integer(struct number number, enum type type)
{
    bool is_signed = type_class(type) == CLASS_SIGNED;
    uint64_t highest = UINT64_MAX >> (64 - type_bits(type) + is_signed);
    uint64_t limit = !number.is_negative ? highest : is_signed ? highest + 1 : 0;
    bool is_huge = number.kind == INFINITE ||
                   (number.digits && number.exponent > __builtin_clzll(number.digits));
    uint64_t size = is_huge ? limit : number.digits ? number.digits << number.exponent : 0;
    size = size < limit ? size : limit;
    return number.is_negative ? -size : size;
}

static double to_double(uint64_t bits, enum type type)
{
    double value;
    bits = encode_real(decode(bits, type), TYPE_f64, TO_NEAREST);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t from_double(double value, enum type type)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return encode_real(decode(bits, TYPE_f64), type, TO_NEAREST);
}

static uint64_t convert(const struct signature *signature, uint64_t input)
{
    enum type to = signature->types[0], from = signature->types[1];
    enum direction direction = HAS(rz) || HAS(rzi)   ? TO_ZERO
                               : HAS(rm) || HAS(rmi) ? DOWNWARD
                               : HAS(rp) || HAS(rpi) ? UPWARD
                                                     : TO_NEAREST;
    struct number number = decode(input, from);
    if (HAS(rni) || HAS(rzi) || HAS(rmi) || HAS(rpi))
        number = round_to(number, 0, direction);
    if (is_real(to)) {
        uint64_t bits = encode_real(number, to, direction);
        if (HAS(sat) && (number.is_negative || number.kind == NOT_A_NUMBER))
            return 0;
        return HAS(sat) && to_double(bits, to) > 1 ? from_double(1, to) : bits;
    }
    if (number.kind == NOT_A_NUMBER)
        return from == TYPE_f64 || type_bits(to) == 64
                   ? extended(UINT64_C(1) << (type_bits(to) - 1), to)
                   : 0;
    return is_real(from) || HAS(sat) ? clamp_to_integer(number, to)
                                     : extended(extended(input, from), to);
}

static bool compare(const struct signature *signature, const uint64_t *inputs)
{
    enum type type = signature->types[0];
    uint64_t a = extended(inputs[0], type), b = extended(inputs[1], type);
    bool less = type_class(type) == CLASS_SIGNED ? (int64_t)a < (int64_t)b : a < b, equal = a == b;
    if (is_real(type)) {
        double x = to_double(a, type), y = to_double(b, type);
        if (isunordered(x, y))
            return HAS(nan) || HAS(equ) || HAS(neu) || HAS(ltu) || HAS(leu) || HAS(gtu) || HAS(geu);
        less = x < y;
        equal = x == y;
    }
    if (equal)
        return HAS(num) || HAS(eq) || HAS(le) || HAS(ge) || HAS(equ) || HAS(leu) || HAS(geu);
    if (HAS(num) || HAS(ne) || HAS(neu))
        return true;
    return less ? HAS(lt) || HAS(le) || HAS(ltu) || HAS(leu)
                : HAS(gt) || HAS(ge) || HAS(gtu) || HAS(geu);
}

static double extreme(double x, double y, bool least)
{
    if (x == y)
        return !signbit(x) == least ? y : x;
    return isnan(y) || (!isnan(x) && (x < y) == least) ? x : y;
}

/* A double holds more than twice the digits of a float, so its results round to the right one. */
static bool evaluate_real(const struct signature *signature, const uint64_t *inputs,
                          uint64_t *result)
{
    enum type type = signature->types[0];
    double x = to_double(inputs[0], type), y = to_double(inputs[1], type);
    double z = to_double(inputs[2], type), value;
    switch (signature->opcode) {
    /* clang-format off */
    case OP_add: value = x + y; break;
    case OP_sub: value = x - y; break;
    case OP_mul: value = x * y; break;
    case OP_div: value = x / y; break;
    case OP_fma:
        value = type == TYPE_f32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
        break;
    case OP_sqrt: value = sqrt(x); break;
    case OP_min: value = extreme(x, y, true); break;
    case OP_max: value = extreme(x, y, false); break;
    case OP_ex2: value = exp2(x); break;
    case OP_lg2: value = log2(x); break;
    case OP_sin: value = sin(x); break;
    case OP_cos: value = cos(x); break;
    default: return false;
        /* clang-format on */
    }
    *result = from_double(value, type);
    return true;
}

static uint64_t multiply(const struct signature *signature, uint64_t a, uint64_t b)
{
    enum type type = signature->types[0];
    if (!HAS(hi) || type_bits(type) < 64)
        return a * b >> (HAS(hi) ? type_bits(type) : 0);
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t other = (uint32_t)a * (b >> 32) + (uint32_t)middle;
    uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
    return type == TYPE_s64 ? high - (a >> 63) * b - (b >> 63) * a : high;
}

static uint64_t divide(bool wants_rest, bool is_signed, uint64_t a, uint64_t b)
{
    if (!b)
        return UINT64_MAX;
    if (!is_signed)
        return wants_rest ? a % b : a / b;
    if (b == UINT64_MAX)
        return wants_rest ? 0 : -a;
    return (uint64_t)(wants_rest ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static uint64_t shift_right(uint64_t a, uint32_t amount, bool is_signed)
{
    if (is_signed)
        return (uint64_t)((int64_t)a >> (amount < 63 ? amount : 63));
    return amount < 64 ? a >> amount : 0;
}

static uint64_t reversed(uint64_t a, unsigned bits)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

static uint64_t permuted(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = bytes >> 8 * (selectors & 7) & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static bool evaluate_integer(const struct signature *signature, const uint64_t *inputs,
                             uint64_t *result)
{
    enum type type = signature->types[0];
    unsigned bits = type_bits(type);
    uint64_t a = extended(inputs[0], type), b = extended(inputs[1], type), c = inputs[2];
    uint32_t amount = (uint32_t)inputs[1];
    bool is_signed = type_class(type) == CLASS_SIGNED;
    bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
    switch (signature->opcode) {
    /* clang-format off */
    case OP_add: *result = a + b; break;
    case OP_sub: *result = a - b; break;
    case OP_mul: *result = multiply(signature, a, b); break;
    case OP_mad: *result = multiply(signature, a, b) + c; break;
    case OP_div: *result = divide(false, is_signed, a, b); break;
    case OP_rem: *result = divide(true, is_signed, a, b); break;
    case OP_abs: *result = a >> 63 ? -a : a; break;
    case OP_min: *result = less ? a : b; break;
    case OP_max: *result = less ? b : a; break;
    case OP_and: *result = a & b; break;
    case OP_or: *result = a | b; break;
    case OP_xor: *result = a ^ b; break;
    case OP_not: *result = ~a; break;
    case OP_shl: *result = amount < 64 ? a << amount : 0; break;
    case OP_shr: *result = shift_right(a, amount, is_signed); break;
    case OP_shf:
        *result = HAS(l) ? (b << 32 | a) << (c & 31) >> 32 : (b << 32 | a) >> (c & 31);
        break;
    case OP_popc: *result = (uint64_t)__builtin_popcountll(a); break;
    case OP_clz: *result = a ? (unsigned)__builtin_clzll(a) - (64 - bits) : bits; break;
    case OP_brev: *result = reversed(a, bits); break;
    case OP_prmt: *result = permuted(b << 32 | a, c); break;
    default: return false;
        /* clang-format on */
    }
    return true;
}

bool evaluate(const struct signature *signature, const uint64_t inputs[3], uint64_t *result)
{
    if (signature->opcode == OP_mov)
        *result = inputs[0];
    else if (signature->opcode == OP_selp)
        *result = inputs[2] & 1 ? inputs[0] : inputs[1];
    else if (signature->opcode == OP_cvt)
        *result = convert(signature, inputs[0]);
    else if (signature->opcode == OP_setp)
        *result = compare(signature, inputs);
    else
        return signature->type_count == 1 &&
               (is_real(signature->types[0]) ? evaluate_real : evaluate_integer)(signature, inputs,
                                                                                 result);
    return true;
}
