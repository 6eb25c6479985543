/* tcgen05: its allocations, and results that are read before they are awaited. */
#include "lint/hazard/hazard.h"

enum { ALL_COLUMNS = 512, MAX_PENDING = 8 };

struct allocations {
    const struct visit *latest, *permit_end;
    uint64_t held; /* columns */
    bool is_counted, was_freed;
};

static uint32_t warp_count(const struct visit *visit)
{
    return (visit->who->threads->count + WARP_SIZE - 1) / WARP_SIZE;
}

static void complain(struct linter *linter, const struct visit *visit, const char *message,
                     const struct visit *other, const char *note, const char *help)
{
    if (!is_new_finding(linter, visit->step, RULE_TENSOR_MEMORY))
        return;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_TENSOR_MEMORY, visit_span(visit), "%s", message);
    if (other)
        add_note(linter->unit, diagnostic, visit_span(other), "%s", note);
    add_help(linter->unit, diagnostic, "%s", help);
}

/* False if the columns cannot be counted. */
static bool columns_of(const struct trace *trace, const struct visit *visit, uint64_t *columns)
{
    uint32_t each;
    if (!visit_constant(visit, ROLE_columns, &each) || visit->who->premise || visit->is_sample ||
        (trace->shape.source != SHAPE_REQUIRED && warp_count(visit) > 1))
        return false;
    *columns = (uint64_t)each * warp_count(visit);
    return true;
}

static void take_allocation(struct linter *linter, struct allocations *state,
                            const struct visit *visit)
{
    uint64_t columns = 0;
    state->is_counted &= columns_of(function_trace(linter), visit, &columns);
    state->held += columns;
    state->latest = visit;
    if (state->permit_end && can_both_run(state->permit_end, visit) &&
        threads_meet(state->permit_end->who->threads, visit->who->threads))
        complain(linter, visit, "this allocates tensor memory after the block gave up its permit",
                 state->permit_end, "it is given up here", "give it up after the last allocation");
    else if (state->is_counted && state->held > ALL_COLUMNS)
        complain(linter, visit,
                 arena_printf(&linter->flow->arena,
                              "this waits for ever: the block would hold %llu columns of tensor "
                              "memory, and there are %u",
                              (unsigned long long)state->held, ALL_COLUMNS),
                 NULL, NULL, "let only one warp allocate, or free some columns first");
}

static void take_release(struct linter *linter, struct allocations *state,
                         const struct visit *visit)
{
    uint64_t columns = 0;
    state->is_counted &= columns_of(function_trace(linter), visit, &columns) && state->latest;
    state->was_freed = true;
    if (state->is_counted && columns > state->held) {
        complain(linter, visit,
                 arena_printf(&linter->flow->arena,
                              "this frees %llu columns of tensor memory, but the block holds %llu",
                              (unsigned long long)columns, (unsigned long long)state->held),
                 state->latest, "it allocates here",
                 "free each allocation once, with its own size");
        state->is_counted = false;
    }
    state->held -= columns;
}

static void check_allocations(struct linter *linter, const struct trace *trace)
{
    struct allocations state = {.is_counted = true};
    EACH_VISIT (visit, trace) {
        if (is_loud_call(linter, visit))
            return;
        if (visit->action == ACTION_tmem_allocate)
            take_allocation(linter, &state, visit);
        else if (visit->action == ACTION_tmem_free)
            take_release(linter, &state, visit);
        else if (visit->action == ACTION_tmem_relinquish)
            state.permit_end = visit;
    }
    if (state.latest && (!state.was_freed || (state.is_counted && state.held)))
        complain(linter, state.latest, "the kernel can end without freeing this tensor memory",
                 NULL, NULL,
                 "run tcgen05.dealloc, with the same number of columns, before it ends");
}

/* The cell of tensor memory that a visit starts at in its first thread. */
struct cell {
    const struct visit *visit;
    uint64_t term;
    int64_t offset;
};

static struct cell cell_of(const struct visit *visit, enum role role)
{
    const struct quantity *address = visit_operand(visit, role);
    if (!address)
        return (struct cell){0};
    return (struct cell){visit, address->term,
                         pattern_at(address->known, visit->who->threads->first)};
}

struct pending {
    struct cell cells[MAX_PENDING];
    uint32_t count;
};

static void add_pending(struct pending *pending, struct cell cell)
{
    pending->cells[pending->count++ % MAX_PENDING] = cell;
}

static const struct visit *find_pending(const struct pending *pending, struct cell cell)
{
    for (uint32_t i = 0; cell.visit && i < pending->count && i < MAX_PENDING; i++) {
        const struct cell *other = &pending->cells[i];
        if (other->term == cell.term && other->offset == cell.offset &&
            threads_meet(other->visit->who->threads, cell.visit->who->threads) &&
            can_both_run(other->visit, cell.visit))
            return other->visit;
    }
    return NULL;
}

struct waits {
    struct pending products, stores, loads;
};

static void check_use(struct linter *linter, const struct waits *waits, const struct visit *visit)
{
    bool is_product = visit->action == ACTION_tmem_mma;
    struct cell cell = cell_of(visit, is_product ? ROLE_accumulator : ROLE_address);
    const struct visit *other;
    if (!is_product && (other = find_pending(&waits->products, cell)))
        complain(linter, visit, "this uses tensor memory that a tcgen05.mma may still be writing",
                 other, "it starts here",
                 "put tcgen05.commit, and a wait for its mbarrier, before this");
    else if ((visit->action != ACTION_tmem_store && (other = find_pending(&waits->stores, cell))) ||
             (is_product && (other = find_pending(&waits->stores, cell_of(visit, ROLE_a)))))
        complain(linter, visit, "this uses tensor memory that a tcgen05.st may still be writing",
                 other, "it starts here", "put tcgen05.wait::st after the store");
    else if (is_product && (other = find_pending(&waits->loads, cell)))
        complain(linter, visit, "this writes tensor memory that a tcgen05.ld may still be reading",
                 other, "it starts here", "put tcgen05.wait::ld after the load");
}

static void check_waits(struct linter *linter, const struct trace *trace)
{
    struct waits waits = {0};
    EACH_VISIT (visit, trace) {
        enum action action = visit->action;
        if (is_loud_call(linter, visit))
            waits = (struct waits){0};
        if (action == ACTION_mbarrier_wait ||
            (action == ACTION_barrier_sync && visit->unguarded != trace->pool->all))
            waits.products.count = 0;
        else if (action == ACTION_tmem_wait_store)
            waits.stores.count = 0;
        else if (action == ACTION_tmem_wait_load)
            waits.loads.count = 0;
        if (action == ACTION_tmem_mma || action == ACTION_tmem_load ||
            action == ACTION_tmem_store || action == ACTION_tmem_free)
            check_use(linter, &waits, visit);
        if (action == ACTION_tmem_mma)
            add_pending(&waits.products, cell_of(visit, ROLE_accumulator));
        else if (action == ACTION_tmem_store || action == ACTION_tmem_load)
            add_pending(action == ACTION_tmem_store ? &waits.stores : &waits.loads,
                        cell_of(visit, ROLE_address));
    }
}

void lint_tensor_memory(struct linter *linter)
{
    const bool *has = linter->flow->has_action;
    if (has[ACTION_tmem_allocate] && linter->flow->function->is_kernel)
        check_allocations(linter, function_trace(linter));
    if (has[ACTION_tmem_mma] || has[ACTION_tmem_store])
        check_waits(linter, function_trace(linter));
}
