/* Instructions that threads must run together, under control flow that parts them. */
#include "lint/hazard/meetings.h"

/* The first meeting that every call of a function comes to. */
struct summaries {
    struct map by_name; /* from 1 */
    VECTOR(struct meeting) meetings;
};

static void *new_summaries(struct linter *linter)
{
    struct summaries *summaries = ARENA_NEW(&linter->unit->arena, struct summaries);
    summaries->by_name.job = linter->unit->job;
    return summaries;
}

bool can_meet(const struct visit *a, const struct visit *b)
{
    uint32_t one, other;
    if (!is_block_barrier(a->action) || !is_block_barrier(b->action))
        return a->action == b->action;
    return !visit_constant(a, ROLE_barrier, &one) || !visit_constant(b, ROLE_barrier, &other) ||
           one == other;
}

/* It goes on from the last partner that it found, which is often the next one's too. */
struct partner_search {
    uint32_t at;
    size_t work;
};

static void *new_partner_search(struct linter *linter)
{
    return ARENA_NEW(&linter->flow->arena, struct partner_search);
}

bool has_partner(struct linter *linter, const struct visit *visit)
{
    const struct trace *trace = function_trace(linter);
    struct partner_search *search = function_fact(linter, new_partner_search);
    for (uint32_t i = 0; i < trace->count; i++, search->at = (search->at + 1) % trace->count) {
        const struct visit *other = &trace->visits[search->at];
        if (search->work++ > flow_budget(linter->flow))
            return true;
        if (other->is_gap || other->step == visit->step ||
            !(can_meet(other, visit) || is_loud_call(linter, other)))
            continue;
        if (threads_meet(other->who->threads, visit->who->threads)
                ? !premises_agree(other->who->premise, visit->who->premise) &&
                      premise_variance(other->who->premise)
                : threads_meet(other->who->threads, visit->who->absent))
            return true;
    }
    return false;
}

void explain_split(struct linter *linter, struct diagnostic *diagnostic, const struct visit *visit,
                   const struct step *split, const struct step *source)
{
    struct unit *unit = linter->unit;
    if (visit->action == ACTION_call)
        add_note(unit, diagnostic, step_span(visit->step), "its function is called here");
    if (split)
        add_note(unit, diagnostic,
                 split == visit->step ? split->instruction->guard->span : step_span(split),
                 "the threads part here");
    if (source)
        add_note(unit, diagnostic, step_span(source),
                 "the condition comes from this, which differs between threads");
}

static const char *remedy(const struct signature *signature)
{
    if (has_effect(signature, EFFECT_barrier))
        return "move the barrier to where the paths have joined, and guard only the work";
    if (has_effect(signature, EFFECT_aligned))
        return "run it in the whole warp, and guard only the use of its result";
    return "take the mask from vote.sync.ballot before the branch, or run this in all its lanes";
}

static bool is_meeting(const struct visit *visit)
{
    return visit->effects & (1 << EFFECT_barrier | 1 << EFFECT_aligned) ||
           (!is_load_or_store(visit->action) && visit_has(visit, ROLE_mask));
}

/* Whether the thread later waits for others. */
static bool meets_again(const struct trace *trace, const struct visit *visit, uint32_t thread)
{
    const struct visit *end = trace->visits + trace->count;
    for (const struct visit *later = visit + 1; later < end && later < visit + MAX_SEARCHED;
         later++)
        if (is_meeting(later) && threads_have(later->who->threads, thread))
            return true;
    return false;
}

/* A thread of `others` that is in the mask, in a warp that has lanes here; or NO_INDEX. */
static uint32_t missing_thread(const struct trace *trace, const struct visit *visit,
                               const struct threads *others, uint32_t mask)
{
    uint32_t warps = trace->shape.source == SHAPE_GUESSED ? 1 : trace->pool->warp_count;
    for (uint32_t i = 0; others->count && i < warps; i++)
        if (visit->who->threads->warps[i] && others->warps[i] & mask)
            return i * WARP_SIZE + first_lane(others->warps[i] & mask);
    return NO_INDEX;
}

