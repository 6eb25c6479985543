/* Floating-point operations. Each carries .rn, which also keeps ptxas from fusing it. */
#include "gen/build/arithmetic.h"

#include <math.h>

enum { FIRST_WITH_F16 = 53, FIRST_WITH_BF16_FMA = 80 };
enum { SUBNORMAL_CLASSES = 1 << 4 | 1 << 7 };

static struct scalar apply(struct builder *b, const char *name, const struct scalar *inputs,
                           uint32_t count)
{
    const char *mnemonic = MNEMONIC(b, "%s%s", name, type_name(inputs->real));
    return as_real(compute(b, inputs->bits, mnemonic, inputs, count), inputs->real);
}

#define APPLY(b, name, ...) apply(b, name, ARRAY_OF(struct scalar, __VA_ARGS__))

/* An f32 or an f64, as `like` is. */
static struct scalar real_like(struct scalar like, double value)
{
    union {
        float single;
        uint32_t bits;
    } narrow = {(float)value};
    union {
        double value;
        uint64_t bits;
    } wide = {value};
    return as_real(constant(like.bits, like.bits == 32 ? narrow.bits : wide.bits), like.real);
}

static struct scalar to_type(struct builder *b, struct scalar x, enum type type)
{
    return real_to_real(b, x, type, ROUND_NEAREST, false);
}

static unsigned fraction_bits(enum type type)
{
    return type == TYPE_f64 ? 52 : type == TYPE_f32 ? 23 : type == TYPE_f16 ? 10 : 7;
}

struct scalar compare_reals(struct builder *b, unsigned comparison, struct scalar x,
                            struct scalar y)
{
    static const char *const names[] = {NULL,  "lt",  "eq",  "le",  "gt",  "ne",  "ge",  "num",
                                        "nan", "ltu", "equ", "leu", "gtu", "neu", "geu", NULL};
    comparison &= IF_ORDERED | IF_UNORDERED;
    if (!names[comparison])
        return constant(1, comparison != 0);
    if (x.real == TYPE_bf16 || (x.real == TYPE_f16 && b->target->number < FIRST_WITH_F16)) {
        x = to_type(b, x, TYPE_f32);
        y = to_type(b, y, TYPE_f32);
    }
    return COMPUTE(b, 1, MNEMONIC(b, "setp.%s%s", names[comparison], type_name(x.real)), x, y);
}

/* LLVM changes only the sign bit, even of a NaN, and relies on it when it rewrites integer code.
 * PTX's neg and abs may give any NaN. */
static struct scalar change_sign(struct builder *b, enum operation operation,
                                 const struct scalar *inputs)
{
    struct scalar x = inputs[0];
    uint64_t magnitude = low_mask(x.bits - 1U);
    struct scalar sign = constant(x.bits, ~magnitude);
    if (operation == DO_FNEG)
        return as_real(integer_operation(b, DO_XOR, x, sign), x.real);
    struct scalar result = integer_operation(b, DO_AND, x, constant(x.bits, magnitude));
    if (operation == DO_COPYSIGN)
        result = integer_operation(b, DO_OR, result, integer_operation(b, DO_AND, inputs[1], sign));
    return as_real(result, x.real);
}

static struct scalar magnitude_of(struct builder *b, struct scalar x)
{
    return change_sign(b, DO_FABS, &x);
}

static struct scalar with_sign_of(struct builder *b, struct scalar x, struct scalar sign)
{
    return change_sign(b, DO_COPYSIGN, (const struct scalar[]){x, sign});
}

/* Each class of llvm.is.fpclass is a range of the bits, or for a NaN of the magnitude's bits. */
struct scalar is_in_class(struct builder *b, struct scalar x, unsigned classes)
{
    uint64_t normal = UINT64_C(1) << fraction_bits(x.real), sign = UINT64_C(1) << (x.bits - 1);
    uint64_t infinity = sign - normal, quiet = infinity + normal / 2;
    const uint64_t ranges[][2] = {
        {infinity + 1, quiet}, {quiet, sign}, {infinity, infinity + 1},
        {normal, infinity},    {1, normal},   {0, 1},
    };
    struct scalar result = constant(1, 0), magnitude = magnitude_of(b, x);
    for (unsigned bit = 0; bit < 10; bit++) {
        if (!(classes >> bit & 1))
            continue;
        const uint64_t *range = ranges[bit < 6 ? bit : 11 - bit];
        struct scalar start = constant(x.bits, range[0] + (bit >= 2 && bit < 6 ? sign : 0));
        struct scalar distance = integer_operation(b, DO_SUB, bit < 2 ? magnitude : x, start);
        result = integer_operation(
            b, DO_OR, result,
            compare_integers(b, IF_LESS, distance, constant(x.bits, range[1] - range[0])));
    }
    return result;
}

