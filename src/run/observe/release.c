/* Release and acquire. A location holds a clock for each level, which a write reaches and a read
 * sees only if its scope is that wide: so a scope that is too narrow passes nothing on. */
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"

/* Under the launch's lock. It is no struct map, since any worker may have to grow it. */
struct release_table {
    _Atomic bool is_used;
    struct released {
        uint64_t address;
        const struct clock *clock;
    } * entries;
    size_t count, capacity;
};

struct release_table *new_release_table(struct arena *arena)
{
    return ARENA_NEW(arena, struct release_table);
}

static struct released *entry_for(const struct release_table *table, uint64_t address)
{
    size_t at = (size_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (table->entries[at &= table->capacity - 1].address &&
           table->entries[at].address != address)
        at++;
    return &table->entries[at];
}

static void make_room(struct worker *worker, struct release_table *table)
{
    if (2 * (table->count + 1) <= table->capacity)
        return;
    struct released *old = table->entries;
    size_t old_capacity = table->capacity, capacity = old_capacity ? 2 * old_capacity : 64;
    table->entries = worker_alloc(worker, capacity * sizeof *old);
    table->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].address)
            *entry_for(table, old[i].address) = old[i];
}

/* Where a block is its own cluster, the two levels are one. */
static bool is_distinct(const struct issue *issue, unsigned level)
{
    return level != LEVEL_CLUSTER || issue->worker->launch->cluster_blocks > 1;
}

static enum sync_level level_of(enum thread_scope scope)
{
    return scope <= SCOPE_CTA ? LEVEL_BLOCK : scope == SCOPE_CLUSTER ? LEVEL_CLUSTER : LEVEL_GRID;
}

static struct fence_state *fences_of(const struct issue *issue)
{
    if (!issue->warp->fences)
        issue->warp->fences = cluster_alloc(issue, sizeof(struct fence_state));
    return issue->warp->fences;
}

static void acquire_observed(const struct issue *issue, uint32_t lanes, enum sync_level widest)
{
    struct warp *warp = issue->warp;
    for (unsigned level = 0; warp->fences && level <= widest; level++) {
        EACH_LANE_OF (lane, lanes) {
            acquire(warp, lane_bit(lane), warp->fences->observed[level][lane]);
            warp->fences->observed[level][lane] = NULL;
        }
    }
}

void observe_fence(const struct issue *issue, enum access_order order, enum thread_scope scope)
{
    struct warp *warp = issue->warp;
    struct block *block = warp->block;
    if (is_acquiring(order))
        acquire_observed(issue, issue->lanes, level_of(scope));
    if (!is_releasing(order))
        return;
    struct fence_state *fences = fences_of(issue);
    const struct clock *common = with_own_copies(warp, issue->lanes, block->clock);
    struct fence_snapshot snapshot = {NULL, tick(issue->worker, block), block->floor, warp->floor};
    EACH_LANE_OF (lane, issue->lanes) {
        snapshot.clock =
            clock_join(clocks_of(warp), common, warp->has_clocks ? warp->clocks[lane] : NULL);
        for (unsigned level = 0; level <= level_of(scope); level++)
            fences->released[level][lane] = snapshot;
    }
}

static const struct clock *with_snapshot(struct warp *warp, const struct clock *clock,
                                         const struct fence_snapshot *snapshot, uint32_t lanes)
{
    struct clocks *clocks = clocks_of(warp);
    struct moment last = {CHANNEL_THREAD, warp->block->id, thread_of(warp, 0), snapshot->time};
    clock = clock_with_lanes(clocks, clock, last, lanes);
    last.time = snapshot->block_floor - 1;
    if (snapshot->block_floor)
        clock = clock_with_block(clocks, clock, last);
    last.time = snapshot->warp_floor - 1;
    if (snapshot->warp_floor > snapshot->block_floor)
        clock = clock_with_lanes(clocks, clock, last, ALL_LANES);
    return clock;
}

const struct clock *released_by(const struct issue *issue, uint32_t lanes, enum sync_level level)
{
    struct warp *warp = issue->warp;
    if (is_releasing(issue->step->decoded->options.order))
        return knowledge(issue->worker, warp, lanes);
    const struct clock *clock = NULL;
    while (warp->fences && lanes) {
        const struct fence_snapshot *snapshots = warp->fences->released[level];
        const struct fence_snapshot *first = &snapshots[first_lane(lanes)];
        uint32_t same = 0;
        EACH_LANE_OF (lane, lanes) {
            if (snapshots[lane].time != first->time)
                continue;
            same |= lane_bit(lane);
            clock = clock_join(clocks_of(warp), clock, snapshots[lane].clock);
        }
        if (first->time)
            clock = with_snapshot(warp, clock, first, same);
        lanes &= ~same;
    }
    return clock;
}

void receive(const struct issue *issue, uint32_t lanes, enum sync_level level,
             const struct clock *clock)
{
    if (!clock)
        return;
    if (is_acquiring(issue->step->decoded->options.order)) {
        acquire(issue->warp, lanes, clock);
        return;
    }
    const struct clock **observed = fences_of(issue)->observed[level];
    EACH_LANE_OF (lane, lanes)
        observed[lane] = clock_join(clocks_of(issue->warp), observed[lane], clock);
}

