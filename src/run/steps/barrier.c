/* A block's numbered barriers. Lanes first wait for the rest of their warp, which then arrives as
 * 32 threads. */
#include "run/steps/barrier.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"
#include "run/program/uniform_simt.h"
#include "run/steps/behaviours.h"

struct barrier_plan {
    const struct argument *number, *count, *condition, *result; /* all but the first may be null */
    bool is_aligned, waits;
};

static bool is_at(const struct strand *strand, uint32_t number)
{
    return strand->state == STRAND_AT_BARRIER && strand->awaited == number;
}

static const struct barrier_plan *plan_of(const struct step *step)
{
    return step->plan;
}

static void give_result(struct worker *worker, struct warp *warp, const struct strand *strand,
                        const struct named_barrier *barrier)
{
    struct issue issue = issue_of(worker, warp, strand);
    enum combiner combiner = strand->step->decoded->options.combiner;
    uint32_t result = combiner == COMBINE_POPC  ? barrier->ayes
                      : combiner == COMBINE_AND ? !barrier->noes
                                                : barrier->ayes != 0;
    write_uniform(&issue, plan_of(strand->step)->result, 0, result);
    add_polled_value(&issue, result);
}

static void let_go(struct warp *warp, struct strand *strand)
{
    strand->state = STRAND_READY;
    strand->step++;
    raise_activity(warp->block->cluster,
                   activity_at(warp, strand->frame, strand->step, strand->lanes));
}

static void pass_knowledge(struct worker *worker, struct block *block,
                           struct named_barrier *barrier)
{
    if (barrier->waiting == block->live_warps && !barrier->clock && !barrier->expected) {
        synchronize_block(worker, block);
        barrier->last_arrived = 0;
        return;
    }
    EACH_LANE_OF (index, barrier->waiting)
        barrier->clock =
            clock_join(&block->cluster->clocks, barrier->clock,
                       knowledge(worker, &block->warps[index], block->warps[index].lanes));
    EACH_LANE_OF (index, barrier->waiting)
        acquire(&block->warps[index], ALL_LANES, barrier->clock);
    barrier->last_arrived = barrier->arrived;
    barrier->last_waiting = barrier->waiting;
    barrier->last_first = barrier->first;
    memcpy(barrier->last_times, barrier->times, sizeof barrier->times);
}

static void complete_if_all_came(struct worker *worker, struct block *block, uint32_t number)
{
    struct named_barrier *barrier = &block->barriers[number];
    uint32_t expected = barrier->expected ? barrier->expected : worker->launch->warps * WARP_SIZE;
    bool has_all_live = !barrier->expected && !(block->live_warps & ~barrier->arrived);
    if (!barrier->arrived || (barrier->count < expected && !has_all_live))
        return;
    if (worker->sanitizes)
        pass_knowledge(worker, block, barrier);
    EACH_LANE_OF (index, barrier->waiting) {
        struct warp *warp = &block->warps[index];
        for (struct strand *strand = warp->strands; strand < warp->strands + warp->strand_count;
             strand++) {
            if (!is_at(strand, number))
                continue;
            if (plan_of(strand->step)->result)
                give_result(worker, warp, strand, barrier);
            let_go(warp, strand);
        }
    }
    barrier->count = barrier->arrived = barrier->waiting = barrier->ayes = barrier->noes = 0;
    barrier->clock = NULL;
    barrier->first = NULL;
}

static void report_divergence(const struct issue *issue, const struct strand *other,
                              uint32_t absent)
{
    struct worker *worker = issue->worker;
    struct finding *finding =
        found(issue, RULE_DIVERGENT_BARRIER, issue->lanes, other ? other->step : NULL);
    if (!finding)
        return;
    const char *others = lanes_text(worker, issue->warp, other ? other->lanes : absent);
    say(finding, "%s needs its whole warp, but in %s it has %s, while %s went %s",
        mnemonic_of(issue->step), block_text(worker, issue->warp->block->id),
        lanes_text(worker, issue->warp, issue->lanes), others,
        other ? "to another barrier instruction" : "past it and exited");
    note(finding, other ? other->step : NULL, "that is here");
    advise(finding, "move the barrier to where all the threads pass");
}

static void check_lanes(const struct issue *issue, uint32_t number)
{
    const struct warp *warp = issue->warp;
    for (const struct strand *other = warp->strands; other < warp->strands + warp->strand_count;
         other++) {
        if (!is_at(other, number) ||
            !(plan_of(issue->step)->is_aligned || plan_of(other->step)->is_aligned))
            continue;
        if (other->step != issue->step)
            report_divergence(issue, other, 0);
        else if (other->absent & ~warp->alive)
            report_divergence(issue, NULL, other->absent & ~warp->alive);
    }
}

