/* Shared memory that is used while an asynchronous operation may still be reading or writing it. */
#include "lint/hazard/sites.h"

enum { MAX_FLIGHTS = 64 };

static const struct kind {
    const char *name, *remedy;
} kinds[AGENT_COUNT] = {
    [AGENT_COPY] = {"an asynchronous copy",
                    "put cp.async.wait_all before this, or cp.async.commit_group and a "
                    "cp.async.wait_group that leaves only later groups"},
    [AGENT_BULK_OUT] = {"an asynchronous copy", "put cp.async.bulk.commit_group and "
                                                "cp.async.bulk.wait_group.read before this"},
    [AGENT_WGMMA] = {"a wgmma.mma_async", "put wgmma.commit_group and a wgmma.wait_group that "
                                          "leaves only later groups before this"},
    [AGENT_BULK_IN] = {"an asynchronous copy",
                       "wait for the copy's mbarrier with mbarrier.try_wait before this"},
    [AGENT_TCGEN05] = {"a tcgen05 operation",
                       "put tcgen05.commit, and a wait for its mbarrier, before this"},
};

struct flight {
    const struct site *site;
    const struct visit *wait; /* that ended it, but only for the threads that started it */
    uint32_t commits;         /* since it started */
    bool has_met_wait;        /* even one that left it */
    bool is_tied;             /* to an mbarrier */
};

struct copies {
    struct linter *linter;
    const struct trace *trace;
    struct flight flights[MAX_FLIGHTS];
    uint32_t count;
    bool can_wait; /* the function has some wait */
    bool was_committed[AGENT_COUNT], was_awaited[AGENT_COUNT];
};

static void drop(struct copies *copies, uint32_t index)
{
    memmove(&copies->flights[index], &copies->flights[index + 1],
            (--copies->count - index) * sizeof *copies->flights);
}

static void drop_all_of(struct copies *copies, enum agent agent)
{
    for (uint32_t i = copies->count; i--;)
        if (copies->flights[i].site->agent == agent)
            drop(copies, i);
}

static bool is_concerned(const struct flight *flight, enum agent agent, const struct visit *visit)
{
    return flight->site->agent == agent && !flight->wait &&
           threads_meet(flight->site->threads, visit->who->threads);
}

static void commit(struct copies *copies, enum agent agent, const struct visit *visit)
{
    copies->was_committed[agent] = true;
    for (uint32_t i = 0; i < copies->count; i++)
        copies->flights[i].commits += is_concerned(&copies->flights[i], agent, visit);
}

static void check_committed(struct copies *copies, const struct site *loose,
                            const struct visit *wait)
{
    struct unit *unit = copies->linter->unit;
    if (copies->was_committed[loose->agent] || loose->agent == AGENT_WGMMA ||
        !is_new_finding(copies->linter, wait->step, RULE_WAIT_WITHOUT_COMMIT))
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_WAIT_WITHOUT_COMMIT, visit_span(wait),
               "%s waits for nothing, because no group was committed", wait->step->signature->name);
    add_note(unit, diagnostic, step_span(loose->visit->step), "this copy is in no group");
    add_help(unit, diagnostic, "put cp.async%s.commit_group before the wait",
             loose->agent == AGENT_COPY ? "" : ".bulk");
}

static void await_groups(struct copies *copies, enum agent agent, const struct visit *wait)
{
    uint32_t left = 0;
    visit_constant(wait, ROLE_groups, &left);
    for (uint32_t i = 0; i < copies->count; i++) {
        struct flight *flight = &copies->flights[i];
        if (!is_concerned(flight, agent, wait))
            continue;
        flight->has_met_wait = true;
        if (!flight->commits)
            check_committed(copies, flight->site, wait);
        if (flight->commits > left) {
            flight->wait = wait;
            copies->was_awaited[agent] = true;
        }
    }
}

static bool may_be_same(const struct quantity *a, const struct quantity *b)
{
    if (a && a->base && b->base && !same_base(a, b))
        return a->is_passed || b->is_passed;
    return !a || !are_comparable(a, b) || a->known.table || b->known.table ||
           a->known.offset == b->known.offset;
}

/* Threads that wait apart from the rest may be told by those that a copy has ended. */
static void await_mbarrier(struct copies *copies, const struct visit *wait)
{
    const struct quantity *mbarrier = visit_operand(wait, ROLE_mbarrier);
    bool is_apart = wait->unguarded != copies->trace->pool->all;
    if (!mbarrier && !is_apart)
        return;
    copies->was_awaited[AGENT_BULK_IN] = true;
    for (uint32_t i = copies->count; i--;) {
        const struct flight *flight = &copies->flights[i];
        const struct quantity *own = visit_operand(flight->site->visit, ROLE_mbarrier);
        if (flight->site->agent == AGENT_BULK_IN
                ? is_apart || may_be_same(own, mbarrier)
                : flight->is_tied || flight->site->agent == AGENT_TCGEN05)
            drop(copies, i);
    }
}

