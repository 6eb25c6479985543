/* Picks the steps to visit, and then the values and guards that those depend on. */
#include "value/walk.h"

struct slicer {
    struct walk *walk;
    struct flow *flow;
    struct slice *slice;
    const struct trace_wishes *wishes;
    struct lineage *lineages;
    bool *is_written;  /* by binding: some store goes through this pointer or variable */
    bool *is_decided;  /* by block: the guards that lead to it are wanted */
    uint32_t *pending; /* values, and blocks plus the number of values */
    uint32_t pending_count;
    const struct step *last_meeting;
};

bool is_followed_role(enum role role)
{
    switch (role) {
    case ROLE_size:
    case ROLE_count:
    case ROLE_barrier:
    case ROLE_mask:
    case ROLE_lane:
    case ROLE_clamp:
    case ROLE_parity:
    case ROLE_groups:
    case ROLE_columns:
    case ROLE_rank:
    case ROLE_callee:
    case ROLE_tensor_map:
    case ROLE_a_descriptor:
    case ROLE_b_descriptor:
    case ROLE_source_descriptor:
        return true;
    default:
        return false;
    }
}

static struct lineage operand_lineage(struct slicer *slicer, const struct step *step,
                                      const struct operand *operand)
{
    const struct flow *flow = slicer->flow;
    if (!slicer->lineages)
        slicer->lineages = ARENA_ARRAY(&slicer->flow->arena, struct lineage, flow->values.count);
    if (operand->kind == OPERAND_ELEMENT)
        operand = operand->items;
    if (operand->binding && flow->function->bindings[operand->binding].kind == SYMBOL_VARIABLE)
        return (struct lineage){operand->binding, .has_space = true, .zeros = ALL_BITS};
    return lineage_of(flow, slicer->lineages, value_read(flow, step, operand));
}

/* A parameter that is named in the brackets, at a place where the access fits. */
static bool is_plainly_inside(const struct flow *flow, const struct operand *address,
                              const struct operand_spec *spec)
{
    const struct binding *binding = &flow->function->bindings[address->binding];
    if (address->kind != OPERAND_ADDRESS || !address->binding || binding->kind != SYMBOL_VARIABLE ||
        binding->space != spec->space || spec->space != SPACE_param || !spec->size)
        return false;
    uint64_t offset = (uint64_t)address->offset;
    return offset < binding->symbol->size && offset + spec->size <= binding->symbol->size &&
           !((offset | binding->symbol->align) & (spec->align - 1U));
}

/* Whether the declaration of a kernel's parameter says something that an access could break. */
static bool has_promise(const struct flow *flow, uint32_t parameter)
{
    const struct pointee *pointee =
        flow->function->bindings[parameter].symbol->declaration->pointee;
    return pointee && ((pointee->space && pointee->space != SPACE_global) ||
                       (pointee->has_align && pointee->align > 1));
}

static bool is_telling(const struct slicer *slicer, struct lineage lineage)
{
    return lineage.has_space || slicer->wishes->every_address ||
           (lineage.root &&
            (!slicer->flow->function->is_kernel || has_promise(slicer->flow, lineage.root)));
}

static bool access_is_telling(struct slicer *slicer, const struct step *step, uint32_t index)
{
    const struct operand *address = &step->instruction->operands[index];
    const struct operand_spec *spec = &step->signature->operands[index];
    if (spec->space == SPACE_shared)
        return true;
    if (is_plainly_inside(slicer->flow, address, spec))
        return false;
    struct lineage lineage = operand_lineage(slicer, step, address);
    if (is_telling(slicer, lineage) || (lineage.root && lineage.zeros < low_zeros(spec->align)))
        return true;
    if (spec->access & ACCESS_WRITE) {
        slicer->slice->has_blind_write |= !spec->space;
        slicer->is_written[lineage.root] = true;
    }
    return false;
}

static bool passes_address(struct slicer *slicer, const struct step *step)
{
    const struct use *uses = step_uses(slicer->flow, step);
    for (uint32_t i = 0; i < step_use_count(step); i++) {
        if (!slicer->lineages)
            slicer->lineages =
                ARENA_ARRAY(&slicer->flow->arena, struct lineage, slicer->flow->values.count);
        if (lineage_of(slicer->flow, slicer->lineages, uses[i].value).has_space)
            return true;
    }
    return false;
}

/* Of a run of the same warp-wide instruction, the first says all that there is to say. */
static enum loop_content meeting_content(struct slicer *slicer, const struct step *step)
{
    const struct step *last = slicer->last_meeting;
    slicer->last_meeting = step;
    bool repeats = last && last->block == step->block && last->signature == step->signature &&
                   !last->instruction->guard && !step->instruction->guard;
    return repeats ? CONTENT_NONE : CONTENT_MEETING;
}

