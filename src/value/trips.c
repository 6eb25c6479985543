/* Which trips of a loop are walked, and what is known on a trip that stands for all. */
#include "value/walk.h"

enum {
    MAX_COUNTED_TRIPS = 10, /* of a loop that is known to go on: halving 1,024 takes as many */
    LAST_TRIPS = 2,         /* that are walked after a jump to the end of a counted loop */
    MAX_CHAIN = 12,         /* additions between a phi and its next value */
};

/* Of a loop that may end at any time. A ring of mbarriers must come round once. */
static const uint8_t speculative_trips[] = {
    [CONTENT_MEETING] = 1, [CONTENT_VARIABLE] = 1, [CONTENT_BARRIER] = 2, [CONTENT_MBARRIER] = 8};

struct loop_walk {
    struct walk *walk;
    uint32_t loop, header;
    uint32_t first_visit;
    const struct quantity **at_entry; /* by the header's phis */
    struct presence who;
    struct condition parting; /* of those who leave from those who go on */
    bool some_left, has_gap;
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
            const struct term *other = &step_decoded(walk, step)->inputs[!side];
            if (!is_invariant(state, value_read(flow, step, &operands[2 - side])) ||
                !quantity_sum(walk->pool, added, term_quantity(walk, step, other),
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
    EACH_PHI(phi, walk, state->header)
    {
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
    const struct term *terms = step_decoded(walk, test)->inputs;
    struct quantity gap;
    if (!quantity_sum(walk->pool, term_quantity(walk, test, &terms[0]),
                      term_quantity(walk, test, &terms[1]), -1, 32, &gap) ||
        !is_known(&gap))
        return 0;
    int64_t fewest = INT32_MAX;
    EACH_THREAD(thread, state->who.threads)
    {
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
                          .who = state->who};
    state->has_gap = true;
}

static void skip_trips(struct loop_walk *state, int64_t count)
{
    struct walk *walk = state->walk;
    const struct quantity **first = state->at_entry;
    EACH_PHI(phi, walk, state->header)
    {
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
        state->who.is_speculative = state->some_left = true;
    }
    if (state->who.threads != before.threads) {
        state->parting.variance = VARIES_BY_LANE;
        state->some_left = true;
    }
    return true;
}

/* After a loop that threads leave on different trips, its values are those of any trip. */
static void blur_values(const struct loop_walk *state, uint32_t loop)
{
    struct walk *walk = state->walk;
    const struct flow *flow = walk->flow;
    struct list members = list_at(walk->loops->members, loop);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t block = members.items[i];
        if (walk->loops->innermost[block] != loop) {
            blur_values(state, walk->loops->innermost[block]);
            continue;
        }
        const struct block *steps = &flow->blocks.items[block];
        uint32_t value = flow->steps.items[steps->first_step].first_write;
        uint32_t end = flow->steps.items[steps->end_step].first_write;
        uint32_t phi = walk->slice.first_phi[block];
        while (value < end || phi) {
            const struct quantity **held = &walk->values[value < end ? value : phi];
            if (value++ >= end)
                phi = walk->slice.next_phi[phi - flow->first_phi];
            if (!*held)
                continue;
            struct quantity any = quantity_blurred(*held, fresh_symbol(walk));
            any.taints |= TAINT_TRIP;
            if (state->parting.variance > any.variance)
                any.variance = state->parting.variance;
            *held = keep(walk, &any);
            walk->work++;
        }
    }
}

/* False if the loop has not ended. */
static bool walk_known_trips(struct loop_walk *state)
{
    struct walk *walk = state->walk;
    enum loop_content content = walk->slice.contents[state->loop];
    bool is_unsure = false;
    for (uint32_t trip = 0; walk->work < walk->budget; trip++) {
        if (trip >= (is_unsure || content < CONTENT_VARIABLE ? speculative_trips[content]
                                                             : MAX_COUNTED_TRIPS))
            break;
        const struct premise *before = state->who.premise;
        walk_trip(walk, state->loop, &state->who);
        /* The comparison is that of this trip, and come_round() may change what it read. */
        int64_t ahead = trip == speculative_trips[content] && !is_unsure && !state->some_left
                            ? trips_ahead(state)
                            : 0;
        if (!come_round(state))
            return true;
        is_unsure |= state->who.premise != before;
        if (!is_unsure && !state->some_left && ahead > 2 * LAST_TRIPS)
            skip_trips(state, ahead - LAST_TRIPS);
    }
    return false;
}

void walk_loop(struct walk *walk, uint32_t loop)
{
    struct loop_walk state = {walk, loop, walk->loops->items[loop].header,
                              walk->tracer->visits.count, .parting = {.can_hold_in_all = true}};
    walk->loop_entries[loop].threads = NULL;
    if (!enter_block(walk, state.header, FROM_BEFORE, &state.who))
        return;
    walk->loop_entries[loop] = state.who;
    uint32_t count = 0;
    EACH_PHI(phi, walk, state.header)
    count++;
    state.at_entry = arena_alloc(walk->arena, count * sizeof *state.at_entry);
    count = 0;
    EACH_PHI(phi, walk, state.header)
    {
        struct quantity first = *value_quantity(walk, phi);
        first.taints |= TAINT_LOOP;
        walk->values[phi] = state.at_entry[count++] = keep(walk, &first);
    }

    bool has_ended = walk_known_trips(&state);
    if (!has_ended) {
        generalize(&state);
        walk_trip(walk, loop, &state.who);
        if (come_round(&state) && walk->slice.contents[loop])
            add_gap(&state);
    }
    if (has_ended ? state.some_left : state.parting.variance != VARIES_NOT)
        blur_values(&state, loop);
    else if (!has_ended)
        generalize(&state);
    for (uint32_t i = state.first_visit; state.has_gap && i < walk->tracer->visits.count; i++)
        walk->tracer->visits.items[i].is_sample = true;
}
