/* The shared memory of another block of the cluster. */
#include "lint/hazard/sites.h"

enum { MAX_COMPARED = 64 };

/* Whether the visit can be part of a handshake with another block. */
static bool may_tell_peers(struct linter *linter, const struct visit *visit)
{
    if (visit->is_gap)
        return false;
    return visit->action == ACTION_cluster_wait || visit->action == ACTION_cluster_arrive ||
           visit_has(visit, ROLE_mbarrier) || is_loud_call(linter, visit);
}

static bool is_remote(const struct site *site)
{
    return site->address->is_remote && site->agent == AGENT_THREAD;
}

/* All blocks run this code, so the owner of the memory makes the local access too. */
static bool check_race(struct linter *linter, const struct site *remote, const struct site *local)
{
    struct overlap overlap;
    if (!site_is_shared(local) || local->agent != AGENT_THREAD ||
        !((remote->access | local->access) & ACCESS_WRITE) ||
        (remote->visit->step->signature->options.order &&
         local->visit->step->signature->options.order) ||
        !find_sure_overlap(linter, local, remote, ANY_THREADS, &overlap) ||
        !premise_admits_all(local->visit->who->premise) ||
        !premise_admits_all(remote->visit->who->premise))
        return false;
    if (!is_new_finding(linter, remote->visit->step, RULE_DATA_RACE))
        return true;
    struct diagnostic *diagnostic = report(
        linter->unit, RULE_DATA_RACE, remote->span,
        "thread %s %s %s in another block, whose thread %s %s it, with no cluster barrier between",
        thread_name(linter, overlap.second), remote->access == ACCESS_READ ? "reads" : "writes",
        site_place_text(linter, remote, overlap.offset), thread_name(linter, overlap.first),
        local->access == ACCESS_READ ? "reads" : "writes");
    add_note(linter->unit, diagnostic, local->span, "that block's own access is here");
    add_help(linter->unit, diagnostic,
             "put barrier.cluster.arrive and barrier.cluster.wait between the two");
    return true;
}

/* The sites from `first` to `end` have no handshake between them. */
static void check_stretch(struct linter *linter, const struct site *first, const struct site *end)
{
    for (const struct site *remote = first; remote < end; remote++) {
        if (!is_remote(remote))
            continue;
        const struct site *local = remote - first > MAX_COMPARED ? remote - MAX_COMPARED : first;
        for (; local < end && local - remote < MAX_COMPARED; local++)
            if (check_race(linter, remote, local))
                return;
    }
}

static void check_exit(struct linter *linter, const struct site *first, const struct site *end)
{
    while (first < end && !is_remote(first))
        first++;
    if (first == end || !linter->flow->function->is_kernel)
        return;
    struct diagnostic *diagnostic = report(linter->unit, RULE_EXITED_PEER, first->span,
                                           "this %s the shared memory of another block, and "
                                           "nothing keeps that block from exiting first",
                                           first->access == ACCESS_READ ? "reads" : "writes");
    add_help(linter->unit, diagnostic,
             "put barrier.cluster.arrive and barrier.cluster.wait before the kernel's end");
}

void lint_peers(struct linter *linter)
{
    if (!linter->flow->has_action[ACTION_map_to_rank])
        return;
    const struct sites *sites = function_sites(linter);
    uint32_t start = 0, next = 0;
    EACH_VISIT (visit, function_trace(linter)) {
        if (may_tell_peers(linter, visit) ||
            (next < sites->count && sites->items[next].visit == visit &&
             visit->step->signature->options.order >= ORDER_ACQUIRE)) {
            check_stretch(linter, sites->items + start, sites->items + next);
            start = next;
        }
        while (next_site(sites, visit, &next))
            continue;
    }
    check_stretch(linter, sites->items + start, sites->items + next);
    check_exit(linter, sites->items + start, sites->items + next);
}