static uint64_t address_of(const struct reach *reach, unsigned lane)
{
    return reach->object->base + reach->start + reach->offsets.lane[lane] +
           (reach->owner ? reach->owner->rank << RANK_SHIFT : 0);
}

static uint64_t near_key(const struct issue *issue, uint64_t address, enum sync_level level)
{
    return address * (MAX_CLUSTER_BLOCKS + 1) +
           (level == LEVEL_BLOCK ? issue->warp->block->rank : MAX_CLUSTER_BLOCKS);
}

static void publish_near(const struct issue *issue, uint64_t address, enum sync_level level,
                         const struct clock *clock)
{
    struct cluster *cluster = issue->warp->block->cluster;
    uint32_t *index = map_slot(&cluster->release_index, near_key(issue, address, level));
    if (!*index) {
        *VECTOR_PUSH(&issue->worker->job, cluster->releases) = NULL;
        *index = cluster->releases.count;
    }
    const struct clock **held = &cluster->releases.items[*index - 1];
    *held = clock_join(&cluster->clocks, *held, clock);
}

static void publish_far(const struct issue *issue, uint64_t address, const struct clock *clock)
{
    struct release_table *table = issue->worker->launch->releases;
    struct clocks *clocks = clocks_of(issue->warp);
    make_room(issue->worker, table);
    struct released *entry = entry_for(table, address);
    entry->clock = clock_lasting(clocks, clock_join(clocks, entry->clock, clock));
    table->count += !entry->address;
    entry->address = address;
    charge(issue->worker, clocks->lasting->new_bytes);
    clocks->lasting->new_bytes = 0;
}

static const struct clock *published(const struct issue *issue, uint64_t address,
                                     enum sync_level level)
{
    const struct cluster *cluster = issue->warp->block->cluster;
    const struct release_table *table = issue->worker->launch->releases;
    if (level == LEVEL_GRID)
        return table->count ? entry_for(table, address)->clock : NULL;
    uint32_t index = map_get(&cluster->release_index, near_key(issue, address, level));
    return index ? cluster->releases.items[index - 1] : NULL;
}

static enum sync_level widest_level(const struct issue *issue, const struct reach *reach)
{
    enum sync_level level = level_of(issue->step->decoded->options.scope);
    return level == LEVEL_GRID && reach->owner ? LEVEL_CLUSTER : level;
}

static bool may_release(const struct issue *issue)
{
    return issue->warp->fences || is_releasing(issue->step->decoded->options.order);
}

/* Whoever reads the value must find its clock, so both are written under one lock. */
void begin_strong(const struct issue *issue, const struct reach *reach, bool may_write)
{
    if (!may_write || !may_release(issue) || widest_level(issue, reach) != LEVEL_GRID ||
        reach->object->stride)
        return;
    lock_launch(issue->worker);
    issue->worker->launch->releases->is_used = true;
}

static uint32_t lanes_at_same_place(const struct reach *reach, uint32_t lanes)
{
    if (reach->is_dense)
        return lanes & -lanes;
    return lanes & ~lanes_other_than(&reach->offsets, reach->offsets.lane[first_lane(lanes)]);
}

/* Lanes that release in one instruction are taken to release together. */
static void publish(const struct issue *issue, const struct reach *reach, uint32_t writers)
{
    const struct clock *clock = NULL;
    for (unsigned level = 0; level <= widest_level(issue, reach); level++) {
        if (!is_distinct(issue, level))
            continue;
        if (!clock || !is_releasing(issue->step->decoded->options.order))
            clock = released_by(issue, writers, (enum sync_level)level);
        for (uint32_t rest = clock ? writers : 0; rest; rest &= ~lanes_at_same_place(reach, rest)) {
            uint64_t address = address_of(reach, first_lane(rest));
            if (level == LEVEL_GRID)
                publish_far(issue, address, clock);
            else
                publish_near(issue, address, (enum sync_level)level, clock);
        }
    }
}

void collect_releases(const struct issue *issue, const struct reach *reach, uint32_t readers)
{
    struct worker *worker = issue->worker;
    enum sync_level widest = widest_level(issue, reach);
    bool has_far = widest == LEVEL_GRID && worker->launch->releases->is_used;
    if (!has_far && !issue->warp->block->cluster->releases.count)
        return;
    if (has_far && !worker->holds_lock)
        lock_launch(worker);
    while (readers) {
        uint32_t same = lanes_at_same_place(reach, readers);
        uint64_t address = address_of(reach, first_lane(readers));
        for (unsigned level = 0; level <= widest && (level < LEVEL_GRID || has_far); level++)
            if (is_distinct(issue, level))
                receive(issue, same, (enum sync_level)level,
                        published(issue, address, (enum sync_level)level));
        readers &= ~same;
    }
}

void end_strong(const struct issue *issue, const struct reach *reach, uint32_t writers,
                uint32_t readers)
{
    if (reach->object->stride)
        return;
    if (writers && may_release(issue))
        publish(issue, reach, writers);
    if (readers)
        collect_releases(issue, reach, readers);
    if (issue->worker->holds_lock)
        unlock_launch(issue->worker);
}
