/* The values that one step writes. */
#include "sem/compute.h"
#include "value/walk.h"

const struct decoded *step_decoded(struct walk *walk, const struct step *step)
{
    const struct decoded **slot = &walk->decodeds[step - walk->flow->steps.items];
    if (!*slot) {
        struct decoded *decoded = arena_alloc(walk->arena, sizeof *decoded);
        decode(walk->arena, walk->tracer->names, walk->flow->function, step->instruction, decoded);
        *slot = decoded;
    }
    return *slot;
}

const struct quantity *value_quantity(struct walk *walk, uint32_t value)
{
    if (walk->values[value])
        return walk->values[value];
    struct quantity anything = unknown(fresh_symbol(walk), VARIES_BY_LANE);
    return keep(walk, &anything);
}

static struct quantity symbol_quantity(const struct flow *flow, const struct step *step,
                                       uint32_t number)
{
    const struct binding *binding = &flow->function->bindings[number];
    if (binding->kind != SYMBOL_VARIABLE && binding->kind != SYMBOL_FUNCTION)
        return unknown(mix(0, number), VARIES_NOT);
    return (struct quantity){.kind = binding->kind == SYMBOL_VARIABLE ? QUANTITY_ADDRESS
                                                                      : QUANTITY_FUNCTION,
                             .base = number,
                             .space = binding->space,
                             .origin = step};
}

static uint32_t value_in(const struct flow *flow, const struct step *step, uint32_t reg)
{
    if (flow->tracks.items[reg].holding == HOLDS_VECTOR)
        return UNKNOWN;
    for (uint32_t i = step->first_use; i < step[1].first_use; i++)
        if (flow->uses.items[i].reg == reg)
            return flow->uses.items[i].value;
    return UNKNOWN;
}

const struct quantity *term_quantity(struct walk *walk, const struct step *step,
                                     const struct term *term)
{
    const struct flow *flow = walk->flow;
    struct quantity result;
    switch (term->kind) {
    case TERM_LITERAL:
        result = number(type_bits(term->type) == 32 ? (int32_t)term->bits : (int64_t)term->bits);
        return keep(walk, &result);
    case TERM_REGISTER: {
        const struct quantity *held = value_quantity(walk, value_in(flow, step, term->binding));
        if (!term->offset)
            return held;
        result = *held;
        break;
    }
    case TERM_SPECIAL:
        result = special_quantity(walk, step, term);
        break;
    case TERM_SYMBOL:
        result = symbol_quantity(flow, step, term->binding);
        break;
    default:
        return value_quantity(walk, term->kind == TERM_CARRY ? value_in(flow, step, flow->carry)
                                                             : UNKNOWN);
    }
    uint64_t offset = (uint64_t)result.known.offset + (uint64_t)term->offset;
    result.known.offset = type_bits(term->type) == 32 ? (int32_t)offset : (int64_t)offset;
    return keep(walk, &result);
}

/* A function's arguments may differ between threads, but nothing says that they do. */
static struct quantity passed(const struct flow *flow, uint32_t binding, int64_t field,
                              const struct step *step)
{
    const struct pointee *pointee = flow->function->bindings[binding].symbol->declaration->pointee;
    enum space space = pointee ? pointee->space : SPACE_NONE;
    return (struct quantity){.kind = space ? QUANTITY_ADDRESS : QUANTITY_PARAMETER,
                             .space = space,
                             .base = binding,
                             .field = (uint16_t)field,
                             .origin = step,
                             .variance = flow->function->is_kernel ? VARIES_NOT : VARIES_BY_LANE,
                             .is_passed = true};
}

void evaluate_parameters(struct walk *walk)
{
    const struct flow *flow = walk->flow;
    for (uint32_t i = UNKNOWN + 1;
         i < flow->values.count && flow->values.items[i].kind == VALUE_PARAMETER; i++) {
        struct quantity value = passed(flow, flow->values.items[i].reg, 0, flow->steps.items);
        if (value_bits(flow, i) < 32)
            value = as_number(&value);
        walk->values[i] = keep(walk, &value);
    }
}

