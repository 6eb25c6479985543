/* set and setp on one value. The constants are the result for each outcome. */
#include "sem/formats.h"
#include "sem/relation.h"
#include "sem/vector/lanewise.h"

#define ORDERED(otherwise) blend(a < b, k.word[LESS], blend(a == b, k.word[EQUAL], otherwise))
#define COMPARE_INTEGERS(T) BINARY(compare_##T, u32, T, T, ORDERED(k.word[GREATER]))
#define COMPARE_REALS(T)                                                                           \
    BINARY(compare_##T, u32, T, T, ORDERED(blend(a > b, k.word[GREATER], k.word[UNORDERED])))

COMPARE_INTEGERS(u16)
COMPARE_INTEGERS(s16)
COMPARE_INTEGERS(u32)
COMPARE_INTEGERS(s32)
COMPARE_REALS(f16)
COMPARE_REALS(bf16)
COMPARE_REALS(f32)
COMPARE_REALS(ftz)
COMPARE_REALS(f64)

/* Flipping the sign bits makes a signed order the unsigned one. */
static ALWAYS_INLINE uint32_t order_words(struct words x, struct words y, uint32_t flip,
                                          struct constants k)
{
    uint32_t a = blend(x.high == y.high, x.low, x.high ^ flip);
    uint32_t b = blend(x.high == y.high, y.low, y.high ^ flip);
    return ORDERED(k.word[GREATER]);
}

BINARY(compare_u64, u32, words, words, order_words(a, b, 0, k))
BINARY(compare_s64, u32, words, words, order_words(a, b, UINT32_C(1) << 31, k))

static compute_function *comparison_of(enum type type, bool ftz)
{
    if (type_is_integral(type) && type_bits(type) >= 16)
        return BY_INTEGER_TYPE(compare, type);
    if (type == TYPE_f32)
        return ftz ? BEST(compare_ftz) : BEST(compare_f32);
    if (type == TYPE_f16 && !ftz)
        return BEST(compare_f16);
    return type == TYPE_bf16 ? BEST(compare_bf16) : type == TYPE_f64 ? BEST(compare_f64) : NULL;
}

/* setp with a predicate to combine, or with a second result for the opposite answer. */
LANE_FUNCTION(compare_and_combine)
{
    const struct decoded *decoded = operation->decoded;
    enum combiner combiner = decoded->options.combiner;
    struct lanes answer;
    operation->inner(operation, &(struct ports){{&answer}, {ports->in[0], ports->in[1]}});
    struct lanes other = combiner ? *ports->in[2] : answer;
    uint32_t table = 0;
    for (unsigned row = 0; row < 4; row++)
        table |= (uint32_t)combine_truths(combiner, row & 1, row >> 1) << row;
    for (unsigned i = decoded->output_count; i--;)
        EACH_LANE (lane)
            ports->out[i]->lane[lane] =
                table >> ((answer.lane[lane] ^ i) | (other.lane[lane] & 1) << 1) & 1;
}

compute_function *choose_compare(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    bool is_setp = decoded->action == ACTION_setp;
    if (!is_setp && (decoded->action != ACTION_set || decoded->options.combiner))
        return NULL;
    enum type result = decoded->outputs->type;
    uint32_t truth = is_setp ? 1 : is_real(result) ? (uint32_t)real_bits(result, 1) : UINT32_MAX;
    for (enum outcome outcome = LESS; outcome <= UNORDERED; outcome++)
        operation->constants.word[outcome] =
            relation_holds(decoded->options.relation, outcome) ? truth : 0;
    operation->inner = comparison_of(decoded->inputs->type, decoded->options.ftz);
    bool has_second_step = decoded->options.combiner || decoded->output_count > 1;
    return operation->inner && has_second_step ? BEST(compare_and_combine) : operation->inner;
}