/* The missing trips may have waited for anything, and a guard may have kept the last from starting
 * more. */
static void cross_gap(struct copies *copies, const struct visit *gap)
{
    for (uint32_t i = copies->count; i--;) {
        const struct flight *flight = &copies->flights[i];
        if (copies->was_awaited[flight->site->agent] || flight->site->agent >= AGENT_BULK_IN ||
            !premise_implies(gap->who->premise, flight->site->visit->who->premise))
            drop(copies, i);
    }
}

static void report_flight(struct copies *copies, const struct flight *flight,
                          const struct site *site, enum rule rule, const char *place)
{
    struct unit *unit = copies->linter->unit;
    const struct site *start = flight->site;
    if (!is_new_finding(copies->linter, site->visit->step, RULE_COPY_IN_FLIGHT))
        return;
    struct diagnostic *diagnostic =
        report(unit, rule, site->span, "this %s %s, which %s may still be %s",
               site->access == ACCESS_READ ? "reads" : "writes", place, kinds[start->agent].name,
               start->access == ACCESS_READ ? "reading" : "writing");
    add_note(unit, diagnostic, visit_span(start->visit), "it starts here%s",
             start->agent < AGENT_BULK_IN && !flight->commits ? ", and is in no group yet" : "");
    add_help(unit, diagnostic, "%s", kinds[start->agent].remedy);
}

/* A wait covers a thread's own operations, and it takes a barrier to tell the others. */
static bool check_awaited(struct copies *copies, const struct flight *flight,
                          const struct site *site)
{
    struct linter *linter = copies->linter;
    struct overlap overlap;
    if (flight->wait->who->epoch != site->visit->who->epoch || flight->site->agent == AGENT_WGMMA ||
        flight->wait->who->bypass != site->visit->who->bypass ||
        !find_sure_overlap(linter, flight->site, site,
                           unordered_threads(linter, flight->wait->who, site->visit->who),
                           &overlap) ||
        reads_own_copy(flight->site, site, overlap.second) ||
        !can_both_run(flight->site->visit, site->visit) || !can_both_run(flight->wait, site->visit))
        return false;
    if (!is_new_finding(linter, site->visit->step, RULE_DATA_RACE))
        return true;
    struct diagnostic *diagnostic = report(
        linter->unit, RULE_DATA_RACE, site->span,
        "thread %s %s %s, which thread %s copies, with no barrier after that thread's wait",
        thread_name(linter, overlap.second), site->access == ACCESS_READ ? "reads" : "writes",
        site_place_text(linter, site, overlap.offset), thread_name(linter, overlap.first));
    add_note(linter->unit, diagnostic, visit_span(flight->site->visit), "the copy starts here");
    add_note(linter->unit, diagnostic, visit_span(flight->wait),
             "each thread waits here, only for its own copies");
    add_help(linter->unit, diagnostic, "put a barrier after the wait");
    return true;
}

static bool check_flight(struct copies *copies, const struct flight *flight,
                         const struct site *site)
{
    const struct site *start = flight->site;
    struct overlap overlap;
    if (!((start->access | site->access) & ACCESS_WRITE) ||
        !same_base(start->address, site->address) ||
        (start->agent == site->agent && start->access & site->access & ACCESS_WRITE))
        return false;
    if (flight->wait)
        return check_awaited(copies, flight, site);
    /* The branches of different threads come one after the other here, in no true order. */
    if (!threads_meet(start->threads, site->visit->who->threads) &&
        start->visit->who->epoch != site->visit->who->epoch)
        return false;
    if (find_sure_overlap(copies->linter, start, site, ANY_THREADS, &overlap) &&
        can_both_run(start->visit, site->visit)) {
        report_flight(copies, flight, site, RULE_COPY_IN_FLIGHT,
                      site_place_text(copies->linter, site, overlap.offset));
        return true;
    }
    bool is_vague = !are_comparable(start->address, site->address) || !start->size ||
                    !can_both_run(start->visit, site->visit);
    /* Dynamic shared memory is many buffers in one. */
    is_vague &= base_symbol(copies->linter->flow, site->address)->size || !copies->can_wait;
    if (!is_vague || copies->was_awaited[start->agent] || site->access != ACCESS_READ ||
        !rule_enabled(copies->linter->unit, RULE_MAYBE_COPY_IN_FLIGHT))
        return false;
    report_flight(copies, flight, site, RULE_MAYBE_COPY_IN_FLIGHT, "shared memory");
    return true;
}