static enum loop_content content_of(struct slicer *slicer, const struct step *step)
{
    const struct signature *signature = step->signature;
    switch (signature->action) {
    case ACTION_load:
    case ACTION_atomic:
        slicer->slice->is_quiet &= signature->action == ACTION_load && !signature->effects;
        return access_is_telling(slicer, step, 1) ? CONTENT_VARIABLE : CONTENT_NONE;
    case ACTION_store:
    case ACTION_reduce:
        return access_is_telling(slicer, step, 0) ||
                       (slicer->wishes->every_store_value && !step->write_count)
                   ? CONTENT_VARIABLE
                   : CONTENT_NONE;
    case ACTION_to_generic:
    case ACTION_from_generic:
        return is_telling(slicer, operand_lineage(slicer, step, &step->instruction->operands[1]))
                   ? CONTENT_MEETING
                   : CONTENT_NONE;
    case ACTION_branch:
        return step->instruction->guard && has_modifier(signature, MOD_uni) ? CONTENT_MEETING
                                                                            : CONTENT_NONE;
    case ACTION_return:
        return passes_address(slicer, step) ? CONTENT_MEETING : CONTENT_NONE;
    case ACTION_call: {
        const struct symbol *callee = step_callee(slicer->flow, step);
        slicer->slice->is_quiet &= callee && function_is_quiet(slicer->walk->tracer, callee);
        return CONTENT_MEETING;
    }
    case ACTION_mma:
    case ACTION_wmma_mma:
    case ACTION_movmatrix:
        return meeting_content(slicer, step);
    case ACTION_shuffle:
    case ACTION_vote:
    case ACTION_match_any:
    case ACTION_match_all:
    case ACTION_redux:
    case ACTION_elect:
    case ACTION_warp_sync:
        slicer->slice->is_quiet = false;
        return CONTENT_MEETING;
    case ACTION_map_to_rank:
    case ACTION_rank_of:
    case ACTION_set_registers:
        return CONTENT_MEETING;
    case ACTION_barrier_sync:
    case ACTION_barrier_arrive:
    case ACTION_barrier_reduce:
    case ACTION_cluster_arrive:
    case ACTION_cluster_wait:
        slicer->slice->is_quiet = false;
        return CONTENT_BARRIER;
    case ACTION_mbarrier_wait:
        slicer->slice->is_quiet = false;
        return CONTENT_MBARRIER;
    case ACTION_ldmatrix:
    case ACTION_stmatrix:
    case ACTION_wmma_load:
    case ACTION_wmma_store:
    case ACTION_store_bulk:
        return CONTENT_VARIABLE;
    case ACTION_cancel_cluster:
        slicer->slice->is_quiet = false;
        return CONTENT_BARRIER;
    default:
        if (signature->action < ACTION_fence_mbarrier_init)
            return CONTENT_NONE;
        slicer->slice->is_quiet = false;
        return CONTENT_BARRIER;
    }
}

static void want_value(struct slicer *slicer, uint32_t value)
{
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
    if (!step || !step->instruction->guard)
        return;
    add_duty(slicer, step, DUTY_GUARD);
    want_value(slicer, step_uses(slicer->flow, step)->value);
}

static void want_operand(struct slicer *slicer, const struct step *step,
                         const struct operand *operand)
{
    if (operand->kind == OPERAND_ELEMENT)
        operand = &operand->items[1];
    else if (operand->kind == OPERAND_TUPLE)
        operand = operand->items;
    if (operand->binding)
        want_value(slicer, value_read(slicer->flow, step, operand));
}

/* Nothing is said of where a copy comes from in global memory, unless that is asked for. */
static bool is_wanted_operand(struct slicer *slicer, const struct step *step, uint32_t index)
{
    const struct signature *signature = step->signature;
    const struct operand_spec *spec = &signature->operands[index];
    if (spec->kind == SPEC_ADDRESS && signature->action == ACTION_copy)
        return access_is_telling(slicer, step, index);
    if (spec->role == ROLE_value)
        return signature->action == ACTION_store
                   ? slicer->wishes->every_store_value
                   : signature->action >= ACTION_to_generic && signature->action <= ACTION_rank_of;
    return spec->kind == SPEC_ADDRESS || spec->kind == SPEC_TUPLE || spec->role == ROLE_address ||
           is_followed_role(spec->role);
}

static void want_visit(struct slicer *slicer, const struct step *step)
{
    enum action action = step->signature->action;
    if (action == ACTION_call || action == ACTION_return) {
        for (uint32_t i = 0; i < step_use_count(step); i++)
            want_value(slicer, step_uses(slicer->flow, step)[i].value);
    } else {
        for (uint32_t i = 0; i < step->instruction->operand_count; i++)
            if (is_wanted_operand(slicer, step, i))
                want_operand(slicer, step, &step->instruction->operands[i]);
    }
    add_duty(slicer, step, DUTY_VISIT);
    want_guard(slicer, step);
    want_block(slicer, step->block);
}

static void want_inputs(struct slicer *slicer, const struct step *step)
{
    uint8_t duties = slicer->slice->duties[step - slicer->flow->steps.items];
    add_duty(slicer, step, DUTY_EVALUATE);
    if (duties & DUTY_EVALUATE || step->signature->action == ACTION_call ||
        (has_effect(step->signature, EFFECT_varying) && step->signature->action != ACTION_shuffle &&
         step->signature->action != ACTION_elect))
        return;
    const struct use *uses = step_uses(slicer->flow, step);
    for (uint32_t i = step->instruction->guard != NULL; i < step_use_count(step); i++)
        want_value(slicer, uses[i].value);
}

