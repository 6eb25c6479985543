/* Steps that wait for other lanes of the warp, or for the other warps of a warpgroup. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/steps/warp.h"

static struct strand *wait_here(const struct issue *issue, uint32_t lanes, uint32_t awaited)
{
    struct strand *strand = park(issue->warp, issue->frame, issue->step, lanes, STRAND_MEETING);
    strand->awaited = awaited;
    issue->warp->is_meeting = true;
    return strand;
}

static bool is_about_to_exit(const struct strand *strand)
{
    const struct step *step = strand->step;
    if (step->kind == STEP_BRANCH && step->guard == NO_SLOT)
        step = step->routine->steps + step->target;
    if (!step->moves_lanes)
        return false;
    return !step->decoded || step->decoded->action == ACTION_exit ||
           step->decoded->action == ACTION_return;
}

uint32_t busy_lanes(const struct warp *warp)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->strand_count; i++)
        if (warp->strands[i].state == STRAND_READY && !is_about_to_exit(&warp->strands[i]))
            lanes |= warp->strands[i].lanes;
    return lanes;
}

static void reject_outsiders(struct issue *issue, uint32_t lanes, uint32_t mask)
{
    struct finding *finding = fault_lanes(issue, RULE_MEMBER_MASK, lanes, LAUNCH_ILLEGAL);
    if (finding)
        say(finding, "%s runs %s, but is not in its member mask 0x%08x",
            lane_text(issue, first_lane(lanes)), mnemonic_of(issue->step), mask);
    advise(finding, "put the lane in the mask, or keep it away from the instruction");
}

static bool is_mask_met(struct issue *issue)
{
    const struct argument *argument = role_at(issue, ROLE_mask);
    const struct lanes *masks = term_at(issue, argument, 0);
    uint32_t mask = (uint32_t)steering_value(issue, argument, 0, first_lane(issue->lanes));
    if ((mask & issue->warp->alive) == issue->lanes &&
        (argument->terms->kind == TERM_LITERAL || !(lanes_other_than(masks, mask) & issue->lanes)))
        return true;
    uint32_t busy = busy_lanes(issue->warp);
    for (uint32_t rest = issue->lanes; rest;) {
        mask = (uint32_t)steering_value(issue, argument, 0, first_lane(rest));
        uint32_t same = rest & ~lanes_other_than(masks, mask);
        if (same & mask)
            wait_here(issue, same & mask, mask)->absent = mask & busy;
        if (same & ~mask)
            reject_outsiders(issue, same & ~mask, mask);
        rest &= ~same;
    }
    end_faulted(issue);
    return false;
}

bool is_met(struct issue *issue)
{
    struct warp *warp = issue->warp;
    if (issue->step->meeting == MEET_MASK)
        return is_mask_met(issue);
    if (issue->step->meeting == MEET_CONVERGED) {
        if (!has_laggards(warp, issue->frame, issue->step))
            return true;
        park(warp, issue->frame, issue->step, issue->lanes, STRAND_READY);
        return false;
    }
    if (issue->step->meeting == MEET_WARP && issue->lanes == warp->lanes)
        return true;
    wait_here(issue, issue->lanes, ALL_LANES);
    return false;
}

static bool is_same_meeting(const struct strand *a, const struct strand *b)
{
    if (b->state != STRAND_MEETING || a->step->meeting != b->step->meeting)
        return false;
    if (a->step->meeting != MEET_MASK)
        return a->step == b->step && a->frame == b->frame;
    return a->awaited == b->awaited &&
           (a->step == b->step || !strcmp(mnemonic_of(a->step), mnemonic_of(b->step)));
}

uint32_t lanes_meeting(const struct warp *warp, const struct strand *strand)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->strand_count; i++)
        if (is_same_meeting(strand, &warp->strands[i]))
            lanes |= warp->strands[i].lanes;
    return lanes;
}

/* Takes the strands of a meeting out of the warp, one issue each. */
static uint32_t take_meeting(struct worker *worker, struct warp *warp, struct strand meeting,
                             struct issue *parts, uint32_t *absent)
{
    uint32_t count = 0;
    for (uint32_t i = warp->strand_count; i--;) {
        if (!is_same_meeting(&meeting, &warp->strands[i]))
            continue;
        struct strand part = take_strand(warp, i);
        *absent |= part.absent;
        if (count && parts[count - 1].step == part.step && parts[count - 1].frame == part.frame)
            parts[count - 1].lanes |= part.lanes;
        else
            parts[count++] = issue_of(worker, warp, &part);
    }
    return count;
}

static void go_on(struct issue *issue)
{
    if (issue->lanes)
        park(issue->warp, issue->frame, issue->step + 1, issue->lanes, STRAND_READY);
}

