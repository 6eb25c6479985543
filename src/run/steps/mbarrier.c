/* The mbarrier instructions. Their scopes are not checked: CUTLASS arrives at other blocks'
 * mbarriers with the default, .cta. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"
#include "run/steps/behaviours.h"
#include "run/steps/mbarrier_state.h"

/* What its bytes hold, to notice when something else is written there. */
static const char mark[8] = {'m', 'b', 'a', 'r', 'r', 'i', 'e', 'r'};

static bool reach_mbarrier(struct issue *issue, uint64_t address, enum space space, bool is_wide,
                           unsigned lane, struct range *range)
{
    /* Triton gives tcgen05.commit a shared offset as a generic address, and GPUs take it. */
    if (!space && address <= UINT32_MAX && issue->step->decoded->action == ACTION_tmem_commit)
        space = SPACE_shared;
    struct range_request request = {address,       sizeof mark, space, is_wide,
                                    ACCESS_UPDATE, sizeof mark, lane};
    if (!reach_range(issue, &request, range))
        return false;
    struct finding *finding =
        range->owner ? NULL
                     : fault_lanes(issue, RULE_SPACE_OPERATION, lane_bit(lane), LAUNCH_ILLEGAL);
    if (finding)
        say(finding, "%s takes %s for an mbarrier, which must be in shared memory",
            lane_text(issue, lane), place_text(issue->worker, range->object, range->start));
    return range->owner;
}

static struct mbarrier *state_of(const struct issue *issue, const struct range *range)
{
    struct cluster *cluster = issue->warp->block->cluster;
    uint32_t *index = map_slot(&cluster->mbarrier_index, range->owner->rank << RANK_SHIFT |
                                                             (range->object->base + range->start));
    if (*index)
        return cluster->mbarriers.items[*index - 1];
    struct mbarrier *mbarrier = cluster_alloc(issue, sizeof *mbarrier);
    *mbarrier = (struct mbarrier){.owner = range->owner,
                                  .object = range->object,
                                  .offset = range->start,
                                  .number = range->owner->mbarrier_count++};
    *VECTOR_PUSH(&issue->worker->job, cluster->mbarriers) = mbarrier;
    *index = cluster->mbarriers.count;
    return mbarrier;
}

static void check_order_of_init(const struct issue *issue, const struct mbarrier *mbarrier,
                                uint32_t lanes)
{
    unsigned lane = 31 - (unsigned)__builtin_clz(lanes);
    if (knows(issue->warp, lane, mbarrier->set_up_at))
        return;
    struct finding *finding = found(issue, RULE_MBARRIER_UNINITIALIZED, lanes, mbarrier->set_up);
    if (!finding)
        return;
    say(finding, "%s uses %s, and nothing orders that after its initialization",
        lane_text(issue, lane), mbarrier_text(issue->worker, mbarrier));
    note(finding, mbarrier->set_up, "%s initializes it here",
         thread_text(issue->worker, mbarrier->set_up_at.block, mbarrier->set_up_at.thread));
    advise(finding, "put %s after the mbarrier.init",
           mbarrier->owner == issue->warp->block ? "a barrier of the block"
                                                 : "the cluster's barrier");
}

static struct mbarrier *find_valid(struct issue *issue, uint64_t address, enum space space,
                                   bool is_wide, uint32_t lanes)
{
    unsigned lane = first_lane(lanes);
    struct range range;
    if (!reach_mbarrier(issue, address, space, is_wide, lane, &range))
        return NULL;
    struct mbarrier *mbarrier = state_of(issue, &range);
    if (mbarrier->is_valid && !memcmp(range.bytes, mark, sizeof mark)) {
        if (issue->worker->sanitizes)
            check_order_of_init(issue, mbarrier, lanes);
        if (issue->worker->sanitizes && mbarrier->owner != issue->warp->block)
            check_peer_is_alive(issue, mbarrier->owner, lanes);
        return mbarrier;
    }
    struct finding *finding =
        fault_lanes(issue, RULE_MBARRIER_UNINITIALIZED, lanes, LAUNCH_ILLEGAL);
    if (!finding)
        return NULL;
    say(finding, "%s uses %s, which %s", lane_text(issue, lane),
        mbarrier_text(issue->worker, mbarrier),
        mbarrier->is_valid ? "something has overwritten"
        : mbarrier->set_up ? "has been invalidated"
                           : "has not been initialized");
    note(finding, mbarrier->set_up, "it was %s here",
         mbarrier->is_valid ? "initialized" : "invalidated");
    if (!mbarrier->set_up)
        advise(finding, "let one thread run mbarrier.init, and put a barrier after it");
    return NULL;
}

