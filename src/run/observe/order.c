#include "run/observe/order.h"

#include "run/machine/masks.h"
#include "run/observe/history.h"
#include "run/steps/mbarrier.h"

enum { FIRST_COLLECTION = 1 << 13 };

uint32_t tick(struct worker *worker, struct block *block)
{
    if (block->time >= worker->launch->stamps.max_time)
        job_abort(
            &worker->job, JOB_LIMIT,
            "a block has synchronized more than %u times, which is all that the sanitizer can "
            "count in so large a launch; use a smaller grid, or -w",
            block->time);
    return block->time++;
}

static struct moment moment_of(const struct warp *warp, unsigned lane, uint32_t time)
{
    return (struct moment){CHANNEL_THREAD, warp->block->id, thread_of(warp, lane), time};
}

struct moment moment_now(const struct issue *issue, unsigned lane)
{
    return moment_of(issue->warp, lane, issue->warp->block->time);
}

const struct clock *with_own_copies(const struct warp *warp, uint32_t lanes,
                                    const struct clock *clock)
{
    while (warp->copy_groups && lanes) {
        const struct lanes *before = &warp->copy_groups->done_before;
        uint32_t bound = before->lane[first_lane(lanes)],
                 same = lanes & ~lanes_other_than(before, bound);
        struct moment last = {CHANNEL_COPY, warp->block->id, thread_of(warp, 0), bound - 1};
        if (bound)
            clock = clock_with_lanes(clocks_of(warp), clock, last, same);
        lanes &= ~same;
    }
    return clock;
}

static const struct clock *with_acquired(const struct warp *warp, uint32_t lanes,
                                         const struct clock *clock)
{
    const struct clock *last = NULL;
    EACH_LANE_OF (lane, warp->has_clocks ? lanes : 0)
        if (warp->clocks[lane] != last)
            clock = clock_join(clocks_of(warp), clock, last = warp->clocks[lane]);
    return clock;
}

static const struct clock *join_lanes(const struct warp *warp, uint32_t lanes,
                                      const struct clock *clock)
{
    return with_own_copies(warp, lanes, with_acquired(warp, lanes, clock));
}

static const struct clock *common_knowledge(struct block *block)
{
    if (!block->with_floor && block->floor)
        block->with_floor = clock_with_block(&block->cluster->clocks, block->clock,
                                             moment_of(block->warps, 0, block->floor - 1));
    return block->with_floor;
}

const struct clock *knowledge(struct worker *worker, struct warp *warp, uint32_t lanes)
{
    const struct clock *clock = join_lanes(warp, lanes, common_knowledge(warp->block));
    if (warp->floor > warp->block->floor && lanes != warp->lanes)
        clock = clock_with_lanes(clocks_of(warp), clock, moment_of(warp, 0, warp->floor - 1),
                                 ALL_LANES);
    return clock_with_lanes(clocks_of(warp), clock, moment_of(warp, 0, tick(worker, warp->block)),
                            lanes == warp->lanes ? ALL_LANES : lanes);
}

void acquire(struct warp *warp, uint32_t lanes, const struct clock *clock)
{
    if (!clock)
        return;
    if (!warp->has_clocks)
        memset(warp->clocks, 0, sizeof warp->clocks);
    warp->has_clocks = true;
    const struct clock *before = NULL, *after = clock;
    EACH_LANE_OF (lane, lanes) {
        if (warp->clocks[lane] != before)
            after = clock_join(clocks_of(warp), before = warp->clocks[lane], clock);
        warp->clocks[lane] = after;
    }
}

void learn(struct warp *warp, uint32_t lanes, struct moment moment)
{
    acquire(warp, lanes,
            clock_with_lanes(clocks_of(warp), NULL, moment, lane_bit(moment.thread % WARP_SIZE)));
}

bool knows(const struct warp *warp, unsigned lane, struct moment moment)
{
    const struct block *block = warp->block;
    if (moment.channel == CHANNEL_THREAD && moment.block == block->id &&
        (moment.time < block->floor || moment.thread == thread_of(warp, lane) ||
         (moment.thread / WARP_SIZE == warp->index && moment.time < warp->floor)))
        return true;
    return clock_knows(clocks_of(warp), block->clock, moment) ||
           (warp->has_clocks && clock_knows(clocks_of(warp), warp->clocks[lane], moment));
}

/* A time before which every thread has waited for its copies. */
static uint32_t earliest_open_copy(const struct block *block)
{
    uint32_t earliest = block->early_exit ? 0 : UINT32_MAX;
    EACH_LANE_OF (index, block->live_warps) {
        const struct copy_groups *groups = block->warps[index].copy_groups;
        if (!groups)
            return 0;
        EACH_LANE_OF (lane, block->warps[index].lanes)
            earliest = groups->done_before.lane[lane] < earliest ? groups->done_before.lane[lane]
                                                                 : earliest;
    }
    return earliest;
}