static void take_site(struct copies *copies, const struct site *site)
{
    if (!site_is_shared(site) || !site->address->base)
        return;
    /* Those of a kind that was reported are forgotten, so that one missing wait gives one warning.
     */
    for (uint32_t i = 0; i < copies->count; i++)
        if (check_flight(copies, &copies->flights[i], site)) {
            drop_all_of(copies, copies->flights[i].site->agent);
            break;
        }
    if (site->agent == AGENT_THREAD ||
        (site->agent == AGENT_BULK_IN && site->access == ACCESS_READ))
        return;
    if (copies->count == MAX_FLIGHTS)
        drop(copies, 0);
    copies->flights[copies->count++] = (struct flight){.site = site};
}

static void forget_awaited(struct copies *copies)
{
    for (uint32_t i = copies->count; i--;)
        if (copies->flights[i].wait)
            drop(copies, i);
}

static void take_visit(struct copies *copies, const struct visit *visit)
{
    switch (visit->action) {
    case ACTION_copy_commit:
    case ACTION_copy_wait_all:
        commit(copies, AGENT_COPY, visit);
        if (visit->action == ACTION_copy_wait_all)
            await_groups(copies, AGENT_COPY, visit);
        break;
    case ACTION_bulk_commit:
        commit(copies, AGENT_BULK_OUT, visit);
        break;
    case ACTION_wgmma_commit:
        commit(copies, AGENT_WGMMA, visit);
        break;
    case ACTION_copy_wait:
        await_groups(copies, AGENT_COPY, visit);
        break;
    case ACTION_bulk_wait:
        await_groups(copies, AGENT_BULK_OUT, visit);
        break;
    case ACTION_wgmma_wait:
        await_groups(copies, AGENT_WGMMA, visit);
        break;
    case ACTION_copy_arrive:
        for (uint32_t i = 0; i < copies->count; i++)
            copies->flights[i].is_tied |= copies->flights[i].site->agent == AGENT_COPY;
        break;
    case ACTION_barrier_sync:
    case ACTION_barrier_reduce:
    case ACTION_mbarrier_wait:
        forget_awaited(copies);
        await_mbarrier(copies, visit);
        break;
    default:
        if (visit->is_gap)
            cross_gap(copies, visit);
        else if (is_loud_call(copies->linter, visit))
            for (enum agent agent = copies->count = 0; agent < AGENT_COUNT; agent++)
                copies->was_committed[agent] = copies->was_awaited[agent] = true;
        break;
    }
}

/* The block's shared memory goes when the block does. */
static void check_end(struct copies *copies)
{
    struct unit *unit = copies->linter->unit;
    for (uint32_t i = 0; i < copies->count && copies->linter->flow->function->is_kernel; i++) {
        const struct flight *flight = &copies->flights[i];
        if (flight->site->agent != AGENT_BULK_OUT || flight->wait || flight->has_met_wait)
            continue;
        add_help(unit,
                 report(unit, RULE_MAYBE_COPY_IN_FLIGHT, visit_span(flight->site->visit),
                        "the kernel can end while this copy is still reading its shared memory"),
                 "put cp.async.bulk.commit_group and cp.async.bulk.wait_group.read 0 after it");
        return;
    }
}

void lint_copies(struct linter *linter)
{
    const bool *has = linter->flow->has_action;
    if (!has[ACTION_copy] && !has[ACTION_bulk_copy] && !has[ACTION_bulk_reduce] &&
        !has[ACTION_tensor_copy] && !has[ACTION_tensor_reduce] && !has[ACTION_wgmma] &&
        !has[ACTION_tmem_mma] && !has[ACTION_tmem_copy])
        return;
    struct copies copies = {linter, .trace = function_trace(linter)};
    const struct sites *sites = function_sites(linter);
    for (enum agent agent = 0; agent < AGENT_COUNT; agent++)
        copies.was_committed[agent] = copies.was_awaited[agent] =
            !linter->flow->function->is_kernel;
    copies.can_wait = has[ACTION_copy_wait] || has[ACTION_copy_wait_all] ||
                      has[ACTION_mbarrier_wait] || has[ACTION_call];
    uint32_t next = 0;
    EACH_VISIT (visit, copies.trace) {
        take_visit(&copies, visit);
        for (const struct site *site; (site = next_site(sites, visit, &next));)
            take_site(&copies, site);
    }
    check_end(&copies);
}
