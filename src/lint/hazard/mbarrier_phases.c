/* The arrivals and bytes of each phase of an mbarrier, against the waits for it. What comes under
 * an unknown guard is counted, so a phase that falls short is sure to. */
#include "lint/hazard/mbarriers.h"

/* What has come since a phase began. */
struct tally {
    uint64_t arrivals, expected, copied;
    uint64_t tensors;                     /* a hash of the tensor maps whose boxes are copied */
    const struct visit *arrival, *expect; /* the last of each */
    const struct visit *doubtful_copy;    /* one that runs under more guards than `expect` */
    uint32_t expects;
    bool has_unknown_bytes;
};

struct mbarrier {
    struct linter *linter;
    const struct trace *trace;
    struct place place;
    const struct visit *init;
    uint32_t count, phase;
    struct tally tally;
    const struct threads *self_fed; /* from here on, no others use it */
};

/* How many bytes the boxes of some tensor maps were first said to have. */
struct boxes {
    uint64_t tensors, bytes;
    const struct visit *expect;
};

/* False if the block's size is unknown and decides it. */
static bool count_threads(const struct mbarrier *mbarrier, const struct visit *visit,
                          uint64_t *count)
{
    const struct shape *shape = &mbarrier->trace->shape;
    *count = visit->who->threads->count;
    return shape->source != SHAPE_GUESSED ||
           (!shape_has_guessed_rows(shape) && visit->who->threads->last + 1 < shape->threads);
}

/* How often each thread arrives. False if that is unknown, or changes later phases. */
static bool arrivals_of(const struct visit *visit, uint32_t *each)
{
    const struct signature *signature = visit->step->signature;
    *each = visit->action == ACTION_mbarrier_arrive || visit->action == ACTION_tmem_commit ||
            (visit->action == ACTION_copy_arrive && has_modifier(signature, MOD_noinc));
    return visit->action != ACTION_mbarrier_complete && !has_modifier(signature, MOD_arrive_drop) &&
           (!visit_has(visit, ROLE_count) || visit_constant(visit, ROLE_count, each));
}

static void count_bytes(struct tally *tally, const struct visit *visit, uint64_t threads)
{
    uint32_t size = 0;
    bool is_known = visit_constant(visit, ROLE_size, &size);
    const struct quantity *map = visit_operand(visit, ROLE_tensor_map);
    if (visit->action == ACTION_mbarrier_arrive || visit->action == ACTION_mbarrier_expect) {
        if (!visit_has(visit, ROLE_size))
            return;
        tally->expected += size * threads;
        tally->expect = visit;
        tally->expects++;
    } else if (!visit_has(visit, ROLE_destination) && visit->action != ACTION_store_async &&
               visit->action != ACTION_reduce_async && visit->action != ACTION_cancel_cluster) {
        return;
    } else {
        tally->copied += size * threads;
        if (map && map->base && !map->term)
            tally->tensors += quantity_hash(map) * threads;
        is_known |= map && map->base && !map->term;
        if (!premise_implies(tally->expect ? tally->expect->who->premise : NULL,
                             visit->who->premise))
            tally->doubtful_copy = visit;
    }
    tally->has_unknown_bytes |= !is_known || premise_variance(visit->who->premise);
}

/* False if the visit leaves the state unknown. */
static bool count_visit(const struct mbarrier *mbarrier, const struct visit *visit,
                        struct tally *tally)
{
    struct place place;
    uint64_t threads;
    uint32_t each;
    if (!mbarrier_place(visit, &place) || !count_threads(mbarrier, visit, &threads) ||
        !arrivals_of(visit, &each))
        return false;
    tally->arrivals += each * threads;
    tally->arrival = each ? visit : tally->arrival;
    count_bytes(tally, visit, threads);
    return true;
}

static struct diagnostic *report_at(const struct mbarrier *mbarrier, const struct visit *visit,
                                    enum rule rule, const char *message)
{
    struct linter *linter = mbarrier->linter;
    return is_new_finding(linter, visit->step, rule)
               ? report(linter->unit, rule, visit_span(visit), "%s", message)
               : NULL;
}

#define TEXT(...) arena_printf(&mbarrier->linter->flow->arena, __VA_ARGS__)

static void report_arrivals(const struct mbarrier *mbarrier, const struct visit *visit,
                            const char *message)
{
    struct unit *unit = mbarrier->linter->unit;
    struct diagnostic *diagnostic = report_at(mbarrier, visit, RULE_MBARRIER_COUNT, message);
    add_note(unit, diagnostic, visit_span(mbarrier->init), "its count is set here");
    add_help(unit, diagnostic,
             "make the count equal to the arrivals of one phase; a plain "
             "expect_tx and a copy are no arrivals");
}

