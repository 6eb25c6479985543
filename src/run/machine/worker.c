/* One host thread's share of a launch. It runs one cluster at a time, and starts more only when
 * those that all the threads hold are waiting, perhaps for one that has not started. */
#include "run/machine/worker.h"

#include "run/pages.h"

#include <sched.h>

enum {
    STEPS_AT_A_TIME = 1 << 20,
    ROUNDS_IN_A_ROW = 64,
    LEAST_SHARES = 16, /* for each worker, so that they end together */
    LARGEST_SHARE = 64,
    PASSES_BEFORE_CROWDING = 256, /* of polls that were not recognised as a spin */
    QUIET_TO_ADMIT = 2,
    QUIET_TO_HURRY = 16,
    QUIET_TO_HANG = 512,
    RESIDENT_THREADS = 132 * 2048, /* as many as a large GPU holds */
    VECTOR_ALIGN = 64,
};
#define TIME_LEAP UINT64_C(10000000019) /* ten seconds, and odd in the low word */

void end_launch(struct launch *launch, enum launch_end end)
{
    enum launch_end running = LAUNCH_FINISHED;
    atomic_compare_exchange_strong(&launch->end, &running, end);
}

void stop_launch(struct worker *worker)
{
    worker->launch->is_stopping = true;
    longjmp(worker->job.escape, 1);
}

void lock_launch(struct worker *worker)
{
    pthread_mutex_lock(&worker->launch->lock);
    worker->holds_lock = true;
}

void unlock_launch(struct worker *worker)
{
    worker->holds_lock = false;
    pthread_mutex_unlock(&worker->launch->lock);
}

void charge(struct worker *worker, uint64_t bytes)
{
    struct launch *launch = worker->launch;
    if (atomic_fetch_add(&launch->memory_used, bytes) + bytes > launch->limits.memory)
        job_abort(&worker->job, JOB_LIMIT,
                  "the launch needs more than %llu MiB for registers, stacks and the sanitizer; "
                  "--max-memory raises the limit",
                  (unsigned long long)(launch->limits.memory >> 20));
}

/* A launch that needs much memory gets it in huge pages. */
static void *cut_from_slab(struct worker *worker, size_t size)
{
    if (size >= worker->slab_left) {
        VECTOR_RESERVE(&worker->job, worker->slabs, worker->slabs.count + 1);
        uint8_t *slab = zero_bytes(SLAB_BYTES);
        if (!slab)
            job_abort(&worker->job, JOB_OUT_OF_MEMORY, "out of memory");
        *VECTOR_PUSH(&worker->job, worker->slabs) = slab;
        worker->slab_left = SLAB_BYTES;
    }
    worker->slab_left -= size;
    return worker->slabs.items[worker->slabs.count - 1] + worker->slab_left;
}

void *worker_alloc(struct worker *worker, size_t size)
{
    charge(worker, size);
    worker->allocated += size;
    if (worker->allocated > HUGE_PAGE / 2 && size <= SLAB_BYTES / 16)
        return cut_from_slab(worker, round_up(size, VECTOR_ALIGN));
    char *memory = job_zalloc(&worker->job, 1, size + VECTOR_ALIGN);
    return memory + -(uintptr_t)memory % VECTOR_ALIGN;
}

void draw_steps(struct worker *worker)
{
    struct launch *launch = worker->launch;
    if (launch->is_stopping)
        stop_launch(worker);
    uint64_t share = launch->limits.steps / 16 / launch->worker_count + 1;
    uint64_t wanted =
        (share < STEPS_AT_A_TIME ? share : STEPS_AT_A_TIME) - (uint64_t)worker->steps_left;
    if (atomic_fetch_add(&launch->steps_drawn, wanted) >= launch->limits.steps)
        job_abort(&worker->job, JOB_LIMIT,
                  "the launch has not ended after %llu steps; --max-steps raises the limit",
                  (unsigned long long)launch->limits.steps);
    worker->steps_left += (int64_t)wanted;
    worker->steps += wanted;
    struct launch_listener *listener = launch->request->listener;
    if (listener && listener->progress) {
        lock_launch(worker);
        listener->progress(listener, launch->finished_clusters * launch->cluster_blocks,
                           launch->blocks);
        unlock_launch(worker);
    }
}

/* Clusters that a worker has claimed. Neighbours use neighbouring memory, so taking several at once
 * keeps the host's threads off each other's cache lines. */
struct share {
    uint64_t next, end;
    uint64_t size;     /* of the next claim */
    uint64_t finished; /* and not yet in the launch's count */
};

static void count_finished(struct launch *launch, struct share *share)
{
    if (share->finished)
        launch->finished_clusters += share->finished;
    share->finished = 0;
}

static bool has_room(const struct launch *launch, const struct share *share)
{
    if (share->next < share->end)
        return true;
    uint64_t resident = launch->next_cluster - launch->finished_clusters;
    return launch->next_cluster < launch->clusters &&
           (launch->request->is_cooperative ||
            resident * launch->cluster_blocks * launch->warps * WARP_SIZE < RESIDENT_THREADS);
}

static bool admit(struct worker *worker, struct share *share)
{
    struct launch *launch = worker->launch;
    if (share->next == share->end) {
        count_finished(launch, share);
        uint64_t first = atomic_fetch_add(&launch->next_cluster, share->size);
        if (first >= launch->clusters)
            return false;
        share->next = first;
        share->end =
            first + share->size < launch->clusters ? first + share->size : launch->clusters;
    }
    struct cluster *cluster = start_cluster(worker, share->next++);
    cluster->next = worker->resident;
    worker->resident = cluster;
    worker->progress++;
    return true;
}

