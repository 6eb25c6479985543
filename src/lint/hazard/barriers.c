/* The warps that come to a numbered barrier against those that it waits for. */
#include "lint/hazard/meetings.h"

enum { BARRIER_COUNT = 16 };

/* What is known of one barrier over the whole trace. */
struct barrier {
    const struct threads *users;
    const struct visit *latest;
};

struct barriers {
    struct linter *linter;
    const struct trace *trace;
    struct barrier numbered[BARRIER_COUNT];
    bool has_unknown_users;
};

static uint32_t warps_of(const struct threads *threads)
{
    uint32_t warps = 0;
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        warps |= (uint32_t)(threads->warps[i] != 0) << i;
    return warps;
}

/* The next barrier that the thread waits at, if it is with some of this visit's threads. */
static const struct visit *next_barrier(const struct trace *trace, const struct visit *visit,
                                        uint32_t thread)
{
    const struct visit *end = trace->visits + trace->count;
    for (const struct visit *later = visit + 1; later < end && later < visit + MAX_SEARCHED;
         later++)
        if (is_block_barrier(later->action) && threads_have(later->who->threads, thread))
            return threads_meet(later->who->threads, visit->who->threads) && can_meet(visit, later)
                       ? later
                       : NULL;
    return NULL;
}

/* Warps that skip a barrier of the block meet the others at their next, one too early. */
static void check_absent_warps(const struct barriers *barriers, const struct visit *visit)
{
    struct linter *linter = barriers->linter;
    uint32_t absent = warps_of(visit->who->absent) & ~warps_of(visit->who->threads);
    if (!absent || shape_has_guessed_rows(&barriers->trace->shape) || has_partner(linter, visit))
        return;
    uint32_t warp = first_lane(absent);
    const struct visit *next = next_barrier(
        barriers->trace, visit, warp * WARP_SIZE + first_lane(visit->who->absent->warps[warp]));
    bool is_certain = next && (barriers->trace->shape.source != SHAPE_GUESSED || absent & 1);
    if (!is_new_finding(linter, visit->step, RULE_MAYBE_DIVERGENT))
        return;
    struct diagnostic *diagnostic = report(
        linter->unit, is_certain ? RULE_DIVERGENT_BARRIER : RULE_MAYBE_DIVERGENT, visit_span(visit),
        "%s needs every thread of the block, but warp %u takes another path",
        visit->step->signature->mnemonic, warp);
    explain_split(linter, diagnostic, visit, visit->who->split, NULL);
    if (next)
        add_note(linter->unit, diagnostic, visit_span(next),
                 "that warp's next barrier is this one");
    add_help(linter->unit, diagnostic,
             "move the barrier to where the paths have joined, and guard only the work");
}

static struct diagnostic *report_count(const struct barriers *barriers, const struct visit *visit,
                                       uint32_t count, const char *but, uint32_t other)
{
    struct linter *linter = barriers->linter;
    if (!is_new_finding(linter, visit->step, RULE_BARRIER_COUNT))
        return NULL;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_BARRIER_COUNT, operand_span(visit, ROLE_count),
               "the barrier waits for %u threads, but %s %u", count, but, other);
    add_help(linter->unit, diagnostic,
             "give the number of threads that arrive, rounded up to whole warps");
    return diagnostic;
}

/* A warp that does not wait can be counted twice before the other has come at all. */
static void report_second_arrival(const struct barriers *barriers, const struct visit *visit,
                                  const struct visit *before)
{
    struct linter *linter = barriers->linter;
    if (!is_new_finding(linter, visit->step, RULE_BARRIER_COUNT))
        return;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_BARRIER_COUNT, visit_span(visit),
               "a warp can come to this barrier a second time before the others have come once");
    add_note(linter->unit, diagnostic, visit_span(before),
             "it arrives here first, and does not wait");
    add_help(linter->unit, diagnostic, "make it wait, at this barrier or another, between the two");
}

static bool excludes(const struct premise *a, const struct premise *b)
{
    const struct condition *other = a ? premise_find(b, a->condition.symbol) : NULL;
    return other && other->truth != a->condition.truth;
}