/* A warp that is not ordered after the barrier's last completion could have been counted in it. */
static void check_reuse(const struct issue *issue, const struct named_barrier *barrier,
                        uint32_t number)
{
    const struct warp *warp = issue->warp;
    bool is_early = barrier->arrived & lane_bit(warp->index);
    if (!(barrier->last_waiting & lane_bit(warp->index)))
        EACH_LANE_OF (index, barrier->last_arrived & ~lane_bit(warp->index))
            is_early |= !knows(warp, first_lane(issue->lanes),
                               (struct moment){CHANNEL_THREAD, warp->block->id, index * WARP_SIZE,
                                               barrier->last_times[index]});
    const struct step *other =
        barrier->arrived & lane_bit(warp->index) ? barrier->first : barrier->last_first;
    struct finding *finding =
        is_early ? found(issue, RULE_BARRIER_COUNT, issue->lanes, other) : NULL;
    if (!finding)
        return;
    say(finding,
        "warp %u of %s can arrive at barrier %u before its last use is over, and be counted in the "
        "place of another warp",
        warp->index, block_text(issue->worker, warp->block->id), number);
    note(finding, other, "the first arrival of that use was here");
    advise(finding,
           "let the warp wait for the barrier's last use, or give the two uses different numbers");
}

static void check_warps(const struct issue *issue, const struct named_barrier *barrier,
                        uint32_t number, uint32_t expected)
{
    const struct block *block = issue->warp->block;
    struct finding *finding;
    check_reuse(issue, barrier, number);
    if (barrier->first && expected != barrier->expected &&
        (finding = found(issue, RULE_BARRIER_COUNT, issue->lanes, barrier->first))) {
        uint32_t all = issue->worker->launch->warps * WARP_SIZE;
        say(finding, "warp %u of %s expects %u threads at barrier %u, and another warp %u",
            issue->warp->index, block_text(issue->worker, block->id), expected ? expected : all,
            number, barrier->expected ? barrier->expected : all);
        note(finding, barrier->first, "the other warp arrived here");
    }
    const struct barrier_plan *plan = plan_of(issue->step);
    if (barrier->first && barrier->first != issue->step && !plan->count && plan->is_aligned &&
        !plan_of(barrier->first)->count && plan_of(barrier->first)->is_aligned &&
        !is_uniform_simt(issue->worker->launch->layout) &&
        (finding = found(issue, RULE_DIVERGENT_BARRIER, issue->lanes, barrier->first))) {
        say(finding,
            "warp %u of %s meets warp %u at barrier %u, but they run different instructions",
            issue->warp->index, block_text(issue->worker, block->id), first_lane(barrier->arrived),
            number);
        note(finding, barrier->first, "warp %u is here", first_lane(barrier->arrived));
        advise(finding, "let all threads run the same barriers; or, if this is meant, use "
                        "barrier.sync, which is not .aligned");
    }
    if (block->early_exit && !plan->count && plan->is_aligned &&
        (finding = found(issue, RULE_EXIT_BEFORE_SYNC, issue->lanes, NULL))) {
        say(finding, "some threads of %s have exited, and never reach this barrier",
            block_text(issue->worker, block->id));
        note(finding, block->early_exit, "the first exited here");
    }
}

static uint32_t operand_value(const struct issue *issue, const struct argument *argument)
{
    if (argument->terms->kind == TERM_LITERAL)
        return (uint32_t)argument->terms->bits;
    return (uint32_t)steering_value(issue, argument, 0, first_lane(issue->lanes));
}

static uint32_t expected_count(const struct issue *issue)
{
    const struct argument *count = plan_of(issue->step)->count;
    uint32_t expected = count ? operand_value(issue, count) : 0;
    return expected == issue->worker->launch->warps * WARP_SIZE ? 0 : expected;
}

/* The issue is of any of its lanes. */
static void warp_arrives(const struct issue *issue, uint32_t number)
{
    struct warp *warp = issue->warp;
    struct named_barrier *barrier = &warp->block->barriers[number];
    uint32_t expected = expected_count(issue), own = lane_bit(warp->index);
    if (issue->worker->sanitizes) {
        check_lanes(issue, number);
        check_warps(issue, barrier, number, expected);
    }
    if (!barrier->first) {
        barrier->first = issue->step;
        barrier->expected = expected;
    }
    barrier->lanes[warp->index] = 0;
    barrier->times[warp->index] = warp->block->time;
    barrier->arrived |= own;
    barrier->count += WARP_SIZE;
    for (struct strand *strand = warp->strands; strand < warp->strands + warp->strand_count;
         strand++) {
        if (!is_at(strand, number))
            continue;
        if (plan_of(strand->step)->waits)
            barrier->waiting |= own;
        else
            let_go(warp, strand);
    }
    if (issue->worker->sanitizes && !(barrier->waiting & own))
        barrier->clock = clock_join(clocks_of(warp), barrier->clock,
                                    knowledge(issue->worker, warp, warp->lanes));
    complete_if_all_came(issue->worker, warp->block, number);
}

