/* Tells a loop that waits from one that works. A trip is idle if its polls read what they read on
 * the last, and the loop is endless if no register that can decide anything has changed either. */
#include "run/machine/masks.h"
#include "run/machine/reach.h"
#include "run/machine/worker.h"

enum {
    TRIPS_BEFORE_SIBLINGS = 1 << 18, /* then the warp's other lanes get a turn, spin or not */
    FIRST_SAMPLE = 16,
};

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 29;
}

/* Two rounds for each lane, so that changes in different lanes do not cancel. */
VECTORIZED(hash_lanes, (const struct lanes *values, uint32_t mask, uint64_t *hash),
           (values, mask, hash))
{
    uint32_t low = 0, high = 0;
    EACH_LANE (i) {
        uint32_t word = ((values->lane[i] & spread_bit(mask, i)) + lane_bits.lane[i]) * 0x9e3779b1U;
        word = (word ^ word >> 15) * 0x85ebca6bU;
        low += word ^ word >> 13;
        high ^= word;
    }
    *hash = (uint64_t)high << 32 | low;
}

void add_polled_value(const struct issue *issue, uint64_t value)
{
    issue->warp->polled += mix(value + (uintptr_t)issue->step);
}

static void add_poll(const struct issue *issue, const struct lanes *values)
{
    uint64_t hash;
    BEST(hash_lanes)(values, issue->lanes, &hash);
    add_polled_value(issue, hash);
}

void add_loaded_poll(const struct issue *issue, const struct reach *reach,
                     const struct argument *result, bool is_strong)
{
    issue->warp->strong_polls += is_strong;
    issue->warp->block->cluster->polls_global |= reach->object->space == SPACE_global;
    add_poll(issue, &reach->offsets);
    for (uint32_t i = 0; i < result->count; i++)
        for (uint32_t word = 0; word < words_of(result->terms[i].type); word++)
            add_poll(issue, term_at(issue, result, i) + word);
}

static uint64_t deciding_state(const struct frame *frame)
{
    uint64_t state = 0, hash;
    for (uint32_t i = 0; i < frame->routine->deciding_count; i++) {
        BEST(hash_lanes)(&frame->slots[frame->routine->deciding[i]], ALL_LANES, &hash);
        state = mix(state + hash);
    }
    return state;
}

bool is_in_loop(const struct loop_watch *loop, const struct frame *frame, const struct step *step)
{
    while (frame->depth > loop->depth) {
        step = frame->call;
        frame = frame->caller;
    }
    return frame == loop->frame && step <= loop->branch &&
           step >= frame->routine->steps + loop->branch->target;
}

enum activity activity_at(const struct warp *warp, const struct frame *frame,
                          const struct step *step, uint32_t lanes)
{
    enum activity activity = ACTIVITY_WORKING;
    EACH_LANE_OF (index, warp->idle_loops) {
        const struct loop_watch *loop = &warp->loops[index];
        if (lanes & ~loop->lanes || !is_in_loop(loop, frame, step))
            continue;
        if (loop->is_endless)
            return ACTIVITY_ENDLESS;
        activity = ACTIVITY_POLLING;
    }
    return activity;
}

/* The place of the loop's watch; if it has none, of the one used longest ago, made anew. */
static uint32_t watch_for(const struct issue *issue)
{
    struct warp *warp = issue->warp;
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < warp->watched_loops; i++) {
        const struct loop_watch *loop = &warp->loops[i];
        if (loop->branch == issue->step && loop->frame == issue->frame)
            return i;
        if (warp->trips - loop->last_trip > warp->trips - warp->loops[oldest].last_trip)
            oldest = i;
    }
    if (warp->watched_loops < WATCHED_LOOPS)
        oldest = warp->watched_loops++;
    warp->loops[oldest] = (struct loop_watch){
        .branch = issue->step, .frame = issue->frame, .depth = issue->frame->depth};
    return oldest;
}

static bool is_sampled(const struct loop_watch *loop)
{
    uint32_t even = loop->trips & ~1U;
    return even >= FIRST_SAMPLE && !(even & (even - 1));
}

/* Whether the trip was idle. A clock makes a loop that polls nothing end by itself, and is no hope
 * for one that does, since time leaps once everything waits. */
static bool judge_trip(const struct issue *issue, struct loop_watch *loop)
{
    const struct warp *warp = issue->warp;
    uint64_t polls = warp->polled - loop->polled;
    bool repeats = polls == loop->last_polls && issue->lanes == loop->lanes;
    bool is_strong = warp->strong_polls != loop->strong_polls;
    bool is_timed = warp->timer_reads != loop->timer_reads;
    loop->polled = warp->polled;
    loop->last_polls = polls;
    loop->lanes = issue->lanes;
    loop->strong_polls = warp->strong_polls;
    loop->timer_reads = warp->timer_reads;
    loop->trips = repeats ? loop->trips + 1 : 0;
    bool looks =
        loop->is_endless || is_sampled(loop) || (is_strong && warp->block->cluster->stalls);
    if (!repeats || is_timed || !looks) {
        loop->has_state = false;
        loop->is_endless = repeats && is_timed && is_strong;
        return repeats && is_strong;
    }
    uint64_t state = deciding_state(issue->frame);
    loop->is_endless = loop->has_state && state == loop->state;
    loop->state = state;
    loop->has_state = true;
    return is_strong || loop->is_endless;
}

bool watch_loop(const struct issue *issue)
{
    struct warp *warp = issue->warp;
    uint32_t index = watch_for(issue);
    warp->loops[index].last_trip = ++warp->trips;
    if (judge_trip(issue, &warp->loops[index])) {
        warp->idle_loops |= lane_bit(index);
        warp->tired |= issue->lanes;
        return true;
    }
    warp->idle_loops &= ~lane_bit(index);
    raise_activity(warp->block->cluster,
                   activity_at(warp, issue->frame, issue->step, issue->lanes));
    if (warp->trips % TRIPS_BEFORE_SIBLINGS == 0 && issue->lanes != warp->alive)
        warp->tired |= issue->lanes;
    else if (warp->trips % TRIPS_IN_A_TURN == 0)
        warp->has_yielded = true;
    return warp->trips % TRIPS_IN_A_TURN == 0;
}
