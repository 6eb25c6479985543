/* mov with its packing and unpacking, selp and prmt. */
#include "sem/bits.h"
#include "sem/vector/lanewise.h"

UNARY(copy_word, u32, u32, a)
UNARY(copy_words, words, words, a)
BINARY(pack_halves, u32, u16, u32, a | b << 16)
BINARY(pack_words, words, u32, u32, words(a, b))

LANE_FUNCTION(unpack_halves)
{
    EACH_LANE (lane) {
        uint32_t whole = ports->in[0]->lane[lane];
        ports->out[0]->lane[lane] = whole & 0xffff;
        ports->out[1]->lane[lane] = whole >> 16;
    }
}

LANE_FUNCTION(unpack_words)
{
    EACH_LANE (lane) {
        struct words whole = load_words(ports->in[0], lane);
        ports->out[0]->lane[lane] = whole.low;
        ports->out[1]->lane[lane] = whole.high;
    }
}

/* Any mov: the inputs, in a row from the lowest bit, are cut into the outputs. */
static void repack(const struct operation *operation, const struct ports *ports)
{
    const struct decoded *decoded = operation->decoded;
    unsigned from = type_bits(decoded->inputs->type), to = type_bits(decoded->outputs->type);
    uint32_t from_mask = (uint32_t)low_bits(UINT32_MAX, from),
             to_mask = (uint32_t)low_bits(UINT32_MAX, to);
    struct lanes row[4] = {0};
    for (unsigned bit = 0; bit < from * decoded->input_count; bit += from < 32 ? from : 32) {
        const struct lanes *part = &ports->in[bit / from][bit % from / 32];
        EACH_LANE (lane)
            row[bit / 32].lane[lane] |= (part->lane[lane] & from_mask) << bit % 32;
    }
    for (unsigned bit = 0; bit < to * decoded->output_count; bit += to < 32 ? to : 32) {
        struct lanes *part = &ports->out[bit / to][bit % to / 32];
        EACH_LANE (lane)
            part->lane[lane] = row[bit / 32].lane[lane] >> bit % 32 & to_mask;
    }
}

static compute_function *choose_mov(const struct decoded *decoded)
{
    unsigned inputs = decoded->input_count, outputs = decoded->output_count;
    unsigned bits = inputs * type_bits(decoded->inputs->type);
    if (bits != outputs * type_bits(decoded->outputs->type) || bits > 128)
        return NULL;
    if (inputs == 1 && outputs == 1 && bits <= 64)
        return bits == 64 ? BEST(copy_words) : BEST(copy_word);
    if (inputs * outputs != 2 || (bits != 32 && bits != 64))
        return repack;
    if (inputs == 2)
        return bits == 64 ? BEST(pack_words) : BEST(pack_halves);
    return bits == 64 ? BEST(unpack_words) : BEST(unpack_halves);
}

TERNARY(select_word, u32, u32, u32, u32, c ? a : b)
TERNARY(select_words, words, words, words, u32,
        words(blend(c, a.low, b.low), blend(c, a.high, b.high)))

/* prmt has four bits for each byte of its result: three number a byte of b:a, and the fourth asks
 * for that byte's sign instead. A plan says the same in masks of the result's bytes. */
enum { TURNS_ONCE, TURNS_TWICE, COMES_FROM_B, TAKES_SIGN };

static ALWAYS_INLINE uint32_t bytes_with_bit(uint32_t bytes, unsigned bit)
{
    return (bytes >> bit & 0x01010101) * 0xff;
}

static ALWAYS_INLINE struct constants plan_of(uint32_t selectors)
{
    uint32_t halves = (selectors & 0xff) | (selectors & 0xff00) << 8;
    uint32_t bytes = (halves | halves << 4) & 0x0f0f0f0f, turns = 0x13121110 - bytes;
    return (struct constants){{bytes_with_bit(turns, 0), bytes_with_bit(turns, 1),
                               bytes_with_bit(bytes, 2), bytes_with_bit(bytes, 3)}};
}

static ALWAYS_INLINE uint32_t turn_bytes(uint32_t x, uint32_t once, uint32_t twice)
{
    return by_mask(twice, by_mask(once, x << 24 | x >> 8, x << 16 | x >> 16),
                   by_mask(once, x << 8 | x >> 24, x));
}

static ALWAYS_INLINE uint32_t pick_bytes(uint32_t a, uint32_t b, struct constants plan)
{
    uint32_t once = plan.word[TURNS_ONCE], twice = plan.word[TURNS_TWICE];
    uint32_t picked =
        by_mask(plan.word[COMES_FROM_B], turn_bytes(b, once, twice), turn_bytes(a, once, twice));
    return by_mask(plan.word[TAKES_SIGN], bytes_with_bit(picked, 7), picked);
}

BINARY(permute_as_planned, u32, u32, u32, pick_bytes(a, b, k))
TERNARY(permute, u32, u32, u32, u32, pick_bytes(a, b, plan_of(c)))
TERNARY(permute_by_mode, u32, u32, u32, u32,
        pick_bytes(a, b, plan_of(blend(c & 2, k.word[1], k.word[0]) >> (c & 1) * 16)))

static compute_function *choose_permute(struct operation *operation)
{
    /* A mode is four sets of selectors, for c = 3 down to c = 0. */
    static const struct {
        enum modifier name;
        uint64_t selectors;
    } modes[] = {
        {MOD_f4e, 0x6543543243213210}, {MOD_b4e, 0x0123701267015670},
        {MOD_rc8, 0x3333222211110000}, {MOD_ecl, 0x3333322232113210},
        {MOD_ecr, 0x3210221011100000}, {MOD_rc16, 0x3232101032321010},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (has_modifier(operation->decoded->signature, modes[i].name)) {
            operation->constants = (struct constants){
                {(uint32_t)modes[i].selectors, (uint32_t)(modes[i].selectors >> 32)}};
            return BEST(permute_by_mode);
        }
    }
    const struct term *selectors = &operation->decoded->inputs[2];
    if (selectors->kind != TERM_LITERAL)
        return BEST(permute);
    operation->constants = plan_of((uint32_t)selectors->bits);
    return BEST(permute_as_planned);
}

compute_function *choose_move(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    switch (decoded->action) {
    case ACTION_move:
        return choose_mov(decoded);
    case ACTION_select:
        return BY_WORDS(decoded->outputs->type, select_word, select_words);
    case ACTION_permute:
        return choose_permute(operation);
    default:
        return NULL;
    }
}
