#include "gen/build/arithmetic.h"

static char type_letter(enum extension extension)
{
    return extension == EXTEND_SIGN ? 's' : 'u';
}

static uint64_t extended_constant(struct scalar x, enum extension extension)
{
    bool fills = extension == EXTEND_SIGN && x.constant >> (x.bits - 1);
    return fills ? x.constant | ~low_mask(x.bits) : x.constant;
}

static struct scalar with_bits(struct scalar x, unsigned bits, enum extension extension)
{
    x.bits = (uint8_t)bits;
    x.extension = extension;
    return x;
}

static struct scalar change_register(struct builder *b, struct scalar x, unsigned bits,
                                     enum extension extension)
{
    unsigned from = register_bits(x.bits), to = register_bits(bits);
    char letter = type_letter(extension);
    if (from == to)
        return x;
    return COMPUTE(b, to, MNEMONIC(b, "cvt.%c%u.%c%u", letter, to, letter, from), x);
}

static struct scalar extend(struct builder *b, struct scalar x, unsigned bits,
                            enum extension extension)
{
    unsigned width = register_bits(x.bits), to = register_bits(bits);
    char letter = type_letter(extension);
    if (x.bits == 1)
        return COMPUTE(b, to, MNEMONIC(b, "selp.%c%u", letter, to),
                       constant(to, extension == EXTEND_SIGN ? UINT64_MAX : 1), constant(to, 0), x);
    if (!extension || x.extension & extension || x.bits == width)
        return change_register(b, x, bits, extension);
    if (x.bits == 8)
        return COMPUTE(b, to, MNEMONIC(b, "cvt.%c%u.%c8", letter, to, letter), x);

    struct scalar whole = with_bits(x, width, EXTEND_ANY), spare = constant(32, width - x.bits);
    if (extension == EXTEND_ZERO)
        whole = integer_operation(b, DO_AND, whole, constant(width, low_mask(x.bits)));
    else
        whole = shift(b, DO_ASHR, shift(b, DO_SHL, whole, spare), spare);
    return change_register(b, whole, bits, extension);
}

struct scalar resize(struct builder *b, struct scalar x, unsigned bits, enum extension extension)
{
    x.real = TYPE_NONE;
    if (x.bits == bits)
        return x;
    if (x.bits > 64 || bits > 64)
        return resize_wide(b, x, bits, extension);
    if (x.kind == SCALAR_CONSTANT)
        return constant(bits, extended_constant(x, extension));
    if (bits == 1) {
        struct scalar low = with_number(b, DO_AND, with_bits(x, register_bits(x.bits), 0), 1);
        return compare_integers(b, IF_UNEQUAL, low, constant(low.bits, 0));
    }
    if (bits < x.bits)
        return with_bits(change_register(b, x, bits, EXTEND_ANY), bits, EXTEND_ANY);
    return with_bits(extend(b, x, bits, extension), bits,
                     extension == EXTEND_ZERO ? EXTEND_BOTH : extension);
}

static struct scalar fill_register(struct builder *b, struct scalar x, enum extension extension)
{
    return resize(b, x, register_bits(x.bits), extension);
}

/* Back from a whole register, whose upper bits are known to be `extension`. */
static struct scalar narrowed(struct builder *b, struct scalar x, unsigned bits,
                              enum extension extension)
{
    return with_bits(resize(b, x, bits, EXTEND_ANY), bits, extension);
}

struct scalar number_like(struct builder *b, struct scalar like, int64_t value)
{
    return resize(b, constant(64, (uint64_t)value), like.bits, EXTEND_SIGN);
}

struct scalar with_number(struct builder *b, enum operation operation, struct scalar x,
                          int64_t number)
{
    if (operation >= DO_SHL && operation <= DO_ASHR)
        return shift(b, operation, x, constant(32, (uint64_t)number));
    return integer_operation(b, operation, x, number_like(b, x, number));
}

struct scalar shift(struct builder *b, enum operation operation, struct scalar x,
                    struct scalar amount)
{
    x.real = TYPE_NONE;
    if (is_constant(amount, 0) || is_constant(x, 0))
        return x;
    if (operation != DO_ASHR && amount.kind == SCALAR_CONSTANT && amount.constant >= x.bits)
        return number_like(b, x, 0);
    if (x.bits > 64)
        return shift_wide(b, operation, x, amount);
    if (operation != DO_ASHR && x.kind == SCALAR_CONSTANT && amount.kind == SCALAR_CONSTANT)
        return constant(x.bits, operation == DO_SHL ? x.constant << amount.constant
                                                    : x.constant >> amount.constant);
    enum extension extension = operation == DO_SHL    ? EXTEND_ANY
                               : operation == DO_LSHR ? EXTEND_ZERO
                                                      : EXTEND_SIGN;
    struct scalar whole = fill_register(b, x, extension);
    const char *mnemonic = extension ? MNEMONIC(b, "shr.%c%u", type_letter(extension), whole.bits)
                                     : MNEMONIC(b, "shl.b%u", whole.bits);
    return narrowed(b, COMPUTE(b, whole.bits, mnemonic, whole, amount), x.bits, extension);
}

