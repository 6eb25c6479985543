/* Picks the steps that a trace visits. */
#include "sem/compute.h"
#include "value/slice.h"

struct seeder {
    const struct tracer *tracer;
    struct flow *flow;
    const struct trace_wishes *wishes;
    struct slice *slice;
    struct lineage *lineages;
    bool *is_written; /* by binding: some store goes through this pointer */
    const struct step *last_meeting;
};

static struct lineage operand_lineage(struct seeder *seeder, const struct step *step,
                                      const struct operand *operand)
{
    const struct flow *flow = seeder->flow;
    if (operand->kind == OPERAND_ELEMENT)
        operand = operand->items;
    if (operand->binding && flow->function->bindings[operand->binding].kind == SYMBOL_VARIABLE)
        return (struct lineage){operand->binding, .has_space = true, .zeros = ALL_BITS};
    return lineage_of(flow, seeder->lineages, value_read(flow, step, operand));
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

static bool is_telling(const struct seeder *seeder, struct lineage lineage)
{
    return lineage.has_space || seeder->wishes->every_address ||
           (lineage.root &&
            (!seeder->flow->function->is_kernel || has_promise(seeder->flow, lineage.root)));
}

static bool access_is_telling(struct seeder *seeder, const struct step *step, uint32_t index)
{
    const struct operand_spec *spec = &step->signature->operands[index];
    if (spec->space == SPACE_shared)
        return true;
    const struct operand *address = &step->instruction->operands[index];
    if (is_plainly_inside(seeder->flow, address, spec) &&
        !has_modifier(step->signature,
                      seeder->flow->function->is_kernel ? MOD_param_func : MOD_param_entry))
        return false;
    struct lineage lineage = operand_lineage(seeder, step, address);
    if (is_telling(seeder, lineage) || (lineage.root && lineage.zeros < low_zeros(spec->align)))
        return true;
    if (spec->access & ACCESS_WRITE) {
        seeder->slice->has_blind_write |= !spec->space;
        seeder->is_written[lineage.root] = true;
    }
    return false;
}

static bool has_generic_variable(struct seeder *seeder, const struct step *step)
{
    const struct signature *signature = step->signature;
    for (uint32_t i = 0; i < signature->operand_count && i < 2; i++)
        if (signature->operands[i].kind == SPEC_ADDRESS && !signature->operands[i].space &&
            operand_lineage(seeder, step, &step->instruction->operands[i]).has_space)
            return true;
    return false;
}

static bool passes_address(struct seeder *seeder, const struct step *step)
{
    const struct use *uses = step_uses(seeder->flow, step);
    for (uint32_t i = 0; i < step_use_count(step); i++) {
        if (lineage_of(seeder->flow, seeder->lineages, uses[i].value).has_space)
            return true;
    }
    return false;
}

/* Of a run of the same warp-wide instruction, the first says all that there is to say. */
static enum content meeting_content(struct seeder *seeder, const struct step *step)
{
    const struct step *last = seeder->last_meeting;
    seeder->last_meeting = step;
    bool repeats = last && last->block == step->block && last->signature == step->signature &&
                   !last->instruction->guard && !step->instruction->guard;
    return repeats ? 0 : CONTENT_MEETING;
}

static enum content content_of(struct seeder *seeder, const struct step *step)
{
    const struct signature *signature = step->signature;
    switch (signature->action) {
    case ACTION_hint:
    case ACTION_discard:
    case ACTION_make_policy:
    case ACTION_unsupported:
        return has_generic_variable(seeder, step) ? CONTENT_OTHER : 0;
    case ACTION_load:
    case ACTION_atomic:
        seeder->slice->has_signals |= signature->options.order != ORDER_WEAK;
        seeder->slice->is_quiet &= signature->options.order == ORDER_WEAK;
        return access_is_telling(seeder, step, 1) ? CONTENT_VARIABLE : 0;
    case ACTION_store:
    case ACTION_reduce:
        return access_is_telling(seeder, step, 0) ||
                       (seeder->wishes->every_stored_value && !step->write_count)
                   ? CONTENT_VARIABLE
                   : 0;
    case ACTION_to_generic:
    case ACTION_from_generic:
        return is_telling(seeder, operand_lineage(seeder, step, &step->instruction->operands[1]))
                   ? CONTENT_OTHER
                   : 0;
    case ACTION_branch:
        return step->instruction->guard && has_modifier(signature, MOD_uni) ? CONTENT_OTHER : 0;
    case ACTION_return:
        return passes_address(seeder, step) ? CONTENT_OTHER : 0;
    case ACTION_call: {
        const struct symbol *callee = step_callee(seeder->flow, step);
        seeder->slice->is_quiet &= callee && function_is_quiet(seeder->tracer, callee);
        return CONTENT_BARRIER;
    }
    case ACTION_mma:
    case ACTION_wmma_mma:
    case ACTION_movmatrix:
        return meeting_content(seeder, step);
    case ACTION_shuffle:
    case ACTION_vote:
    case ACTION_match_any:
    case ACTION_match_all:
    case ACTION_redux:
    case ACTION_elect:
    case ACTION_warp_sync:
        seeder->slice->is_quiet = false;
        return CONTENT_MEETING;
    case ACTION_map_to_rank:
    case ACTION_rank_of:
    case ACTION_set_registers:
        return CONTENT_OTHER;
    case ACTION_barrier_sync:
    case ACTION_barrier_arrive:
    case ACTION_barrier_reduce:
    case ACTION_cluster_arrive:
    case ACTION_cluster_wait:
        seeder->slice->is_quiet = false;
        return CONTENT_BARRIER;
    case ACTION_mbarrier_wait:
        seeder->slice->is_quiet = false;
        return CONTENT_MBARRIER;
    case ACTION_ldmatrix:
    case ACTION_stmatrix:
    case ACTION_wmma_load:
    case ACTION_wmma_store:
    case ACTION_store_bulk:
        return CONTENT_VARIABLE;
    default:
        if (signature->action < ACTION_fence_mbarrier_init &&
            signature->action != ACTION_cancel_cluster)
            return 0;
        seeder->slice->is_quiet = false;
        return CONTENT_ASYNC;
    }
}

/* A load through the read-only cache matters if a store has gone through the same pointer. */
static uint32_t add_cached_loads(struct seeder *seeder, struct seed *seeds, uint32_t count)
{
    const struct flow *flow = seeder->flow;
    bool *is_cached = ARENA_ARRAY(&seeder->flow->arena, bool, flow->carry);
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        enum action action = step->signature->action;
        bool is_load = is_noncoherent(step->signature);
        if (!is_load && action != ACTION_store && action != ACTION_reduce &&
            action != ACTION_atomic)
            continue;
        uint32_t index = is_load || action == ACTION_atomic;
        uint32_t root = operand_lineage(seeder, step, &step->instruction->operands[index]).root;
        is_cached[root] |= is_load;
        if (root && seeder->is_written[root] && is_cached[root] && is_load)
            seeds[count++] = (struct seed){step, CONTENT_OTHER};
    }
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        enum action action = step->signature->action;
        if (action != ACTION_store && action != ACTION_reduce && action != ACTION_atomic)
            continue;
        const struct operand *address = &step->instruction->operands[action == ACTION_atomic];
        uint32_t root = operand_lineage(seeder, step, address).root;
        if (root && is_cached[root])
            seeds[count++] = (struct seed){step, CONTENT_OTHER};
    }
    return count;
}