/* Halves go away from zero. x - trunc(x) is exact, where x + 0.5 would round. */
static struct scalar round_half_away(struct builder *b, struct scalar x)
{
    struct scalar whole = APPLY(b, MNEMONIC(b, "cvt.rzi%s", type_name(x.real)), x);
    struct scalar rest = magnitude_of(b, APPLY(b, "sub.rn", x, whole));
    struct scalar goes_on = compare_reals(b, IF_GREATER | IF_EQUAL, rest, real_like(x, 0.5));
    struct scalar step = with_sign_of(b, real_like(x, 1), x);
    return choose_scalar(b, goes_on, APPLY(b, "add.rn", whole, step), whole);
}

/* Long division in which every step is exact, as x - trunc(x / y) * y is not. */
static struct scalar exact_remainder(struct builder *b, struct scalar x, struct scalar y)
{
    struct scalar unit = magnitude_of(b, y), size = magnitude_of(b, x);
    struct scalar is_finite = compare_reals(b, IF_LESS, size, real_like(x, INFINITY));
    struct scalar is_valid = integer_operation(b, DO_AND, is_finite,
                                               compare_reals(b, IF_GREATER, unit, real_like(x, 0)));
    struct scalar rest = copy(b, choose_scalar(b, is_valid, size, real_like(x, NAN)));
    struct scalar step = copy(b, unit);
    uint32_t grow = new_label(b), shrink = new_label(b), done = new_label(b);

    place_label(b, grow);
    struct scalar doubled = APPLY(b, "add.rn", step, step);
    jump_if(b, compare_reals(b, IF_LESS | IF_EQUAL, doubled, rest), false, shrink);
    move(b, step, doubled);
    jump(b, grow);

    place_label(b, shrink);
    jump_if(b, compare_reals(b, IF_GREATER | IF_EQUAL, rest, unit), false, done);
    struct scalar fits = compare_reals(b, IF_GREATER | IF_EQUAL, rest, step);
    move(b, rest, choose_scalar(b, fits, APPLY(b, "sub.rn", rest, step), rest));
    move(b, step, APPLY(b, "mul.rn", step, real_like(x, 0.5)));
    jump(b, shrink);

    place_label(b, done);
    return with_sign_of(b, rest, x);
}

static struct scalar times_power_of_two(struct builder *b, struct scalar x, struct scalar exponent)
{
    exponent = resize(b, with_number(b, DO_ADD, exponent, 1023), 64, EXTEND_ANY);
    return APPLY(b, "mul.rn", x, as_real(with_number(b, DO_SHL, exponent, 52), TYPE_f64));
}

/* In f64, with two first steps for exponents beyond its own. The step down stops 53 bits short of
 * the subnormals, so a result that is not zero is rounded only once. */
static struct scalar scale(struct builder *b, struct scalar x, struct scalar exponent)
{
    struct scalar wide = to_type(b, x, TYPE_f64);
    for (int i = 0; x.real == TYPE_f64 && i < 2; i++) {
        struct scalar highest = constant(32, 1023), lowest = number_like(b, exponent, -1022);
        struct scalar is_high = compare_integers(b, AS_SIGNED | IF_GREATER, exponent, highest);
        struct scalar is_low = compare_integers(b, AS_SIGNED | IF_LESS, exponent, lowest);
        struct scalar step = choose_scalar(b, is_high, highest, constant(32, 0));
        step = choose_scalar(b, is_low, number_like(b, exponent, -1022 + 53), step);
        wide = times_power_of_two(b, wide, step);
        exponent = integer_operation(b, DO_SUB, exponent, step);
    }
    exponent = with_number(b, DO_SMAX, with_number(b, DO_SMIN, exponent, 1023), -1022);
    return to_type(b, times_power_of_two(b, wide, exponent), x.real);
}