static const struct {
    const char *mnemonic; /* without its width */
    enum extension needs;
} operations[] = {
    [DO_ADD] = {"add.s", EXTEND_ANY},    [DO_SUB] = {"sub.s", EXTEND_ANY},
    [DO_MUL] = {"mul.lo.s", EXTEND_ANY}, [DO_AND] = {"and.b", EXTEND_ANY},
    [DO_OR] = {"or.b", EXTEND_ANY},      [DO_XOR] = {"xor.b", EXTEND_ANY},
    [DO_UDIV] = {"div.u", EXTEND_ZERO},  [DO_UREM] = {"rem.u", EXTEND_ZERO},
    [DO_SDIV] = {"div.s", EXTEND_SIGN},  [DO_SREM] = {"rem.s", EXTEND_SIGN},
    [DO_UMIN] = {"min.u", EXTEND_ZERO},  [DO_UMAX] = {"max.u", EXTEND_ZERO},
    [DO_SMIN] = {"min.s", EXTEND_SIGN},  [DO_SMAX] = {"max.s", EXTEND_SIGN},
};

/* Only what gen's own sequences leave to do: the IR comes optimized. */
static bool fold(enum operation operation, struct scalar x, struct scalar y, struct scalar *result)
{
    bool commutes = operation == DO_ADD || operation == DO_OR || operation == DO_XOR;
    bool both = x.kind == SCALAR_CONSTANT && y.kind == SCALAR_CONSTANT;
    if ((commutes || operation == DO_SUB) && is_constant(y, 0))
        *result = x;
    else if (commutes && is_constant(x, 0))
        *result = y;
    else if (operation == DO_MUL && (is_constant(x, 0) || is_constant(y, 0)))
        *result = constant(x.bits, 0);
    else if (both && operation == DO_SUB)
        *result = constant(x.bits, x.constant - y.constant);
    else if (both && operation == DO_MUL)
        *result = constant(x.bits, x.constant * y.constant);
    else if (both && operation == DO_UREM && y.constant)
        *result = constant(x.bits, x.constant % y.constant);
    else
        return false;
    return true;
}

struct scalar integer_operation(struct builder *b, enum operation operation, struct scalar x,
                                struct scalar y)
{
    struct scalar result;
    x.real = y.real = TYPE_NONE;
    if (operation >= DO_SHL && operation <= DO_ASHR)
        return shift(b, operation, x, resize(b, y, 32, EXTEND_ZERO));
    if (x.bits > 64)
        return wide_operation(b, operation, x, y);
    if (fold(operation, x, y, &result))
        return result;
    if (operation == DO_UREM && y.kind == SCALAR_CONSTANT && !(y.constant & (y.constant - 1)))
        return integer_operation(b, DO_AND, x, constant(y.bits, y.constant - 1));
    if (x.bits == 1 && operation == DO_XOR && is_constant(y, 1))
        return COMPUTE(b, 1, "not.pred", x);
    if (x.bits == 1 && operation >= DO_AND && operation <= DO_XOR)
        return COMPUTE(b, 1,
                       operation == DO_AND  ? "and.pred"
                       : operation == DO_OR ? "or.pred"
                                            : "xor.pred",
                       x, y);

    enum extension extension = operations[operation].needs;
    struct scalar left = fill_register(b, x, extension), right = fill_register(b, y, extension);
    const char *mnemonic = MNEMONIC(b, "%s%u", operations[operation].mnemonic, left.bits);
    return narrowed(b, COMPUTE(b, left.bits, mnemonic, left, right), x.bits, extension);
}

struct scalar compare_integers(struct builder *b, unsigned comparison, struct scalar x,
                               struct scalar y)
{
    static const char *const names[] = {NULL, "lt", "eq", "le", "gt", "ne", "ge"};
    if (x.bits > 64)
        return compare_wide(b, comparison, x, y);
    if (comparison == IF_LESS && is_constant(y, 0))
        return constant(1, false);
    enum extension extension = comparison & AS_SIGNED ? EXTEND_SIGN : EXTEND_ZERO;
    x = fill_register(b, x, extension);
    y = fill_register(b, y, extension);
    const char *name = names[comparison & IF_ORDERED];
    return COMPUTE(b, 1, MNEMONIC(b, "setp.%s.%c%u", name, type_letter(extension), x.bits), x, y);
}

struct scalar is_negative(struct builder *b, struct scalar x)
{
    return compare_integers(b, AS_SIGNED | IF_LESS, x, number_like(b, x, 0));
}

static struct scalar choose_predicate(struct builder *b, struct scalar predicate, struct scalar x,
                                      struct scalar y)
{
    if (is_constant(x, 1))
        return integer_operation(b, DO_OR, predicate, y);
    struct scalar taken = integer_operation(b, DO_AND, predicate, x);
    if (is_constant(y, 0))
        return taken;
    struct scalar otherwise = with_number(b, DO_XOR, predicate, 1);
    return integer_operation(b, DO_OR, taken, integer_operation(b, DO_AND, otherwise, y));
}

struct scalar choose_scalar(struct builder *b, struct scalar predicate, struct scalar x,
                            struct scalar y)
{
    if (predicate.kind == SCALAR_CONSTANT)
        return predicate.constant ? x : y;
    if (x.bits == 1)
        return choose_predicate(b, predicate, x, y);
    if (x.bits > 64) {
        struct scalar low = choose_scalar(b, predicate, x.halves[0], y.halves[0]);
        return join_halves(b, x.bits, low, choose_scalar(b, predicate, x.halves[1], y.halves[1]));
    }
    if (x.real == TYPE_f32 || x.real == TYPE_f64)
        return as_real(
            COMPUTE(b, x.bits, MNEMONIC(b, "selp%s", type_name(x.real)), x, y, predicate), x.real);
    const char *mnemonic = MNEMONIC(b, "selp.b%u", register_bits(x.bits));
    return as_real(
        COMPUTE(b, x.bits, mnemonic, as_real(x, TYPE_NONE), as_real(y, TYPE_NONE), predicate),
        x.real);
}
