/* Counting bits, and bit fields. The plain logic and the shifts are in vector/logic.c alone. */
#include "sem/bits.h"
#include "sem/scalar.h"

enum { NOT_FOUND = -1 };

static uint64_t count_ones(struct scalars *x)
{
    return (uint64_t)__builtin_popcountll(x->a);
}

static unsigned significant_bits(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint64_t count_leading_zeros(struct scalars *x)
{
    return x->bits - significant_bits(x->a);
}

static uint64_t find_highest(struct scalars *x)
{
    unsigned count = significant_bits(number_of(x->a, x->is_signed) < 0 ? ~x->a : x->a);
    if (!count)
        return (uint64_t)NOT_FOUND;
    return is_written(x, MOD_shiftamt) ? x->bits - count : count - 1;
}

static uint64_t find_nth(struct scalars *x)
{
    int64_t wanted = (int32_t)x->c, step = wanted < 0 ? -1 : 1;
    if (!wanted)
        return x->b < 32 && x->a >> x->b & 1 ? x->b : (uint64_t)NOT_FOUND;
    for (uint64_t position = x->b; position < 32; position += (uint64_t)step)
        if (x->a >> position & 1 && !(wanted -= step))
            return position;
    return (uint64_t)NOT_FOUND;
}

static uint64_t reverse(struct scalars *x)
{
    return reverse_bits(x->a, x->bits);
}

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

/* The manual takes the low byte of a position or a length. GPUs do so only for 32 bits. */
static uint64_t field_operand(const struct scalars *x, uint64_t value)
{
    return x->bits == 32 ? value & 0xff : value;
}

static uint64_t extract_field(struct scalars *x)
{
    int128 shifted = number_of(x->a, x->is_signed) >> at_most(field_operand(x, x->b), 64);
    return extend((uint64_t)shifted, at_most(field_operand(x, x->c), 64), x->is_signed);
}

static uint64_t insert_field(struct scalars *x)
{
    uint64_t position = field_operand(x, x->c);
    if (position >= x->bits)
        return x->b;
    uint64_t mask = low_bits(UINT64_MAX, field_operand(x, x->d)) << position;
    return (x->a << position & mask) | (x->b & ~mask);
}

static uint64_t clamp_or_wrap(const struct scalars *x, uint64_t count)
{
    return is_written(x, MOD_clamp) ? at_most(count, 32) : count % 32;
}

static uint64_t extend_low_bits(struct scalars *x)
{
    return extend(x->a, clamp_or_wrap(x, x->b), x->is_signed);
}

static uint64_t make_mask(struct scalars *x)
{
    return low_bits(UINT64_MAX, clamp_or_wrap(x, x->b)) << clamp_or_wrap(x, x->a);
}

scalar_function *logic_meaning(enum action action)
{
    static scalar_function *const meanings[ACTION_COUNT] = {
        [ACTION_popc] = count_ones,    [ACTION_clz] = count_leading_zeros,
        [ACTION_bfind] = find_highest, [ACTION_fns] = find_nth,
        [ACTION_brev] = reverse,       [ACTION_bfe] = extract_field,
        [ACTION_bfi] = insert_field,   [ACTION_szext] = extend_low_bits,
        [ACTION_bmsk] = make_mask,
    };
    return meanings[action];
}
