/* Marks the values and guards that the visits depend on. */
#include "value/slice.h"

enum { MAX_LOOP_DEPTH = 32 };

struct slicer {
    struct flow *flow;
    const struct loops *loops;
    const struct trace_wishes *wishes;
    struct slice *slice;
    uint8_t *dependences;
    uint8_t *escaped;  /* by value: how many loops it is listed in */
    bool *is_decided;  /* by block: the guards that lead to it are wanted */
    uint32_t *pending; /* values, and blocks plus the number of values */
    uint32_t pending_count;
    /* Nothing but whole warps' meetings is visited, and only a known guard can spoil those. */
    bool only_meets;
    bool has_split; /* some wanted guard may then tell threads apart */
};

static unsigned dependence(struct slicer *slicer, uint32_t value)
{
    return dependence_of(slicer->flow, slicer->dependences, value);
}

static void list_escapes(struct slicer *slicer, uint32_t value, uint32_t loop, uint32_t user)
{
    const struct loops *loops = slicer->loops;
    for (uint8_t i = 0; !loop_contains(loops, loop, user); i++, loop = loops->items[loop].parent) {
        if (i < slicer->escaped[value])
            continue;
        struct escape escape = {value, slicer->slice->loops[loop].escapes};
        slicer->slice->loops[loop].escapes =
            arena_copy(&slicer->flow->arena, &escape, sizeof escape);
        slicer->escaped[value]++;
    }
}

/* `user` is the block that reads it. */
static inline void want_value(struct slicer *slicer, uint32_t value, uint32_t user)
{
    uint32_t loop = slicer->loops->innermost[slicer->flow->values.items[value].block];
    if (loop != slicer->loops->whole && loop != slicer->loops->innermost[user])
        list_escapes(slicer, value, loop, user);
    if (!slicer->slice->is_wanted[value])
        slicer->pending[slicer->pending_count++] = value;
    slicer->slice->is_wanted[value] = true;
}

static void want_block(struct slicer *slicer, uint32_t block)
{
    if (!slicer->is_decided[block])
        slicer->pending[slicer->pending_count++] = slicer->flow->values.count + block;
    slicer->is_decided[block] = true;
}

static void add_duty(struct slicer *slicer, const struct step *step, enum duty duty)
{
    slicer->slice->duties[step - slicer->flow->steps.items] |= (uint8_t)duty;
    slicer->slice->is_busy[step->block] = true;
}

static void want_guard(struct slicer *slicer, const struct step *step)
{
    if (!step || !step_has_guard(step) ||
        slicer->slice->duties[step - slicer->flow->steps.items] & DUTY_GUARD)
        return;
    uint32_t value = step_uses(slicer->flow, step)->value;
    if (slicer->only_meets) {
        unsigned guard = dependence(slicer, value);
        if (!may_sort_threads(guard))
            return;
        slicer->has_split |= guard & DEPENDS_ON_THREAD;
    }
    add_duty(slicer, step, DUTY_GUARD);
    want_value(slicer, value, step->block);
}

static void want_operand(struct slicer *slicer, const struct step *step,
                         const struct operand *operand)
{
    if (operand->kind == OPERAND_ELEMENT)
        operand = &operand->items[1];
    else if (operand->kind == OPERAND_TUPLE)
        operand = operand->items;
    if (operand->binding)
        want_value(slicer, value_read(slicer->flow, step, operand), step->block);
}

/* Or no mask at all. */
static bool has_full_mask(const struct flow *flow, const struct step *step)
{
    uint32_t place = operand_with_role(step->signature, ROLE_mask);
    if (place == step->signature->operand_count)
        return true;
    const struct operand *mask = &step->instruction->operands[place];
    const struct value *value = &flow->values.items[value_read(flow, step, mask)];
    if (value->kind == VALUE_WRITE &&
        flow->steps.items[value->step].signature->action == ACTION_move)
        mask = &flow->steps.items[value->step].instruction->operands[1];
    return mask->kind == OPERAND_INTEGER && (uint32_t)mask->bits == ALL_LANES;
}