/* False if it reported the step. */
static bool check_certain(struct linter *linter, const struct visit *visit,
                          const struct meeting *meeting)
{
    const struct trace *trace = function_trace(linter);
    const struct signature *signature = meeting->signature;
    bool is_aligned = has_effect(signature, EFFECT_aligned);
    bool is_barrier = has_effect(signature, EFFECT_barrier);
    uint32_t missing = missing_thread(trace, visit, visit->who->absent, meeting->mask);
    /* Lanes that go on only to exit do no harm to a mask. */
    if (missing == NO_INDEX || (!is_aligned && has_partner(linter, visit)) ||
        (!is_barrier && !is_aligned && !meets_again(trace, visit, missing)))
        return true;
    if (!is_new_finding(linter, visit->step, RULE_MAYBE_DIVERGENT))
        return false;
    struct diagnostic *diagnostic =
        report(linter->unit,
               is_barrier   ? RULE_DIVERGENT_BARRIER
               : is_aligned ? RULE_DIVERGENT_ALIGNED
                            : RULE_MEMBER_MASK,
               meeting->span, "%s needs %s, but lane %u%s takes another path", signature->mnemonic,
               is_barrier || is_aligned ? "every thread of the warp" : "every lane in its mask",
               missing % WARP_SIZE,
               missing < WARP_SIZE
                   ? ""
                   : arena_printf(&linter->flow->arena, " of warp %u", missing / WARP_SIZE));
    explain_split(linter, diagnostic, visit, visit->who->split, NULL);
    add_help(linter->unit, diagnostic, "%s", remedy(signature));
    return false;
}

/* A reason for threads to differ, and for preference not one that only stops them. */
static struct condition doubt_of(const struct trace *trace, const struct visit *visit,
                                 const struct meeting *meeting)
{
    enum { MAX_CONDITIONS = 32 };
    enum variance least = meeting->is_for_block ? VARIES_BY_WARP : VARIES_BY_LANE;
    struct condition doubt = {0};
    const struct premise *at = meeting->mask == ALL_LANES ? visit->who->premise : NULL;
    for (unsigned i = 0; at && at->variance >= least && i < MAX_CONDITIONS; i++, at = at->earlier)
        if (at->condition.variance >= least && at->condition.source &&
            (!doubt.split || doubt.only_stops))
            doubt = at->condition;
    /* Lanes that go on only to exit do no harm, but the code may not be meant to lose them. */
    if (!doubt.split && !has_effect(meeting->signature, EFFECT_aligned) &&
        missing_thread(trace, visit, visit->who->absent, meeting->mask) != NO_INDEX)
        doubt.split = visit->who->split;
    if (doubt.split || !visit->who->stop)
        return doubt;
    const struct threads *gone =
        threads_without(trace->pool, trace->pool->all,
                        threads_either(trace->pool, visit->who->threads, visit->who->absent));
    if (missing_thread(trace, visit, gone, meeting->mask) != NO_INDEX)
        doubt = (struct condition){.split = visit->who->stop, .only_stops = true};
    return doubt;
}

/* A barrier of a kernel does not wait for threads that have ended. It is their stores that the
 * others may miss. */
static bool misses_leavers(struct linter *linter, const struct visit *visit,
                           const struct meeting *meeting, const struct condition *doubt)
{
    const struct trace *trace = function_trace(linter);
    if (!has_effect(meeting->signature, EFFECT_barrier) || !linter->flow->function->is_kernel ||
        visit->action == ACTION_call)
        return true;
    for (const struct visit *before = visit;
         before-- > trace->visits && before + MAX_SEARCHED > visit;)
        if (before->action == ACTION_store && before->step > doubt->split &&
            before->step->signature->spaces[0] == SPACE_shared &&
            before->who->premise == visit->who->premise &&
            before->who->threads == visit->who->threads)
            return true;
    return false;
}

/* Lanes that skip bar.warp.sync hold it up only if they go on to wait somewhere else. */
static bool is_rejoined(const struct trace *trace, const struct visit *visit,
                        const struct condition *doubt)
{
    const struct visit *end = trace->visits + trace->count;
    for (const struct visit *later = visit + 1; later < end && later < visit + MAX_SEARCHED;
         later++)
        if (is_meeting(later) && later->action != ACTION_warp_sync &&
            !premise_find(later->who->premise, doubt->symbol))
            return true;
    return false;
}

