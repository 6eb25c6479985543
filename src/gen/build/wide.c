/* Integers of 65 to 128 bits. LLVM makes them of 64-bit loops and overflow checks. */
#include "gen/build/arithmetic.h"

static struct scalar high_half(struct builder *b, struct scalar x, enum extension extension)
{
    if (!extension || x.extension & extension)
        return x.halves[1];
    struct scalar own = resize(b, x.halves[1], x.bits - 64U, EXTEND_ANY);
    return resize(b, own, 64, extension);
}

struct scalar resize_wide(struct builder *b, struct scalar x, unsigned bits,
                          enum extension extension)
{
    if (bits <= 64)
        return resize(b, x.halves[0], bits, EXTEND_ANY);
    if (bits < x.bits)
        return join_halves(b, bits, x.halves[0], x.halves[1]);
    struct scalar low = resize(b, x, 64, extension), high = constant(64, 0);
    if (x.bits > 64)
        high = high_half(b, x, extension);
    else if (extension == EXTEND_SIGN && low.kind == SCALAR_CONSTANT)
        high = constant(64, -(low.constant >> 63));
    else if (extension == EXTEND_SIGN)
        high = with_number(b, DO_ASHR, low, 63);
    struct scalar result = join_halves(b, bits, low, high);
    result.extension = extension;
    return result;
}

struct scalar compare_wide(struct builder *b, unsigned comparison, struct scalar x, struct scalar y)
{
    enum extension extension = comparison & AS_SIGNED ? EXTEND_SIGN : EXTEND_ZERO;
    struct scalar left = high_half(b, x, extension), right = high_half(b, y, extension);
    struct scalar tied = compare_integers(b, IF_EQUAL, left, right);
    struct scalar by_low = compare_integers(b, comparison & IF_ORDERED, x.halves[0], y.halves[0]);
    return choose_scalar(b, tied, by_low, compare_integers(b, comparison, left, right));
}

/* 64 - amount and amount - 64 wrap to huge numbers where they do not apply, which gives zeros. */
struct scalar shift_wide(struct builder *b, enum operation operation, struct scalar x,
                         struct scalar amount)
{
    bool left = operation == DO_SHL;
    struct scalar high = high_half(b, x,
                                   left                   ? EXTEND_ANY
                                   : operation == DO_LSHR ? EXTEND_ZERO
                                                          : EXTEND_SIGN);
    struct scalar giver = left ? x.halves[0] : high, taker = left ? high : x.halves[0];
    struct scalar back = integer_operation(b, DO_SUB, constant(32, 64), amount);
    struct scalar spilled = shift(b, left ? DO_LSHR : DO_SHL, giver, back);
    struct scalar near =
        integer_operation(b, DO_OR, spilled, shift(b, left ? DO_SHL : DO_LSHR, taker, amount));
    struct scalar far = shift(b, operation, giver, with_number(b, DO_SUB, amount, 64));
    struct scalar is_near = amount.kind == SCALAR_CONSTANT
                                ? constant(1, amount.constant < 64)
                                : compare_integers(b, IF_LESS, amount, constant(32, 64));
    taker = choose_scalar(b, is_near, near, far);
    giver = shift(b, operation, giver, amount);
    return left ? join_halves(b, x.bits, giver, taker) : join_halves(b, x.bits, taker, giver);
}

static struct scalar multiply(struct builder *b, struct scalar x, struct scalar y)
{
    struct scalar low = integer_operation(b, DO_MUL, x.halves[0], y.halves[0]);
    struct scalar high = COMPUTE(b, 64, "mul.hi.u64", x.halves[0], y.halves[0]);
    for (int i = 0; i < 2; i++)
        high = integer_operation(b, DO_ADD, high,
                                 integer_operation(b, DO_MUL, x.halves[i], y.halves[1 - i]));
    return join_halves(b, x.bits, low, high);
}

/* Long division: the dividend's bits leave `quotient` at the top as the quotient's enter below. */
static struct scalar divide(struct builder *b, bool wants_rest, struct scalar x, struct scalar y)
{
    struct scalar quotient = copy(b, resize(b, x, 128, EXTEND_ZERO));
    struct scalar divisor = resize(b, y, 128, EXTEND_ZERO);
    struct scalar rest = copy(b, number_like(b, divisor, 0)), left = copy(b, constant(32, 128));
    uint32_t again = new_label(b);
    place_label(b, again);
    struct scalar next_bit = with_number(b, DO_LSHR, quotient, 127);
    struct scalar tried = integer_operation(b, DO_OR, with_number(b, DO_SHL, rest, 1), next_bit);
    struct scalar fits = compare_integers(b, IF_GREATER | IF_EQUAL, tried, divisor);
    move(b, rest, choose_scalar(b, fits, integer_operation(b, DO_SUB, tried, divisor), tried));
    struct scalar found = resize(b, fits, 128, EXTEND_ZERO);
    move(b, quotient, integer_operation(b, DO_OR, with_number(b, DO_SHL, quotient, 1), found));
    move(b, left, with_number(b, DO_SUB, left, 1));
    jump_if(b, compare_integers(b, IF_UNEQUAL, left, constant(32, 0)), true, again);
    return resize(b, wants_rest ? rest : quotient, x.bits, EXTEND_ANY);
}

static struct scalar negate_if(struct builder *b, struct scalar predicate, struct scalar x)
{
    return choose_scalar(b, predicate, integer_operation(b, DO_SUB, number_like(b, x, 0), x), x);
}

static struct scalar divide_signed(struct builder *b, bool wants_rest, struct scalar x,
                                   struct scalar y)
{
    struct scalar x_negative = is_negative(b, x), y_negative = is_negative(b, y);
    x = negate_if(b, x_negative, x);
    struct scalar result = divide(b, wants_rest, x, negate_if(b, y_negative, y));
    return negate_if(
        b, wants_rest ? x_negative : integer_operation(b, DO_XOR, x_negative, y_negative), result);
}

struct scalar wide_operation(struct builder *b, enum operation operation, struct scalar x,
                             struct scalar y)
{
    if (operation == DO_MUL)
        return multiply(b, x, y);
    if (operation == DO_UDIV || operation == DO_UREM)
        return divide(b, operation == DO_UREM, x, y);
    if (operation == DO_SDIV || operation == DO_SREM)
        return divide_signed(b, operation == DO_SREM, x, y);
    if (operation >= DO_UMIN) {
        unsigned order = operation == DO_UMIN || operation == DO_SMIN ? IF_LESS : IF_GREATER;
        return choose_scalar(
            b, compare_wide(b, order | (operation >= DO_SMIN ? AS_SIGNED : 0), x, y), x, y);
    }
    struct scalar low = integer_operation(b, operation, x.halves[0], y.halves[0]);
    struct scalar high = integer_operation(b, operation, x.halves[1], y.halves[1]);
    if ((operation == DO_ADD || operation == DO_SUB) && !is_constant(y.halves[0], 0)) {
        struct scalar carry =
            compare_integers(b, IF_LESS, operation == DO_ADD ? low : x.halves[0], y.halves[0]);
        high = integer_operation(b, operation, high, resize(b, carry, 64, EXTEND_ZERO));
    }
    return join_halves(b, x.bits, low, high);
}
