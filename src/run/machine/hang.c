/* Says who waits where, and for what, when nothing can go on. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/steps/barrier.h"
#include "run/steps/mbarrier.h"

enum { MOST_PLACES = 8 };

/* The later ones are more likely to be the cause. */
enum wait_kind { WAIT_BARRIER, WAIT_RETRY, WAIT_LOOP, WAIT_MBARRIER, WAIT_MEETING };

/* Threads of one block that wait at one step. */
struct waiters {
    enum wait_kind kind;
    struct issue issue; /* of the first */
    const struct strand *strand;
    uint32_t lanes[MAX_WARPS];
};

/* Lanes that spin stand anywhere in their loop, so they are placed at its branch. */
static const struct loop_watch *loop_of(const struct warp *warp, const struct strand *strand)
{
    const struct loop_watch *latest = NULL;
    EACH_LANE_OF (index, warp->idle_loops) {
        const struct loop_watch *loop = &warp->loops[index];
        if (is_in_loop(loop, strand->frame, strand->step) &&
            (!latest || loop->last_trip > latest->last_trip))
            latest = loop;
    }
    return latest;
}

static struct waiters describe(struct worker *worker, struct warp *warp,
                               const struct strand *strand)
{
    struct waiters waiters = {.issue = issue_of(worker, warp, strand), .strand = strand};
    const struct loop_watch *loop = loop_of(warp, strand);
    if (loop && warp->failed_wait && warp->failed_trip + 1 >= loop->last_trip) {
        waiters.kind = WAIT_MBARRIER;
        waiters.issue.step = warp->failed_step;
    } else if (loop) {
        waiters.kind = WAIT_LOOP;
        waiters.issue.step = loop->branch;
    } else if (strand->state == STRAND_AT_BARRIER) {
        waiters.kind = WAIT_BARRIER;
    } else {
        waiters.kind =
            strand->state == STRAND_MEETING && !strand->reason ? WAIT_MEETING : WAIT_RETRY;
    }
    return waiters;
}

static uint32_t add_waiters(struct waiters *places, uint32_t count, const struct waiters *added)
{
    const struct warp *warp = added->issue.warp;
    uint32_t at = 0;
    while (at < count && (places[at].issue.step != added->issue.step ||
                          places[at].issue.warp->block != warp->block))
        at++;
    if (at == MOST_PLACES)
        return count;
    if (at == count)
        places[count++] = *added;
    places[at].lanes[warp->index] |= added->issue.lanes;
    return count;
}

static const char *meeting_text(const struct waiters *waiters)
{
    struct worker *worker = waiters->issue.worker;
    const struct warp *warp = waiters->issue.warp;
    uint32_t missing =
        waiters->strand->awaited & warp->alive & ~lanes_meeting(warp, waiters->strand);
    const char *name = mnemonic_of(waiters->issue.step);
    if (!missing)
        return arena_printf(&worker->arena, "at %s for the rest of the warpgroup", name);
    if (waiters->issue.step->meeting != MEET_MASK)
        return arena_printf(&worker->arena, "at %s for %s of the same warp", name,
                            lanes_text(worker, warp, missing));
    return arena_printf(&worker->arena, "at %s for %s, which the member mask 0x%08x names", name,
                        lanes_text(worker, warp, missing), waiters->strand->awaited);
}

static const char *wait_text(const struct waiters *waiters)
{
    struct worker *worker = waiters->issue.worker;
    const struct warp *warp = waiters->issue.warp;
    switch (waiters->kind) {
    case WAIT_BARRIER:
        return barrier_wait_text(worker, warp->block, waiters->strand->awaited);
    case WAIT_MBARRIER:
        return mbarrier_wait_text(worker, warp->failed_wait);
    case WAIT_MEETING:
        return meeting_text(waiters);
    case WAIT_LOOP:
        return loop_of(warp, waiters->strand)->last_polls
                   ? "in a loop, for a change in memory that no thread is left to make"
                   : "in a loop in which nothing changes that could end it";
    default:
        return waiters->strand->reason ? waiters->strand->reason : "for lanes that spin";
    }
}

static const char *sentence(const struct waiters *waiters)
{
    struct worker *worker = waiters->issue.worker;
    uint32_t warps = worker->launch->warps, threads = 0;
    for (uint32_t i = 0; i < warps; i++)
        threads += count_lanes(waiters->lanes[i]);
    return arena_printf(&worker->arena, "%s of %s wait%s %s",
                        threads_text(worker, waiters->lanes, warps),
                        block_text(worker, waiters->issue.warp->block->id), threads == 1 ? "s" : "",
                        wait_text(waiters));
}

static enum rule rule_for(const struct waiters *waiters)
{
    if (waiters->kind == WAIT_MEETING)
        return waiters->issue.step->meeting == MEET_MASK ? RULE_MEMBER_MASK
                                                         : RULE_DIVERGENT_ALIGNED;
    if (waiters->kind == WAIT_MBARRIER)
        return mbarrier_hang_rule(waiters->issue.warp->failed_wait);
    return waiters->kind == WAIT_LOOP ? RULE_ENDLESS_LOOP : RULE_DEADLOCK;
}

void report_hang(struct worker *worker, struct cluster *cluster)
{
    struct launch *launch = worker->launch;
    struct waiters places[MOST_PLACES];
    uint32_t count = 0, first = 0;
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++) {
        EACH_LANE_OF (index, cluster->blocks[rank].live_warps) {
            struct warp *warp = &cluster->blocks[rank].warps[index];
            for (uint32_t i = 0; i < warp->strand_count; i++) {
                struct waiters waiters = describe(worker, warp, &warp->strands[i]);
                count = add_waiters(places, count, &waiters);
            }
        }
    }
    for (uint32_t i = 1; i < count; i++)
        first = places[i].kind > places[first].kind ? i : first;
    struct finding *finding = count ? hang(&places[first].issue, rule_for(&places[first])) : NULL;
    if (!finding)
        return;
    say(finding, "the kernel hangs: %s", sentence(&places[first]));
    for (uint32_t i = 0; i < count; i++)
        if (i != first)
            note(finding, places[i].issue.step, "%s", sentence(&places[i]));
    for (uint32_t i = 0; i < count; i++) {
        const struct waiters *waiters = &places[(first + i) % count];
        const struct mbarrier *awaited = waiters->issue.warp->failed_wait;
        if (waiters->kind == WAIT_MBARRIER &&
            (!i || awaited != places[first].issue.warp->failed_wait))
            note_mbarrier_history(finding, worker, awaited);
    }
    const struct block *block = places[first].issue.warp->block;
    if (block->early_exit && places[first].kind != WAIT_LOOP)
        note(finding, block->early_exit, "the first of its threads to exit did so here");
    if (cluster->polls_global && launch->next_cluster < launch->clusters)
        advise(finding,
               "more blocks have started than a GPU holds at once; none may wait for the rest");
}