/* Doubling keeps a barrier of the whole grid linear. */
static void admit_as_many_again(struct worker *worker, struct share *share)
{
    for (const struct cluster *each = worker->resident; each && has_room(worker->launch, share);
         each = each->next)
        admit(worker, share);
}

static _Noreturn void give_up(struct worker *worker, struct cluster *cluster)
{
    report_hang(worker, cluster);
    stop_launch(worker);
}

/* A cluster that polls no global memory can be helped by no other. */
static enum activity run_cluster(struct worker *worker, struct cluster *cluster)
{
    enum activity most = ACTIVITY_BLOCKED, last = ACTIVITY_WORKING;
    for (unsigned i = 0; i < ROUNDS_IN_A_ROW && last == ACTIVITY_WORKING && cluster->live_blocks;
         i++) {
        last = run_round(worker, cluster);
        most = last > most ? last : most;
        cluster->stalls = last == ACTIVITY_WORKING ? 0 : cluster->stalls + 1;
    }
    if (!cluster->live_blocks)
        return ACTIVITY_WORKING;
    if (last == ACTIVITY_BLOCKED)
        give_up(worker, cluster);
    if (most == ACTIVITY_WORKING || cluster->polls_global)
        return most;
    if (cluster->stalls > QUIET_TO_HURRY)
        worker->time += TIME_LEAP;
    if (last == ACTIVITY_ENDLESS && cluster->stalls > QUIET_TO_HANG)
        give_up(worker, cluster);
    return ACTIVITY_WORKING;
}

static enum activity run_residents(struct worker *worker, struct share *share, uint32_t *passes)
{
    enum activity most = ACTIVITY_BLOCKED;
    for (struct cluster **link = &worker->resident, *cluster; (cluster = *link);) {
        enum activity activity = run_cluster(worker, cluster);
        most = activity > most ? activity : most;
        if (cluster->live_blocks) {
            *passes += cluster->polls_global && link == &worker->resident;
            link = &cluster->next;
            continue;
        }
        *link = cluster->next;
        *passes = 0;
        end_cluster(worker, cluster);
        share->finished++;
    }
    return most;
}

static uint64_t total_progress(const struct launch *launch)
{
    uint64_t total = 0;
    for (unsigned i = 0; i < launch->worker_count; i++)
        total += launch->workers[i].progress;
    return total;
}

/* For how many passes no host thread has got anywhere. */
static uint32_t quiet_passes(const struct launch *launch, uint64_t progress)
{
    uint32_t least = WORKER_DONE;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct worker *worker = &launch->workers[i];
        uint32_t rounds = worker->quiet_rounds;
        if (rounds != WORKER_DONE && worker->quiet_at != progress)
            return 0;
        least = rounds < least ? rounds : least;
    }
    return least;
}

static struct cluster *oldest_resident(const struct worker *worker)
{
    struct cluster *cluster = worker->resident;
    while (cluster->next)
        cluster = cluster->next;
    return cluster;
}

static void wait_for_others(struct worker *worker, struct share *share, enum activity activity,
                            uint64_t progress)
{
    struct launch *launch = worker->launch;
    if (worker->quiet_at != progress) {
        worker->quiet_rounds = 0;
        worker->quiet_at = progress;
    }
    /* One that might still give up by itself keeps the count short of a hang. */
    if (worker->quiet_rounds < (activity == ACTIVITY_POLLING ? QUIET_TO_HURRY : QUIET_TO_HANG))
        worker->quiet_rounds++;
    uint32_t quiet = quiet_passes(launch, total_progress(launch));
    if (quiet >= QUIET_TO_ADMIT && has_room(launch, share))
        admit_as_many_again(worker, share);
    else if (quiet >= QUIET_TO_HANG)
        give_up(worker, oldest_resident(worker));
    else if (quiet >= QUIET_TO_HURRY)
        worker->time += TIME_LEAP;
    else if (launch->worker_count > 1)
        sched_yield();
}

void work(struct worker *worker)
{
    struct launch *launch = worker->launch;
    worker->frame_pools =
        ARENA_ARRAY(&worker->arena, struct frame *, launch->program->routines.count);
    worker->hints = ARENA_ARRAY(&worker->arena, struct reach_hint, REACH_HINTS);
    uint64_t size = launch->clusters / launch->worker_count / LEAST_SHARES + 1;
    struct share share = {.size = size < LARGEST_SHARE ? size : LARGEST_SHARE};
    uint32_t passes = 0;
    enum activity activity = ACTIVITY_WORKING;
    while (!launch->is_stopping && (worker->resident || admit(worker, &share))) {
        bool was_waiting = activity != ACTIVITY_WORKING;
        uint64_t progress = was_waiting ? total_progress(launch) : 0;
        activity = run_residents(worker, &share, &passes);
        if (activity != ACTIVITY_WORKING) {
            passes = 0;
            share.size = 1; /* blocks that wait for their neighbours should start with them */
            count_finished(launch, &share);
            if (was_waiting)
                wait_for_others(worker, &share, activity, progress);
            continue;
        }
        worker->progress++;
        if (passes > PASSES_BEFORE_CROWDING) {
            passes = 0;
            admit_as_many_again(worker, &share);
        }
    }
}
