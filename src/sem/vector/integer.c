/* Integer arithmetic without saturation. Where the upper bits of a 16-bit value cannot
 * reach the lower ones, the function for 32 bits serves. */
#include "sem/bits.h"
#include "sem/vector/lanewise.h"

static ALWAYS_INLINE struct words sum(struct words a, struct words b)
{
    return words(a.low + b.low, a.high + b.high + (a.low + b.low < a.low));
}

static ALWAYS_INLINE struct words difference(struct words a, struct words b)
{
    return words(a.low - b.low, a.high - b.high - (a.low < b.low));
}

static ALWAYS_INLINE uint32_t high_unsigned(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

static ALWAYS_INLINE uint32_t high_signed(uint32_t a, uint32_t b)
{
    return (uint32_t)((int64_t)(int32_t)a * (int32_t)b >> 32);
}

static ALWAYS_INLINE struct words product(struct words a, struct words b)
{
    return words(a.low * b.low, high_unsigned(a.low, b.low) + a.low * b.high + a.high * b.low);
}

BINARY(add_word, u32, u32, u32, a + b)
BINARY(add_words, words, words, words, sum(a, b))
BINARY(subtract_word, u32, u32, u32, a - b)
BINARY(subtract_words, words, words, words, difference(a, b))
UNARY(negate_word, u32, u32, -a)
UNARY(negate_words, words, words, difference(words(0, 0), a))
UNARY(absolute_s16, s32, s16, a < 0 ? -a : a)
UNARY(absolute_s32, u32, u32, a >> 31 ? -a : a)
UNARY(absolute_s64, u64, u64, a >> 63 ? -a : a)

BINARY(multiply_word, u32, u32, u32, (a * b))
BINARY(multiply_words, words, words, words, product(a, b))
TERNARY(multiply_add_word, u32, u32, u32, u32, (a * b + c))
TERNARY(multiply_add_words, words, words, words, words, sum(product(a, b), c))

BINARY(high_u16, u32, u16, u16, (a * b >> 16))
BINARY(high_s16, s32, s16, s16, (a * b >> 16))
BINARY(high_u32, u32, u32, u32, high_unsigned(a, b))
BINARY(high_s32, u32, u32, u32, high_signed(a, b))
BINARY(high_u64, u64, u64, u64, (uint64_t)((uint128)a *b >> 64))
BINARY(high_s64, s64, s64, s64, (int64_t)((int128)a *b >> 64))

BINARY(wide_u16, u32, u16, u16, (a * b))
BINARY(wide_s16, s32, s16, s16, (a * b))
BINARY(wide_u32, u64, u32, u32, ((uint64_t)a * b))
BINARY(wide_s32, s64, s32, s32, ((int64_t)a * b))
TERNARY(wide_add_u32, u64, u32, u32, u64, ((uint64_t)a * b + c))
TERNARY(wide_add_s32, u64, s32, s32, u64, (uint64_t)((int64_t)a *b) + c)

BINARY(low24_u32, u32, u32, u32, (a & 0xffffff) * (b & 0xffffff))
BINARY(low24_s32, u32, u32, u32,
       (uint32_t)((int32_t)(a << 8) >> 8) * (uint32_t)((int32_t)(b << 8) >> 8))

/* k.word[0] is 1 for max. */
#define EXTREME(T) BINARY(extreme_##T, T, T, T, (a < b) != k.word[0] ? a : b)
EXTREME(u16)
EXTREME(s16)
EXTREME(u32)
EXTREME(s32)
EXTREME(u64)
EXTREME(s64)

/* Vectors have no integer division, but that of doubles is exact enough for 32 bits. */
static ALWAYS_INLINE uint32_t unsigned_quotient(uint32_t a, uint32_t b)
{
    uint32_t by_two_or_more = (uint32_t)(int32_t)((double)a / (b | (uint32_t)(b < 2) << 1));
    return blend(b == 1, a, by_two_or_more);
}

/* Negates the value if `sign` is negative. */
static ALWAYS_INLINE uint32_t with_sign_of(uint32_t sign, uint32_t value)
{
    return blend(sign >> 31, -value, value);
}

static ALWAYS_INLINE uint32_t signed_quotient(uint32_t a, uint32_t b)
{
    return with_sign_of(a ^ b, unsigned_quotient(with_sign_of(a, a), with_sign_of(b, b)));
}

BINARY(divide_u32, u32, u32, u32, blend(b, unsigned_quotient(a, b), UINT32_MAX))
BINARY(divide_s32, u32, u32, u32, blend(b, signed_quotient(a, b), UINT32_MAX))
BINARY(remainder_u32, u32, u32, u32, blend(b, a - unsigned_quotient(a, b) * b, UINT32_MAX))
BINARY(remainder_s32, u32, u32, u32, blend(b, a - signed_quotient(a, b) * b, UINT32_MAX))

/* Not vectorized, but much faster than 128 bits. */
static ALWAYS_INLINE uint64_t long_quotient(uint64_t a, uint64_t b, bool is_signed)
{
    if (!is_signed)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

BINARY(divide_long, u64, u64, u64, b ? long_quotient(a, b, k.word[0]) : UINT64_MAX)
BINARY(remainder_long, u64, u64, u64, b ? a - long_quotient(a, b, k.word[0]) * b : UINT64_MAX)

static compute_function *choose_division(struct operation *operation, enum type type)
{
    bool is_remainder = operation->decoded->action == ACTION_rem;
    operation->constants.word[0] = is_signed_type(type);
    if (type_bits(type) == 64)
        return is_remainder ? BEST(remainder_long) : BEST(divide_long);
    if (type == TYPE_u32)
        return is_remainder ? BEST(remainder_u32) : BEST(divide_u32);
    if (type == TYPE_s32)
        return is_remainder ? BEST(remainder_s32) : BEST(divide_s32);
    return NULL;
}

static compute_function *choose_multiply(enum product_part part, enum type type)
{
    if (part == PART_LOW)
        return BY_WORDS(type, multiply_word, multiply_words);
    if (part == PART_HIGH)
        return BY_INTEGER_TYPE(high, type);
    if (type_bits(type) == 16)
        return type == TYPE_s16 ? BEST(wide_s16) : BEST(wide_u16);
    return type == TYPE_s32 ? BEST(wide_s32) : BEST(wide_u32);
}

static compute_function *choose_multiply_add(enum product_part part, enum type type)
{
    if (part == PART_LOW)
        return BY_WORDS(type, multiply_add_word, multiply_add_words);
    if (part == PART_WIDE && type_bits(type) == 32)
        return type == TYPE_s32 ? BEST(wide_add_s32) : BEST(wide_add_u32);
    return NULL;
}

/* add, sub and mad of 32 bits that take or give the carry. The inner function has the product. */
LANE_FUNCTION(add_with_carry)
{
    const struct decoded *decoded = operation->decoded;
    unsigned last = decoded->input_count - 1;
    bool takes_carry = decoded->inputs[last].kind == TERM_CARRY;
    uint32_t complement = decoded->action == ACTION_sub ? UINT32_MAX : 0;
    struct lanes product, dropped;
    if (operation->inner)
        operation->inner(operation, &(struct ports){{&product}, {ports->in[0], ports->in[1]}});
    const struct lanes *first = operation->inner ? &product : ports->in[0];
    const struct lanes *second = ports->in[last - takes_carry];
    struct lanes *flag = decoded->output_count > 1 ? ports->out[1] : &dropped;
    EACH_LANE (lane) {
        uint32_t a = first->lane[lane], partial = a + (second->lane[lane] ^ complement);
        uint32_t total =
            partial + (blend(takes_carry, ports->in[last]->lane[lane], complement) & 1);
        ports->out[0]->lane[lane] = total;
        flag->lane[lane] = (partial < a) | (total < partial);
    }
}

compute_function *choose_integer(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    enum type type = decoded->inputs->type;
    if (!type_is_integer(type) || decoded->options.sat || decoded->options.relu)
        return NULL;
    if (has_effect(decoded->signature, EFFECT_carry_in) ||
        has_effect(decoded->signature, EFFECT_carry_out)) {
        if (decoded->action == ACTION_mad)
            operation->inner = choose_multiply(decoded->options.part, type);
        return type_bits(type) == 32 ? BEST(add_with_carry) : NULL;
    }
    switch (decoded->action) {
    case ACTION_add:
        return BY_WORDS(type, add_word, add_words);
    case ACTION_sub:
        return BY_WORDS(type, subtract_word, subtract_words);
    case ACTION_neg:
        return BY_WORDS(type, negate_word, negate_words);
    case ACTION_abs:
        return BY_WIDTH(type, absolute_s16, absolute_s32, absolute_s64);
    case ACTION_mul:
        return choose_multiply(decoded->options.part, type);
    case ACTION_mad:
        return choose_multiply_add(decoded->options.part, type);
    case ACTION_min:
    case ACTION_max:
        operation->constants.word[0] = decoded->action == ACTION_max;
        return BY_INTEGER_TYPE(extreme, type);
    case ACTION_mul24:
        if (decoded->options.part != PART_LOW)
            return NULL;
        return type == TYPE_s32 ? BEST(low24_s32) : BEST(low24_u32);
    case ACTION_div:
    case ACTION_rem:
        return choose_division(operation, type);
    default:
        return NULL;
    }
}
