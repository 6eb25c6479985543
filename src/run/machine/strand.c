/* Which lanes run next. In a warp, those that are furthest behind, so that lanes that have parted
 * meet again; but lanes that spin or wait let the others go. */
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"

struct strand *park(struct warp *warp, struct frame *frame, const struct step *step, uint32_t lanes,
                    enum strand_state state)
{
    struct strand *strand = &warp->strands[warp->strand_count++];
    *strand = (struct strand){.frame = frame, .step = step, .lanes = lanes, .state = state};
    return strand;
}

struct strand take_strand(struct warp *warp, uint32_t index)
{
    struct strand taken = warp->strands[index];
    warp->strands[index] = warp->strands[--warp->strand_count];
    return taken;
}

static bool is_behind(const struct strand *a, const struct strand *b)
{
    if (a->frame == b->frame)
        return a->step < b->step;
    return a->frame->depth != b->frame->depth ? a->frame->depth > b->frame->depth
                                              : first_lane(a->lanes) < first_lane(b->lanes);
}

bool has_laggards(const struct warp *warp, const struct frame *frame, const struct step *step)
{
    for (uint32_t i = 0; i < warp->strand_count; i++) {
        const struct strand *other = &warp->strands[i];
        if (other->state == STRAND_READY &&
            (other->frame == frame ? other->step < step : other->frame->depth > frame->depth))
            return true;
    }
    return false;
}

static bool can_run(const struct warp *warp, const struct strand *strand)
{
    return (strand->state == STRAND_READY || strand->state == STRAND_RETRYING) &&
           strand->lanes & ~warp->tired &&
           (strand->step->meeting != MEET_CONVERGED ||
            !has_laggards(warp, strand->frame, strand->step));
}

static uint32_t choose(const struct warp *warp)
{
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < warp->strand_count; i++)
        if (can_run(warp, &warp->strands[i]) &&
            (best == NO_INDEX || is_behind(&warp->strands[i], &warp->strands[best])))
            best = i;
    return best;
}

/* Takes in the lanes that stand at the same step, and gives the next step at which others do. */
static const struct step *gather(struct warp *warp, struct strand *chosen)
{
    const struct routine *routine = chosen->frame->routine;
    const struct step *limit = routine->steps + routine->step_count;
    for (uint32_t i = warp->strand_count; i--;) {
        const struct strand *other = &warp->strands[i];
        if (other->frame != chosen->frame || other->state != chosen->state)
            continue;
        if (other->step == chosen->step)
            chosen->lanes |= take_strand(warp, i).lanes;
        else if (other->step > chosen->step && other->step < limit && other->state == STRAND_READY)
            limit = other->step;
    }
    return limit;
}

static void retry(struct worker *worker, struct warp *warp, const struct strand *strand)
{
    struct issue issue = issue_of(worker, warp, strand);
    if (carry_out(&issue))
        park(warp, issue.frame, issue.step + 1, issue.lanes, STRAND_READY);
}

static void take_turn(struct worker *worker, struct warp *warp)
{
    warp->tired = 0;
    warp->has_yielded = false;
    while (!warp->has_yielded) {
        if (warp->is_meeting)
            while (hold_meetings(worker, warp))
                continue;
        uint32_t index = choose(warp);
        if (index == NO_INDEX)
            return;
        struct strand strand = take_strand(warp, index);
        const struct step *limit = gather(warp, &strand);
        if (strand.state == STRAND_RETRYING)
            retry(worker, warp, &strand);
        else
            run_strand(worker, warp, &strand, limit);
        if (worker->steps_left <= 0)
            draw_steps(worker);
    }
}

static uint32_t next_random(struct worker *worker)
{
    worker->random = worker->random * UINT64_C(6364136223846793005) + 1442695040888963407U;
    return (uint32_t)(worker->random >> 33);
}

enum activity run_round(struct worker *worker, struct cluster *cluster)
{
    const struct launch *launch = worker->launch;
    uint32_t total = 0;
    struct warp *order[MAX_CLUSTER_BLOCKS * MAX_WARPS];
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++)
        EACH_LANE_OF (index, cluster->blocks[rank].live_warps)
            order[total++] = &cluster->blocks[rank].warps[index];
    cluster->activity = ACTIVITY_BLOCKED;
    for (uint32_t first = 0; first < total; first++) {
        uint32_t chosen =
            first + (launch->request->schedule ? next_random(worker) % (total - first) : 0);
        struct warp *warp = order[chosen];
        order[chosen] = order[first];
        take_turn(worker, warp);
    }
    if (cluster->clocks.made > cluster->collect_at)
        collect_clocks(worker, cluster);
    return cluster->activity;
}
