/* Takes the threads through the blocks of a function, and records the visits. */
#include "value/walk.h"

bool block_only_stops(const struct flow *flow, uint32_t block)
{
    if (block == flow->exit_block)
        return true;
    const struct step *first = &flow->steps.items[flow->blocks.items[block].first_step];
    return has_effect(first->signature, EFFECT_stop) && !first->instruction->guard;
}

/* Whether the edge leads straight to the end of the launch. */
static bool leads_to_trap(const struct flow *flow, const struct step *last, uint32_t to)
{
    enum { MAX_BLOCKS = 3 };
    for (unsigned i = 0; to != flow->exit_block; i++) {
        struct list next = list_at(flow->graph.successors, to);
        if (i == MAX_BLOCKS || next.count != 1)
            return false;
        last = block_terminator(flow, to);
        to = next.items[0];
    }
    return last &&
           (last->signature->action == ACTION_trap || last->signature->action == ACTION_call);
}

struct visit *add_visit(struct walk *walk)
{
    return VECTOR_PUSH(walk->flow->job, walk->tracer->visits);
}

static const struct quantity *argument_quantity(struct walk *walk, const struct step *step,
                                                const struct argument *argument)
{
    const struct quantity *first = term_quantity(walk, step, argument->terms);
    if (!argument->is_address)
        return first;
    struct quantity address = *first;
    if (argument->count > 1 &&
        !quantity_sum(walk->pool, first, term_quantity(walk, step, &argument->terms[1]),
                      argument->scale, 64, &address))
        address = quantity_blurred(first, fresh_symbol(walk));
    /* ptxas converts a variable that is named in the brackets. */
    if (argument->terms->kind == TERM_SYMBOL)
        address.is_generic = !argument->space;
    return argument->count > 1 || address.is_generic != first->is_generic ? keep(walk, &address)
                                                                          : first;
}

static void record_operands(struct walk *walk, struct visit *visit)
{
    const struct step *step = visit->step;
    const struct decoded *decoded = visit->decoded;
    visit->operands = arena_alloc(walk->arena, decoded->count * sizeof *visit->operands);
    for (uint32_t i = 0; i < decoded->count; i++) {
        const struct argument *argument = &decoded->arguments[i];
        bool is_followed = argument->is_address || argument->role == ROLE_value ||
                           argument->role == ROLE_address || is_followed_role(argument->role);
        visit->operands[i] =
            is_followed && argument->count ? argument_quantity(walk, step, argument) : NULL;
    }
    if (visit->action != ACTION_call && visit->action != ACTION_return)
        return;
    visit->uses = arena_alloc(walk->arena, step_use_count(step) * sizeof *visit->uses);
    for (uint32_t i = 0; i < step_use_count(step); i++)
        visit->uses[i] = value_quantity(walk, step_uses(walk->flow, step)[i].value);
}

static void advance_epochs(struct walk *walk, const struct step *step, struct presence *who)
{
    enum action action = step->signature->action;
    const struct symbol *callee = step_callee(walk->flow, step);
    if (action == ACTION_barrier_sync || action == ACTION_barrier_reduce ||
        action == ACTION_cluster_wait || action == ACTION_mbarrier_wait ||
        (action == ACTION_call && !(callee && function_is_quiet(walk->tracer, callee)))) {
        who->epoch = who->warp_epoch = ++walk->clock;
        who->bypass = NULL;
        who->is_signalled = false;
    } else if (action == ACTION_warp_sync ||
               (action >= ACTION_shuffle && action <= ACTION_movmatrix) ||
               (has_effect(step->signature, EFFECT_aligned) && action != ACTION_barrier_arrive)) {
        who->warp_epoch = ++walk->clock;
    }
}

static void visit_step(struct walk *walk, const struct step *step, struct presence *who)
{
    /* An instruction that the whole warp runs together comes after all that its lanes did before.
     */
    if (has_effect(step->signature, EFFECT_aligned))
        who->warp_epoch = ++walk->clock;
    struct presence running =
        step->instruction->guard ? narrowed(walk, who, step, true, false) : *who;
    if (!running.threads->count)
        return;
    advance_epochs(walk, step, who);
    struct visit *visit = add_visit(walk);
    *visit = (struct visit){.action = step->signature->action,
                            .next_epoch = who->epoch,
                            .step = step,
                            .decoded = step_decoded(walk, step),
                            .who = running,
                            .unguarded = who->threads};
    walk->trace->has_action[visit->action] = true;
    record_operands(walk, visit);
}

