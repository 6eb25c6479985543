/* Steps that compute their results from their operands: known, partly known, or only named. */
#include "value/walk.h"

static bool is_integral(const struct signature *signature)
{
    for (unsigned i = 0; i < signature->type_count; i++)
        if (type_class(signature->types[i]) > CLASS_SIGNED)
            return false;
    return true;
}

/* Every lane of a shuffle from one lane that all agree on gets the same. */
static void exchange(const struct computation *at, struct quantity *result)
{
    const struct signature *signature = at->step->signature;
    bool is_broadcast = signature->action == ACTION_shuffle && at->count > 2 &&
                        !has_effect(signature, EFFECT_varying) &&
                        variance_of(at->in[1]) < VARIES_BY_LANE && is_constant(at->in[2]) &&
                        at->in[2]->known.offset == WARP_SIZE - 1;
    if (signature->action == ACTION_elect) {
        result->variance = VARIES_BY_LANE;
        result->source = at->step;
    } else if (is_broadcast && result->variance > VARIES_BY_WARP) {
        result->variance = VARIES_BY_WARP;
    } else {
        result->source = NULL; /* it is as often made to bring the lanes to agree */
    }
}

/* Whether all lanes of each warp that is there run a warp-wide step, as compute_known() takes. */
static bool has_whole_warps(const struct walk *walk, const struct step *step,
                            const struct presence *who, const struct quantity *mask)
{
    if (step->instruction->guard || !is_constant(mask) || mask->known.offset != -1 ||
        shape_has_guessed_rows(&walk->trace->shape))
        return false;
    for (uint32_t i = 0; i < walk->pool->warp_count; i++)
        if (who->threads->warps[i] && who->threads->warps[i] != ALL_LANES)
            return false;
    return true;
}

/* An unknown that is the same wherever this is computed from the same. */
static void name_result(struct walk *walk, const struct computation *at, struct quantity *result)
{
    const struct signature *signature = at->step->signature;
    uint64_t symbol = (uintptr_t)signature + at->variant;
    *result = unknown(0, VARIES_NOT);
    for (uint32_t i = 0; i < at->count; i++) {
        symbol = mix(symbol, quantity_hash(at->in[i]));
        absorb(result, at->in[i]);
    }
    result->term = (is_lane_action(signature->action) ? symbol : fresh_symbol(walk)) | 1;
}

static const struct quantity *compute(struct walk *walk, const struct computation *at,
                                      bool is_known)
{
    enum action action = at->step->signature->action;
    if (at->is_plain && action == ACTION_move && (at->bits >= 32 || at->bits == 1))
        return at->in[0];
    if (at->is_plain && action == ACTION_select && !is_known)
        return choose_quantity(walk, at->in[2], at->in[1], at->in[0], at->bits);
    struct quantity *result = new_quantity(walk);
    if (at->is_plain && at->bits >= 32 && (!is_known || action == ACTION_add) &&
        compute_linear(walk, at, result))
        return result;
    *result = number(0);
    if (is_known && compute_known(walk, at, &result->known)) {
        for (uint32_t i = 0; i < at->count; i++)
            inherit(result, at->in[i]);
        result->source = result->source || !result->known.table ? result->source : at->step;
        return result;
    }
    name_result(walk, at, result);
    if (!is_lane_action(action))
        exchange(at, result);
    else if (at->bits == 1)
        compute_predicate(walk, at, result);
    else if (at->bits >= 32 && !is_known && (at->is_plain || action == ACTION_move))
        compute_partly_known(walk, at, result);
    return result;
}

static bool has_known_inputs(const struct computation *at)
{
    for (uint32_t i = 0; i < at->count; i++)
        if (!is_known(at->in[i]))
            return false;
    return true;
}

/* One register from registers, integers and variables' addresses. */
static bool compute_plain(struct walk *walk, const struct step *step)
{
    const struct instruction *instruction = step->instruction;
    const struct operand *operands = instruction->operands;
    if (step->write_count != 1 || operands->kind != OPERAND_NAME || operands->selector ||
        step->signature->effects || instruction->operand_count - 2 >= MAX_INPUTS)
        return false;
    struct computation at;
    at.step = step;
    at.count = instruction->operand_count - 1;
    at.output = at.variant = 0;
    at.from = operands[1].type;
    at.bits = value_bits(walk->flow, step->first_write);
    at.is_plain = true;
    if (at.bits > 64 || type_bits(at.from) > 64 || at.bits != type_bits(operands->type) ||
        (!step->is_plain && walk->flow->tracks.items[operands->binding].holding != HOLDS_SCALAR))
        return false;
    const struct use *use = step_uses(walk->flow, step);
    for (uint32_t i = 0; i < at.count; i++)
        if (!(at.in[i] = next_quantity(walk, step, &operands[i + 1], &use)))
            return false;
    walk->values[step->first_write] = compute(walk, &at, has_known_inputs(&at));
    return true;
}

/* Which output a value is, or the number of outputs. */
static uint32_t output_of(const struct flow *flow, const struct decoded *decoded, uint32_t value)
{
    uint32_t reg = flow->values.items[value].reg, output = 0;
    while (output < decoded->output_count && decoded->outputs[output].binding != reg)
        output++;
    return flow->tracks.items[reg].holding == HOLDS_SCALAR ? output - (reg == flow->carry)
                                                           : decoded->output_count;
}

static bool compute_decoded(struct walk *walk, const struct step *step, const struct presence *who)
{
    const struct decoded *decoded = step_decoded(walk, step);
    if (decoded->action == ACTION_unsupported || !decoded->input_count ||
        decoded->input_count > MAX_INPUTS || decoded->output_count > MAX_OUTPUTS)
        return false;
    struct computation at = {step, .count = decoded->input_count, .from = decoded->inputs->type};
    uint32_t marks = 0;
    for (uint32_t i = 0; i < at.count; i++) {
        const struct term *term = &decoded->inputs[i];
        if (term->selector_bits || decoded->outputs->selector_bits)
            return false;
        at.in[i] = term_quantity(walk, step, term);
        marks = marks << 2 | (uint32_t)term->is_inverted << 1 | term->is_negated;
    }
    bool is_known =
        has_known_inputs(&at) && (is_lane_action(decoded->action) ||
                                  (argument_of(decoded, ROLE_mask) &&
                                   has_whole_warps(walk, step, who, at.in[at.count - 1])));
    for (uint32_t value = step->first_write; value < step->first_write + step->write_count;
         value++) {
        at.output = output_of(walk->flow, decoded, value);
        at.variant = marks * MAX_OUTPUTS + at.output;
        at.bits = value_bits(walk->flow, value);
        walk->values[value] = NULL;
        if (!walk->slice.is_wanted[value] || at.output == decoded->output_count || at.bits > 64)
            continue;
        unsigned made = type_bits(decoded->outputs[at.output].type);
        at.is_plain = !marks && decoded->output_count == 1 && made == at.bits &&
                      at.count + 1 == step->instruction->operand_count && !step->signature->effects;
        walk->values[value] = compute(walk, &at, is_known && (at.bits <= 32 || made == at.bits));
    }
    return true;
}

bool compute_step(struct walk *walk, const struct step *step, const struct presence *who)
{
    enum action action = step->signature->action;
    if (action == ACTION_shuffle || action == ACTION_elect)
        return compute_decoded(walk, step, who);
    if (!is_lane_action(action) || step->signature->accident || step->signature->tolerated ||
        (action != ACTION_setp && !is_integral(step->signature)))
        return false;
    return compute_plain(walk, step) || compute_decoded(walk, step, who);
}
