/* Reads of a shared variable at places that no store of the kernel can reach. */
#include "lint/hazard/sites.h"
#include "lint/observed.h"
#include "sem/compute.h"

enum { MAX_SHARED_BYTES = 48 << 10, MAX_BYTES_EXAMINED = 1 << 20, MAX_USERS = 64 };

struct coverage {
    uint64_t signature;      /* of all stores, so that the answer can be remembered */
    uint8_t *is_written;     /* by byte, on demand */
    bool has_store, is_lost; /* some store to it has an unknown place */
    bool is_reported;
};

struct search {
    struct linter *linter;
    const struct trace *trace;
    const struct sites *sites;
    struct coverage *variables; /* by binding */
    size_t bytes_left;
};

static bool is_shared_store(const struct site *site)
{
    return site->access & ACCESS_WRITE && (site->space == SPACE_shared || !site->space);
}

/* False if a store can go to any variable. */
static bool survey_stores(struct search *search)
{
    const struct shape *shape = &search->trace->shape;
    EACH_SITE (site, search->sites) {
        const struct quantity *address = site->address;
        if (!is_shared_store(site) || (!site->space && address->is_passed))
            continue;
        if (!address->base || address->is_passed)
            return false;
        struct coverage *variable = &search->variables[address->base];
        variable->has_store = true;
        variable->is_lost |= address->term || !site->size || address->is_remote ||
                             site->visit->is_sample ||
                             (shape->source == SHAPE_GUESSED && shape->reads_index);
        variable->signature =
            mix_pattern(variable->signature + site->threads->hash + site->size, address->known);
    }
    return true;
}

static void mark_stores(struct search *search, uint32_t base, uint64_t size)
{
    uint8_t *is_written = ARENA_ARRAY(&search->linter->flow->arena, uint8_t, size);
    EACH_SITE (site, search->sites) {
        if (!is_shared_store(site) || site->address->base != base || site->address->is_passed)
            continue;
        EACH_THREAD (thread, site->threads) {
            uint64_t offset = (uint64_t)pattern_at(site->address->known, thread);
            if (offset < size)
                memset(is_written + offset, 1,
                       size - offset < site->size ? size - offset : site->size);
        }
    }
    search->variables[base].is_written = is_written;
}

/* Whether the value is computed on, in its own block and by every thread, and goes to memory or to
 * a branch. Code often copies padding, or reads past its data and drops the result by a guard, a
 * selection or a shuffle. */
static bool is_used(struct flow *flow, uint32_t value, bool is_computed, unsigned *visits_left)
{
    struct list users = value_users(flow, value);
    for (uint32_t i = 0; i < users.count && *visits_left; i++) {
        --*visits_left;
        if (users.items[i] >= flow->steps.count)
            continue;
        const struct step *user = &flow->steps.items[users.items[i]];
        enum action action = user->signature->action;
        if (user->block != flow->values.items[value].block)
            continue;
        if (user->instruction->guard ? step_uses(flow, user)->value == value
                                     : is_computed && writes_memory(user->signature) &&
                                           user->signature->spaces[0] != SPACE_shared)
            return true;
        bool passes = action == ACTION_redux || (is_lane_action(action) && action >= ACTION_add);
        if (passes && user->write_count && is_used(flow, user->first_write, true, visits_left))
            return true;
    }
    return false;
}

/* A vector may well hold padding, so each element is judged by itself. */
static bool element_is_used(struct linter *linter, const struct step *load, uint32_t element)
{
    unsigned visits_left = MAX_USERS;
    return load->write_count == (load->signature->vector ? load->signature->vector : 1U) &&
           !load->instruction->guard &&
           is_used(linter->flow, load->first_write + element, false, &visits_left);
}

static void report_read(struct search *search, const struct site *site, uint32_t thread,
                        int64_t offset)
{
    struct linter *linter = search->linter;
    search->variables[site->address->base].is_reported = true;
    struct diagnostic *diagnostic = report(
        linter->unit, RULE_UNSET_MEMORY, site->span, "thread %s reads %s, where no thread writes",
        thread_name(linter, thread), site_place_text(linter, site, offset));
    add_note(linter->unit, diagnostic, base_symbol(linter->flow, site->address)->span,
             "it is declared here");
    add_help(linter->unit, diagnostic, "store there first: shared memory does not start as zeros");
}

/* False if every byte was written. */
static bool check_elements(struct search *search, const struct site *site, uint64_t size)
{
    const struct step *load = site->visit->step;
    const struct coverage *variable = &search->variables[site->address->base];
    uint32_t width = site->size / (load->signature->vector ? load->signature->vector : 1U);
    uint32_t unused = 0;
    EACH_THREAD (thread, site->threads)
        for (uint32_t i = 0; i * width < site->size; i++) {
            uint64_t offset =
                (uint64_t)pattern_at(site->address->known, thread) + (uint64_t)i * width;
            if (offset >= size || unused >> i & 1 ||
                memchr(variable->is_written + offset, 1,
                       size - offset < width ? size - offset : width))
                continue;
            if (element_is_used(search->linter, load, i)) {
                report_read(search, site, thread, (int64_t)offset);
                return true;
            }
            unused |= 1U << i;
        }
    return unused;
}

static void check_read(struct search *search, const struct site *site)
{
    const struct quantity *address = site->address;
    const struct coverage *variable = &search->variables[address->base];
    const struct presence *who = site->visit->who;
    uint64_t size = base_symbol(search->linter->flow, address)->size;
    if (variable->is_lost || variable->is_reported || !size || size > MAX_SHARED_BYTES)
        return;
    if (!variable->has_store) {
        if (element_is_used(search->linter, site->visit->step, 0))
            report_read(search, site, site->threads->first,
                        pattern_at(address->known, site->threads->first));
        return;
    }
    uint64_t key = mix_pattern(variable->signature + site->threads->hash + site->size + (size << 8),
                               address->known);
    struct pattern all_written = {0};
    if (address->term || premise_variance(who->premise) || !premise_admits_all(who->premise) ||
        who->is_speculative || search->bytes_left < size + search->sites->count ||
        pool_is_spent(search->trace->pool) || pool_recall(search->trace->pool, key, &all_written))
        return;
    if (!variable->is_written) {
        search->bytes_left -= size + search->sites->count;
        mark_stores(search, address->base, size);
    }
    search->trace->pool->work += site->threads->count;
    if (!check_elements(search, site, size))
        pool_remember(search->trace->pool, key, all_written);
}

void lint_unset_memory(struct linter *linter)
{
    struct flow *flow = linter->flow;
    const struct trace *trace = function_trace(linter);
    if (!trace->count || !flow->function->is_kernel || trace->has_action[ACTION_call] ||
        trace->is_incomplete || (trace->has_blind_write && flow->has_action[ACTION_to_generic]))
        return;
    struct search search = {linter, trace, function_sites(linter),
                            .bytes_left = MAX_BYTES_EXAMINED};
    EACH_SITE (site, search.sites) {
        if (site->visit->action != ACTION_load || !site_is_shared(site) || !site->address->base ||
            site->address->is_passed)
            continue;
        if (!search.variables) {
            search.variables = ARENA_ARRAY(&flow->arena, struct coverage, flow->carry);
            if (!survey_stores(&search))
                return;
        }
        check_read(&search, site);
    }
}