/* An unknown that depends on all that the step reads. */
static struct quantity from_uses(struct walk *walk, const struct step *step)
{
    const struct signature *signature = step->signature;
    struct quantity result = unknown(fresh_symbol(walk), VARIES_NOT);
    const struct use *uses = step_uses(walk->flow, step);
    if (has_effect(signature, EFFECT_barrier))
        return result;
    if (has_effect(signature, EFFECT_varying) || signature->action == ACTION_call) {
        result.variance = walk->pool->thread_count > 1 ? VARIES_BY_LANE : VARIES_NOT;
        result.source = signature->action == ACTION_call ? NULL : step;
    } else {
        for (uint32_t i = step->instruction->guard != NULL; i < step_use_count(step); i++)
            absorb(&result, value_quantity(walk, uses[i].value));
    }
    if (signature->action == ACTION_active_mask ||
        (has_effect(signature, EFFECT_uniform) && result.variance > VARIES_BY_WARP))
        result.variance = walk->pool->warp_count > 1 ? VARIES_BY_WARP : VARIES_NOT;
    if (signature->action == ACTION_atomic ||
        (signature->action == ACTION_load && signature->options.order != ORDER_WEAK))
        result.taints |= TAINT_SIGNAL;
    return result;
}

static const struct quantity *load_parameter(struct walk *walk, const struct step *step)
{
    const struct flow *flow = walk->flow;
    const struct operand *address = &step->instruction->operands[1];
    const struct binding *binding = &flow->function->bindings[address->binding];
    if (address->kind != OPERAND_ADDRESS || !address->binding || binding->kind != SYMBOL_VARIABLE ||
        binding->space != SPACE_param || step->write_count != 1 ||
        type_bits(step->signature->types[0]) < 32)
        return NULL;
    if (binding->symbol->origin != ORIGIN_PARAMETER) {
        const struct quantity *result = walk->values[value_read(flow, step, address)];
        return result && result->kind == QUANTITY_ADDRESS && !address->offset ? result : NULL;
    }
    struct quantity value = passed(flow, address->binding, address->offset, step);
    if (flow->function->is_kernel && !value.space && type_bits(step->signature->types[0]) != 64)
        value = as_number(&value);
    return keep(walk, &value);
}

static const struct quantity *load(struct walk *walk, const struct step *step)
{
    const struct quantity *parameter = load_parameter(walk, step);
    if (parameter || step->write_count != 1)
        return parameter;
    struct quantity result = from_uses(walk, step);
    enum type type = step->signature->types[0];
    enum space space = step->signature->spaces[0];
    /* Each thread has its own stack, and a function its own arguments. */
    if (!space || space == SPACE_local ||
        (space == SPACE_param && !walk->flow->function->is_kernel))
        result.variance = walk->pool->thread_count > 1 ? VARIES_BY_LANE : VARIES_NOT;
    if (type_class(type) == CLASS_UNSIGNED && type_bits(type) < 32)
        result.span = (1U << type_bits(type)) - 1;
    return keep(walk, &result);
}

static struct quantity in_space(struct quantity address, enum space space, bool is_generic,
                                const struct step *step)
{
    if (address.kind == QUANTITY_DESCRIPTOR)
        address = as_number(&address);
    address.kind = QUANTITY_ADDRESS;
    address.space = space;
    address.is_generic = is_generic;
    address.origin = step;
    return address;
}

static const struct quantity *convert_address(struct walk *walk, const struct step *step)
{
    const struct decoded *decoded = step_decoded(walk, step);
    const struct quantity *from = term_quantity(walk, step, decoded->inputs);
    enum space space = step->signature->spaces[0];
    bool to_generic = decoded->action == ACTION_to_generic;
    struct quantity result = *from;
    if (decoded->action == ACTION_map_to_rank) {
        bool names_variable = decoded->inputs->kind == TERM_SYMBOL;
        if (from->space != SPACE_shared || (from->is_generic == !!space && !names_variable))
            return NULL;
        result.is_remote = true;
        result.is_generic = !space;
        return keep(walk, &result);
    }
    /* A wrong conversion is reported where it stands, and not again at each use. */
    if (from->kind == QUANTITY_ADDRESS && (from->space != space || from->is_generic == to_generic))
        return NULL;
    if (from->kind == QUANTITY_FUNCTION || (is_constant(from) && space == SPACE_global))
        return from;
    result = in_space(result, space, to_generic, step);
    return keep(walk, &result);
}

