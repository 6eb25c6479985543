/* Which trips of a loop are walked, and what is known on a trip that stands for all. */
#include "value/walk.h"

enum {
    MAX_COUNTED_TRIPS = 10, /* of a loop that is known to go on: halving 1,024 takes as many */
    RING_TRIPS = 8,         /* enough for a ring of mbarriers to come round */
    LAST_TRIPS = 1, /* whole ones, that are walked after a jump to the end of a counted loop */
    MAX_CHAIN = 12, /* additions between a phi and its next value */
};

struct loop_walk {
    struct walk *walk;
    uint32_t loop, header;
    uint32_t first_visit;
    const struct quantity **at_entry; /* by the header's phis */
    struct presence who;
    struct condition parting; /* of those who leave from those who go on */
    bool some_left, has_gap;
    bool is_unsure;       /* an unknown condition decides whether it goes on */
    bool has_known_guard; /* that depends on the trip, so a later one may take other paths */
};

static bool is_invariant(const struct loop_walk *state, uint32_t value)
{
    const struct value *at = &state->walk->flow->values.items[value];
    return at->kind < VALUE_WRITE || !loop_contains(state->walk->loops, state->loop, at->block);
}

/* Follows a value back through moves and additions of invariants, which it sums in `added`. */
static uint32_t chain_start(const struct loop_walk *state, uint32_t value, struct quantity *added)
{
    struct walk *walk = state->walk;
    const struct flow *flow = walk->flow;
    for (unsigned i = 0; i < MAX_CHAIN && !is_invariant(state, value) &&
                         flow->values.items[value].kind == VALUE_WRITE;
         i++) {
        const struct step *step = &flow->steps.items[flow->values.items[value].step];
        const struct signature *signature = step->signature;
        enum action action = signature->action;
        unsigned bits = value_bits(flow, value);
        if ((action != ACTION_move && action != ACTION_add && action != ACTION_sub) || bits < 32 ||
            bits > 64 || !type_is_integral(signature->types[0]) || signature->options.sat ||
            signature->effects || step->instruction->guard || step->write_count != 1)
            break;
        const struct operand *operands = step->instruction->operands;
        uint32_t side =
            action == ACTION_add && is_invariant(state, value_read(flow, step, &operands[1]));
        if (operands[1 + side].kind != OPERAND_NAME || operand_has_items(&operands[0]))
            break;
        if (action != ACTION_move) {
            if (!is_invariant(state, value_read(flow, step, &operands[2 - side])) ||
                !quantity_sum(walk->pool, added, operand_quantity(walk, step, 2 - side),
                              action == ACTION_add ? 1 : -1, bits, added))
                break;
        }
        value = value_read(flow, step, &operands[1 + side]);
    }
    return value;
}

/* What each trip adds to a phi of the header. False unless that is always the same. */
static bool find_stride(const struct loop_walk *state, uint32_t phi, struct quantity *stride)
{
    const struct flow *flow = state->walk->flow;
    struct list from = list_at(flow->graph.predecessors, state->header);
    const uint32_t *inputs = value_inputs(flow, &flow->values.items[phi]).items;
    bool is_found = false;
    for (uint32_t i = 0; i < from.count; i++) {
        struct quantity added = number(0);
        if (!loop_contains(state->walk->loops, state->loop, from.items[i]))
            continue;
        if (chain_start(state, inputs[i], &added) != phi ||
            (is_found && quantity_hash(&added) != quantity_hash(stride)))
            return false;
        *stride = added;
        is_found = true;
    }
    return is_found;
}

/* Any number of strides on from the value at the entry. Of any other phi only its first values say
 * how it varies, so it may vary more. */
static struct quantity on_any_trip(const struct loop_walk *state, uint32_t phi,
                                   const struct quantity *first)
{
    struct walk *walk = state->walk;
    struct quantity stride, result = unknown(fresh_symbol(walk), VARIES_NOT);
    result.taints = TAINT_TRIP;
    if (find_stride(state, phi, &stride)) {
        if (is_constant(&stride) && !stride.known.offset)
            return *first;
        absorb(&result, &stride);
        result.zeros = (uint8_t)(stride.kind ? 0 : offset_zeros(&stride));
        if (quantity_sum(walk->pool, first, &result, 1, value_bits(walk->flow, phi), &result))
            return result;
    }
    absorb(&result, first);
    absorb(&result, value_quantity(walk, phi));
    result.source = result.variance == VARIES_BY_LANE ? result.source : NULL;
    result.variance = walk->pool->thread_count > 1 ? VARIES_BY_LANE : VARIES_NOT;
    result.zeros = 0;
    return result;
}

static void generalize(struct loop_walk *state)
{
    struct walk *walk = state->walk;
    const struct quantity **first = state->at_entry;
    EACH_PHI (phi, walk, state->header) {
        struct quantity any = on_any_trip(state, phi, *first++);
        walk->values[phi] = keep(walk, &any);
    }
}

