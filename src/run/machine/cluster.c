/* The start and the end of clusters, blocks and threads. */
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/observe/history.h"
#include "run/observe/order.h"
#include "run/program/uniform_simt.h"
#include "run/steps/barrier.h"
#include "run/steps/behaviours.h"
#include "run/steps/mbarrier.h"

#include <stddef.h>

void *cluster_alloc(const struct issue *issue, size_t size)
{
    struct cluster *cluster = issue->warp->block->cluster;
    cluster->allocated += size;
    if (cluster->allocated > cluster->charged) {
        charge(issue->worker, cluster->allocated - cluster->charged);
        cluster->charged = cluster->allocated;
    }
    return arena_zalloc(&cluster->arena, size);
}

static void allocate_block(struct worker *worker, struct cluster *cluster, uint32_t rank)
{
    const struct launch *launch = worker->launch;
    const struct object *last = &launch->shared[launch->shared_count - 1];
    struct block *block = &cluster->blocks[rank];
    size_t span = launch->shared_count > 1 || last->size ? last->base + last->size : 0;
    block->cluster = cluster;
    block->rank = rank;
    block->warps = worker_alloc(worker, launch->warps * sizeof *block->warps);
    block->shared = worker_alloc(worker, span);
    block->shared_set = worker->sanitizes ? worker_alloc(worker, span) : NULL;
    block->variables =
        arena_copy(&worker->arena, launch->shared, launch->shared_count * sizeof *launch->shared);
    for (uint32_t i = 0; span && i < launch->shared_count; i++) {
        struct object *variable = &block->variables[i];
        variable->bytes = block->shared + variable->base;
        variable->set = block->shared_set ? block->shared_set + variable->base : NULL;
    }
}

static struct cluster *allocate_cluster(struct worker *worker)
{
    const struct launch *launch = worker->launch;
    struct cluster *cluster = ARENA_NEW(&worker->arena, struct cluster);
    cluster->arena.job = cluster->mbarrier_index.job = cluster->release_index.job = &worker->job;
    clocks_init(&cluster->clocks, &worker->job, &worker->lasting_clocks, launch->blocks);
    cluster->blocks = worker_alloc(worker, launch->cluster_blocks * sizeof *cluster->blocks);
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++)
        allocate_block(worker, cluster, rank);
    return cluster;
}

static void keep_lanes_in_order(const struct issue *issue)
{
    if (issue->step->kind > STEP_COMPUTE_TEMP)
        synchronize_lanes(issue->worker, issue->warp, issue->warp->alive);
}

static void start_warp(struct worker *worker, struct block *block, uint32_t index)
{
    const struct launch *launch = worker->launch;
    const struct routine *kernel = launch->request->kernel->routine;
    struct warp *warp = &block->warps[index];
    uint32_t threads = launch->threads - index * WARP_SIZE;
    memset(warp, 0, offsetof(struct warp, strands));
    warp->block = block;
    warp->index = index;
    warp->lanes = warp->alive = threads >= WARP_SIZE ? ALL_LANES : lane_bit(threads) - 1;
    if (worker->sanitizes && is_uniform_simt(launch->layout))
        warp->watch = keep_lanes_in_order;
    park(warp, new_frame(worker, kernel, NULL, warp->lanes), kernel->steps, warp->lanes,
         STRAND_READY);
}

static void start_block(struct worker *worker, struct block *block, struct extent first)
{
    const struct launch *launch = worker->launch;
    struct extent within = position_in(launch->cluster, block->rank);
    memset(&block->id, 0, offsetof(struct block, barriers) - offsetof(struct block, id));
    block->position = (struct extent){first.x + within.x, first.y + within.y, first.z + within.z};
    block->id = (block->position.z * launch->grid.y + block->position.y) * launch->grid.x +
                block->position.x;
    block->live_warps = launch->warps == MAX_WARPS ? UINT32_MAX : lane_bit(launch->warps) - 1;
    block->time = 1;
    forget_logged_reads(block);
    for (uint32_t i = 0; i < launch->shared_count; i++) {
        struct object *variable = &block->variables[i];
        variable->history = NULL;
        if (variable->bytes)
            memset(variable->bytes, 0, variable->size);
        /* Cooperative groups count on the system's part starting as zeros. */
        if (variable->set)
            memset(variable->set, variable->base == RESERVED_FIRST ? 0xff : 0, variable->size);
    }
    for (uint32_t i = 0; i < launch->warps; i++)
        start_warp(worker, block, i);
}

struct extent first_block_of(const struct launch *launch, uint64_t cluster)
{
    struct extent size = launch->cluster, grid = launch->grid;
    struct extent at = position_in(
        (struct extent){grid.x / size.x, grid.y / size.y, grid.z / size.z}, (uint32_t)cluster);
    return (struct extent){at.x * size.x, at.y * size.y, at.z * size.z};
}

struct cluster *start_cluster(struct worker *worker, uint64_t index)
{
    const struct launch *launch = worker->launch;
    struct cluster *cluster = worker->spare ? worker->spare : allocate_cluster(worker);
    worker->spare = cluster->next;
    cluster->live_blocks = launch->cluster_blocks;
    cluster->live_threads = cluster->barrier_missing = launch->cluster_blocks * launch->threads;
    cluster->barrier_phase = cluster->stalls = 0;
    cluster->polls_global = false;
    cluster->signals = cluster->spare_signals = NULL;
    cluster->last_signal = &cluster->signals;
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++)
        start_block(worker, &cluster->blocks[rank], first_block_of(launch, index));
    return cluster;
}

void end_cluster(struct worker *worker, struct cluster *cluster)
{
    arena_reset(&cluster->arena);
    cluster->allocated = 0;
    map_clear(&cluster->mbarrier_index);
    cluster->mbarriers.count = 0;
    forget_order(cluster);
    cluster->next = worker->spare;
    worker->spare = cluster;
}

static void end_block(const struct issue *issue)
{
    struct block *block = issue->warp->block;
    block->last_exit = issue->step;
    block->cluster->live_blocks--;
    if (block->tensor)
        tensor_block_ends(issue);
    if (issue->worker->sanitizes) {
        check_signals_at_exit(issue);
        check_remote_uses(issue);
    }
}

void end_lanes(struct issue *issue)
{
    struct warp *warp = issue->warp;
    struct block *block = warp->block;
    if (issue->worker->sanitizes)
        observe_exit(issue);
    warp->alive &= ~issue->lanes;
    if (!warp->alive)
        block->live_warps &= ~lane_bit(warp->index);
    leave_barriers(issue);
    leave_cluster_barrier(issue);
    if (!block->live_warps)
        end_block(issue);
    raise_activity(block->cluster, ACTIVITY_WORKING);
    for (struct frame *frame = issue->frame, *caller; frame; frame = caller) {
        caller = frame->caller;
        leave_frame(issue->worker, frame, issue->lanes);
    }
}
