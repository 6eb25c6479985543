/* Integer arithmetic, with carries and saturation. */
#include "sem/bits.h"
#include "sem/scalar.h"

static bool is_less(const struct scalars *x, uint64_t a, uint64_t b)
{
    return number_of(a, x->is_signed) < number_of(b, x->is_signed);
}

static bool carry_or(const struct scalars *x, bool otherwise)
{
    unsigned last = x->decoded->input_count - 1;
    return x->decoded->inputs[last].kind == TERM_CARRY ? x->in[last] & 1 : otherwise;
}

static uint64_t sum(struct scalars *x, uint64_t a, uint64_t b, bool carry)
{
    x->flag = ((uint128)low_bits(a, x->bits) + low_bits(b, x->bits) + carry) >> x->bits;
    uint64_t total = a + b + carry;
    return x->options.sat ? saturate((int64_t)total, x->bits, x->is_signed) : total;
}

static uint64_t add(struct scalars *x)
{
    return sum(x, x->a, x->b, carry_or(x, false));
}

/* The hardware adds the complement, so its flag is 1 where there is no borrow. */
static uint64_t subtract(struct scalars *x)
{
    return sum(x, x->a, ~x->b, carry_or(x, true));
}

static uint64_t multiply(struct scalars *x)
{
    uint128 product =
        (uint128)number_of(x->a, x->is_signed) * (uint128)number_of(x->b, x->is_signed);
    return (uint64_t)(x->options.part == PART_HIGH ? product >> x->bits : product);
}

static uint64_t multiply_add(struct scalars *x)
{
    return sum(x, multiply(x), x->c, carry_or(x, false));
}

static uint64_t carryless_multiply_add(struct scalars *x)
{
    uint128 product = 0;
    for (unsigned i = 0; i < 64; i++)
        product ^= x->a >> i & 1 ? (uint128)x->b << i : 0;
    return (uint64_t)(x->options.part == PART_HIGH ? product >> 64 : product) ^ x->c;
}

static uint64_t multiply24(struct scalars *x)
{
    int64_t product = (int64_t)(extend(x->a, 24, x->is_signed) * extend(x->b, 24, x->is_signed));
    return (uint64_t)(x->options.part == PART_HIGH ? product >> 16 : product);
}

static uint64_t multiply24_add(struct scalars *x)
{
    return sum(x, multiply24(x), x->c, false);
}

static uint64_t add_difference(struct scalars *x)
{
    return x->c + (is_less(x, x->a, x->b) ? x->b - x->a : x->a - x->b);
}

static uint64_t divide(struct scalars *x)
{
    if (!x->b)
        return UINT64_MAX;
    return (uint64_t)(number_of(x->a, x->is_signed) / number_of(x->b, x->is_signed));
}

static uint64_t division_remainder(struct scalars *x)
{
    return x->b ? x->a - divide(x) * x->b : UINT64_MAX;
}

static uint64_t negate(struct scalars *x)
{
    return -x->a;
}

static uint64_t absolute(struct scalars *x)
{
    return is_less(x, x->a, 0) ? -x->a : x->a;
}

static uint64_t extreme(struct scalars *x)
{
    uint64_t chosen = is_less(x, x->a, x->b) == (x->decoded->action == ACTION_min) ? x->a : x->b;
    return x->options.relu && is_less(x, chosen, 0) ? 0 : chosen;
}

/* dp4a and dp2a. Each value in `a` meets one byte of `b`. */
static uint64_t dot_product(struct scalars *x)
{
    unsigned width = x->decoded->action == ACTION_dp4a ? 8 : 16;
    uint64_t bytes = x->options.part == PART_HIGH ? x->b >> 16 : x->b, total = x->c;
    for (unsigned i = 0; i * width < 32; i++)
        total += extend(x->a >> i * width, width, x->is_signed) *
                 extend(bytes >> i * 8, 8, is_signed_type(x->types[1]));
    return total;
}

scalar_function *integer_meaning(enum action action)
{
    static scalar_function *const meanings[ACTION_COUNT] = {
        [ACTION_add] = add,
        [ACTION_sub] = subtract,
        [ACTION_mul] = multiply,
        [ACTION_mad] = multiply_add,
        [ACTION_clmad] = carryless_multiply_add,
        [ACTION_mul24] = multiply24,
        [ACTION_mad24] = multiply24_add,
        [ACTION_sad] = add_difference,
        [ACTION_div] = divide,
        [ACTION_rem] = division_remainder,
        [ACTION_neg] = negate,
        [ACTION_abs] = absolute,
        [ACTION_min] = extreme,
        [ACTION_max] = extreme,
        [ACTION_dp4a] = dot_product,
        [ACTION_dp2a] = dot_product,
    };
    return meanings[action];
}