static const struct quantity *returned(struct walk *walk, const struct step *step)
{
    const struct symbol *callee = step_callee(walk->flow, step);
    uint32_t kind = callee ? map_get(&walk->tracer->results, name_key(callee->name)) : 0;
    if (!kind || step->write_count != 2)
        return NULL;
    struct quantity result =
        in_space(from_uses(walk, step), (enum space)(kind / 2), kind % 2, step);
    return keep(walk, &result);
}

const struct quantity *choose_quantity(struct walk *walk, const struct quantity *chooser,
                                       const struct quantity *a, const struct quantity *b,
                                       unsigned bits)
{
    if (!a || !b || a == b)
        return a ? a : b;
    struct quantity result;
    if (is_constant(chooser)) {
        result = chooser->known.offset ? *b : *a;
        inherit(&result, chooser);
    } else if (quantity_hash(a) == quantity_hash(b) && a->kind == b->kind) {
        return a;
    } else if (is_known(chooser) && bits <= 64 &&
               quantity_blend(walk->pool, a, b, threads_where(walk->pool, chooser->known), bits,
                              &result)) {
        inherit(&result, chooser);
    } else {
        result = quantity_either(a, b, fresh_symbol(walk));
        absorb(&result, chooser);
    }
    return keep(walk, &result);
}

static bool is_integral(const struct signature *signature)
{
    for (unsigned i = 0; i < signature->type_count; i++)
        if (type_class(signature->types[i]) > CLASS_SIGNED)
            return false;
    return true;
}