static void walk_steps(struct walk *walk, const struct block *block, struct presence *who)
{
    for (uint32_t i = block->first_step; i < block->end_step; i++) {
        uint8_t duties = walk->slice.duties[i];
        if (!duties)
            continue;
        walk->work++;
        if (duties & DUTY_VISIT)
            visit_step(walk, &walk->flow->steps.items[i], who);
        if (duties & DUTY_EVALUATE)
            evaluate_step(walk, &walk->flow->steps.items[i], who);
    }
}

/* Those who left a loop on earlier trips are still waiting there. */
static void depart(struct walk *walk, struct departure *departure, uint32_t to,
                   const struct presence *who)
{
    if (!who->threads->count)
        return;
    if (departure->time > walk->blocks[to].entry_time)
        join_presence(walk, &departure->who, who);
    else
        departure->who = *who;
    departure->time = ++walk->clock;
}

/* Where nothing is known of the choice. */
static struct presence some_of(struct walk *walk, const struct presence *who, uint64_t symbol,
                               bool truth)
{
    struct presence some = *who;
    some.premise = premise_add(
        walk->arena, who->premise,
        (struct condition){.symbol = symbol, .truth = truth, .variance = VARIES_BY_LANE});
    return some;
}

static void leave_block(struct walk *walk, uint32_t block, const struct presence *who)
{
    const struct flow *flow = walk->flow;
    struct block_state *state = &walk->blocks[block];
    struct list to = list_at(flow->graph.successors, block);
    state->who = *who;
    if (to.count == 1)
        depart(walk, to.items[0] == block + 1 ? &state->onward : &state->taken, to.items[0], who);
    if (to.count < 2)
        return;
    const struct step *last = &flow->steps.items[flow->blocks.items[block].end_step - 1];
    if (last->signature->action == ACTION_branch_indexed) {
        struct presence some = some_of(walk, who, fresh_symbol(walk), true);
        state->taken = state->onward = (struct departure){some, ++walk->clock};
        return;
    }
    uint32_t target = to.items[0];
    struct presence taken, onward;
    if (walk->slice.duties[last - flow->steps.items] & DUTY_GUARD) {
        taken = narrowed(walk, who, last, true, block_only_stops(flow, block + 1));
        onward = narrowed(walk, who, last, false, block_only_stops(flow, target));
        if (taken.premise != who->premise && leads_to_trap(flow, last, target) &&
            !leads_to_trap(flow, NULL, block + 1))
            onward = *who;
        else if (onward.premise != who->premise && leads_to_trap(flow, NULL, block + 1) &&
                 !leads_to_trap(flow, last, target))
            taken = *who;
    } else {
        uint64_t symbol = fresh_symbol(walk);
        taken = some_of(walk, who, symbol, true);
        onward = some_of(walk, who, symbol, false);
    }
    depart(walk, &state->taken, target, &taken);
    depart(walk, &state->onward, block + 1, &onward);
}

/* Null unless some threads are waiting to come that way. */
static const struct presence *arrival(const struct walk *walk, uint32_t from, uint32_t block,
                                      enum way_in way)
{
    const struct block_state *state = &walk->blocks[from];
    const struct departure *departure = block == from + 1 ? &state->onward : &state->taken;
    return departure->time > walk->blocks[block].entry_time &&
                   edge_goes_back(walk->flow, from, block) == (way == FROM_LOOP)
               ? &departure->who
               : NULL;
}

/* As an unknown predicate that varies as much as the way that a thread came. */
static struct quantity way_chooser(struct walk *walk, const struct presence *a,
                                   const struct presence *b)
{
    struct quantity chooser = unknown(0, VARIES_NOT);
    if (a->threads != b->threads && !threads_meet(a->threads, b->threads)) {
        chooser = number(0);
        pattern_blend(walk->pool, chooser.known, (struct pattern){1, NULL}, b->threads, 1,
                      &chooser.known);
        chooser.source = b->split;
        return chooser;
    }
    struct condition choice = {.can_hold_in_all = true};
    const struct premise *common = premise_common(a->premise, b->premise);
    condition_absorb(&choice, a->premise, common);
    condition_absorb(&choice, b->premise, common);
    chooser.variance = a->threads == b->threads ? choice.variance : VARIES_BY_LANE;
    chooser.source = choice.source;
    /* Its two values go with the two ways, so it is no more free than they are. */
    chooser.taints = TAINT_TRIP;
    return chooser;
}