void synchronize_block(struct worker *worker, struct block *block)
{
    block->clock = clock_join(&block->cluster->clocks, block->clock, block->exited);
    block->exited = NULL;
    EACH_LANE_OF (index, block->live_warps) {
        struct warp *warp = &block->warps[index];
        block->clock = join_lanes(warp, warp->alive, block->clock);
        warp->has_clocks = false;
    }
    block->copy_floor = earliest_open_copy(block);
    block->floor = tick(worker, block) + 1;
    block->with_floor = NULL;
    forget_logged_reads(block);
}

void synchronize_lanes(struct worker *worker, struct warp *warp, uint32_t lanes)
{
    const struct clock *clock = join_lanes(warp, lanes, NULL);
    uint32_t time = tick(worker, warp->block);
    if (lanes == warp->lanes)
        warp->floor = time + 1;
    else
        clock = clock_with_lanes(clocks_of(warp), clock, moment_of(warp, 0, time), lanes);
    acquire(warp, lanes, clock);
}

void share_acquired(struct warp *warp, uint32_t lanes)
{
    acquire(warp, lanes, with_acquired(warp, lanes, NULL));
}

void observe_proxy_fence(const struct issue *issue)
{
    struct warp *warp = issue->warp;
    acquire(warp, issue->lanes,
            clock_fenced(clocks_of(warp), knowledge(issue->worker, warp, issue->lanes)));
}

struct async begin_async(const struct issue *issue, enum channel channel, unsigned lane)
{
    enum meeting meeting = issue->step->meeting;
    struct async async = {.issue = issue, .moment = moment_now(issue, lane)};
    async.moment.channel = channel;
    async.is_async_proxy = channel >= CHANNEL_BULK_READ && channel <= CHANNEL_TCGEN;
    if (!issue->worker->sanitizes)
        return async;
    async.knows = knowledge(issue->worker, issue->warp,
                            meeting >= MEET_WARP && issue->lanes ? issue->lanes : lane_bit(lane));
    for (unsigned i = 1; issue->group && i < WARPGROUP_WARPS; i++) {
        async.one_warp_knows = knowledge(issue->worker, issue->group[i].warp, ALL_LANES);
        async.knows = clock_join(clocks_of(issue->warp), async.knows, async.one_warp_knows);
    }
    return async;
}

void observe_exit(const struct issue *issue)
{
    struct block *block = issue->warp->block;
    if (!block->early_exit)
        block->early_exit = issue->step;
    block->exited = join_lanes(issue->warp, issue->lanes, block->exited);
}

static void keep_warp_clocks(struct clocks *clocks, struct warp *warp)
{
    EACH_LANE_OF (lane, warp->has_clocks ? ALL_LANES : 0)
        clock_keep(clocks, &warp->clocks[lane]);
    for (unsigned level = 0; warp->fences && level < SYNC_LEVELS; level++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            clock_keep(clocks, &warp->fences->released[level][lane].clock);
            clock_keep(clocks, &warp->fences->observed[level][lane]);
        }
    }
}

void collect_clocks(struct worker *worker, struct cluster *cluster)
{
    struct clocks *clocks = &cluster->clocks;
    if (clocks->made < FIRST_COLLECTION)
        return;
    clocks_begin_collection(clocks);
    for (uint32_t rank = 0; rank < worker->launch->cluster_blocks; rank++) {
        struct block *block = &cluster->blocks[rank];
        block->with_floor = NULL;
        clock_keep(clocks, &block->clock);
        clock_keep(clocks, &block->exited);
        EACH_LANE_OF (index, block->used_barriers)
            clock_keep(clocks, &block->barriers[index].clock);
        for (uint32_t i = 0; i < worker->launch->warps; i++)
            keep_warp_clocks(clocks, &block->warps[i]);
    }
    clock_keep(clocks, &cluster->barrier_clock);
    clock_keep(clocks, &cluster->barrier_passed);
    for (uint32_t i = 0; i < cluster->releases.count; i++)
        clock_keep(clocks, &cluster->releases.items[i]);
    keep_mbarrier_clocks(cluster);
    clocks_end_collection(clocks);
    cluster->collect_at = 2 * clocks->made + cluster->releases.count;
}

void forget_order(struct cluster *cluster)
{
    clocks_begin_collection(&cluster->clocks);
    clocks_end_collection(&cluster->clocks);
    cluster->barrier_clock = cluster->barrier_passed = NULL;
    cluster->collect_at = 0;
    cluster->releases.count = 0;
    map_clear(&cluster->release_index);
}
