/* ld.global.nc of memory that the same function writes. */
#include "lint/hazard/pointers.h"

enum { MAX_STORES = 16 }; /* compared for one variable or parameter */

struct store {
    struct access_site site;
    const struct store *next;
    uint32_t count;
};

/* For each binding, the stores through it; those with no known base are under 0. */
static const struct store **find_stores(struct flow *flow, const struct pointers *pointers)
{
    const struct store **stores = ARENA_ARRAY(&flow->arena, const struct store *, flow->carry);
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        enum opcode opcode = step->signature->opcode;
        struct access_site site;
        if ((opcode != OP_st && opcode != OP_red && opcode != OP_atom) ||
            !step_is_reachable(flow, step) ||
            !find_access(pointers, step, opcode == OP_atom, &site) ||
            (site.space && site.space != SPACE_global))
            continue;
        const struct store *next = stores[site.pointer.base];
        struct store store = {site, next, next ? next->count + 1 : 1};
        if (store.count <= MAX_STORES)
            stores[site.pointer.base] = arena_copy(&flow->arena, &store, sizeof store);
    }
    return stores;
}

static void check_load(struct linter *linter, const struct access_site *load,
                       const struct store *store)
{
    const struct flow *flow = linter->flow;
    const struct step *writer = NULL;
    bool is_certain = false;
    for (; store && !is_certain; store = store->next) {
        enum overlap overlap = sites_overlap(load, &store->site);
        if (!overlap)
            continue;
        writer = store->site.step;
        is_certain = overlap >= OVERLAP_LIKELY &&
                     step_dominates(flow, (uint32_t)(writer - flow->steps.items),
                                    (uint32_t)(load->step - flow->steps.items));
    }
    if (!writer)
        return;
    struct unit *unit = linter->unit;
    struct diagnostic *diagnostic = report(
        unit, is_certain ? RULE_NONCOHERENT_LOAD : RULE_MAYBE_NONCOHERENT_LOAD, load->operand->span,
        "%s may give stale data, because the kernel %s", load->step->signature->mnemonic,
        is_certain ? "has written this address" : "also writes through this pointer");
    add_note(unit, diagnostic, step_span(writer), "it is written here");
    add_help(unit, diagnostic,
             "use a plain ld.global: no barrier or fence refreshes the read-only cache");
}

void lint_noncoherent_loads(struct linter *linter)
{
    struct flow *flow = linter->flow;
    const struct store **stores = NULL;
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        const struct signature *signature = step->signature;
        if (signature->opcode != OP_ldu &&
            (signature->opcode != OP_ld || signature->spaces[0] != SPACE_global ||
             !has_modifier(signature, MOD_nc)))
            continue;
        const struct pointers *pointers = function_pointers(linter);
        stores = stores ? stores : find_stores(flow, pointers);
        struct access_site load;
        if (step_is_reachable(flow, step) && find_access(pointers, step, 1, &load))
            check_load(linter, &load, stores[load.pointer.base]);
    }
}
