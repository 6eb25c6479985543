/* Puts each term of an instruction in a slot. */
#include "run/program/lower.h"
#include "run/steps/values.h"

struct term_lowering {
    struct lowering *lowering;
    const struct step *step;
    bool is_control;
    const char *unsupported;
};

static struct step *add_value_step(struct lowering *lowering, const struct step *user,
                                   handler *perform, const struct value_plan *plan, uint32_t slot)
{
    struct step *step = VECTOR_PUSH(lowering->program->job, lowering->steps);
    *step = (struct step){.kind = STEP_PLAIN,
                          .is_guard_inverted = user->is_guard_inverted,
                          .is_value = true,
                          .guard = user->guard,
                          .out = {slot},
                          .site = NO_INDEX,
                          .perform = perform,
                          .decoded = user->decoded,
                          .plan = arena_copy(&lowering->program->arena, plan, sizeof *plan),
                          .routine = user->routine,
                          .span = user->span};
    return step;
}

static struct step *made_by(struct term_lowering *state, handler *perform, struct value_plan plan)
{
    uint32_t slot = scratch_slot(state->lowering, plan.words, state->is_control);
    return add_value_step(state->lowering, state->step, perform, &plan, slot);
}

static uint32_t refused(struct term_lowering *state, const struct binding *binding, const char *why)
{
    struct lowering *lowering = state->lowering;
    state->unsupported =
        arena_printf(&lowering->program->arena, "it names '%s', and %s",
                     name_text(&lowering->routine->unit->names, binding->symbol->name), why);
    return constant_slot(lowering, 0, MAX_WORDS);
}

static uint32_t special_slot(struct term_lowering *state, const struct term *term, uint32_t words,
                             uint64_t offset)
{
    const struct binding *binding = &state->lowering->function->bindings[term->binding];
    const char *why = unsupported_special(binding->symbol->special);
    if (why)
        return refused(state, binding, why);
    struct value_plan plan = {words, offset, .special = {binding->symbol->special, term->element}};
    if (binding->member != NO_INDEX)
        plan.special.member = binding->member;
    return made_by(state, special_value, plan)->out[0];
}

static uint32_t variable_slot(struct term_lowering *state, uint32_t index, uint32_t words,
                              uint64_t offset, bool is_generic)
{
    struct lowering *lowering = state->lowering;
    const struct routine *routine = lowering->routine;
    const struct binding *binding = &lowering->function->bindings[index];
    if (lowering->local_of[index] != NO_INDEX) {
        offset += routine->locals[lowering->local_of[index]].address +
                  (is_generic ? window_of(SPACE_local) : 0);
        return made_by(state, local_address, (struct value_plan){words, offset, {{0}}})->out[0];
    }
    offset += is_generic ? window_of(binding->space) : 0;
    if (binding->symbol->origin == ORIGIN_PARAMETER)
        return constant_slot(
            lowering, parameter_address(&routine->kernel_parameters[index - 1], index - 1) + offset,
            words);
    const struct static_variable *variable =
        variable_of(lowering->program, routine->module, binding);
    if (variable->unsupported)
        return refused(state, binding, variable->unsupported);
    if (variable->space != SPACE_shared)
        return constant_slot(lowering, variable_address(variable) + offset, words);
    struct value_plan plan = {words, offset, .variable = variable->index};
    return made_by(state, shared_address, plan)->out[0];
}

static uint32_t symbol_slot(struct term_lowering *state, const struct term *term, uint32_t words,
                            uint64_t offset, bool is_generic)
{
    struct lowering *lowering = state->lowering;
    const struct binding *binding = &lowering->function->bindings[term->binding];
    if (binding->kind == SYMBOL_VARIABLE)
        return variable_slot(state, term->binding, words, offset, is_generic);
    if (binding->kind != SYMBOL_FUNCTION)
        return refused(state, binding, "a label has no address");
    const struct routine *named =
        routine_named(lowering->program, lowering->routine->module, binding->symbol->name);
    bool is_absent = !named->function->has_body && named->function->linkage == LINKAGE_WEAK;
    return constant_slot(lowering, is_absent ? 0 : routine_address(named) + offset, words);
}

static uint32_t sum_slot(struct term_lowering *state, uint32_t base, struct value_plan plan,
                         uint32_t index)
{
    struct step *step = made_by(state, add_offset, plan);
    step->in[0] = base;
    step->in[1] = index;
    return step->out[0];
}

static uint32_t named_register_slot(struct term_lowering *state, const struct term *term)
{
    const struct binding *binding = &state->lowering->function->bindings[term->binding];
    if (term->kind == TERM_REGISTER && binding->symbol->origin == ORIGIN_MODULE)
        return refused(state, binding, "registers of a whole module are not modelled");
    return register_slot(state->lowering, term);
}

static uint32_t value_slot(struct term_lowering *state, const struct term *term)
{
    struct lowering *lowering = state->lowering;
    /* A call's constants meet parameters of any width. */
    uint32_t words = state->step->decoded->action == ACTION_call ? MAX_WORDS : words_of(term->type);
    if (!words || words > MAX_WORDS)
        words = MAX_WORDS;
    if (term->kind == TERM_SINK)
        return scratch_slot(lowering, words, state->is_control);
    if (term->kind == TERM_LITERAL)
        return constant_slot(lowering, term->bits, words);
    if (term->kind == TERM_SPECIAL)
        return special_slot(state, term, words, (uint64_t)term->offset);
    if (term->kind == TERM_SYMBOL)
        return symbol_slot(state, term, words, (uint64_t)term->offset, false);
    uint32_t slot = named_register_slot(state, term), has = register_words(lowering, term->binding);
    if (!term->offset && has >= words_of(term->type))
        return slot;
    return sum_slot(state, slot,
                    (struct value_plan){words, (uint64_t)term->offset, .sum = {.base_words = has}},
                    NO_SLOT);
}

