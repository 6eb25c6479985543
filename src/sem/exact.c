/* Where an operand is zero, infinite or NaN, the host's result needs no rounding. */
#include "sem/exact.h"

#include "sem/bits.h"

#include <math.h>

struct wide {
    bool is_negative;
    int exponent;
    uint128 significand;
};

static bool is_ordinary(double value)
{
    return isfinite(value) && value != 0;
}

static int leading_bit(uint128 value)
{
    uint64_t high = (uint64_t)(value >> 64);
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)value);
}

/* It keeps a trace of the bits that it drops in the lowest one. */
static uint128 shift_right(uint128 value, int count)
{
    if (count > 127)
        return value != 0;
    return value >> count | (value >> count << count != value);
}

static struct wide with_leading_bit(struct wide value, int position)
{
    int shift = position - leading_bit(value.significand);
    value.significand =
        shift < 0 ? shift_right(value.significand, -shift) : value.significand << shift;
    value.exponent -= shift;
    return value;
}

static struct wide widen(double value, int position)
{
    struct real real = real_of(value);
    return with_leading_bit((struct wide){real.is_negative, real.exponent, real.significand},
                            position);
}

static struct real narrow(struct wide value)
{
    value = with_leading_bit(value, 63);
    return (struct real){REAL_FINITE, value.is_negative, value.exponent,
                         (uint64_t)value.significand};
}

static struct wide wide_product(double a, double b)
{
    struct wide x = widen(a, 52), y = widen(b, 52);
    return (struct wide){x.is_negative != y.is_negative, x.exponent + y.exponent,
                         x.significand * y.significand};
}

struct real exact_product(double a, double b)
{
    return is_ordinary(a) && is_ordinary(b) ? narrow(wide_product(a, b)) : real_of(a * b);
}

/* Both have their leading bit in one place, and 20 zeros at the end. */
static struct real wide_sum(struct wide x, struct wide y, enum rounding mode)
{
    bool is_x_larger =
        x.exponent != y.exponent ? x.exponent > y.exponent : x.significand > y.significand;
    struct wide large = is_x_larger ? x : y, small = is_x_larger ? y : x;
    uint128 aligned = shift_right(small.significand, large.exponent - small.exponent);
    large.significand += x.is_negative == y.is_negative ? aligned : -aligned;
    return large.significand ? narrow(large) : real_of(mode == ROUND_DOWN ? -0.0 : 0.0);
}

static double signed_sum(double a, double b, enum rounding mode)
{
    bool cancels = a + b == 0 && !signbit(a) != !signbit(b);
    return cancels && mode == ROUND_DOWN ? -0.0 : a + b;
}

struct real exact_fma(double a, double b, double c, enum rounding mode)
{
    if (!is_ordinary(a) || !is_ordinary(b))
        return real_of(signed_sum(a * b, c, mode));
    if (!is_ordinary(c))
        return c == 0 ? exact_product(a, b) : real_of(c);
    return wide_sum(with_leading_bit(wide_product(a, b), 126), widen(c, 126), mode);
}

struct real exact_quotient(double a, double b)
{
    if (!is_ordinary(a) || !is_ordinary(b))
        return real_of(a / b);
    struct wide x = widen(a, 126), y = widen(b, 52);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an ordinary number is not zero */
    uint128 quotient = x.significand / y.significand;
    return narrow((struct wide){x.is_negative != y.is_negative, x.exponent - y.exponent,
                                quotient | (quotient * y.significand != x.significand)});
}

struct real exact_root(double a)
{
    if (!is_ordinary(a) || a < 0)
        return real_of(sqrt(a));
    struct wide x = widen(a, 120);
    x = with_leading_bit(x, 120 + (x.exponent & 1));
    /* One step of Newton's from the host's 53 bits gives the integer root, or one more. */
    uint128 root = (uint64_t)sqrt((double)x.significand);
    root = (root + x.significand / root) / 2;
    root -= root * root > x.significand;
    return narrow((struct wide){false, x.exponent / 2, root | (root * root != x.significand)});
}