static void report_too_few(const struct mbarrier *mbarrier, const struct visit *wait,
                           uint64_t arrivals)
{
    report_arrivals(
        mbarrier, wait,
        TEXT("this waits for ever: the mbarrier needs %u arrival%s, and gets at most %llu",
             mbarrier->count, mbarrier->count == 1 ? "" : "s", (unsigned long long)arrivals));
}

/* False if it reported them. */
static bool check_bytes(const struct mbarrier *mbarrier, const struct visit *wait,
                        struct boxes *boxes)
{
    struct unit *unit = mbarrier->linter->unit;
    const struct tally *tally = &mbarrier->tally;
    const struct visit *doubt = tally->doubtful_copy, *expect = tally->expect, *other = wait;
    unsigned long long expected = tally->expected, copied = tally->copied;
    const char *message, *note = "the wait for them is here";
    if (tally->has_unknown_bytes || tally->expects > 1 || (!expect && !tally->tensors && !copied))
        return true;
    if (!expect) {
        message = "a copy brings bytes to this mbarrier, but no expect_tx announces them";
    } else if (tally->tensors) {
        if (!doubt && boxes->tensors != tally->tensors + copied)
            *boxes = (struct boxes){tally->tensors + copied, expected, expect};
        if (doubt || !boxes->expect || boxes->bytes == expected)
            return true;
        message =
            TEXT("the mbarrier is told of %llu bytes here, and of %llu for the same copies before",
                 expected, (unsigned long long)boxes->bytes);
        other = boxes->expect;
        note = "that is here";
    } else if (copied < expected || (copied > expected && !doubt)) {
        message =
            TEXT("the mbarrier is told of %llu bytes, but the copies bring %llu", expected, copied);
    } else if (copied == expected && doubt && can_both_run(expect, doubt)) {
        message =
            TEXT("the mbarrier is told of %llu bytes, even where one of the copies is not made",
                 expected);
        other = doubt;
        note = "this copy depends on a condition";
    } else {
        return true;
    }
    struct diagnostic *diagnostic =
        report_at(mbarrier, expect ? expect : wait, RULE_MBARRIER_COUNT, message);
    if (expect)
        add_note(unit, diagnostic, visit_span(other), "%s", note);
    add_help(unit, diagnostic, "give expect_tx the sum of the sizes of the phase's copies");
    return false;
}

static void report_stale_parity(const struct mbarrier *mbarrier, const struct visit *wait,
                                uint32_t parity)
{
    struct unit *unit = mbarrier->linter->unit;
    struct diagnostic *diagnostic =
        report_at(mbarrier, wait, RULE_MBARRIER_PHASE,
                  TEXT("this waits for parity %u, but %s has parity %u", parity,
                       mbarrier->phase ? "the next phase" : "the first phase", !parity));
    add_note(unit, diagnostic, visit_span(mbarrier->tally.arrival),
             "this arrival is for that phase");
    add_help(unit, diagnostic,
             "start with parity 0, and flip it after each wait on the same mbarrier");
}

/* Whether threads that do not wait here use the mbarrier further on in the trace. */
static bool is_fed_by_others(struct mbarrier *mbarrier, const struct visit *wait)
{
    const struct trace *trace = mbarrier->trace;
    if (wait->who->threads == mbarrier->self_fed)
        return false;
    mbarrier->self_fed = wait->who->threads;
    trace->pool->work += trace->count;
    for (const struct visit *visit = wait;
         wait->who->threads != trace->pool->all && visit < trace->visits + trace->count; visit++)
        if (may_use_mbarrier(mbarrier->linter->flow, visit, mbarrier->place) &&
            visit->action != ACTION_mbarrier_wait && visit->action != ACTION_mbarrier_invalidate &&
            threads_without(trace->pool, visit->who->threads, wait->who->threads)->count)
            return true;
    return false;
}

/* The order of the trace then says nothing, but all its arrivals together may still be too few. */
static void check_total(const struct mbarrier *mbarrier, const struct visit *wait)
{
    struct tally total = mbarrier->tally;
    for (const struct visit *visit = wait; visit < mbarrier->trace->visits + mbarrier->trace->count;
         visit++)
        if (may_use_mbarrier(mbarrier->linter->flow, visit, mbarrier->place) &&
            visit->action != ACTION_mbarrier_wait &&
            (visit->is_sample || !count_visit(mbarrier, visit, &total)))
            return;
    if (total.arrivals < mbarrier->count)
        report_too_few(mbarrier, wait, total.arrivals);
}

/* A wait that is not tried again is only a question. */
static bool is_repeated(struct flow *flow, const struct visit *wait)
{
    const struct loops *loops = flow_loops(flow);
    return loops->innermost[wait->step->block] != loops->whole;
}

