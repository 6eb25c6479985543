/* ld.global.nc of memory that the same function writes. */
#include "lint/hazard/sites.h"

enum { MAX_STORES = 16 }; /* compared for one variable or parameter */

struct store {
    const struct site *site;
    const struct store *next;
    uint32_t count;
};

/* For each binding, the stores through it; those with no known base are under 0. */
static const struct store **find_stores(struct flow *flow, const struct sites *sites)
{
    const struct store **stores = ARENA_ARRAY(&flow->arena, const struct store *, flow->carry);
    EACH_SITE (site, sites) {
        if (!(site->access & ACCESS_WRITE) || site->agent != AGENT_THREAD ||
            (site->space && site->space != SPACE_global))
            continue;
        const struct store *next = stores[site->address->base];
        struct store store = {site, next, next ? next->count + 1 : 1};
        if (store.count <= MAX_STORES)
            stores[site->address->base] = arena_copy(&flow->arena, &store, sizeof store);
    }
    return stores;
}

enum likeness { APART, SAME_OBJECT, SAME_PLACE };

static enum likeness likeness_of(struct linter *linter, const struct site *store,
                                 const struct site *load)
{
    const struct quantity *a = store->address, *b = load->address;
    struct overlap overlap;
    if (!same_base(a, b))
        return APART;
    if (a->term != b->term)
        return a->base ? SAME_OBJECT : APART;
    if (!a->variance)
        return find_sure_overlap(linter, store, load, ANY_THREADS, &overlap) ? SAME_PLACE : APART;
    return a->known.table == b->known.table && a->known.offset == b->known.offset &&
                   threads_meet(store->threads, load->threads)
               ? SAME_PLACE
               : APART;
}

static void check_load(struct linter *linter, const struct site *load, const struct store *store)
{
    const struct flow *flow = linter->flow;
    const struct step *step = load->visit->step, *writer = NULL;
    bool is_certain = false;
    for (; store && !is_certain; store = store->next) {
        enum likeness likeness = likeness_of(linter, store->site, load);
        if (!likeness)
            continue;
        writer = store->site->visit->step;
        is_certain = likeness == SAME_PLACE && store->site < load &&
                     step_dominates(flow, (uint32_t)(writer - flow->steps.items),
                                    (uint32_t)(step - flow->steps.items));
    }
    enum rule rule = is_certain ? RULE_NONCOHERENT_LOAD : RULE_MAYBE_NONCOHERENT_LOAD;
    /* A pointer that is both read and written is one doubt, however many loads there are. */
    if (!writer || !is_new_finding(linter, step, RULE_NONCOHERENT_LOAD) ||
        (!is_certain && !is_among_first(linter, load, rule, 1)))
        return;
    struct unit *unit = linter->unit;
    struct diagnostic *diagnostic =
        report(unit, rule, load->span, "%s may give stale data, because the kernel %s",
               step->signature->mnemonic,
               is_certain ? "has written this address" : "also writes through this pointer");
    add_note(unit, diagnostic, step_span(writer), "it is written here");
    add_help(unit, diagnostic,
             "use a plain ld.global: no barrier or fence refreshes the read-only cache");
}

void lint_noncoherent_loads(struct linter *linter)
{
    const struct sites *sites = function_sites(linter);
    if (!sites->has_noncoherent_load)
        return;
    const struct store **stores = find_stores(linter->flow, sites);
    EACH_SITE (site, sites) {
        if (site->space == SPACE_shared || !is_noncoherent(site->visit->step->signature))
            continue;
        check_load(linter, site, stores[site->address->base]);
    }
}