static void hold_masked(struct worker *worker, struct warp *warp, const struct strand *meeting)
{
    struct issue parts[WARP_SIZE];
    uint32_t absent = 0, mask = meeting->awaited;
    uint32_t count = take_meeting(worker, warp, *meeting, parts, &absent);
    absent &= ~warp->alive;
    struct finding *finding =
        absent && count ? found(parts, RULE_MEMBER_MASK, parts->lanes, NULL) : NULL;
    if (finding)
        say(finding, "the member mask 0x%08x of %s names %s, which went past it and exited", mask,
            mnemonic_of(parts->step), lanes_text(worker, warp, absent));
    advise(finding, "let all the lanes of the mask run it, or compute the mask with "
                    "vote.sync.ballot before they part");
    exchange(parts, count);
    for (uint32_t i = 0; i < count; i++) {
        raise_activity(warp->block->cluster,
                       activity_at(warp, parts[i].frame, parts[i].step, parts[i].lanes));
        go_on(&parts[i]);
    }
}

static struct issue take_whole(struct worker *worker, struct warp *warp,
                               const struct strand *meeting)
{
    struct issue parts[WARP_SIZE];
    uint32_t absent = 0;
    parts[0] = issue_of(worker, warp, meeting);
    take_meeting(worker, warp, *meeting, parts, &absent);
    return parts[0];
}

static void reject_partial(struct issue *issue, const char *whole)
{
    uint32_t lanes = issue->lanes;
    struct finding *finding = fault_lanes(issue, RULE_DIVERGENT_ALIGNED, lanes, LAUNCH_ILLEGAL);
    if (finding)
        say(finding, "%s needs a whole %s, but in %s only %s reached it", mnemonic_of(issue->step),
            whole, block_text(issue->worker, issue->warp->block->id),
            issue->step->meeting == MEET_WARP ? lanes_text(issue->worker, issue->warp, lanes)
                                              : "a part of one");
    if (finding && issue->warp->block->early_exit)
        note(finding, issue->warp->block->early_exit, "the first thread to exit did so here");
    advise(finding, "make the conditions before it the same in the whole %s", whole);
    end_faulted(issue);
}

static bool counts_only_live_threads(const struct step *step)
{
    return step->decoded->action == ACTION_cluster_arrive ||
           step->decoded->action == ACTION_cluster_wait;
}

static void hold_aligned(struct worker *worker, struct warp *warp, const struct strand *meeting)
{
    struct issue issue = take_whole(worker, warp, meeting);
    if (issue.lanes != warp->lanes && !counts_only_live_threads(issue.step))
        reject_partial(&issue, "warp");
    else if (carry_out(&issue))
        go_on(&issue);
}

static const struct strand *strand_meeting_at(const struct warp *warp, const struct step *step)
{
    const struct strand *first = warp->strands;
    bool is_there = warp->strand_count && first->state == STRAND_MEETING && first->step == step &&
                    lanes_meeting(warp, first) == warp->alive;
    return is_there ? first : NULL;
}

static void put_back(const struct issue *group, const char *reason)
{
    for (unsigned i = 0; i < WARPGROUP_WARPS; i++)
        if (group[i].lanes)
            wait_here(&group[i], group[i].lanes, ALL_LANES)->reason = reason;
}

static bool hold_warpgroup(struct worker *worker, struct warp *warp, const struct strand *meeting)
{
    uint32_t first = warp->index / WARPGROUP_WARPS * WARPGROUP_WARPS;
    struct warp *warps = &warp->block->warps[first];
    const struct step *step = meeting->step;
    bool is_whole = first + WARPGROUP_WARPS <= worker->launch->warps;
    for (unsigned i = 0; is_whole && i < WARPGROUP_WARPS; i++)
        is_whole = warps[i].alive == ALL_LANES;
    if (!is_whole) {
        struct issue issue = take_whole(worker, warp, meeting);
        reject_partial(&issue, "warpgroup");
        return true;
    }
    for (unsigned i = 0; i < WARPGROUP_WARPS; i++)
        if (!strand_meeting_at(&warps[i], step))
            return false;
    struct issue group[WARPGROUP_WARPS];
    for (unsigned i = 0; i < WARPGROUP_WARPS; i++)
        group[i] = take_whole(worker, &warps[i], warps[i].strands);
    group->group = group;
    step->perform(group);
    for (unsigned i = 0; i < WARPGROUP_WARPS; i++)
        end_faulted(&group[i]);
    if (group->retry) {
        put_back(group, group->retry);
        return false;
    }
    for (unsigned i = 0; i < WARPGROUP_WARPS; i++)
        go_on(&group[i]);
    raise_activity(warp->block->cluster, ACTIVITY_WORKING);
    return true;
}

bool hold_meetings(struct worker *worker, struct warp *warp)
{
    warp->is_meeting = false;
    for (uint32_t i = 0; i < warp->strand_count; i++) {
        const struct strand *strand = &warp->strands[i];
        if (strand->state != STRAND_MEETING)
            continue;
        warp->is_meeting = true;
        if (lanes_meeting(warp, strand) != (strand->awaited & warp->alive))
            continue;
        if (strand->step->meeting == MEET_WARPGROUP)
            return hold_warpgroup(worker, warp, strand);
        if (strand->step->meeting == MEET_MASK)
            hold_masked(worker, warp, strand);
        else
            hold_aligned(worker, warp, strand);
        return true;
    }
    return false;
}
