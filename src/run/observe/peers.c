/* A block's shared memory goes with its last thread, so that thread must know of each access that
 * another block has made. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/observe/order.h"

struct remote_use {
    const struct step *step; /* null if there was none */
    struct moment moment;
    uint32_t phase; /* of the cluster's barrier, at which the lane was still to arrive */
};

static void advise_barrier(struct finding *finding)
{
    advise(finding, "let the blocks meet at barrier.cluster.arrive and .wait before any exits");
}

void check_peer_is_alive(const struct issue *issue, const struct block *owner, uint32_t lanes)
{
    struct finding *finding =
        owner->last_exit ? found(issue, RULE_EXITED_PEER, lanes, owner->last_exit) : NULL;
    if (!finding)
        return;
    const char *peer = block_text(issue->worker, owner->id);
    say(finding, "%s uses the shared memory of %s, which has exited",
        lane_text(issue, first_lane(lanes)), peer);
    note(finding, owner->last_exit, "%s exited here", peer);
    advise_barrier(finding);
}

/* Only the cluster's barrier tells a block that its peers have started. */
static void check_peer_has_started(const struct issue *issue, const struct block *owner,
                                   uint32_t lanes)
{
    struct finding *finding =
        issue->warp->block->waited_phases ? NULL : found(issue, RULE_EXITED_PEER, lanes, NULL);
    if (finding)
        say(finding, "%s uses the shared memory of %s, which may not have started yet",
            lane_text(issue, first_lane(lanes)), block_text(issue->worker, owner->id));
    advise(finding, "let the blocks meet at barrier.cluster.arrive and .wait first");
}

void observe_remote_use(const struct issue *issue, struct block *owner, uint32_t lanes)
{
    const struct launch *launch = issue->worker->launch;
    const struct warp *warp = issue->warp;
    check_peer_is_alive(issue, owner, lanes);
    check_peer_has_started(issue, owner, lanes);
    if (!owner->remote_uses)
        owner->remote_uses = cluster_alloc(issue, launch->cluster_blocks * launch->warps *
                                                      sizeof(struct remote_use));
    unsigned lane = first_lane(lanes);
    owner->remote_uses[warp->block->rank * launch->warps + warp->index] =
        (struct remote_use){issue->step, moment_now(issue, lane),
                            owner->cluster->barrier_phase + (warp->cluster_arrived >> lane & 1)};
}

void check_remote_uses(const struct issue *issue)
{
    const struct launch *launch = issue->worker->launch;
    const struct block *block = issue->warp->block;
    const struct clocks *clocks = clocks_of(issue->warp);
    for (uint32_t i = 0; block->remote_uses && i < launch->cluster_blocks * launch->warps; i++) {
        const struct remote_use *use = &block->remote_uses[i];
        if (!use->step || use->phase < block->waited_phases ||
            clock_knows(clocks, block->clock, use->moment) ||
            clock_knows(clocks, block->exited, use->moment))
            continue;
        struct finding *finding = found(issue, RULE_EXITED_PEER, 1, use->step);
        if (!finding)
            continue;
        const char *user = thread_text(issue->worker, use->moment.block, use->moment.thread);
        say(finding, "%s can exit while %s still uses its shared memory",
            block_text(issue->worker, block->id), user);
        note(finding, use->step, "%s uses it here", user);
        advise_barrier(finding);
    }
}