/* The guard of the loop's only way out, if every trip comes to it; or null. */
static const struct step *only_exit(const struct loop_walk *state, uint32_t loop,
                                    const struct step *found, bool *has_other)
{
    const struct walk *walk = state->walk;
    struct list members = list_at(walk->loops->members, loop);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t block = members.items[i];
        if (walk->loops->innermost[block] != loop) {
            found = only_exit(state, walk->loops->innermost[block], found, has_other);
            continue;
        }
        struct list to = list_at(walk->flow->graph.successors, block);
        for (uint32_t j = 0; j < to.count; j++)
            if (!loop_contains(walk->loops, state->loop, to.items[j])) {
                *has_other |= found || loop != state->loop;
                found = block_terminator(walk->flow, block);
            }
    }
    return found;
}

/* How much a compared value grows in a trip. */
static bool find_growth(const struct loop_walk *state, const struct step *comparison,
                        uint32_t index, int64_t *growth)
{
    const struct flow *flow = state->walk->flow;
    struct quantity added = number(0), stride = number(0);
    uint32_t start = chain_start(
        state, value_read(flow, comparison, &comparison->instruction->operands[index]), &added);
    const struct value *phi = &flow->values.items[start];
    bool is_linear =
        is_invariant(state, start) || (phi->kind == VALUE_PHI && phi->block == state->header &&
                                       find_stride(state, start, &stride) && is_constant(&stride));
    *growth = stride.known.offset;
    return is_linear && *growth > INT32_MIN && *growth < INT32_MAX;
}

/* How many trips every thread is sure to make yet, by the comparison of the trip just walked. */
static int64_t trips_ahead(const struct loop_walk *state)
{
    struct walk *walk = state->walk;
    const struct flow *flow = walk->flow;
    bool has_other = false;
    const struct step *exit = only_exit(state, state->loop, NULL, &has_other);
    if (!exit || has_other || !exit->instruction->guard)
        return 0;
    const struct value *guard = &flow->values.items[step_uses(flow, exit)->value];
    const struct step *test = guard->kind == VALUE_WRITE ? &flow->steps.items[guard->step] : NULL;
    int64_t left, right;
    if (!test || test->signature->action != ACTION_setp || test->instruction->operand_count != 3 ||
        !type_is_integral(test->signature->types[0]) || !find_growth(state, test, 1, &left) ||
        !find_growth(state, test, 2, &right) || left == right)
        return 0;
    struct quantity gap;
    if (!quantity_sum(walk->pool, operand_quantity(walk, test, 1), operand_quantity(walk, test, 2),
                      -1, 32, &gap) ||
        !is_known(&gap))
        return 0;
    int64_t fewest = INT32_MAX;
    EACH_THREAD (thread, state->who.threads) {
        int64_t trips = -pattern_at(gap.known, thread) / (left - right);
        fewest = trips < fewest ? trips : fewest;
    }
    walk->work += walk->pool->warp_count;
    return fewest;
}

static void add_gap(struct loop_walk *state)
{
    struct visit *gap = add_visit(state->walk);
    *gap = (struct visit){.action = ACTION_hint,
                          .is_gap = true,
                          .loop = state->loop,
                          .loop_start = state->first_visit,
                          .who = arena_copy(state->walk->arena, &state->who, sizeof state->who)};
    state->has_gap = true;
}

static void skip_trips(struct loop_walk *state, int64_t count)
{
    struct walk *walk = state->walk;
    const struct quantity **first = state->at_entry;
    EACH_PHI (phi, walk, state->header) {
        struct quantity stride, later;
        if (!find_stride(state, phi, &stride) ||
            !quantity_sum(walk->pool, value_quantity(walk, phi), &stride, count,
                          value_bits(walk->flow, phi), &later))
            later = on_any_trip(state, phi, *first);
        walk->values[phi] = keep(walk, &later);
        first++;
    }
    state->who.epoch = state->who.warp_epoch = ++walk->clock;
    add_gap(state);
}

/* False if nobody goes round again. */
static bool come_round(struct loop_walk *state)
{
    struct presence before = state->who;
    if (!enter_block(state->walk, state->header, FROM_LOOP, &state->who))
        return false;
    if (state->who.premise != before.premise) {
        condition_absorb(&state->parting, state->who.premise,
                         premise_common(state->who.premise, before.premise));
        state->who.is_speculative = state->is_unsure = state->some_left = true;
    }
    if (state->who.threads != before.threads) {
        state->parting.variance = VARIES_BY_LANE;
        state->some_left = true;
    }
    return true;
}

/* After a loop that was not walked to its end, or that threads leave on different trips, its
 * values are those of any trip. */
static void blur_escapes(const struct loop_walk *state)
{
    struct walk *walk = state->walk;
    for (const struct escape *at = walk->slice.loops[state->loop].escapes; at; at = at->next) {
        const struct quantity *held = walk->values[at->value];
        if (!held || (!held->term && !(held->taints & TAINT_LOOP) && !state->has_known_guard))
            continue;
        struct quantity any = quantity_blurred(held, fresh_symbol(walk));
        any.taints |= TAINT_TRIP;
        any.source = any.variance == VARIES_BY_LANE ? any.source : NULL;
        any.variance = walk->pool->thread_count > 1 ? VARIES_BY_LANE : VARIES_NOT;
        walk->values[at->value] = keep(walk, &any);
        walk->work++;
    }
}