static bool are_operands_valid(struct issue *issue, uint32_t number)
{
    uint32_t expected = expected_count(issue);
    unsigned lane = first_lane(issue->lanes);
    if (number < NAMED_BARRIERS && expected % WARP_SIZE == 0)
        return true;
    struct finding *finding = fault_lanes(issue, RULE_BARRIER_COUNT, issue->lanes, LAUNCH_ILLEGAL);
    if (finding && number >= NAMED_BARRIERS)
        say(finding, "%s names barrier %u, and a block has only 0 to 15", lane_text(issue, lane),
            number);
    else if (finding)
        say(finding, "%s gives the count %u, which is not a multiple of 32", lane_text(issue, lane),
            expected);
    return false;
}

static void arrive(struct issue *issue)
{
    const struct barrier_plan *plan = plan_of(issue->step);
    struct warp *warp = issue->warp;
    struct block *block = warp->block;
    uint32_t number = operand_value(issue, plan->number);
    if (!are_operands_valid(issue, number))
        return;
    if (plan->number->terms->kind != TERM_LITERAL) {
        uint32_t others = issue->lanes & lanes_other_than(term_at(issue, plan->number, 0), number);
        issue->lanes &= ~others;
        if (others)
            park(warp, issue->frame, issue->step, others, STRAND_READY);
    }
    struct named_barrier *barrier = &block->barriers[number];
    if (!(block->used_barriers & lane_bit(number)))
        memset(barrier, 0, sizeof *barrier);
    block->used_barriers |= lane_bit(number);
    if (plan->condition) {
        uint32_t ayes = lanes_where(issue, plan->condition) & issue->lanes;
        barrier->ayes += count_lanes(ayes);
        barrier->noes += count_lanes(issue->lanes & ~ayes);
    }
    uint32_t absent = issue->lanes == warp->alive ? 0 : busy_lanes(warp);
    struct strand *strand = park(warp, issue->frame, issue->step, issue->lanes, STRAND_AT_BARRIER);
    strand->awaited = number;
    strand->absent = absent;
    if ((barrier->lanes[warp->index] |= issue->lanes) == warp->alive)
        warp_arrives(issue, number);
}

void leave_barriers(const struct issue *issue)
{
    struct warp *warp = issue->warp;
    EACH_LANE_OF (number, warp->block->used_barriers) {
        const struct strand *strand = warp->strands;
        if (!warp->alive || warp->block->barriers[number].lanes[warp->index] != warp->alive) {
            complete_if_all_came(issue->worker, warp->block, number);
            continue;
        }
        while (!is_at(strand, number))
            strand++;
        struct issue waiting = issue_of(issue->worker, warp, strand);
        warp_arrives(&waiting, number);
    }
}

const char *barrier_wait_text(struct worker *worker, const struct block *block, uint32_t number)
{
    const struct named_barrier *barrier = &block->barriers[number];
    if (barrier->arrived && barrier->expected)
        return arena_printf(&worker->arena, "at barrier %u for %u threads, and %u came", number,
                            barrier->expected, barrier->count);
    uint32_t missing[MAX_WARPS] = {0};
    EACH_LANE_OF (index, block->live_warps & ~barrier->arrived)
        missing[index] = block->warps[index].alive & ~barrier->lanes[index];
    return arena_printf(&worker->arena, "at barrier %u for %s", number,
                        threads_text(worker, missing, MAX_WARPS));
}

static const char *prepare(struct arena *arena, struct step *step)
{
    const struct decoded *decoded = step->decoded;
    struct barrier_plan plan = {argument_of(decoded, ROLE_barrier),
                                argument_of(decoded, ROLE_count),
                                argument_of(decoded, ROLE_condition),
                                argument_of(decoded, ROLE_result),
                                has_effect(decoded->signature, EFFECT_aligned),
                                decoded->action != ACTION_barrier_arrive};
    step->plan = arena_copy(arena, &plan, sizeof plan);
    return NULL;
}

struct behaviour barrier_behaviour(const struct decoded *decoded)
{
    if (decoded->action < ACTION_barrier_sync || decoded->action > ACTION_barrier_reduce)
        return (struct behaviour){0};
    return (struct behaviour){.perform = arrive, .moves_lanes = true, .prepare = prepare};
}