/* Works in `merged`, one for each phi, as a phi may be the input of another. */
static void merge_phis(struct walk *walk, uint32_t block, uint32_t input,
                       const struct quantity *chooser, const struct quantity **merged)
{
    const struct flow *flow = walk->flow;
    EACH_PHI(phi, walk, block)
    {
        uint32_t value = value_inputs(flow, &flow->values.items[phi]).items[input];
        const struct quantity *next = value == UNSET ? NULL : value_quantity(walk, value);
        *merged =
            chooser ? choose_quantity(walk, chooser, *merged, next, value_bits(flow, phi)) : next;
        merged++;
        walk->work++;
    }
}

/* Where all who passed some earlier place come together again: what was known there, or null. */
static const struct presence *reunion(const struct walk *walk, uint32_t block)
{
    const struct loops *loops = walk->loops;
    uint32_t above = walk->flow->dominators.parent[block];
    const struct presence *who = &walk->blocks[above].who;
    for (uint32_t loop = loops->innermost[above]; !loop_contains(loops, loop, block);
         loop = loops->items[loop].parent) {
        above = loops->items[loop].header;
        who = &walk->loop_entries[loop];
    }
    return dominates(&walk->slice.control.post_dominators, block, above) ? who : NULL;
}

/* A cycle with two ways in brings threads and values that the walk never sees. */
static bool has_unseen_way(const struct flow *flow, uint32_t block)
{
    struct list from = list_at(flow->graph.predecessors, block);
    for (uint32_t i = 0; i < from.count; i++)
        if (block_is_reachable(flow, from.items[i]) && edge_goes_back(flow, from.items[i], block) &&
            !dominates(&flow->dominators, block, from.items[i]))
            return true;
    return false;
}

static void enter_blindly(struct walk *walk, uint32_t block, struct presence *who)
{
    *who = (struct presence){walk->pool->all, .absent = walk->pool->none, .is_speculative = true};
    *who = some_of(walk, who, fresh_symbol(walk), true);
    who->epoch = who->warp_epoch = ++walk->clock;
    walk->trace->is_incomplete = true;
    EACH_PHI(phi, walk, block)
    walk->values[phi] = NULL;
}

bool enter_block(struct walk *walk, uint32_t block, enum way_in way, struct presence *who)
{
    struct list from = list_at(walk->flow->graph.predecessors, block);
    uint32_t phi_count = 0, ways = 0;
    EACH_PHI(phi, walk, block)
    phi_count++;
    const struct quantity **merged =
        phi_count ? ARENA_ARRAY(walk->arena, const struct quantity *, phi_count) : NULL;
    for (uint32_t i = 0; i < from.count; i++) {
        const struct presence *coming = arrival(walk, from.items[i], block, way);
        if (!coming)
            continue;
        if (merged) {
            struct quantity chooser = ways ? way_chooser(walk, who, coming) : number(0);
            merge_phis(walk, block, i, ways ? &chooser : NULL, merged);
        }
        if (ways++)
            join_presence(walk, who, coming);
        else
            *who = *coming;
    }
    walk->work += from.count;
    walk->blocks[block].entry_time = ++walk->clock;
    if (way == FROM_BEFORE && from.count > 1 && has_unseen_way(walk->flow, block)) {
        enter_blindly(walk, block, who);
        return true;
    }
    if (!ways)
        return false;
    if (merged)
        EACH_PHI(phi, walk, block)
    walk->values[phi] = *merged++;
    const struct presence *earlier = way == FROM_BEFORE ? reunion(walk, block) : NULL;
    if (earlier && earlier->threads) {
        struct presence joined = *who;
        *who = *earlier;
        who->epoch = joined.epoch;
        who->warp_epoch = joined.warp_epoch;
        who->bypass = joined.bypass;
        who->is_signalled = joined.is_signalled;
    }
    return true;
}

void walk_trip(struct walk *walk, uint32_t loop, const struct presence *at_header)
{
    struct list members = list_at(walk->loops->members, loop);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t block = members.items[i];
        struct presence who = *at_header;
        if (walk->loops->innermost[block] != loop) {
            walk_loop(walk, walk->loops->innermost[block]);
        } else if (!i || (block != walk->flow->exit_block &&
                          enter_block(walk, block, FROM_BEFORE, &who))) {
            if (walk->slice.is_busy[block])
                walk_steps(walk, &walk->flow->blocks.items[block], &who);
            leave_block(walk, block, &who);
        }
    }
}
