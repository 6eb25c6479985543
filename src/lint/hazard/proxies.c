/* Stores to shared memory that the async proxy reads with no fence between. */
#include "lint/hazard/sites.h"

enum { MAX_STORES = 128 };

struct store {
    const struct site *site;
    const struct visit *fence; /* that follows on some paths only; or null */
    bool is_published;         /* a barrier of the whole block has followed */
};

struct proxies {
    struct linter *linter;
    struct store stores[MAX_STORES];
    uint32_t count;
};

static void take_fence(struct proxies *proxies, const struct visit *fence)
{
    const struct premise *premise = fence->who->premise;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < proxies->count; i++) {
        struct store store = proxies->stores[i];
        if (premise_implies(store.site->visit->who->premise, premise) ||
            (store.fence ? !premise_implies(premise, store.fence->who->premise)
                         : premise_variance(premise) || !premise_admits_all(premise)))
            continue;
        store.fence = store.fence ? store.fence : fence;
        proxies->stores[kept++] = store;
    }
    proxies->count = kept;
}

static bool is_unfenced(struct linter *linter, const struct store *store, const struct site *read)
{
    const struct visit *visit = read->visit;
    struct overlap overlap;
    if ((store->fence && (premise_implies(visit->who->premise, store->fence->who->premise) ||
                          !premise_implies(store->fence->who->premise, visit->who->premise))) ||
        !(store->is_published || threads_meet(store->site->threads, visit->who->threads)) ||
        !same_base(store->site->address, read->address))
        return false;
    /* With no fence at all it is enough that both are in one variable. */
    if (!linter->flow->has_action[ACTION_fence_async] && !linter->flow->has_action[ACTION_copy] &&
        !linter->flow->has_action[ACTION_mbarrier_init] && linter->flow->function->is_kernel &&
        !are_comparable(store->site->address, read->address))
        return true;
    return find_overlap(function_trace(linter)->pool, store->site, read, ANY_THREADS, &overlap) &&
           premises_agree(store->site->visit->who->premise, visit->who->premise);
}

static void check_read(struct proxies *proxies, const struct site *read)
{
    struct linter *linter = proxies->linter;
    struct unit *unit = linter->unit;
    for (uint32_t i = 0; i < proxies->count; i++) {
        const struct store *store = &proxies->stores[i];
        if (!is_unfenced(linter, store, read))
            continue;
        proxies->count = 0;
        if (!is_new_finding(linter, read->visit->step, RULE_PROXY_FENCE))
            return;
        struct diagnostic *diagnostic = report(
            unit, RULE_PROXY_FENCE, visit_span(read->visit),
            "%s reads shared memory through the async proxy, and may not see an earlier store",
            read->visit->step->signature->name);
        add_note(unit, diagnostic, step_span(store->site->visit->step),
                 "no fence.proxy.async %sfollows this store", store->fence ? "always " : "");
        if (store->fence)
            add_note(unit, diagnostic, visit_span(store->fence), "a path leads round this one");
        add_help(unit, diagnostic, "put fence.proxy.async after the stores, before the barrier");
    }
}

static void take_site(struct proxies *proxies, const struct site *site)
{
    if (!site_is_shared(site) || !site->address->base)
        return;
    if (site->agent > AGENT_COPY && site->access == ACCESS_READ)
        check_read(proxies, site);
    else if (site->agent == AGENT_THREAD && site->access & ACCESS_WRITE &&
             site->visit->action != ACTION_tmem_allocate && proxies->count < MAX_STORES)
        proxies->stores[proxies->count++] = (struct store){.site = site};
    else if (site->agent != AGENT_THREAD && site->access & ACCESS_WRITE)
        for (uint32_t i = proxies->count; i--;) /* a copy may have replaced what was stored */
            if (same_base(proxies->stores[i].site->address, site->address) &&
                (!site->size ||
                 find_overlap(function_trace(proxies->linter)->pool, proxies->stores[i].site, site,
                              ANY_THREADS, &(struct overlap){0})))
                proxies->stores[i] = proxies->stores[--proxies->count];
}

void lint_proxies(struct linter *linter)
{
    const bool *has = linter->flow->has_action;
    if (!has[ACTION_bulk_copy] && !has[ACTION_bulk_reduce] && !has[ACTION_tensor_copy] &&
        !has[ACTION_tensor_reduce] && !has[ACTION_wgmma] && !has[ACTION_tmem_mma] &&
        !has[ACTION_tmem_copy])
        return;
    const struct trace *trace = function_trace(linter);
    const struct sites *sites = function_sites(linter);
    struct proxies proxies = {.linter = linter};
    uint32_t next = 0;
    EACH_VISIT (visit, trace) {
        if (visit->action == ACTION_fence_async &&
            !has_modifier(visit->step->signature, MOD_global))
            take_fence(&proxies, visit);
        else if (is_loud_call(linter, visit))
            proxies.count = 0;
        else if (visit->action == ACTION_barrier_sync && visit->who->threads == trace->pool->all)
            for (uint32_t i = 0; i < proxies.count; i++)
                proxies.stores[i].is_published = true;
        for (const struct site *site; (site = next_site(sites, visit, &next));)
            take_site(&proxies, site);
    }
}
