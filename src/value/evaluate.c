/* The values that one step writes. */
#include "value/walk.h"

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
    } else if (!(walk->slice.duties[step - walk->flow->steps.items] & DUTY_SHARED)) {
        for (uint32_t i = step_has_guard(step); i < step_use_count(step); i++)
            absorb(&result, value_quantity(walk, uses[i].value));
    }
    if (signature->action == ACTION_active_mask ||
        (has_effect(signature, EFFECT_uniform) && result.variance > VARIES_BY_WARP))
        result.variance = walk->pool->warp_count > 1 ? VARIES_BY_WARP : VARIES_NOT;
    if (reads_signal(signature))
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
    const struct quantity *from = operand_quantity(walk, step, 1);
    enum space space = step->signature->spaces[0];
    bool to_generic = step->signature->action == ACTION_to_generic;
    struct quantity result = *from;
    if (step->signature->action == ACTION_map_to_rank) {
        bool names_variable = from->origin == step;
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
                   : operand_quantity(walk, step, 1);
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
    if (compute_step(walk, step, who))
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