/* In f64, where every narrower float is normal. A subnormal double is made so first. */
struct scalar split_exponent(struct builder *b, struct scalar x, struct scalar *exponent)
{
    struct scalar wide = to_type(b, x, TYPE_f64), raised = constant(32, 0);
    if (x.real == TYPE_f64) {
        raised = choose_scalar(b, is_in_class(b, x, SUBNORMAL_CLASSES), constant(32, 54), raised);
        wide = times_power_of_two(b, wide, raised);
    }
    struct scalar field = with_number(b, DO_AND, with_number(b, DO_LSHR, wide, 52), 0x7ff);
    struct scalar is_ordinary =
        compare_integers(b, IF_LESS, with_number(b, DO_SUB, field, 1), constant(64, 0x7fe));
    field = choose_scalar(b, is_ordinary, with_number(b, DO_SUB, field, 1022), constant(64, 0));
    *exponent = integer_operation(b, DO_SUB, resize(b, field, 32, EXTEND_ANY), raised);
    wide = integer_operation(b, DO_SUB, wide, with_number(b, DO_SHL, field, 52));
    return to_type(b, as_real(wide, TYPE_f64), x.real);
}

struct scalar split_fraction(struct builder *b, struct scalar x, struct scalar *whole)
{
    *whole = real_operation(b, DO_FTRUNC, &x);
    struct scalar rest = real_operation(b, DO_FSUB, (const struct scalar[]){x, *whole});
    struct scalar is_whole = compare_reals(b, IF_EQUAL, x, *whole); /* as infinity is */
    return with_sign_of(b, choose_scalar(b, is_whole, as_real(constant(x.bits, 0), x.real), rest),
                        x);
}

/* LLVM leaves the order of the multiplications open. */
static struct scalar integer_power(struct builder *b, struct scalar x, struct scalar exponent)
{
    struct scalar one = real_like(x, 1), product = copy(b, one), square = copy(b, x);
    struct scalar left = copy(b, idiom(b, DO_ABS, &exponent));
    uint32_t again = new_label(b);
    place_label(b, again);
    struct scalar is_odd = resize(b, left, 1, EXTEND_ANY);
    move(b, product, choose_scalar(b, is_odd, APPLY(b, "mul.rn", product, square), product));
    move(b, square, APPLY(b, "mul.rn", square, square));
    move(b, left, with_number(b, DO_LSHR, left, 1));
    jump_if(b, compare_integers(b, IF_UNEQUAL, left, constant(32, 0)), true, again);
    struct scalar inverts = is_negative(b, exponent);
    return choose_scalar(b, inverts, APPLY(b, "div.rn", one, product), product);
}

/* 2^(y log2 |x|), with the cases that the formula gets plainly wrong put right. */
static struct scalar power(struct builder *b, struct scalar x, struct scalar y)
{
    struct scalar one = real_like(x, 1), logarithm = APPLY(b, "lg2.approx", magnitude_of(b, x));
    struct scalar result = APPLY(b, "ex2.approx", APPLY(b, "mul.rn", y, logarithm));
    struct scalar is_unit = compare_reals(b, IF_EQUAL, magnitude_of(b, x), one);
    result = choose_scalar(b, is_unit, one, result);

    struct scalar half = APPLY(b, "mul.rn", y, real_like(x, 0.5));
    struct scalar is_even = compare_reals(b, IF_EQUAL, half, APPLY(b, "cvt.rzi.f32", half));
    struct scalar is_whole = compare_reals(b, IF_EQUAL, y, APPLY(b, "cvt.rzi.f32", y));
    result = choose_scalar(b, is_even, result, with_sign_of(b, result, x));
    struct scalar is_real = compare_reals(b, IF_GREATER | IF_EQUAL, x, real_like(x, 0));
    result =
        choose_scalar(b, integer_operation(b, DO_OR, is_real, is_whole), result, real_like(x, NAN));
    return choose_scalar(b, compare_reals(b, IF_EQUAL, y, real_like(x, 0)), one, result);
}

static struct scalar approximate(struct builder *b, enum operation operation,
                                 const struct scalar *inputs)
{
    struct scalar x = inputs[0];
    if (x.real == TYPE_f64) {
        b->context->help = "PTX has only single-precision approximations; use float";
        unsupported(b->context, "a transcendental function of a double");
    }
    if (operation == DO_POW)
        return power(b, x, inputs[1]);
    if (operation == DO_SIN || operation == DO_COS)
        return APPLY(b, operation == DO_SIN ? "sin.approx" : "cos.approx", x);
    if (operation == DO_EXP || operation == DO_EXP10)
        x = APPLY(b, "mul.rn", x, real_like(x, operation == DO_EXP ? M_LOG2E : M_LN10 / M_LN2));
    if (operation <= DO_EXP10)
        return APPLY(b, "ex2.approx", x);
    x = APPLY(b, "lg2.approx", x);
    if (operation == DO_LOG2)
        return x;
    return APPLY(b, "mul.rn", x, real_like(x, operation == DO_LOG ? M_LN2 : M_LN2 / M_LN10));
}

