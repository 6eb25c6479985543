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

/* Three bits of the selector number a byte of b:a, and the fourth asks for its sign instead. */
static ALWAYS_INLINE uint32_t pick_byte(uint32_t a, uint32_t b, uint32_t selector)
{
    int32_t at_top = (int32_t)(blend(selector & 4, b, a) << (~selector & 3) * 8);
    return blend(selector & 8, (uint32_t)(at_top >> 31), (uint32_t)at_top) >> 24;
}

static ALWAYS_INLINE uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t selectors)
{
    return pick_byte(a, b, selectors) | pick_byte(a, b, selectors >> 4) << 8 |
           pick_byte(a, b, selectors >> 8) << 16 | pick_byte(a, b, selectors >> 12) << 24;
}

TERNARY(permute, u32, u32, u32, u32, pick_bytes(a, b, c))
TERNARY(permute_by_mode, u32, u32, u32, u32,
        pick_bytes(a, b, blend(c & 2, k.word[1], k.word[0]) >> (c & 1) * 16))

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
    return BEST(permute);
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