static uint32_t address_slot(struct term_lowering *state, const struct argument *argument,
                             struct slots *slots)
{
    struct lowering *lowering = state->lowering;
    const struct term *base = argument->terms;
    if (base->kind == TERM_LITERAL)
        return constant_slot(lowering, base->bits, 2);
    slots->offset = base->offset;
    if (base->kind == TERM_SPECIAL)
        return special_slot(state, base, 2, 0);
    if (base->kind == TERM_REGISTER) {
        slots->is_narrow = register_words(lowering, base->binding) == 1;
        return named_register_slot(state, base);
    }
    uint32_t slot = symbol_slot(state, base, 2, 0, argument->space == SPACE_NONE);
    if (argument->count == 1)
        return slot;
    const struct term *index = &argument->terms[1];
    struct value_plan plan = {
        2, 0, .sum = {2, words_of(index->type), argument->scale, words_of(index->type) == 1}};
    return sum_slot(state, slot, plan, value_slot(state, index));
}

static bool needs_no_slot(const struct term_lowering *state, const struct argument *argument,
                          const struct term *term)
{
    if (argument->role == ROLE_label || argument->role == ROLE_targets ||
        argument->role == ROLE_prototype)
        return true;
    return state->step->decoded->action == ACTION_call &&
           is_passed_in_memory(state->lowering, term);
}

static struct slots lower_argument(struct term_lowering *state, const struct argument *argument)
{
    uint32_t *terms = new_indexes(&state->lowering->program->arena, argument->count);
    struct slots slots = {.terms = terms};
    if (argument->is_address)
        terms[0] = address_slot(state, argument, &slots);
    for (uint32_t i = 0; !argument->is_address && i < argument->count; i++)
        if (!needs_no_slot(state, argument, &argument->terms[i]))
            terms[i] = value_slot(state, &argument->terms[i]);
    return slots;
}

/* In the order of decoded->inputs and outputs. */
static void fill_ports(struct lowering *lowering, struct step *step)
{
    static const struct term carry = {.kind = TERM_CARRY};
    const struct decoded *decoded = step->decoded;
    uint32_t inputs = 0, outputs = 0;
    for (uint32_t i = 0; i < decoded->count; i++) {
        const struct argument *argument = &decoded->arguments[i];
        for (uint32_t j = 0; j < argument->count; j++) {
            if (argument->access & ACCESS_READ)
                step->in[inputs++] = step->arguments[i].terms[j];
            if (argument->access & ACCESS_WRITE)
                step->out[outputs++] = step->arguments[i].terms[j];
        }
    }
    step->input_count = (uint8_t)decoded->input_count;
    step->output_count = (uint8_t)decoded->output_count;
    for (uint32_t i = 0; i < decoded->input_count; i++)
        step->in_words[i] = (uint8_t)words_of(decoded->inputs[i].type);
    for (uint32_t i = 0; i < decoded->output_count; i++)
        step->out_words[i] = (uint8_t)words_of(decoded->outputs[i].type);
    if (inputs < decoded->input_count)
        step->in[inputs] = register_slot(lowering, &carry);
    if (outputs < decoded->output_count)
        step->out[outputs] = register_slot(lowering, &carry);
}

const char *lower_terms(struct lowering *lowering, const struct lowered_instruction *instruction,
                        struct step *step)
{
    const struct decoded *decoded = step->decoded;
    struct term_lowering state = {lowering, step, instruction->is_control, NULL};
    if (decoded->guard) {
        step->guard = value_slot(&state, decoded->guard);
        step->is_guard_inverted = decoded->guard->is_inverted;
    }
    if (decoded->action == ACTION_unsupported)
        return decoded->unsupported;
    struct slots *arguments = ARENA_ARRAY(&lowering->program->arena, struct slots, decoded->count);
    for (uint32_t i = 0; i < decoded->count; i++)
        arguments[i] = lower_argument(&state, &decoded->arguments[i]);
    step->arguments = arguments;
    if (decoded->action > ACTION_active_mask)
        return state.unsupported;
    if (decoded->input_count > MAX_INPUTS || decoded->output_count > MAX_OUTPUTS)
        return "it has too many operands";
    fill_ports(lowering, step);
    return state.unsupported;
}

void widen_results(struct lowering *lowering, const struct step *step)
{
    const struct decoded *decoded = step->decoded;
    for (uint32_t i = 0; i < decoded->output_count; i++) {
        const struct term *term = &decoded->outputs[i];
        if (term->kind != TERM_REGISTER)
            continue;
        struct value_plan plan = {register_words(lowering, term->binding), 0,
                                  .sum = {.base_words = words_of(term->type),
                                          .is_signed = type_class(term->type) == CLASS_SIGNED}};
        if (plan.words > plan.sum.base_words)
            add_value_step(lowering, step, extend_result, &plan, register_slot(lowering, term));
    }
}