/* Whether the threads can come round a loop to the same arrival without waiting for anything. */
static bool can_lap(const struct trace *trace, const struct visit *arrival)
{
    const struct visit *end = trace->visits + trace->count, *next = arrival + 1;
    while (next < end && next < arrival + MAX_SEARCHED && next->step != arrival->step)
        next++;
    if (next == end || next->step != arrival->step || next->who->is_signalled ||
        !threads_meet(next->who->threads, arrival->who->threads) ||
        !premise_admits_all(arrival->who->premise) || !premise_admits_all(next->who->premise))
        return false;
    for (const struct visit *visit = arrival + 1; visit < next; visit++)
        if (visit->is_gap || (visit->next_epoch != visit->who->epoch &&
                              threads_meet(visit->who->threads, arrival->who->threads) &&
                              !excludes(arrival->who->premise, visit->who->premise) &&
                              !excludes(next->who->premise, visit->who->premise)))
            return false;
    return true;
}

static void check_count(const struct barriers *barriers, const struct visit *visit,
                        const struct barrier *barrier, uint32_t count)
{
    const struct shape *shape = &barriers->trace->shape;
    const struct visit *before = barrier->latest;
    uint32_t users = WARP_SIZE * (uint32_t)__builtin_popcount(warps_of(barrier->users)), other;
    bool is_bounded = shape->source != SHAPE_GUESSED ||
                      (barrier->users->last + 1 < shape->threads && !shape_has_guessed_rows(shape));
    if (visit_operand(visit, ROLE_count)->taints & TAINT_SIZE)
        return;
    if (shape->limit && count >= shape->limit + WARP_SIZE)
        report_count(barriers, visit, count, "a block has at most", shape->limit);
    else if (count > users && is_bounded && !barriers->has_unknown_users)
        report_count(barriers, visit, count, "the warps that use it have only", users);
    else if (before && !threads_meet(before->who->threads, visit->who->threads) &&
             before->who->epoch == visit->who->epoch &&
             visit_constant(before, ROLE_count, &other) && other != count)
        add_note(barriers->linter->unit,
                 report_count(barriers, visit, count, "other warps tell it", other),
                 visit_span(before), "they come to it here");
    else if (before && before->action == ACTION_barrier_arrive &&
             before->who->epoch == visit->who->epoch &&
             threads_meet(before->who->threads, visit->who->threads) && can_both_run(before, visit))
        report_second_arrival(barriers, visit, before);
    else if (visit->action == ACTION_barrier_arrive && can_lap(barriers->trace, visit))
        report_second_arrival(barriers, visit, visit);
}

static void find_users(struct barriers *barriers)
{
    const struct trace *trace = barriers->trace;
    for (uint32_t i = 0; i < BARRIER_COUNT; i++)
        barriers->numbered[i].users = trace->pool->none;
    barriers->has_unknown_users = !barriers->linter->flow->function->is_kernel;
    EACH_VISIT (visit, trace) {
        uint32_t number;
        if (!is_block_barrier(visit->action)) {
            barriers->has_unknown_users |= is_loud_call(barriers->linter, visit);
        } else if (visit_constant(visit, ROLE_barrier, &number) && number < BARRIER_COUNT) {
            struct barrier *barrier = &barriers->numbered[number];
            barrier->users = threads_either(trace->pool, barrier->users, visit->who->threads);
        } else {
            barriers->has_unknown_users = true;
        }
    }
}

void lint_barriers(struct linter *linter)
{
    if (!(linter->flow->effects >> EFFECT_barrier & 1))
        return;
    struct barriers barriers = {linter, .trace = function_trace(linter)};
    EACH_VISIT (visit, barriers.trace) {
        if (!is_block_barrier(visit->action))
            continue;
        uint32_t number, count;
        bool has_count = visit_has(visit, ROLE_count);
        if (has_count && !visit_constant(visit, ROLE_count, &count))
            continue;
        if (visit->who->absent->count && (!has_count || count == barriers.trace->shape.limit))
            check_absent_warps(&barriers, visit);
        if (!has_count || !visit_constant(visit, ROLE_barrier, &number) || number >= BARRIER_COUNT)
            continue;
        if (!barriers.numbered->users)
            find_users(&barriers);
        check_count(&barriers, visit, &barriers.numbered[number], count);
        barriers.numbered[number].latest = visit;
    }
}
