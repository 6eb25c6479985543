/* Which bits of a result are unset. Where bits move or are masked, sem itself answers: the action
 * is computed with the unset bits as zeros and as ones, and the bits that differ are unset. */
#include "run/machine/masks.h"
#include "run/observe/unset.h"

enum spreading {
    SPREAD_TO_ALL,
    SPREAD_AS_COMPUTED,
    SPREAD_UPWARD, /* through carries */
    SPREAD_IN_HALVES,
};

struct operands {
    struct lanes words[MAX_INPUTS][MAX_WORDS];
};

static bool has_halves(enum type type)
{
    return type_bits(type) == 32 && (type == TYPE_f16x2 || type_class(type) == CLASS_PACKED) &&
           type != TYPE_tf32;
}

static enum spreading spreading_of(const struct decoded *decoded)
{
    bool is_integral = true;
    for (uint32_t i = 0; i < decoded->signature->type_count; i++)
        is_integral &= type_is_integral(decoded->signature->types[i]);
    switch (decoded->action) {
    case ACTION_move:
    case ACTION_permute:
    case ACTION_select:
    case ACTION_select_by_sign:
    case ACTION_and:
    case ACTION_or:
    case ACTION_xor:
    case ACTION_not:
    case ACTION_lop3:
    case ACTION_shf:
    case ACTION_shl:
    case ACTION_shr:
    case ACTION_brev:
    case ACTION_bfe:
    case ACTION_bfi:
    case ACTION_szext:
    case ACTION_convert_pack:
        return SPREAD_AS_COMPUTED;
    case ACTION_convert:
        if (is_integral && !decoded->options.sat)
            return SPREAD_AS_COMPUTED;
        break;
    case ACTION_add:
    case ACTION_sub:
    case ACTION_mul:
    case ACTION_mad:
    case ACTION_neg:
        if (is_integral)
            return SPREAD_UPWARD;
        break;
    default:
        break;
    }
    return decoded->output_count == 1 && has_halves(decoded->outputs->type) ? SPREAD_IN_HALVES
                                                                            : SPREAD_TO_ALL;
}

static uint32_t meaningful_bits(enum type type)
{
    return type_bits(type) < 32 ? (UINT32_C(1) << type_bits(type)) - 1 : UINT32_MAX;
}

/* With the unset bits of the inputs in `raised` as ones, and of the others as zeros. */
static void probe(const struct issue *issue, const struct operands *unset, uint32_t raised,
                  struct operands *results)
{
    const struct step *step = issue->step;
    struct operands inputs;
    struct ports ports;
    for (unsigned i = 0; i < MAX_INPUTS; i++)
        ports.in[i] = inputs.words[i];
    for (unsigned i = 0; i < MAX_OUTPUTS; i++)
        ports.out[i] = results->words[i];
    for (unsigned i = 0; i < step->input_count; i++) {
        for (unsigned word = 0; word < step->in_words[i]; word++) {
            const struct lanes *value = slot_at(issue, step->in[i] + word),
                               *bits = &unset->words[i][word];
            uint32_t ones = -(raised >> i & 1);
            EACH_LANE (lane)
                inputs.words[i][word].lane[lane] =
                    (value->lane[lane] & ~bits->lane[lane]) | (bits->lane[lane] & ones);
        }
    }
    step->operation.compute(&step->operation, &ports);
}

static void add_differences(const struct issue *issue, const struct operands *unset,
                            uint32_t raised, const struct operands *low,
                            struct operands *differences)
{
    const struct step *step = issue->step;
    struct operands high;
    probe(issue, unset, raised, &high);
    for (unsigned i = 0; i < step->output_count; i++)
        for (unsigned word = 0; word < step->out_words[i]; word++)
            EACH_LANE (lane)
                differences->words[i][word].lane[lane] |=
                    low->words[i][word].lane[lane] ^ high.words[i][word].lane[lane];
}

static void spread(enum spreading spreading, struct lanes *words, unsigned count)
{
    for (unsigned word = 0; word < count; word++) {
        EACH_LANE (lane) {
            uint32_t bits = words[word].lane[lane];
            if (spreading == SPREAD_UPWARD)
                bits = word && words[word - 1].lane[lane] ? UINT32_MAX : bits | -bits;
            else if (spreading == SPREAD_IN_HALVES)
                bits = (bits & 0xffff ? 0xffffU : 0) | (bits >> 16 ? 0xffff0000U : 0);
            words[word].lane[lane] = bits;
        }
    }
}

void propagate_unset(const struct issue *issue)
{
    const struct step *step = issue->step;
    struct operands unset, low, differences;
    struct unset_origin origin = {0};
    uint32_t tainted_inputs = 0, tainted_lanes = 0;
    for (unsigned i = step->input_count; i--;) {
        uint32_t meaningful = meaningful_bits(step->decoded->inputs[i].type);
        for (unsigned word = 0; word < step->in_words[i]; word++) {
            struct lanes *bits = &unset.words[i][word];
            get_unset_bits(issue->frame, step->in[i] + word, bits);
            EACH_LANE (lane)
                bits->lane[lane] &= meaningful;
            uint32_t lanes = lanes_other_than(bits, 0) & issue->lanes;
            if (lanes)
                origin = origin_of(issue->frame, step->in[i] + word);
            tainted_inputs |= lanes ? lane_bit(i) : 0;
            tainted_lanes |= lanes;
        }
    }
    enum spreading spreading = spreading_of(step->decoded);
    origin.is_computed |= spreading != SPREAD_AS_COMPUTED;
    for (unsigned i = 0; i < step->output_count; i++)
        for (unsigned word = 0; word < step->out_words[i]; word++)
            EACH_LANE (lane)
                differences.words[i][word].lane[lane] =
                    spreading == SPREAD_TO_ALL ? spread_bit(tainted_lanes, lane) : 0;
    if (spreading != SPREAD_TO_ALL && tainted_inputs) {
        probe(issue, &unset, 0, &low);
        add_differences(issue, &unset, tainted_inputs, &low, &differences);
        EACH_LANE_OF (input, tainted_inputs & (tainted_inputs - 1) ? tainted_inputs : 0)
            add_differences(issue, &unset, lane_bit(input), &low, &differences);
    }
    for (unsigned i = 0; i < step->output_count; i++) {
        spread(spreading, differences.words[i], step->out_words[i]);
        for (unsigned word = 0; word < step->out_words[i]; word++)
            mark_unset_bits(issue, step->out[i] + word, &differences.words[i][word], origin);
    }
}