static uint32_t trips_to_walk(const struct loop_walk *state, unsigned contents)
{
    if (!state->is_unsure && contents & (CONTENT_VARIABLE | CONTENT_ASYNC | CONTENT_BARRIER))
        return MAX_COUNTED_TRIPS;
    return contents & CONTENT_MBARRIER ? RING_TRIPS : contents & CONTENT_ASYNC ? 2 : contents != 0;
}

/* False if the loop has not ended. */
static bool walk_known_trips(struct loop_walk *state, unsigned contents)
{
    struct walk *walk = state->walk;
    uint32_t jump_after =
        contents & CONTENT_MBARRIER ? RING_TRIPS - 3 : (contents & CONTENT_ASYNC) != 0;
    for (uint32_t trip = 0;
         trip < trips_to_walk(state, contents) && (!trip || walk->work < walk->budget); trip++) {
        uint32_t guards = walk->loop_guards;
        walk_trip(walk, state->loop, &state->who);
        state->has_known_guard |= walk->loop_guards != guards;
        /* The comparison is that of this trip, and come_round() may change what it read. */
        int64_t ahead =
            trip == jump_after && !state->some_left && state->has_known_guard && !walk->is_cut
                ? trips_ahead(state)
                : 0;
        if (walk->is_cut || !come_round(state))
            return true;
        if (!state->some_left && ahead > 2 * LAST_TRIPS + 1)
            skip_trips(state, ahead - LAST_TRIPS);
    }
    return false;
}

/* Up to its first wait, the next trip can clash with the last. */
static void walk_start_of_trip(struct loop_walk *state, unsigned contents)
{
    struct walk *walk = state->walk;
    bool cuts_at_barrier = walk->cuts_at_barrier, cuts_at_meeting = walk->cuts_at_meeting;
    walk->cuts_at_barrier = true;
    walk->cuts_at_meeting |= !(contents & CONTENT_BARRIER);
    walk_trip(walk, state->loop, &state->who);
    walk->is_cut = false;
    walk->cuts_at_barrier = cuts_at_barrier;
    walk->cuts_at_meeting = cuts_at_meeting;
}

/* Whether it took a trip that stands for all. */
static bool walk_further_trips(struct loop_walk *state, unsigned contents)
{
    struct walk *walk = state->walk;
    bool is_general = !contents || state->has_known_guard || contents >= CONTENT_ASYNC;
    /* Or nested loops would multiply. */
    if (contents && walk->work > 2 * walk->budget && state->some_left)
        is_general = false;
    else if (!is_general && contents & (CONTENT_MEETING | CONTENT_BARRIER))
        walk_start_of_trip(state, contents);
    if (is_general) {
        generalize(state);
        walk_trip(walk, state->loop, &state->who);
    }
    if ((!is_general || come_round(state)) && contents)
        add_gap(state);
    return is_general;
}

static void remember_entry(struct loop_walk *state)
{
    struct walk *walk = state->walk;
    uint32_t count = 0;
    EACH_PHI (phi, walk, state->header)
        count++;
    const struct quantity **entry = arena_alloc(walk->arena, count * sizeof *entry);
    state->at_entry = entry;
    EACH_PHI (phi, walk, state->header) {
        struct quantity *first = keep(walk, value_quantity(walk, phi));
        first->taints |= TAINT_LOOP;
        walk->values[phi] = *entry++ = first;
    }
}

void walk_loop(struct walk *walk, uint32_t loop)
{
    struct loop_walk state = {walk, loop, walk->loops->items[loop].header,
                              walk->tracer->visits.count, .parting = {.can_hold_in_all = true}};
    walk->loop_entries[loop].threads = NULL;
    if (!enter_block(walk, state.header, FROM_BEFORE, &state.who))
        return;
    walk->loop_entries[loop] = state.who;
    remember_entry(&state);
    unsigned contents = walk->slice.loops[loop].contents;
    uint32_t guards = walk->loop_guards;
    /* Past all reason, a loop gets one trip that stands for all. */
    bool is_spent = walk->work > 4 * walk->budget;
    if (is_spent || !walk_known_trips(&state, contents)) {
        bool is_general = walk_further_trips(&state, is_spent ? 0 : contents);
        if (is_spent && contents)
            add_gap(&state);
        if (is_general && !state.parting.variance)
            generalize(&state);
        else
            blur_escapes(&state);
    } else if (state.some_left) {
        blur_escapes(&state);
    }
    walk->loop_guards = guards;
    for (uint32_t i = state.first_visit; state.has_gap && i < walk->tracer->visits.count; i++)
        walk->tracer->visits.items[i].is_sample = true;
}
