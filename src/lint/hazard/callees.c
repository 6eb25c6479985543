#include "lint/hazard/callees.h"

enum {
    MAX_KEPT = 4096,     /* sites of a module */
    MAX_PARAMETERS = 16, /* that are tried as the index */
    MAX_SCALE = 4096,
};

/* At variable or pointer + scale * index + offsets[thread]. */
struct kept_site {
    struct site site; /* whose pointers are stale */
    struct symbol variable;
    uint32_t pointer, index; /* places among the parameters, or NO_INDEX */
    int64_t scale;
    struct threads threads;
    const int32_t *offsets;
    uint32_t thread_count;
    bool is_first, is_after_warp_sync;
    uint32_t earlier; /* of the same function, from 1 */
    uint32_t count;   /* with those */
};

struct callees {
    struct map latest; /* by a function's name, from 1 */
    VECTOR(struct kept_site) sites;
};

static void *new_callees(struct linter *linter)
{
    struct callees *callees = ARENA_NEW(&linter->unit->arena, struct callees);
    callees->latest.job = linter->unit->job;
    return callees;
}

static bool find_index(const struct function *function, uint64_t term, struct kept_site *kept)
{
    for (uint32_t i = 0; i < function->prototype.parameter_count && i < MAX_PARAMETERS; i++) {
        kept->scale = parameter_multiple(term, parameter_binding(function, i));
        kept->index = i;
        if (kept->scale >= -MAX_SCALE && kept->scale <= MAX_SCALE)
            return true;
    }
    return false;
}

static bool can_keep(const struct trace *trace, const struct site *site)
{
    const struct quantity *address = site->address;
    const struct presence *who = site->visit->who;
    return site->agent == AGENT_THREAD && address->base && !address->field && !address->is_remote &&
           (site->space == SPACE_shared || (!site->space && address->is_passed)) && !who->premise &&
           !who->is_signalled && !who->depends_on_size && !(address->taints & TAINT_SIZE) &&
           !shape_has_guessed_rows(&trace->shape) &&
           (!who->epoch || who->epoch == trace->last_epoch) &&
           address->known.offset == (int32_t)address->known.offset;
}

void remember_site(struct linter *linter, const struct site *site)
{
    const struct function *function = linter->flow->function;
    const struct trace *trace = function_trace(linter);
    const struct quantity *address = site->address;
    struct kept_site kept = {.pointer = NO_INDEX, .index = NO_INDEX};
    if (!can_keep(trace, site) || (address->term && !find_index(function, address->term, &kept)))
        return;
    struct callees *callees = module_fact(linter, new_callees);
    uint32_t *latest = map_slot(&callees->latest, name_key(function->name));
    kept.earlier = *latest;
    kept.count = *latest ? callees->sites.items[*latest - 1].count + 1 : 1;
    if (kept.count > MAX_CALLEE_SITES || callees->sites.count == MAX_KEPT)
        return;
    kept.site = *site;
    if (address->is_passed)
        kept.pointer = parameter_place(function, address->base);
    else
        kept.variable = *site->variable;
    kept.threads = *site->threads;
    kept.thread_count = trace->pool->thread_count;
    int32_t *offsets = arena_alloc(&linter->unit->arena, kept.thread_count * sizeof *offsets);
    for (uint32_t i = 0; i < kept.thread_count; i++)
        offsets[i] = (int32_t)pattern_at(address->known, i);
    kept.offsets = offsets;
    kept.is_first = !site->visit->who->epoch;
    kept.is_after_warp_sync =
        site->visit->who->warp_epoch != (kept.is_first ? 0 : trace->last_warp_epoch);
    *VECTOR_PUSH(linter->unit->job, callees->sites) = kept;
    *latest = callees->sites.count;
}

/* Null for a literal. */
static const struct quantity *argument_at(const struct flow *flow, const struct visit *call,
                                          uint32_t place)
{
    const struct instruction *instruction = call->step->instruction;
    const struct operand *list = &instruction->operands[instruction->operand_count - 1];
    for (uint32_t i = 0; list->kind == OPERAND_LIST && i < step_use_count(call->step); i++)
        if (step_uses(flow, call->step)[i].operand == list->items + place)
            return call->operands[i];
    return NULL;
}

