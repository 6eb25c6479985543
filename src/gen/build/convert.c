/* Conversions that involve a float: which need a rounding modifier, and which need a detour. */
#include "gen/build/arithmetic.h"

enum { FIRST_WITH_BF16 = 80, FIRST_WITH_ALL_BF16 = 90 };

const char *rounding_name(enum rounding rounding)
{
    static const char *const names[] = {"rn", "rn", "rz", "rm", "rp"};
    return names[rounding];
}

static struct scalar cvt(struct builder *b, struct scalar x, enum type from, enum type to,
                         const char *modifiers)
{
    const char *mnemonic = MNEMONIC(b, "cvt%s%s%s", modifiers, type_name(to), type_name(from));
    struct scalar result = COMPUTE(b, type_bits(to), mnemonic, x);
    return as_real(result, type_is_integer(to) ? TYPE_NONE : to);
}

static struct scalar rounded(struct builder *b, struct scalar x, enum type from, enum type to,
                             enum rounding rounding, bool clamp)
{
    return cvt(b, x, from, to, MNEMONIC(b, ".%s%s", rounding_name(rounding), clamp ? ".sat" : ""));
}

/* A bf16 is the upper half of an f32, so rounding is adding to the lower half and dropping it. */
static struct scalar round_upper_half(struct builder *b, struct scalar x, enum rounding rounding)
{
    struct scalar bias = constant(32, 0);
    if (rounding <= ROUND_NEAREST) {
        struct scalar is_odd = with_number(b, DO_AND, with_number(b, DO_LSHR, x, 16), 1);
        bias = with_number(b, DO_ADD, is_odd, 0x7fff);
    } else if (rounding != ROUND_ZERO) {
        struct scalar away = constant(32, 0xffff);
        bias = choose_scalar(b, is_negative(b, x), rounding == ROUND_DOWN ? away : bias,
                             rounding == ROUND_DOWN ? bias : away);
    }
    struct scalar sum = integer_operation(b, DO_ADD, x, bias);
    struct scalar upper = resize(b, with_number(b, DO_LSHR, sum, 16), 16, EXTEND_ANY);
    struct scalar is_nan = compare_reals(b, IF_UNORDERED, x, x);
    return as_real(choose_scalar(b, is_nan, constant(16, 0x7fff), upper), TYPE_bf16);
}

/* To an f32 from which a second rounding gives what one would have. For a directed rounding that
 * is the same one; for the nearest it is the odd neighbour, which never looks like a tie. */
static struct scalar halfway_to_bf16(struct builder *b, struct scalar x, enum type from,
                                     enum rounding rounding)
{
    if (rounding > ROUND_NEAREST || type_bits(from) <= 16)
        return rounded(b, x, from, TYPE_f32, rounding, false);
    struct scalar below = rounded(b, x, from, TYPE_f32, ROUND_DOWN, false);
    struct scalar above = rounded(b, x, from, TYPE_f32, ROUND_UP, false);
    return choose_scalar(b, resize(b, below, 1, EXTEND_ANY), below, above);
}

/* cvt has no .sat for bf16, no 8-bit source, and before sm_90 only .rn and .rz from f32. */
static struct scalar to_bf16(struct builder *b, struct scalar x, enum type from,
                             enum rounding rounding, bool clamp)
{
    unsigned sm = b->target->number;
    if (sm >= FIRST_WITH_ALL_BF16 && !clamp && type_bits(from) > 8)
        return rounded(b, x, from, TYPE_bf16, rounding, false);
    if (from != TYPE_f32)
        x = halfway_to_bf16(b, x, from, rounding);
    if (clamp)
        x = cvt(b, x, TYPE_f32, TYPE_f32, ".sat");
    if (sm >= FIRST_WITH_ALL_BF16 || (sm >= FIRST_WITH_BF16 && rounding <= ROUND_ZERO))
        return rounded(b, x, TYPE_f32, TYPE_bf16, rounding, false);
    return round_upper_half(b, x, rounding);
}

