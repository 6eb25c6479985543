/* barrier.cluster. Each thread arrives by itself, and one that exits has arrived for good. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"
#include "run/steps/barrier.h"
#include "run/steps/behaviours.h"

static void count_arrivals(const struct issue *issue, uint32_t lanes)
{
    const struct launch *launch = issue->worker->launch;
    struct cluster *cluster = issue->warp->block->cluster;
    cluster->barrier_missing -= count_lanes(lanes);
    if (cluster->barrier_missing || !lanes)
        return;
    cluster->barrier_missing = cluster->live_threads;
    cluster->barrier_phase++;
    cluster->barrier_passed = cluster->barrier_clock;
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++) {
        EACH_LANE_OF (index, cluster->blocks[rank].live_warps) {
            struct warp *warp = &cluster->blocks[rank].warps[index];
            warp->cluster_passed |= warp->cluster_arrived;
            warp->cluster_arrived = 0;
        }
    }
}

static void reject(struct issue *issue, uint32_t lanes, const char *what)
{
    struct finding *finding = fault_lanes(issue, RULE_BARRIER_COUNT, lanes, LAUNCH_ILLEGAL);
    if (finding)
        say(finding, "%s %s", lane_text(issue, first_lane(lanes)), what);
    advise(finding, "each thread must alternate barrier.cluster.arrive and barrier.cluster.wait");
}

static void arrive(struct issue *issue)
{
    struct warp *warp = issue->warp;
    struct cluster *cluster = warp->block->cluster;
    uint32_t again = issue->lanes & (warp->cluster_arrived | warp->cluster_passed);
    if (again)
        reject(issue, again, "arrives at the cluster's barrier again without having waited");
    if (issue->worker->sanitizes && issue->lanes)
        cluster->barrier_clock = clock_join(&cluster->clocks, cluster->barrier_clock,
                                            released_by(issue, issue->lanes, LEVEL_CLUSTER));
    warp->cluster_arrived |= issue->lanes;
    count_arrivals(issue, issue->lanes);
}

static void wait(struct issue *issue)
{
    struct warp *warp = issue->warp;
    struct block *block = warp->block;
    uint32_t strangers = issue->lanes & ~(warp->cluster_arrived | warp->cluster_passed);
    if (strangers)
        reject(issue, strangers, "waits at the cluster's barrier without having arrived");
    if (issue->lanes & warp->cluster_arrived) {
        retry_later(issue,
                    "at the cluster's barrier, at which not all of its threads have arrived");
        return;
    }
    warp->cluster_passed &= ~issue->lanes;
    block->waited_phases = block->cluster->barrier_phase;
    if (issue->worker->sanitizes)
        acquire(warp, issue->lanes, block->cluster->barrier_passed);
}

void leave_cluster_barrier(const struct issue *issue)
{
    issue->warp->block->cluster->live_threads -= count_lanes(issue->lanes);
    count_arrivals(issue, issue->lanes & ~issue->warp->cluster_arrived);
}

struct behaviour cluster_behaviour(const struct decoded *decoded)
{
    enum meeting meeting = has_effect(decoded->signature, EFFECT_aligned) ? MEET_WARP : MEET_NOBODY;
    if (decoded->action == ACTION_cluster_arrive)
        return (struct behaviour){.perform = arrive, .meeting = meeting};
    if (decoded->action == ACTION_cluster_wait)
        return (struct behaviour){.perform = wait, .meeting = meeting, .may_wait = true};
    return (struct behaviour){0};
}
