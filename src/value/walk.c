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

static void walk_steps(struct walk *walk, const struct block *block, struct presence *who)
{
    walk->present = NULL;
    walk->work += (block->end_step - block->first_step) / 32;
    for (uint32_t i = block->first_step; i < block->end_step && !walk->is_cut; i++) {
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
        const struct quantity *guard = guard_quantity(walk, last);
        taken = onward = *who;
        narrow(walk, &taken, guard, last, true, block_only_stops(flow, block + 1));
        narrow(walk, &onward, guard, last, false, block_only_stops(flow, target));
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
    EACH_PHI (phi, walk, block) {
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
    EACH_PHI (phi, walk, block)
        walk->values[phi] = NULL;
}

bool enter_block(struct walk *walk, uint32_t block, enum way_in way, struct presence *who)
{
    struct list from = list_at(walk->flow->graph.predecessors, block);
    uint32_t phi_count = 0, ways = 0;
    EACH_PHI (phi, walk, block)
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
        EACH_PHI (phi, walk, block)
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

/* Forgets those who are on their way to a member of a loop. */
static void abandon(struct walk *walk, uint32_t loop, uint32_t block)
{
    walk->blocks[block].entry_time = ++walk->clock;
    if (walk->loops->innermost[block] != loop)
        walk->loop_entries[walk->loops->innermost[block]].threads = NULL;
}

void walk_trip(struct walk *walk, uint32_t loop, const struct presence *at_header)
{
    struct list members = list_at(walk->loops->members, loop);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t block = members.items[i];
        struct presence who = *at_header;
        if (walk->is_cut) {
            abandon(walk, loop, block);
        } else if (walk->loops->innermost[block] != loop) {
            walk_loop(walk, walk->loops->innermost[block]);
        } else if (!i || (block != walk->flow->exit_block &&
                          enter_block(walk, block, FROM_BEFORE, &who))) {
            if (walk->slice.is_busy[block])
                walk_steps(walk, &walk->flow->blocks.items[block], &who);
            if (!walk->is_cut)
                leave_block(walk, block, &who);
        }
    }
}