struct mbarrier *mbarrier_at(struct issue *issue, uint64_t address, enum space space, unsigned lane)
{
    return find_valid(issue, address, space, true, lane_bit(lane));
}

struct async begin_copy_to(const struct issue *issue, struct mbarrier *mbarrier, unsigned lane)
{
    struct async async = begin_async(issue, CHANNEL_MBARRIER, lane);
    if (!issue->worker->sanitizes)
        return async;
    const struct stamp_format *format = &issue->worker->launch->stamps;
    async.moment.block = mbarrier->owner->id;
    async.moment.thread = mbarrier->number % (1U << (format->time_shift - format->thread_shift));
    async.moment.time = tick(issue->worker, mbarrier->owner);
    return async;
}

static uint64_t operand_or(const struct issue *issue, enum role role, unsigned lane,
                           uint64_t otherwise)
{
    const struct argument *argument = role_at(issue, role);
    return argument ? steering_value(issue, argument, 0, lane) : otherwise;
}

static void initialize(struct issue *issue)
{
    const struct argument *argument = role_at(issue, ROLE_mbarrier);
    EACH_LANE_OF (lane, issue->lanes) {
        struct range range;
        uint64_t count = operand_or(issue, ROLE_count, lane, 0);
        if (!reach_mbarrier(issue, address_in(issue, argument, lane), argument->space, false, lane,
                            &range))
            continue;
        if (!count || count > MAX_MBARRIER_COUNT) {
            struct finding *finding =
                fault_lanes(issue, RULE_MBARRIER_COUNT, lane_bit(lane), LAUNCH_ILLEGAL);
            if (finding)
                say(finding, "%s gives the count %llu, which is not from 1 to %d",
                    lane_text(issue, lane), (unsigned long long)count, MAX_MBARRIER_COUNT);
            continue;
        }
        struct mbarrier *mbarrier = state_of(issue, &range);
        drop_signals(issue, mbarrier, false);
        struct finding *finding =
            mbarrier->is_valid && !memcmp(range.bytes, mark, sizeof mark)
                ? found(issue, RULE_MBARRIER_REINITIALIZED, lane_bit(lane), NULL)
                : NULL;
        if (finding)
            say(finding, "%s initializes %s again, with no mbarrier.inval before",
                lane_text(issue, lane), mbarrier_text(issue->worker, mbarrier));
        *mbarrier = (struct mbarrier){range.owner,
                                      range.object,
                                      range.start,
                                      mbarrier->number,
                                      true,
                                      issue->step,
                                      moment_now(issue, lane),
                                      .expected = (uint32_t)count,
                                      .pending = (uint32_t)count,
                                      .is_last_phase_seen = true};
        memcpy(range.bytes, mark, sizeof mark);
        if (range.set)
            memset(range.set, 0xff, sizeof mark);
    }
}

typedef void mbarrier_handler(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes);

static void for_each_mbarrier(struct issue *issue, mbarrier_handler *handle)
{
    const struct argument *argument = role_at(issue, ROLE_mbarrier);
    const struct lanes *addresses = term_at(issue, argument, 0);
    for (uint32_t rest = issue->lanes; rest &= issue->lanes;) {
        unsigned lane = first_lane(rest);
        uint32_t same = rest & ~lanes_other_than(addresses, addresses->lane[lane]);
        struct mbarrier *mbarrier = find_valid(issue, address_in(issue, argument, lane),
                                               argument->space, argument->is_cluster_wide, same);
        if (!mbarrier)
            continue;
        rest &= ~same;
        handle(issue, mbarrier, same);
    }
}

static void invalidate(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes)
{
    (void)lanes;
    drop_signals(issue, mbarrier, false);
    mbarrier->is_valid = false;
    mbarrier->set_up = issue->step;
}

static void change_bytes(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes)
{
    bool expects = issue->step->decoded->action == ACTION_mbarrier_expect;
    EACH_LANE_OF (lane, lanes) {
        uint64_t bytes = operand_or(issue, ROLE_size, lane, 0);
        if (expects)
            expect_bytes(issue, mbarrier, bytes);
        change_phase(issue, mbarrier, issue->step, expects ? 0 : bytes, 0, lane);
    }
}

static void report_completion(const struct issue *issue, const struct mbarrier *mbarrier,
                              unsigned lane)
{
    struct finding *finding = found(issue, RULE_MBARRIER_COUNT, lane_bit(lane), NULL);
    if (finding)
        say(finding, "%s completes a phase of %s with .noComplete", lane_text(issue, lane),
            mbarrier_text(issue->worker, mbarrier));
}