static bool stores_index_in_one_place(struct slicer *slicer, const struct step *step)
{
    const struct operand *operands = step->instruction->operands;
    return slicer->flow->function->bindings[operands[0].binding].space == SPACE_shared &&
           dependence(slicer, value_read(slicer->flow, step, &operands[1])) == DEPENDS_ON_THREAD;
}

static bool is_wanted_operand(struct slicer *slicer, const struct step *step, uint32_t index)
{
    const struct signature *signature = step->signature;
    const struct operand_spec *spec = operand_spec_at(signature, index);
    if (spec->role == ROLE_value && signature->action == ACTION_store)
        return slicer->wishes->every_stored_value || stores_index_in_one_place(slicer, step);
    /* Only a mask that leaves lanes out makes it matter which one a shuffle reads. */
    if (spec->role == ROLE_lane || spec->role == ROLE_clamp)
        return !has_full_mask(slicer->flow, step);
    return is_followed_operand(signature, spec);
}

static void want_visit(struct slicer *slicer, const struct step *step)
{
    enum action action = step->signature->action;
    if (step->is_plain && action == ACTION_load && step_use_count(step) == 1) {
        want_value(slicer, step_uses(slicer->flow, step)->value, step->block);
    } else if (action == ACTION_call || action == ACTION_return) {
        for (uint32_t i = 0; i < step_use_count(step); i++)
            want_value(slicer, step_uses(slicer->flow, step)[i].value, step->block);
    } else {
        for (uint32_t i = 0; i < step->instruction->operand_count; i++)
            if (is_wanted_operand(slicer, step, i))
                want_operand(slicer, step, &step->instruction->operands[i]);
    }
    add_duty(slicer, step, DUTY_VISIT);
    want_guard(slicer, step);
    want_block(slicer, step->block);
}

/* Data that differs between threads stays unknown, whatever is done to it, so its sources matter
 * only to how it varies, unless it is an index or one side of a condition. */
static bool needs_inputs(struct slicer *slicer, const struct step *step)
{
    const struct signature *signature = step->signature;
    enum action action = signature->action;
    if (action == ACTION_call || (has_effect(signature, EFFECT_varying) &&
                                  action != ACTION_shuffle && action != ACTION_elect))
        return false;
    bool is_load = action == ACTION_load && signature->spaces[0] != SPACE_param;
    if (slicer->wishes->every_guard ||
        !(is_load || (action >= ACTION_set && action <= ACTION_tanh) ||
          (action >= ACTION_shuffle && action <= ACTION_redux)))
        return true;
    unsigned result = dependence(slicer, step->first_write);
    if (result & DEPENDS_ON_DATA)
        return !is_load && slicer->slice->has_signals;
    if (!is_load || result & DEPENDS_ON_PATH)
        return true;
    add_duty(slicer, step, DUTY_SHARED);
    return false;
}

static void want_inputs(struct slicer *slicer, const struct step *step)
{
    uint8_t duties = slicer->slice->duties[step - slicer->flow->steps.items];
    add_duty(slicer, step, DUTY_EVALUATE);
    if (duties & DUTY_EVALUATE || !needs_inputs(slicer, step))
        return;
    const struct use *uses = step_uses(slicer->flow, step);
    for (uint32_t i = step_has_guard(step); i < step_use_count(step); i++)
        want_value(slicer, uses[i].value, step->block);
}

static void follow_value(struct slicer *slicer, uint32_t number)
{
    const struct flow *flow = slicer->flow;
    const struct value *value = &flow->values.items[number];
    struct list inputs = value_inputs(flow, value);
    for (uint32_t i = 0; i < inputs.count; i++)
        want_value(slicer, inputs.items[i], value->block);
    if (value->kind == VALUE_WRITE) {
        want_inputs(slicer, &flow->steps.items[value->step]);
    } else if (value->kind == VALUE_GUARDED) {
        want_guard(slicer, &flow->steps.items[value->step]);
    } else if (value->kind == VALUE_PHI) {
        slicer->slice->next_phi[number - flow->first_phi] = slicer->slice->first_phi[value->block];
        slicer->slice->first_phi[value->block] = number;
        struct list from = list_at(flow->graph.predecessors, value->block);
        for (uint32_t i = 0; !slicer->slice->next_phi[number - flow->first_phi] && i < from.count;
             i++) {
            want_guard(slicer, block_terminator(flow, from.items[i]));
            want_block(slicer, from.items[i]);
        }
    }
}

