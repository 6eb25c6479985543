/* The inner loop. */
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/observe/unset.h"

void end_faulted(struct issue *issue)
{
    if (!issue->faulted)
        return;
    struct issue ending = *issue;
    ending.lanes = issue->faulted;
    issue->faulted = 0;
    end_lanes(&ending);
}

bool carry_out(struct issue *issue)
{
    struct warp *warp = issue->warp;
    const struct step *step = issue->step;
    step->perform(issue);
    end_faulted(issue);
    if (issue->retry && issue->lanes) {
        park(warp, issue->frame, step, issue->lanes, STRAND_RETRYING)->reason = issue->retry;
        warp->tired |= issue->lanes;
        issue->retry = NULL;
        return false;
    }
    if (!step->moves_lanes && issue->lanes && !warp->idle_loops)
        warp->block->cluster->activity = ACTIVITY_WORKING;
    else if (!step->moves_lanes && issue->lanes)
        raise_activity(warp->block->cluster, activity_at(warp, issue->frame, step, issue->lanes));
    return !step->moves_lanes && issue->lanes;
}

/* Ports that a step does not have point at slot 0. */
static ALWAYS_INLINE void connect(struct ports *ports, const struct step *step, struct lanes *slots)
{
    ports->out[0] = slots + step->out[0];
    ports->in[0] = slots + step->in[0];
    ports->in[1] = slots + step->in[1];
    ports->in[2] = slots + step->in[2];
    if (step->input_count <= 3 && step->output_count <= 1)
        return;
    for (unsigned i = 1; i < MAX_OUTPUTS; i++)
        ports->out[i] = slots + step->out[i];
    for (unsigned i = 3; i < MAX_INPUTS; i++)
        ports->in[i] = slots + step->in[i];
}

static ALWAYS_INLINE void compute_in_lanes(const struct step *step, struct lanes *slots,
                                           uint32_t lanes, bool may_write_all)
{
    struct ports ports;
    connect(&ports, step, slots);
    if (may_write_all) {
        step->operation.compute(&step->operation, &ports);
        return;
    }
    _Alignas(64) struct lanes results[MAX_OUTPUTS][MAX_WORDS];
    for (unsigned i = 0; i < MAX_OUTPUTS; i++)
        ports.out[i] = results[i];
    step->operation.compute(&step->operation, &ports);
    for (unsigned i = 0; i < step->output_count; i++)
        for (unsigned word = 0; word < step->out_words[i]; word++)
            blend_lanes(slots + step->out[i] + word, &results[i][word], lanes);
}

static ALWAYS_INLINE void observe_compute(const struct issue *issue)
{
    const struct step *step = issue->step;
    uint32_t *unset = issue->frame->unset, tainted = 0;
    for (unsigned i = 0; i < step->input_count; i++)
        for (unsigned word = 0; word < step->in_words[i]; word++)
            tainted |= unset[step->in[i] + word];
    if (tainted & issue->lanes) {
        propagate_unset(issue);
        return;
    }
    for (unsigned i = 0; i < step->output_count; i++)
        for (unsigned word = 0; word < step->out_words[i]; word++)
            unset[step->out[i] + word] &= ~issue->lanes;
}

/* Where the lanes go on, or null if they are parked. */
static ALWAYS_INLINE const struct step *branch(struct issue *issue, uint32_t lanes)
{
    const struct step *step = issue->step, *target = step->routine->steps + step->target;
    bool yields = target <= step && watch_loop(issue);
    if (issue->lanes == lanes && !yields)
        return target;
    park(issue->warp, issue->frame, target, issue->lanes, STRAND_READY);
    if (issue->lanes != lanes)
        park(issue->warp, issue->frame, step + 1, lanes & ~issue->lanes, STRAND_READY);
    return NULL;
}

static const struct step *control(struct issue *issue, uint32_t lanes)
{
    const struct step *next = issue->step + 1;
    uint32_t skipping = lanes & ~issue->lanes;
    if (skipping)
        park(issue->warp, issue->frame, next, skipping, STRAND_READY);
    if ((issue->step->meeting && !is_met(issue)) || !carry_out(issue))
        return NULL;
    if (issue->lanes == lanes)
        return next;
    park(issue->warp, issue->frame, next, issue->lanes, STRAND_READY);
    return NULL;
}

static ALWAYS_INLINE void run_steps(struct worker *worker, struct warp *warp,
                                    const struct strand *strand, const struct step *limit,
                                    bool sanitizes)
{
    struct issue issue = issue_of(worker, warp, strand);
    struct frame *frame = strand->frame;
    struct lanes *slots = frame->slots;
    const struct step *step = strand->step;
    uint32_t lanes = strand->lanes;
    for (; step && step < limit; worker->steps_left--) {
        uint32_t active = lanes;
        issue.step = step;
        if (step->guard != NO_SLOT) {
            uint32_t holds = lanes_other_than(slots + step->guard, 0);
            active &= step->is_guard_inverted ? ~holds : holds;
            if (sanitizes && frame->unset[step->guard] & lanes)
                active = observe_unset_guard(&issue, lanes, active);
            if (!active) {
                step++;
                continue;
            }
        }
        issue.lanes = active;
        if (sanitizes && warp->watch && !step->is_value && step->kind != STEP_BRANCH)
            warp->watch(&issue);
        if (step->kind <= STEP_COMPUTE_TEMP) {
            if (sanitizes)
                observe_compute(&issue);
            compute_in_lanes(step, slots, active,
                             step->kind == STEP_COMPUTE_TEMP || active == frame->lanes);
            step++;
        } else if (step->kind == STEP_PLAIN) {
            step->perform(&issue);
            step++;
            if (!issue.faulted)
                continue;
            lanes &= ~issue.faulted;
            end_faulted(&issue);
            step = lanes ? step : NULL;
        } else {
            step = step->kind == STEP_BRANCH ? branch(&issue, lanes) : control(&issue, lanes);
        }
    }
    if (step)
        park(warp, frame, step, lanes, STRAND_READY);
}

VECTORIZED(run_plainly,
           (struct worker * worker, struct warp *warp, const struct strand *strand,
            const struct step *limit),
           (worker, warp, strand, limit))
{
    run_steps(worker, warp, strand, limit, false);
}

VECTORIZED(run_watched,
           (struct worker * worker, struct warp *warp, const struct strand *strand,
            const struct step *limit),
           (worker, warp, strand, limit))
{
    run_steps(worker, warp, strand, limit, true);
}

void run_strand(struct worker *worker, struct warp *warp, const struct strand *strand,
                const struct step *limit)
{
    raise_activity(warp->block->cluster,
                   activity_at(warp, strand->frame, strand->step, strand->lanes));
    (worker->sanitizes ? BEST(run_watched) : BEST(run_plainly))(worker, warp, strand, limit);
    /* They may have left the loop in which they were idle. */
    for (uint32_t i = 0; warp->idle_loops && i < warp->strand_count; i++) {
        const struct strand *now = &warp->strands[i];
        if (now->lanes & strand->lanes)
            raise_activity(warp->block->cluster,
                           activity_at(warp, now->frame, now->step, now->lanes));
    }
}