static struct scalar from_bf16(struct builder *b, struct scalar x)
{
    if (b->target->number >= FIRST_WITH_BF16)
        return cvt(b, x, TYPE_bf16, TYPE_f32, "");
    return as_real(with_number(b, DO_SHL, resize(b, x, 32, EXTEND_ANY), 16), TYPE_f32);
}

struct scalar real_to_real(struct builder *b, struct scalar x, enum type to, enum rounding rounding,
                           bool clamp)
{
    if (x.real == to && !clamp)
        return x;
    if (x.real == TYPE_bf16)
        return real_to_real(b, from_bf16(b, x), to, rounding, clamp);
    if (to == TYPE_bf16 && x.real == TYPE_f16)
        x = cvt(b, x, TYPE_f16, TYPE_f32, "");
    if (to == TYPE_bf16)
        return to_bf16(b, x, x.real, rounding, clamp);
    if (type_bits(to) < x.bits)
        return rounded(b, x, x.real, to, rounding, clamp);
    return cvt(b, x, x.real, to, clamp ? ".sat" : "");
}

static enum type cvt_type(struct builder *b, unsigned bits, enum extension extension)
{
    if (bits > 64)
        unsupported(b->context, "a conversion between i%u and a float", bits);
    return type_of_class(extension == EXTEND_SIGN ? CLASS_SIGNED : CLASS_UNSIGNED,
                         bits == 8 ? 8 : register_bits(bits));
}

struct scalar integer_to_real(struct builder *b, struct scalar x, enum extension extension,
                              enum type to, enum rounding rounding, bool clamp)
{
    static const uint64_t ones[TYPE_COUNT] = {[TYPE_f16] = 0x3C00,
                                              [TYPE_bf16] = 0x3F80,
                                              [TYPE_f32] = 0x3F800000,
                                              [TYPE_f64] = 0x3FF0000000000000};
    unsigned bits = type_bits(to);
    if (x.bits == 1) {
        uint64_t sign = (uint64_t)(extension == EXTEND_SIGN) << (bits - 1);
        return choose_scalar(b, x, as_real(constant(bits, sign | ones[to]), to),
                             as_real(constant(bits, 0), to));
    }
    enum type from = cvt_type(b, x.kind == SCALAR_CONSTANT ? 64 : x.bits, extension);
    x = resize(b, x, type_bits(from), extension);
    return to == TYPE_bf16 ? to_bf16(b, x, from, rounding, clamp)
                           : rounded(b, x, from, to, rounding, clamp);
}

struct scalar real_to_integer(struct builder *b, struct scalar x, unsigned bits,
                              enum extension extension, enum rounding rounding, bool saturate)
{
    if (x.real == TYPE_bf16)
        x = from_bf16(b, x);
    enum type to = cvt_type(b, bits, extension);
    const char *modifier = MNEMONIC(b, ".%si", rounding_name(rounding ? rounding : ROUND_ZERO));
    struct scalar result = cvt(b, x, x.real, to, modifier);
    result.extension = extension; /* cvt fills a wider register as its type says */

    /* cvt always clamps, but where either type has 64 bits it takes NaN to the top bit. */
    if (saturate && (x.bits == 64 || result.bits == 64))
        result = choose_scalar(b, compare_reals(b, IF_UNORDERED, x, x), constant(result.bits, 0),
                               result);
    if (saturate && bits < result.bits && extension == EXTEND_SIGN) {
        int64_t highest = (int64_t)low_mask(bits - 1);
        result = with_number(b, DO_SMAX, with_number(b, DO_SMIN, result, highest), -highest - 1);
    } else if (saturate && bits < result.bits) {
        result = with_number(b, DO_UMIN, result, (int64_t)low_mask(bits));
    }
    return resize(b, result, bits, EXTEND_ANY);
}
