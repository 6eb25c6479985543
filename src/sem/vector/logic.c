/* Bitwise logic and shifts, in all their forms, and the bit fields of 32 bits. */
#include "sem/relation.h"
#include "sem/vector/lanewise.h"

BINARY(and_word, u32, u32, u32, (a & b))
BINARY(and_words, words, words, words, words((a.low & b.low), (a.high & b.high)))
BINARY(or_word, u32, u32, u32, a | b)
BINARY(or_words, words, words, words, words(a.low | b.low, a.high | b.high))
BINARY(xor_word, u32, u32, u32, a ^ b)
BINARY(xor_words, words, words, words, words(a.low ^ b.low, a.high ^ b.high))
UNARY(not_predicate, u32, u32, a ^ 1)
UNARY(not_word, u32, u32, ~a)
UNARY(not_words, words, words, words(~a.low, ~a.high))
UNARY(is_zero16, u32, u16, !a)
UNARY(is_zero32, u32, u32, !a)
UNARY(is_zero64, words, words, words(!(a.low | a.high), 0))

/* Bit 4a + 2b + c of the table is the answer. This looks up c in two of them. */
static ALWAYS_INLINE uint32_t by_pair(uint32_t c, uint32_t pair)
{
    return by_mask(c, -(pair >> 1 & 1), -(pair & 1));
}

static ALWAYS_INLINE uint32_t look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table)
{
    return by_mask(a, by_mask(b, by_pair(c, table >> 6), by_pair(c, table >> 4)),
                   by_mask(b, by_pair(c, table >> 2), by_pair(c, table)));
}

TERNARY(lop3, u32, u32, u32, u32, look_up(a, b, c, k.word[0]))

static void lop3_and_test(const struct operation *operation, const struct ports *ports)
{
    BEST(lop3)(operation, ports);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        ports->out[1]->lane[lane] =
            combine_truths(operation->decoded->options.combiner, ports->out[0]->lane[lane],
                           ports->in[4]->lane[lane]);
}

/* These take any count: one that is too large shifts everything out. */
static ALWAYS_INLINE uint32_t left(uint32_t value, uint32_t count)
{
    return blend(count < 32, value << (count & 31), 0);
}

static ALWAYS_INLINE uint32_t right(uint32_t value, uint32_t count)
{
    return blend(count < 32, value >> (count & 31), 0);
}

static ALWAYS_INLINE uint32_t at_most(uint32_t value, uint32_t limit)
{
    return value < limit ? value : limit;
}

static ALWAYS_INLINE int32_t right_signed(int32_t value, uint32_t count)
{
    return value >> at_most(count, 31);
}

/* The upper word of high:low after a shift left, and the lower one after a shift right. */
static ALWAYS_INLINE uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t count)
{
    return left(high, count) | right(low, 32 - count) | left(low, count - 32);
}

static ALWAYS_INLINE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t count)
{
    return right(low, count) | left(high, 32 - count) | right(high, count - 32);
}

/* Inverting a negative value before and after fills it with ones. */
static ALWAYS_INLINE struct words right_filled(struct words a, uint32_t count, uint32_t fill)
{
    return words(funnel_right(a.low ^ fill, a.high ^ fill, count) ^ fill,
                 right(a.high ^ fill, count) ^ fill);
}

BINARY(shift_left_word, u32, u32, u32, left(a, b))
BINARY(shift_left_words, words, words, u32, words(left(a.low, b), funnel_left(a.low, a.high, b)))
BINARY(shift_right_u16, u32, u16, u32, right(a, b))
BINARY(shift_right_s16, s32, s16, u32, right_signed(a, b))
BINARY(shift_right_u32, u32, u32, u32, right(a, b))
BINARY(shift_right_s32, s32, s32, u32, right_signed(a, b))
BINARY(shift_right_u64, words, words, u32, right_filled(a, b, 0))
BINARY(shift_right_s64, words, words, u32, right_filled(a, b, -(a.high >> 31)))

/* k.word[0] is the part of the count that is kept: 5 bits for .wrap, and all for .clamp. */
TERNARY(shift_pair_left, u32, u32, u32, u32, funnel_left(a, b, at_most((c & k.word[0]), 32)))
TERNARY(shift_pair_right, u32, u32, u32, u32, funnel_right(a, b, at_most((c & k.word[0]), 32)))

static ALWAYS_INLINE uint32_t signed_field(int32_t value, uint32_t position, uint32_t length)
{
    uint32_t spare = 32 - at_most(length, 32);
    uint32_t at_top = left((uint32_t)right_signed(value, position), spare);
    return (uint32_t)right_signed((int32_t)at_top, spare);
}

TERNARY(extract_u32, u32, u32, u32, u32, right(a, (b & 0xff)) & ~left(UINT32_MAX, (c & 0xff)))
TERNARY(extract_s32, u32, s32, u32, u32, signed_field(a, (b & 0xff), (c & 0xff)))

LANE_FUNCTION(insert_field)
{
    EACH_LANE (lane) {
        uint32_t position = ports->in[2]->lane[lane] & 0xff,
                 length = ports->in[3]->lane[lane] & 0xff;
        ports->out[0]->lane[lane] =
            by_mask(left(~left(UINT32_MAX, length), position),
                    left(ports->in[0]->lane[lane], position), ports->in[1]->lane[lane]);
    }
}

/* One instruction of the host for each lane. */
UNARY(count_ones, s32, u32, __builtin_popcount(a))
UNARY(count_leading_zeros, s32, u32, __builtin_clzll((uint64_t)a << 1 | 1) - 31)

compute_function *choose_logic(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    enum type type = decoded->inputs->type;
    switch (decoded->action) {
    case ACTION_and:
        return BY_WORDS(type, and_word, and_words);
    case ACTION_or:
        return BY_WORDS(type, or_word, or_words);
    case ACTION_xor:
        return BY_WORDS(type, xor_word, xor_words);
    case ACTION_not:
        return type == TYPE_pred ? BEST(not_predicate) : BY_WORDS(type, not_word, not_words);
    case ACTION_cnot:
        return BY_WIDTH(type, is_zero16, is_zero32, is_zero64);
    case ACTION_lop3:
        operation->constants.word[0] = (uint32_t)decoded->inputs[3].bits;
        return decoded->output_count > 1 ? lop3_and_test : BEST(lop3);
    case ACTION_shl:
        return BY_WORDS(type, shift_left_word, shift_left_words);
    case ACTION_shr:
        return BY_INTEGER_TYPE(shift_right, type);
    case ACTION_shf:
        operation->constants.word[0] = has_modifier(decoded->signature, MOD_wrap) ? 31 : UINT32_MAX;
        return has_modifier(decoded->signature, MOD_l) ? BEST(shift_pair_left)
                                                       : BEST(shift_pair_right);
    case ACTION_bfe:
        return type == TYPE_u32 ? BEST(extract_u32) : type == TYPE_s32 ? BEST(extract_s32) : NULL;
    case ACTION_popc:
        return type == TYPE_b32 ? BEST(count_ones) : NULL;
    case ACTION_clz:
        return type == TYPE_b32 ? BEST(count_leading_zeros) : NULL;
    case ACTION_bfi:
        return type == TYPE_b32 ? BEST(insert_field) : NULL;
    default:
        return NULL;
    }
}