static void check_possible(struct linter *linter, const struct visit *visit,
                           const struct meeting *meeting)
{
    struct unit *unit = linter->unit;
    const struct signature *signature = meeting->signature;
    struct condition doubt = doubt_of(function_trace(linter), visit, meeting);
    enum rule rule = doubt.only_stops ? RULE_EXIT_BEFORE_SYNC : RULE_MAYBE_DIVERGENT;
    bool may_have_partner =
        !has_effect(signature, EFFECT_aligned) || doubt.variance < VARIES_BY_LANE;
    if (!doubt.split || !rule_enabled(unit, rule) ||
        (may_have_partner && !doubt.only_stops && has_partner(linter, visit)) ||
        (visit->action == ACTION_warp_sync && doubt.source &&
         !is_rejoined(function_trace(linter), visit, &doubt)) ||
        (doubt.only_stops && !misses_leavers(linter, visit, meeting, &doubt)) ||
        !is_new_finding(linter, doubt.split, RULE_EXIT_BEFORE_SYNC) ||
        !is_new_finding(linter, visit->step, RULE_MAYBE_DIVERGENT))
        return;
    /* All that comes from one source is one doubt. */
    if (doubt.source && !is_new_finding(linter, doubt.source, RULE_PARTIAL_MASK))
        return;
    struct diagnostic *diagnostic =
        report(unit, rule, meeting->span, "%s needs every thread of the %s, but some may %s",
               signature->mnemonic, meeting->is_for_block ? "block" : "warp",
               doubt.only_stops ? "have left already" : "take another path");
    explain_split(linter, diagnostic, visit, doubt.split, doubt.source);
    add_help(unit, diagnostic, "%s", remedy(signature));
}

static void check_uniform_branch(struct linter *linter, const struct visit *visit)
{
    const struct trace *trace = function_trace(linter);
    const struct threads *staying =
        threads_without(trace->pool, visit->unguarded, visit->who->threads);
    uint32_t other = missing_thread(trace, visit, staying, ALL_LANES);
    if (other == NO_INDEX || premise_variance(visit->who->premise) ||
        !linter->flow->function->is_kernel ||
        !is_new_finding(linter, visit->step, RULE_DIVERGENT_ALIGNED))
        return;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_DIVERGENT_ALIGNED, visit_span(visit),
               ".uni promises that the whole warp goes one way, but lanes %u and %u do not",
               first_lane(visit->who->threads->warps[other / WARP_SIZE]), other % WARP_SIZE);
    explain_split(linter, diagnostic, visit, visit->step, NULL);
    add_help(linter->unit, diagnostic, "remove .uni");
}

/* Checks the step's own operands on the way. False if it needs no company that is known. */
static bool find_meeting(struct linter *linter, const struct visit *visit, struct meeting *meeting)
{
    const struct signature *signature = visit->step->signature;
    const struct symbol *callee = step_callee(linter->flow, visit->step);
    if (callee) {
        const struct summaries *summaries = module_fact(linter, new_summaries);
        uint32_t number = map_get(&summaries->by_name, name_key(callee->name));
        if (number)
            *meeting = summaries->meetings.items[number - 1];
        return number;
    }
    if (!is_meeting(visit))
        return false;
    *meeting = (struct meeting){signature, visit_span(visit), false, ALL_LANES};
    if (visit_has(visit, ROLE_mask))
        return check_member_mask(linter, visit, &meeting->mask);
    uint32_t count;
    meeting->is_for_block =
        has_effect(signature, EFFECT_barrier) &&
        (!visit_has(visit, ROLE_count) || (visit_constant(visit, ROLE_count, &count) &&
                                           count == function_trace(linter)->shape.limit));
    return true;
}

static void remember_meeting(struct linter *linter, const struct step *step,
                             const struct meeting *meeting)
{
    const struct flow *flow = linter->flow;
    if (flow->function->is_kernel || step->instruction->guard ||
        !dominates(&flow->dominators, step->block, flow->exit_block))
        return;
    struct summaries *summaries = module_fact(linter, new_summaries);
    uint32_t *number = map_slot(&summaries->by_name, name_key(flow->function->name));
    if (!*number) {
        *VECTOR_PUSH(flow->job, summaries->meetings) = *meeting;
        *number = summaries->meetings.count;
    }
}

void lint_meetings(struct linter *linter)
{
    bool has_doubts = rule_enabled(linter->unit, RULE_MAYBE_DIVERGENT) ||
                      rule_enabled(linter->unit, RULE_EXIT_BEFORE_SYNC);
    EACH_VISIT (visit, function_trace(linter)) {
        if (!visit->effects)
            continue;
        if (visit->action == ACTION_branch && has_modifier(visit->step->signature, MOD_uni))
            check_uniform_branch(linter, visit);
        struct meeting meeting;
        if (!find_meeting(linter, visit, &meeting))
            continue;
        remember_meeting(linter, visit->step, &meeting);
        if (check_certain(linter, visit, &meeting) && has_doubts)
            check_possible(linter, visit, &meeting);
    }
}