/* min and max prefer a number to a NaN, and llvm.minimum and llvm.maximum the NaN. */
static struct scalar extreme_or_nan(struct builder *b, const char *name, struct scalar x,
                                    struct scalar y)
{
    struct scalar has_nan = compare_reals(b, IF_UNORDERED, x, y);
    return choose_scalar(b, has_nan, real_like(x, NAN), APPLY(b, name, x, y));
}

static const struct {
    const char *name;
    uint32_t arity; /* counting only floats */
} operations[DO_COS + 1] = {
    [DO_FADD] = {"add.rn", 2}, [DO_FSUB] = {"sub.rn", 2}, [DO_FMUL] = {"mul.rn", 2},
    [DO_FDIV] = {"div.rn", 2}, [DO_FMA] = {"fma.rn", 3},  [DO_SQRT] = {"sqrt.rn", 1},
    [DO_MINNUM] = {"min", 2},  [DO_MAXNUM] = {"max", 2},  [DO_MINIMUM] = {"min", 2},
    [DO_MAXIMUM] = {"max", 2}, [DO_FLOOR] = {"rmi", 1},   [DO_CEIL] = {"rpi", 1},
    [DO_FTRUNC] = {"rzi", 1},  [DO_RINT] = {"rni", 1},    [DO_FREM] = {NULL, 2},
    [DO_POW] = {NULL, 2},
};

static bool is_native(const struct builder *b, enum operation operation, enum type type)
{
    if (type == TYPE_f16 && operation != DO_FMA && operation > DO_FMUL)
        return false;
    if (type == TYPE_bf16 && operation != DO_FMA)
        return false;
    return b->target->number >= (type == TYPE_f16    ? FIRST_WITH_F16
                                 : type == TYPE_bf16 ? FIRST_WITH_BF16_FMA
                                                     : 0);
}

/* An f32 has more than twice the digits of a 16-bit float, so rounding twice does no harm. */
static struct scalar through_f32(struct builder *b, enum operation operation,
                                 const struct scalar *inputs)
{
    if (operation == DO_FMA) {
        b->context->help = "raise --arch, or use llvm.fmuladd";
        unsupported(b->context, "llvm.fma on this type for %s", b->target->name);
    }
    struct scalar widened[2] = {to_type(b, inputs[0], TYPE_f32)};
    if (operations[operation].arity == 2)
        widened[1] = to_type(b, inputs[1], TYPE_f32);
    else if (operation == DO_POWI)
        widened[1] = inputs[1];
    return to_type(b, real_operation(b, operation, widened), inputs->real);
}

static struct scalar multiply_add(struct builder *b, const struct scalar *inputs)
{
    if (is_native(b, DO_FMA, inputs->real))
        return real_operation(b, DO_FMA, inputs);
    struct scalar terms[] = {real_operation(b, DO_FMUL, inputs), inputs[2]};
    return real_operation(b, DO_FADD, terms);
}

struct scalar real_operation(struct builder *b, enum operation operation,
                             const struct scalar *inputs)
{
    const char *name = operations[operation].name;
    if (operation >= DO_FNEG && operation <= DO_COPYSIGN)
        return change_sign(b, operation, inputs);
    if (operation == DO_FMULADD)
        return multiply_add(b, inputs);
    if (operation == DO_LDEXP)
        return scale(b, inputs[0], inputs[1]);
    if (!is_native(b, operation, inputs->real))
        return through_f32(b, operation, inputs);
    switch (operation) {
    case DO_FREM:
        return exact_remainder(b, inputs[0], inputs[1]);
    case DO_MINIMUM:
    case DO_MAXIMUM:
        return extreme_or_nan(b, name, inputs[0], inputs[1]);
    case DO_FLOOR:
    case DO_CEIL:
    case DO_FTRUNC:
    case DO_RINT:
        return apply(b, MNEMONIC(b, "cvt.%s%s", name, type_name(inputs->real)), inputs, 1);
    case DO_ROUND:
        return round_half_away(b, inputs[0]);
    case DO_POWI:
        return integer_power(b, inputs[0], inputs[1]);
    default:
        return name ? apply(b, name, inputs, operations[operation].arity)
                    : approximate(b, operation, inputs);
    }
}
