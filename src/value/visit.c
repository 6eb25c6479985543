/* The record of one instruction in a trace. */
#include "value/walk.h"

struct visit *add_visit(struct walk *walk)
{
    return VECTOR_PUSH(walk->flow->job, walk->tracer->visits);
}

/* What is stored is known only if it was worked out for some other reason. */
static const struct quantity *stored_quantity(struct walk *walk, const struct step *step,
                                              uint32_t index)
{
    const struct operand *operand = &step->instruction->operands[index];
    if (operand->kind == OPERAND_NAME)
        return walk->values[value_read(walk->flow, step, operand)];
    return operand->kind == OPERAND_INTEGER ? plain_quantity(walk, step, operand) : NULL;
}

static const struct quantity **record_operands(struct walk *walk, const struct step *step)
{
    const struct signature *signature = step->signature;
    uint32_t count = step->instruction->operand_count;
    const struct quantity **operands = arena_alloc(walk->arena, count * sizeof *operands);
    uint32_t place = address_place(signature->action);
    const struct operand *address = &step->instruction->operands[place];
    if (step->is_plain && is_load_or_store(signature->action) && count == 2 &&
        address->kind == OPERAND_ADDRESS) {
        operands[place] =
            moved_quantity(walk, value_quantity(walk, step_uses(walk->flow, step)->value),
                           address->offset, type_bits(address->type));
        operands[1 - place] = place ? NULL : stored_quantity(walk, step, 1);
        return operands;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct operand_spec *spec = operand_spec_at(signature, i);
        operands[i] = is_followed_operand(signature, spec) ? operand_quantity(walk, step, i)
                      : spec->role == ROLE_value           ? stored_quantity(walk, step, i)
                                                           : NULL;
    }
    return operands;
}

static const struct quantity **record_uses(struct walk *walk, const struct step *step)
{
    const struct quantity **uses = arena_alloc(walk->arena, step_use_count(step) * sizeof *uses);
    for (uint32_t i = 0; i < step_use_count(step); i++)
        uses[i] = value_quantity(walk, step_uses(walk->flow, step)[i].value);
    return uses;
}

static void advance_epochs(struct walk *walk, const struct step *step, struct presence *who)
{
    enum action action = step->signature->action;
    const struct symbol *callee = action == ACTION_call ? step_callee(walk->flow, step) : NULL;
    if (action == ACTION_barrier_sync || action == ACTION_barrier_reduce ||
        action == ACTION_cluster_wait || action == ACTION_mbarrier_wait ||
        (action == ACTION_call && !(callee && function_is_quiet(walk->tracer, callee)))) {
        who->epoch = who->warp_epoch = ++walk->clock;
        who->bypass = NULL;
        who->is_signalled = false;
        walk->is_cut |= walk->cuts_at_barrier;
    } else if (action == ACTION_warp_sync ||
               (action >= ACTION_shuffle && action <= ACTION_movmatrix) ||
               (has_effect(step->signature, EFFECT_aligned) && action != ACTION_barrier_arrive)) {
        who->warp_epoch = ++walk->clock;
        walk->is_cut |= walk->cuts_at_meeting;
    }
}

static const struct presence *runners_of(struct walk *walk, const struct step *step,
                                         const struct presence *who)
{
    bool is_guarded = step_has_guard(step);
    if (walk->present && !is_guarded)
        return walk->present;
    struct presence *runners = arena_copy(walk->arena, who, sizeof *who);
    if (is_guarded)
        narrow(walk, runners, guard_quantity(walk, step), step, true, false);
    else
        walk->present = runners;
    return runners;
}

void visit_step(struct walk *walk, const struct step *step, struct presence *who)
{
    const struct signature *signature = step->signature;
    /* What the whole warp runs together comes after all that its lanes did before. */
    if (has_effect(signature, EFFECT_aligned)) {
        who->warp_epoch = ++walk->clock;
        walk->present = NULL;
    }
    const struct presence *runners = runners_of(walk, step, who);
    if (!runners->threads->count)
        return;
    if (signature->effects) {
        advance_epochs(walk, step, who);
        walk->present = NULL;
    }
    bool is_transfer = signature->action == ACTION_call || signature->action == ACTION_return;
    const struct quantity **operands =
        is_transfer ? record_uses(walk, step) : record_operands(walk, step);
    *add_visit(walk) = (struct visit){.action = signature->action,
                                      .is_dead_end = walk->cuts_at_barrier,
                                      .effects = signature->effects,
                                      .next_epoch = who->epoch,
                                      .step = step,
                                      .who = runners,
                                      .unguarded = who->threads,
                                      .operands = operands};
    walk->trace->has_action[signature->action] = true;
    walk->slice.duties[step - walk->flow->steps.items] |= DUTY_DONE;
}

uint32_t visit_place(const struct visit *visit, enum role role)
{
    if (visit->is_gap || visit->action == ACTION_call)
        return NO_INDEX;
    const struct signature *signature = visit->step->signature;
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (operand_spec_at(signature, i)->role == role)
            return i;
    return NO_INDEX;
}

const struct quantity *visit_operand(const struct visit *visit, enum role role)
{
    static const struct quantity unfollowed = {
        .term = 1, .span = UNBOUNDED, .variance = VARIES_BY_LANE};
    uint32_t place = visit_place(visit, role);
    if (place == NO_INDEX)
        return NULL;
    return visit->operands[place] ? visit->operands[place] : &unfollowed;
}

bool visit_constant(const struct visit *visit, enum role role, uint32_t *constant)
{
    const struct quantity *operand = visit_operand(visit, role);
    if (!operand || !is_known(operand))
        return false;
    *constant = (uint32_t)pattern_at(operand->known, visit->who->threads->first);
    if (operand->known.table)
        EACH_THREAD (thread, visit->who->threads)
            if ((uint32_t)pattern_at(operand->known, thread) != *constant)
                return false;
    return true;
}