/* A variable that the caller never names gets a number past those of its bindings. */
static uint32_t base_of(const struct flow *flow, const struct symbol *variable)
{
    enum { MAX_SEARCHED = 4096 };
    const struct binding *bindings = flow->function->bindings;
    for (uint32_t i = 1; i < flow->function->binding_count && i < MAX_SEARCHED; i++)
        if (bindings[i].kind == SYMBOL_VARIABLE &&
            bindings[i].symbol->span.begin == variable->span.begin)
            return i;
    return flow->tracks.count + variable->span.begin;
}

static bool find_address(struct linter *linter, const struct visit *call,
                         const struct kept_site *kept, struct quantity *address)
{
    const struct flow *flow = linter->flow;
    struct pool *pool = function_trace(linter)->pool;
    struct quantity base = {.kind = QUANTITY_ADDRESS, .space = SPACE_shared}, offset = number(0);
    const struct quantity *pointer =
        kept->pointer == NO_INDEX ? &base : argument_at(flow, call, kept->pointer);
    const struct quantity *index =
        kept->index == NO_INDEX ? &offset : argument_at(flow, call, kept->index);
    if (!pointer || !index || pool_is_spent(pool))
        return false;
    pool->work += flow->function->binding_count;
    if (pointer == &base)
        base.base = base_of(flow, &kept->variable);
    uint64_t numbers[MAX_THREADS] = {0};
    for (uint32_t i = 0; i < pool->thread_count && i < kept->thread_count; i++)
        numbers[i] = (uint64_t)kept->offsets[i];
    return pattern_of(pool, numbers, 32, &offset.known) &&
           quantity_sum(pool, pointer, &offset, 1, 64, address) &&
           (kept->index == NO_INDEX ||
            quantity_sum(pool, address, index, kept->scale, 64, address)) &&
           address->base && (address->space == SPACE_shared || address->is_passed);
}

static const struct site *replay(struct linter *linter, const struct visit *call,
                                 const struct kept_site *kept)
{
    struct arena *arena = &linter->flow->arena;
    struct pool *pool = function_trace(linter)->pool;
    struct quantity address;
    uint32_t warps[MAX_WARPS];
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        warps[i] = call->who->threads->warps[i] & kept->threads.warps[i];
    struct site site = kept->site;
    site.threads = threads_of(pool, warps);
    if (!site.threads->count || !find_address(linter, call, kept, &address))
        return NULL;
    struct visit visit = *call;
    struct presence who = *call->who;
    if (!kept->is_first)
        who = (struct presence){call->who->threads, call->who->premise, .epoch = call->next_epoch,
                                .warp_epoch = call->next_epoch};
    if (kept->is_after_warp_sync)
        who.warp_epoch = UINT32_MAX - kept->count;
    visit.who = arena_copy(arena, &who, sizeof who);
    site.visit = arena_copy(arena, &visit, sizeof visit);
    site.address = arena_copy(arena, &address, sizeof address);
    site.space = address.space;
    site.variable = kept->pointer == NO_INDEX
                        ? arena_copy(arena, &kept->variable, sizeof kept->variable)
                    : address.is_passed ? NULL
                                        : base_symbol(linter->flow, &address);
    site.is_from_arguments = kept->pointer != NO_INDEX || kept->index != NO_INDEX;
    return arena_copy(arena, &site, sizeof site);
}

uint32_t call_sites(struct linter *linter, const struct visit *call,
                    const struct site *sites[MAX_CALLEE_SITES])
{
    const struct symbol *callee = step_callee(linter->flow, call->step);
    const struct callees *callees = module_fact(linter, new_callees);
    const struct shape *shape = &function_trace(linter)->shape;
    uint32_t at = callee ? map_get(&callees->latest, name_key(callee->name)) : 0, count = 0;
    const struct kept_site *kept[MAX_CALLEE_SITES];
    for (; at && shape->extents[0] == shape->threads; at = kept[count++]->earlier)
        kept[count] = &callees->sites.items[at - 1];
    uint32_t made = 0;
    while (count)
        if ((sites[made] = replay(linter, call, kept[--count])))
            made++;
    return made;
}