static uint32_t list_seeds(struct seeder *seeder, struct seed *seeds)
{
    const struct flow *flow = seeder->flow;
    uint32_t count = 0;
    bool reads_own_writes = false;
    for (uint32_t i = 0; i < flow->machine_steps.count; i++) {
        const struct step *step = &flow->steps.items[flow->machine_steps.items[i]];
        enum content content = content_of(seeder, step);
        if (content)
            seeds[count++] = (struct seed){step, content};
        else if (is_noncoherent(step->signature)) {
            uint32_t root = operand_lineage(seeder, step, &step->instruction->operands[1]).root;
            reads_own_writes |= root && seeder->is_written[root];
        }
    }
    for (uint32_t i = 0; i < seeder->wishes->steps.count; i++)
        seeds[count++] =
            (struct seed){&flow->steps.items[seeder->wishes->steps.items[i]], CONTENT_OTHER};
    return reads_own_writes ? add_cached_loads(seeder, seeds, count) : count;
}

void find_seeds(const struct tracer *tracer, struct flow *flow, const struct trace_wishes *wishes,
                struct slice *slice)
{
    struct seeder seeder = {tracer,
                            flow,
                            wishes,
                            slice,
                            ARENA_ARRAY(&flow->arena, struct lineage, flow->values.count),
                            .is_written = ARENA_ARRAY(&flow->arena, bool, flow->carry)};
    slice->seeds =
        arena_alloc(&flow->arena, (2 * (size_t)flow->machine_steps.count + wishes->steps.count) *
                                      sizeof(struct seed));
    slice->is_quiet = true;
    slice->seed_count = list_seeds(&seeder, slice->seeds);
}