static void follow_block(struct slicer *slicer, uint32_t block)
{
    if (!slicer->slice->control.is_complete)
        return;
    struct list deciders = list_at(slicer->slice->control.deciders, block);
    for (uint32_t i = 0; i < deciders.count; i++) {
        want_guard(slicer, block_terminator(slicer->flow, deciders.items[i]));
        want_block(slicer, deciders.items[i]);
    }
}

static void allocate_slice(struct slicer *slicer)
{
    struct flow *flow = slicer->flow;
    struct arena *arena = &flow->arena;
    struct slice *slice = slicer->slice;
    slice->duties = ARENA_ARRAY(arena, uint8_t, flow->steps.count);
    slice->is_wanted = ARENA_ARRAY(arena, bool, flow->values.count);
    slice->is_busy = ARENA_ARRAY(arena, bool, flow->blocks.count);
    slice->first_phi = ARENA_ARRAY(arena, uint32_t, flow->blocks.count);
    slice->next_phi = arena_alloc(arena, (flow->values.count - flow->first_phi) * sizeof(uint32_t));
    slice->loops = ARENA_ARRAY(arena, struct loop_slice, slicer->loops->whole + 1);
    slice->control = find_control(flow);
    slicer->dependences = ARENA_ARRAY(arena, uint8_t, flow->values.count);
    slicer->escaped = ARENA_ARRAY(arena, uint8_t, flow->values.count);
    slicer->is_decided = ARENA_ARRAY(arena, bool, flow->blocks.count);
    slicer->pending =
        arena_alloc(arena, ((size_t)flow->values.count + flow->blocks.count) * sizeof(uint32_t));
}

static bool only_meets(const struct slicer *slicer)
{
    const struct slice *slice = slicer->slice;
    for (uint32_t i = 0; i < slice->seed_count; i++)
        if (slice->seeds[i].content != CONTENT_MEETING ||
            !has_full_mask(slicer->flow, slice->seeds[i].step))
            return false;
    return slicer->flow->function->is_kernel && !slicer->wishes->every_guard;
}

/* A loop that waits for a flag orders what follows it, though nothing there depends on its guard.
 */
static void want_spins(struct slicer *slicer)
{
    const struct flow *flow = slicer->flow;
    for (uint32_t i = 0; i < flow->machine_steps.count; i++) {
        const struct step *step = &flow->steps.items[flow->machine_steps.items[i]];
        if (reads_signal(step->signature) &&
            slicer->loops->innermost[step->block] != slicer->loops->whole)
            want_block(slicer, step->block);
    }
}

static void follow_pending(struct slicer *slicer)
{
    while (slicer->pending_count) {
        uint32_t next = slicer->pending[--slicer->pending_count];
        if (next < slicer->flow->values.count)
            follow_value(slicer, next);
        else
            follow_block(slicer, next - slicer->flow->values.count);
    }
}

void find_slice(const struct tracer *tracer, struct flow *flow, const struct trace_wishes *wishes,
                struct slice *slice)
{
    find_seeds(tracer, flow, wishes, slice);
    if (!slice->seed_count || flow_loops(flow)->deepest > MAX_LOOP_DEPTH) {
        slice->seed_count = 0;
        return;
    }
    const struct loops *loops = flow_loops(flow);
    struct slicer slicer = {flow, loops, wishes, .slice = slice};
    slicer.only_meets = only_meets(&slicer);
    allocate_slice(&slicer);
    for (uint32_t i = 0; i < slice->seed_count; i++) {
        const struct seed *seed = &slice->seeds[i];
        want_visit(&slicer, seed->step);
        for (uint32_t loop = loops->innermost[seed->step->block];
             loop != NO_INDEX && !(slice->loops[loop].contents & seed->content);
             loop = loops->items[loop].parent)
            slice->loops[loop].contents |= seed->content;
    }
    if (slice->has_signals && !slicer.only_meets)
        want_spins(&slicer);
    follow_pending(&slicer);
    if (slicer.only_meets && !slicer.has_split)
        slice->seed_count = 0;
}