/* The state that an arrival gives is its phase, below the arrivals that were pending. */
static void arrive(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes)
{
    const struct signature *signature = issue->step->decoded->signature;
    const struct argument *state = role_at(issue, ROLE_state);
    const struct argument *counts = role_at(issue, ROLE_count), *sizes = role_at(issue, ROLE_size);
    bool drops = has_modifier(signature, MOD_arrive_drop),
         must_stay = has_modifier(signature, MOD_noComplete);
    while (!mbarrier->pending && mbarrier->queued)
        deliver_signal(issue, mbarrier, first_lane(lanes));
    if (issue->worker->sanitizes)
        mbarrier->arriving = clock_join(clocks_of(issue->warp), mbarrier->arriving,
                                        released_by(issue, lanes, LEVEL_BLOCK));
    EACH_LANE_OF (lane, lanes & issue->lanes) {
        uint64_t count = counts ? steering_value(issue, counts, 0, lane) : 1;
        uint64_t before = (uint64_t)mbarrier->pending << 32 | mbarrier->phase;
        if (sizes)
            expect_bytes(issue, mbarrier, steering_value(issue, sizes, 0, lane));
        if (drops)
            mbarrier->expected -= count < mbarrier->expected ? (uint32_t)count : mbarrier->expected;
        change_phase(issue, mbarrier, issue->step, 0, count, lane);
        if (must_stay && mbarrier->phase != (uint32_t)before)
            report_completion(issue, mbarrier, lane);
        if (state && state->terms->kind != TERM_SINK)
            write_in_lane(issue, state, 0, lane, before);
    }
}

static void arrive_after_copies(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes)
{
    struct completion completion = {.arrivals = count_lanes(lanes),
                                    .moment = moment_now(issue, first_lane(lanes))};
    completion.moment.channel = CHANNEL_COPY;
    if (issue->worker->sanitizes)
        tick(issue->worker, issue->warp->block);
    if (!has_modifier(issue->step->decoded->signature, MOD_noinc))
        mbarrier->pending += completion.arrivals;
    queue_signal(issue, mbarrier, &completion, lanes);
}

static void test_phase(struct issue *issue, struct mbarrier *mbarrier, uint32_t lanes)
{
    const struct argument *parity = role_at(issue, ROLE_parity);
    const struct argument *awaited = parity ? parity : role_at(issue, ROLE_state);
    const struct lanes *values = term_at(issue, awaited, 0);
    struct warp *warp = issue->warp;
    while (lanes) {
        unsigned lane = first_lane(lanes);
        uint32_t phase = (uint32_t)steering_value(issue, awaited, 0, lane);
        struct issue part = *issue;
        part.lanes = lanes & ~lanes_other_than(values, values->lane[lane]);
        lanes &= ~part.lanes;
        /* A first try fails while anything is in flight, which shows a wait that is not repeated.
         */
        while (!((phase ^ mbarrier->phase) & 1) && mbarrier->queued &&
               mbarrier->asked & lane_bit(warp->index))
            deliver_signal(issue, mbarrier, lane);
        bool is_over = (phase ^ mbarrier->phase) & 1;
        write_uniform(&part, role_at(issue, ROLE_result), 0, is_over);
        add_polled_value(issue,
                         (uintptr_t)mbarrier + (is_over ? (uint64_t)mbarrier->phase << 32 | 1 : 0));
        if (!is_over) {
            mbarrier->asked |= lane_bit(warp->index);
            warp->strong_polls++;
            warp->failed_wait = mbarrier;
            warp->failed_step = issue->step;
            warp->failed_trip = warp->trips;
            continue;
        }
        mbarrier->is_last_phase_seen = true;
        if (issue->worker->sanitizes)
            receive(issue, part.lanes, LEVEL_BLOCK, mbarrier->passed);
    }
}

static void read_pending(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes)
        write_in_lane(issue, role_at(issue, ROLE_result), 0, lane,
                      operand_or(issue, ROLE_state, lane, 0) >> 32);
}

static mbarrier_handler *const handlers[ACTION_COUNT] = {
    [ACTION_mbarrier_invalidate] = invalidate,  [ACTION_mbarrier_expect] = change_bytes,
    [ACTION_mbarrier_complete] = change_bytes,  [ACTION_mbarrier_arrive] = arrive,
    [ACTION_copy_arrive] = arrive_after_copies, [ACTION_mbarrier_wait] = test_phase,
};

static void use_mbarriers(struct issue *issue)
{
    for_each_mbarrier(issue, handlers[issue->step->decoded->action]);
}

struct behaviour mbarrier_behaviour(const struct decoded *decoded)
{
    if (decoded->action == ACTION_mbarrier_init)
        return (struct behaviour){.perform = initialize};
    if (decoded->action == ACTION_mbarrier_pending)
        return (struct behaviour){.perform = read_pending};
    return (struct behaviour){.perform = handlers[decoded->action] ? use_mbarriers : NULL};
}