/* False if nothing more can be said of the mbarrier. */
static bool take_wait(struct mbarrier *mbarrier, const struct visit *wait, struct boxes *boxes)
{
    const struct tally *tally = &mbarrier->tally;
    struct place place;
    uint32_t parity = mbarrier->phase;
    if (!mbarrier_place(wait, &place) || !is_repeated(mbarrier->linter->flow, wait) ||
        (visit_has(wait, ROLE_parity) && !visit_constant(wait, ROLE_parity, &parity)) ||
        (!visit_has(wait, ROLE_parity) && !tally->arrival && mbarrier->phase))
        return false;
    bool is_current = (parity ^ mbarrier->phase) % 2 == 0;
    if (is_fed_by_others(mbarrier, wait)) {
        if (is_current)
            check_total(mbarrier, wait);
        return false;
    }
    if (!is_current && tally->arrivals < mbarrier->count)
        return true;
    if (tally->arrivals > mbarrier->count || !premise_admits_all(wait->who->premise))
        return false;
    if (!is_current) {
        if (tally->arrival && premise_admits_all(tally->arrival->who->premise) &&
            threads_meet(tally->arrival->who->threads, wait->who->threads))
            report_stale_parity(mbarrier, wait, parity % 2);
        return false;
    }
    if (tally->arrivals < mbarrier->count) {
        report_too_few(mbarrier, wait, tally->arrivals);
        return false;
    }
    bool is_sound = check_bytes(mbarrier, wait, boxes);
    mbarrier->phase++;
    mbarrier->tally = (struct tally){0};
    return is_sound;
}

static bool check_crowd(const struct mbarrier *mbarrier, const struct visit *visit)
{
    const struct shape *shape = &mbarrier->trace->shape;
    struct place place;
    uint32_t each, threads = visit->who->threads->count;
    if (!mbarrier_place(visit, &place) || !arrivals_of(visit, &each) || !each ||
        threads <= mbarrier->count || !premise_admits_all(visit->who->premise) ||
        premise_variance(visit->who->premise) || shape_has_guessed_rows(shape) ||
        (shape->source != SHAPE_REQUIRED && (mbarrier->count > 1 || !shape->reads_index)))
        return true;
    report_arrivals(mbarrier, visit,
                    TEXT("threads %s to %s all arrive here, but a phase of the mbarrier takes %u",
                         thread_name(mbarrier->linter, visit->who->threads->first),
                         thread_name(mbarrier->linter, visit->who->threads->last),
                         mbarrier->count));
    return false;
}

#undef TEXT

static void follow(struct mbarrier *mbarrier, struct boxes *boxes)
{
    const struct trace *trace = mbarrier->trace;
    /* The branch of other warps may come first in the trace, though they run it later. */
    for (const struct visit *visit = trace->visits; visit < mbarrier->init; visit++)
        if (may_use_mbarrier(mbarrier->linter->flow, visit, mbarrier->place) &&
            !threads_meet(visit->who->threads, mbarrier->init->who->threads))
            return;
    for (const struct visit *visit = mbarrier->init + 1; visit < trace->visits + trace->count;
         visit++) {
        if (!may_use_mbarrier(mbarrier->linter->flow, visit, mbarrier->place))
            continue;
        if (visit->action == ACTION_mbarrier_init || visit->action == ACTION_mbarrier_invalidate)
            return;
        bool is_known =
            visit->action == ACTION_mbarrier_wait
                ? take_wait(mbarrier, visit, boxes)
                : check_crowd(mbarrier, visit) && count_visit(mbarrier, visit, &mbarrier->tally);
        if (!is_known || pool_is_spent(trace->pool))
            return;
    }
}

/* Whether other blocks can arrive at, or copy to, this block's mbarriers. */
static bool has_outside_help(const struct trace *trace)
{
    EACH_VISIT (visit, trace) {
        const struct quantity *address = visit_mbarrier(visit);
        if (address && (address->is_remote || visit_has(visit, ROLE_cta_mask) ||
                        has_modifier(visit->step->signature, MOD_cta_group_2) ||
                        visit->action == ACTION_cancel_cluster ||
                        (operand_spec_at(visit->step->signature, visit_place(visit, ROLE_mbarrier))
                             ->is_cluster_wide &&
                         (!address->base || (address->term && !visit->is_sample)))))
            return true;
    }
    return false;
}

void lint_mbarrier_phases(struct linter *linter)
{
    if (!linter->flow->has_action[ACTION_mbarrier_init] || !sees_all_mbarrier_uses(linter))
        return;
    const struct trace *trace = function_trace(linter);
    struct boxes boxes = {0};
    uint32_t followed = 0;
    if (has_outside_help(trace))
        return;
    EACH_VISIT (visit, trace) {
        struct mbarrier mbarrier = {linter, trace, .init = visit};
        if (visit->action == ACTION_mbarrier_init && followed++ < MAX_MBARRIERS &&
            mbarrier_place(visit, &mbarrier.place) &&
            visit_constant(visit, ROLE_count, &mbarrier.count))
            follow(&mbarrier, &boxes);
    }
}