static void follow_value(struct slicer *slicer, uint32_t number)
{
    const struct flow *flow = slicer->flow;
    const struct value *value = &flow->values.items[number];
    struct list inputs = value_inputs(flow, value);
    for (uint32_t i = 0; i < inputs.count; i++)
        want_value(slicer, inputs.items[i]);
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

struct seed {
    const struct step *step;
    enum loop_content content;
};

/* A load through the read-only cache matters if a store has gone through the same pointer. */
static uint32_t add_cached_loads(struct slicer *slicer, struct seed *seeds, uint32_t count)
{
    const struct flow *flow = slicer->flow;
    bool *is_cached = ARENA_ARRAY(&slicer->flow->arena, bool, flow->carry);
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        enum action action = step->signature->action;
        bool is_load = is_noncoherent(step->signature);
        if (!is_load && action != ACTION_store && action != ACTION_reduce &&
            action != ACTION_atomic)
            continue;
        uint32_t index = is_load || action == ACTION_atomic;
        uint32_t root = operand_lineage(slicer, step, &step->instruction->operands[index]).root;
        is_cached[root] |= is_load;
        if (root && slicer->is_written[root] && is_cached[root] && is_load)
            seeds[count++] = (struct seed){step, CONTENT_MEETING};
    }
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        enum action action = step->signature->action;
        if (action != ACTION_store && action != ACTION_reduce && action != ACTION_atomic)
            continue;
        const struct operand *address = &step->instruction->operands[action == ACTION_atomic];
        uint32_t root = operand_lineage(slicer, step, address).root;
        if (root && is_cached[root])
            seeds[count++] = (struct seed){step, CONTENT_MEETING};
    }
    return count;
}

static uint32_t find_seeds(struct slicer *slicer, struct seed *seeds)
{
    const struct flow *flow = slicer->flow;
    uint32_t count = 0;
    bool reads_own_writes = false;
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        if (step->signature->action < ACTION_shuffle)
            continue;
        enum loop_content content = content_of(slicer, step);
        if (content)
            seeds[count++] = (struct seed){step, content};
        else if (slicer->lineages && is_noncoherent(step->signature)) {
            uint32_t root = operand_lineage(slicer, step, &step->instruction->operands[1]).root;
            reads_own_writes |= root && slicer->is_written[root];
        }
    }
    for (uint32_t i = 0; i < slicer->wishes->steps.count; i++)
        seeds[count++] =
            (struct seed){&flow->steps.items[slicer->wishes->steps.items[i]], CONTENT_MEETING};
    return reads_own_writes ? add_cached_loads(slicer, seeds, count) : count;
}

static void allocate_slice(struct slicer *slicer)
{
    struct flow *flow = slicer->flow;
    struct arena *arena = &flow->arena;
    struct slice *slice = slicer->slice;
    slicer->walk->loops = flow_loops(flow);
    slice->duties = ARENA_ARRAY(arena, uint8_t, flow->steps.count);
    slice->is_wanted = ARENA_ARRAY(arena, bool, flow->values.count);
    slice->is_busy = ARENA_ARRAY(arena, bool, flow->blocks.count);
    slice->first_phi = ARENA_ARRAY(arena, uint32_t, flow->blocks.count);
    slice->next_phi = arena_alloc(arena, (flow->values.count - flow->first_phi) * sizeof(uint32_t));
    slice->contents = ARENA_ARRAY(arena, enum loop_content, slicer->walk->loops->whole + 1);
    slice->control = find_control(flow);
    slicer->is_decided = ARENA_ARRAY(arena, bool, flow->blocks.count);
    slicer->pending =
        arena_alloc(arena, ((size_t)flow->values.count + flow->blocks.count) * sizeof(uint32_t));
}

void find_slice(struct walk *walk, const struct trace_wishes *wishes)
{
    struct flow *flow = walk->flow;
    struct slice *slice = &walk->slice;
    struct slicer slicer = {walk, flow, slice, wishes,
                            .is_written = ARENA_ARRAY(&flow->arena, bool, flow->carry)};
    struct seed *seeds = arena_alloc(
        &flow->arena, (2 * (size_t)flow->steps.count + wishes->steps.count) * sizeof *seeds);
    slice->is_quiet = true;
    slice->visit_count = find_seeds(&slicer, seeds);
    if (!slice->visit_count)
        return;
    allocate_slice(&slicer);
    const struct loops *loops = walk->loops;
    for (uint32_t i = 0; i < slice->visit_count; i++) {
        want_visit(&slicer, seeds[i].step);
        for (uint32_t loop = loops->innermost[seeds[i].step->block];
             loop != NO_INDEX && slice->contents[loop] < seeds[i].content;
             loop = loops->items[loop].parent)
            slice->contents[loop] = seeds[i].content;
    }
    while (slicer.pending_count) {
        uint32_t next = slicer.pending[--slicer.pending_count];
        if (next < flow->values.count)
            follow_value(&slicer, next);
        else
            follow_block(&slicer, next - flow->values.count);
    }
}