/* Every lane of a shuffle from one lane that all agree on gets the same. */
static void exchange(const struct decoded *decoded, const struct quantity *const *inputs,
                     const struct step *step, struct quantity *result)
{
    bool is_broadcast = decoded->action == ACTION_shuffle &&
                        !has_effect(decoded->signature, EFFECT_varying) &&
                        variance_of(inputs[1]) < VARIES_BY_LANE && is_constant(inputs[2]) &&
                        inputs[2]->known.offset == WARP_SIZE - 1;
    if (decoded->action == ACTION_elect) {
        result->variance = VARIES_BY_LANE;
        result->source = step;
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

static const struct quantity *compute_output(struct walk *walk, const struct step *step,
                                             const struct quantity *const *inputs, uint32_t output,
                                             bool can_compute, unsigned bits)
{
    const struct decoded *decoded = step_decoded(walk, step);
    bool is_plain = decoded->output_count == 1 && !decoded->inputs[0].is_inverted &&
                    (bits == type_bits(decoded->outputs->type) || bits <= 32);
    if (is_plain && decoded->action == ACTION_move && decoded->input_count == 1 &&
        (bits >= 32 || bits == 1))
        return inputs[0];
    if (is_plain && decoded->action == ACTION_select && !can_compute) {
        bool is_inverted = decoded->inputs[2].is_inverted;
        return choose_quantity(walk, inputs[2], inputs[!is_inverted], inputs[is_inverted], bits);
    }
    struct quantity result = {0};
    if (can_compute && bits <= 64 &&
        (bits <= 32 || bits == type_bits(decoded->outputs[output].type)) &&
        compute_known(walk, decoded, inputs, output, bits, &result.known)) {
        for (uint32_t i = 0; i < decoded->input_count; i++)
            inherit(&result, inputs[i]);
        result.source = result.source || !result.known.table ? result.source : step;
        return keep(walk, &result);
    }
    uint64_t symbol = mix((uintptr_t)decoded->signature, output);
    for (uint32_t i = 0; i < decoded->input_count; i++) {
        symbol = mix(symbol + decoded->inputs[i].is_inverted, quantity_hash(inputs[i]));
        absorb(&result, inputs[i]);
    }
    result.term = (is_lane_action(decoded->action) ? symbol : fresh_symbol(walk)) | 1;
    result.span = UNBOUNDED;
    if (!is_lane_action(decoded->action))
        exchange(decoded, inputs, step, &result);
    else if (bits == 1)
        compute_predicate(walk, decoded, inputs, &result);
    else if (is_plain && !can_compute)
        compute_partly_known(walk, decoded, inputs, &result);
    return keep(walk, &result);
}

static bool compute_outputs(struct walk *walk, const struct step *step, const struct presence *who)
{
    const struct flow *flow = walk->flow;
    const struct decoded *decoded = step_decoded(walk, step);
    if (decoded->action == ACTION_unsupported || !decoded->input_count ||
        decoded->input_count > MAX_INPUTS || decoded->output_count > MAX_OUTPUTS)
        return false;
    const struct quantity *inputs[MAX_INPUTS];
    bool can_compute = true;
    for (uint32_t i = 0; i < decoded->input_count; i++) {
        inputs[i] = term_quantity(walk, step, &decoded->inputs[i]);
        can_compute &= is_known(inputs[i]);
    }
    if (!is_lane_action(decoded->action))
        can_compute &= argument_of(decoded, ROLE_mask) &&
                       has_whole_warps(walk, step, who, inputs[decoded->input_count - 1]);
    for (uint32_t value = step->first_write; value < step->first_write + step->write_count;
         value++) {
        uint32_t reg = flow->values.items[value].reg, output = 0;
        while (output < decoded->output_count && decoded->outputs[output].binding != reg)
            output++;
        output -= reg == flow->carry;
        bool is_followed = walk->slice.is_wanted[value] && output < decoded->output_count &&
                           flow->tracks.items[reg].holding == HOLDS_SCALAR;
        walk->values[value] = is_followed ? compute_output(walk, step, inputs, output, can_compute,
                                                           value_bits(flow, value))
                                          : NULL;
    }
    return true;
}

/* Of the first write; null if nothing is known but how it varies. */
static const struct quantity *machine_result(struct walk *walk, const struct step *step)
{
    static const struct quantity success = {.known = {1, NULL}};
    switch (step->signature->action) {
    case ACTION_load:
        return load(walk, step);
    case ACTION_store:
        return step->instruction->operands[0].offset || step->signature->vector
                   ? NULL
                   : term_quantity(walk, step, step_decoded(walk, step)->inputs);
    case ACTION_to_generic:
    case ACTION_from_generic:
    case ACTION_map_to_rank:
        return convert_address(walk, step);
    case ACTION_call:
        return returned(walk, step);
    case ACTION_mbarrier_wait:
        return &success;
    default:
        return NULL;
    }
}

static void evaluate_writes(struct walk *walk, const struct step *step, const struct presence *who)
{
    enum action action = step->signature->action;
    bool is_computed =
        (is_lane_action(action) && (is_integral(step->signature) || action == ACTION_setp)) ||
        action == ACTION_shuffle || action == ACTION_elect;
    if (is_computed && compute_outputs(walk, step, who))
        return;
    for (uint32_t i = 0; i < step->write_count; i++) {
        uint32_t value = step->first_write + i;
        walk->values[value] = i ? NULL : machine_result(walk, step);
        if (!walk->values[value] && walk->slice.is_wanted[value]) {
            struct quantity result = from_uses(walk, step);
            walk->values[value] = keep(walk, &result);
        }
    }
}

/* Null only where nothing was written. */
static const struct quantity *input_quantity(struct walk *walk, uint32_t value)
{
    return value == UNSET ? NULL : value_quantity(walk, value);
}

void evaluate_step(struct walk *walk, const struct step *step, const struct presence *who)
{
    const struct flow *flow = walk->flow;
    evaluate_writes(walk, step, who);
    for (uint32_t merge = step->first_write + step->write_count; merge < step[1].first_write;
         merge++) {
        const struct value *value = &flow->values.items[merge];
        if (!walk->slice.is_wanted[merge])
            continue;
        const uint32_t *inputs = value_inputs(flow, value).items;
        const struct quantity *written = value_quantity(walk, inputs[0]);
        if (value->kind == VALUE_GUARDED)
            walk->values[merge] =
                choose_quantity(walk, guard_quantity(walk, step), input_quantity(walk, inputs[1]),
                                written, value_bits(flow, merge));
        else
            walk->values[merge] = inputs[1] == UNSET ? written : NULL;
    }
}
