/* An mbarrier that is used before it is set up, and a wait whose answer is dropped. */
#include "lint/hazard/mbarriers.h"

#include "lint/hazard/sites.h"

bool mbarrier_place(const struct visit *visit, struct place *place)
{
    const struct quantity *address = visit_mbarrier(visit);
    if (!address || address->kind != QUANTITY_ADDRESS || !address->base || address->is_passed ||
        address->term || address->is_remote || address->space != SPACE_shared)
        return false;
    *place = (struct place){address->base, pattern_at(address->known, visit->who->threads->first)};
    if (address->known.table)
        EACH_THREAD (thread, visit->who->threads)
            if (pattern_at(address->known, thread) != place->offset)
                return false;
    return true;
}

bool may_use_mbarrier(const struct flow *flow, const struct visit *visit, struct place place)
{
    const struct quantity *address = visit_mbarrier(visit);
    if (!address || address->kind != QUANTITY_ADDRESS || !address->base || address->is_passed)
        return address;
    /* All dynamic shared arrays start at one address. */
    if (address->base != place.base)
        return !base_symbol(flow, address)->size &&
               !flow->function->bindings[place.base].symbol->size;
    if (address->term || !address->known.table)
        return address->term || address->known.offset == place.offset;
    EACH_THREAD (thread, visit->who->threads)
        if (pattern_at(address->known, thread) == place.offset)
            return true;
    return false;
}

bool sees_all_mbarrier_uses(struct linter *linter)
{
    const struct trace *trace = function_trace(linter);
    EACH_VISIT (visit, trace)
        if (is_loud_call(linter, visit))
            return false;
    return linter->flow->function->is_kernel && !trace->is_incomplete;
}

/* The latest visit before `use` that may start or end the mbarrier's life, or null. An init that
 * other threads make may stand later in the trace, and so may one in a trip that is not there. */
static const struct visit *life_event(struct linter *linter, const struct visit *use,
                                      struct place place)
{
    const struct visit *found = NULL;
    EACH_VISIT (visit, function_trace(linter)) {
        bool is_init = visit->action == ACTION_mbarrier_init;
        if (!is_init && (visit->action != ACTION_mbarrier_invalidate || visit == use))
            continue;
        if (visit > use &&
            (found || !is_init || threads_meet(visit->who->threads, use->who->threads)))
            continue;
        if (may_use_mbarrier(linter->flow, visit, place) || (is_init && visit->is_sample))
            found = visit;
    }
    return found;
}

/* A thread that uses it with nothing to tell it of the init; or NO_INDEX. */
static uint32_t uninformed_thread(struct linter *linter, const struct visit *init,
                                  const struct visit *use)
{
    const struct shape *shape = &function_trace(linter)->shape;
    if (init->who->epoch != use->who->epoch || init->who->bypass != use->who->bypass ||
        !can_both_run(init, use) || !shape->reads_index)
        return NO_INDEX;
    bool is_warp_ordered = unordered_threads(linter, init->who, use->who) == OTHER_WARP;
    EACH_THREAD (thread, use->who->threads)
        if (is_warp_ordered ? !init->who->threads->warps[thread / WARP_SIZE] && shape->source
                            : !threads_have(init->who->threads, thread))
            return thread;
    return NO_INDEX;
}

/* False if it reported the use. */
static bool check_is_alive(struct linter *linter, const struct visit *use, struct place place)
{
    struct unit *unit = linter->unit;
    const struct visit *event = life_event(linter, use, place);
    struct span span = operand_span(use, ROLE_mbarrier);
    struct diagnostic *diagnostic;
    struct place own;
    uint32_t thread;
    if (!event) {
        diagnostic = report(unit, RULE_MBARRIER_UNINITIALIZED, span,
                            "this mbarrier is used, but no mbarrier.init comes before");
        add_help(unit, diagnostic,
                 "let one thread run mbarrier.init on it, and then put a barrier");
        return false;
    }
    if (!mbarrier_place(event, &own) || own.offset != place.offset || own.base != place.base)
        return true;
    if (event->action == ACTION_mbarrier_invalidate) {
        if (!threads_meet(event->who->threads, use->who->threads) || !can_both_run(event, use))
            return true;
        diagnostic = report(unit, RULE_MBARRIER_UNINITIALIZED, span,
                            "this mbarrier is used after its life has ended");
        add_note(unit, diagnostic, visit_span(event), "it ends here");
        add_help(unit, diagnostic, "move mbarrier.inval after its last use");
        return false;
    }
    if ((thread = uninformed_thread(linter, event, use)) == NO_INDEX)
        return true;
    diagnostic =
        report(unit, RULE_MBARRIER_UNINITIALIZED, span,
               "thread %s can use this mbarrier before thread %s has initialized it",
               thread_name(linter, thread), thread_name(linter, event->who->threads->first));
    add_note(unit, diagnostic, visit_span(event), "no barrier follows this");
    add_help(unit, diagnostic, "put a barrier between mbarrier.init and the first use");
    return false;
}

static void check_lives(struct linter *linter)
{
    uint32_t examined = 0;
    EACH_VISIT (visit, function_trace(linter)) {
        struct place place;
        if (visit->action == ACTION_mbarrier_init || !mbarrier_place(visit, &place))
            continue;
        if (++examined > 4 * MAX_MBARRIERS || !check_is_alive(linter, visit, place))
            return;
    }
}

static void check_answers(struct linter *linter)
{
    const bool *is_read = find_read_values(linter->flow);
    EACH_VISIT (visit, function_trace(linter)) {
        const struct step *step = visit->step;
        if (visit->action != ACTION_mbarrier_wait || is_read[UNKNOWN] || !step->write_count ||
            is_read[step->first_write] || !is_new_finding(linter, step, RULE_MBARRIER_PHASE))
            continue;
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_MBARRIER_PHASE, step->instruction->operands->span,
                   "nothing tests the result of %s, which can return before the phase has ended",
                   step->signature->name);
        add_help(linter->unit, diagnostic, "branch back to it while the predicate is false");
    }
}

void lint_mbarriers(struct linter *linter)
{
    const bool *has = linter->flow->has_action;
    if (has[ACTION_mbarrier_wait])
        check_answers(linter);
    if ((has[ACTION_mbarrier_wait] || has[ACTION_mbarrier_arrive] || has[ACTION_mbarrier_expect] ||
         has[ACTION_copy_arrive] || has[ACTION_tmem_commit]) &&
        sees_all_mbarrier_uses(linter))
        check_lives(linter);
}
