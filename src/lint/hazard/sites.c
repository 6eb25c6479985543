#include "lint/hazard/sites.h"

enum {
    BULK_GRAIN = 16,      /* bytes: the least of a bulk copy, and a row of a matrix */
    START_FIELD = 0x3fff, /* of a matrix descriptor, in such units */
    ROWS_PER_MATRIX = 8,
};

static enum agent agent_of(const struct visit *visit, const struct operand_spec *spec)
{
    if (spec->role == ROLE_mbarrier || spec->role == ROLE_tensor_map || !spec->access)
        return AGENT_OTHER;
    switch (visit->action) {
    case ACTION_copy:
        return AGENT_COPY;
    case ACTION_bulk_copy:
    case ACTION_bulk_reduce:
    case ACTION_tensor_copy:
    case ACTION_tensor_reduce:
        return visit_has(visit, ROLE_mbarrier) ? AGENT_BULK_IN : AGENT_BULK_OUT;
    case ACTION_store_async:
    case ACTION_reduce_async:
    case ACTION_cancel_cluster:
        return AGENT_BULK_IN;
    default:
        return AGENT_THREAD;
    }
}

/* Each matrix takes the addresses of eight lanes. */
static const struct threads *row_owners(struct pool *pool, const struct visit *visit)
{
    const struct step *step = visit->step;
    uint32_t registers = step->signature->operands[visit->action == ACTION_stmatrix].count;
    uint32_t lanes = registers * ROWS_PER_MATRIX, warps[MAX_WARPS];
    if (!lanes || lanes >= WARP_SIZE)
        return visit->who->threads;
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        warps[i] = visit->who->threads->warps[i] & ((1U << lanes) - 1);
    return threads_of(pool, warps);
}

/* A copy takes its size, and if it has no other its alignment, from an operand. */
static void take_size(const struct visit *visit, struct site *site)
{
    uint32_t size;
    if (!visit_constant(visit, ROLE_size, &size))
        return;
    site->align = site->align ? site->align : size;
    if (site->role != ROLE_source ||
        !(visit_has(visit, ROLE_source_size) || visit_has(visit, ROLE_ignore_source) ||
          visit_has(visit, ROLE_ignore_left)))
        site->size = size;
    else
        site->access = ACCESS_NONE;
}

static void make_address_site(struct pool *pool, const struct visit *visit, uint32_t index,
                              struct site *site)
{
    const struct operand_spec *spec = operand_spec_at(visit->step->signature, index);
    const struct quantity *address = visit->operands[index];
    *site = (struct site){visit,
                          address,
                          visit->who->threads,
                          NULL,
                          visit->step->instruction->operands[index].span,
                          spec->space,
                          spec->space ? spec->space : address->space,
                          spec->access,
                          agent_of(visit, spec),
                          spec->role,
                          .is_cluster_wide = spec->is_cluster_wide,
                          .size = spec->size,
                          .align = spec->align};
    if (visit->action == ACTION_ldmatrix || visit->action == ACTION_stmatrix)
        site->threads = row_owners(pool, visit);
    if (has_trait(spec, TRAIT_sized))
        take_size(visit, site);
    bool is_bulk = site->agent == AGENT_BULK_IN || site->agent == AGENT_BULK_OUT;
    site->least = site->size ? site->size : is_bulk ? BULK_GRAIN : 1;
}

static struct site descriptor_site(struct linter *linter, struct pool *pool,
                                   const struct visit *visit, uint32_t index)
{
    const struct quantity *descriptor = visit->operands[index];
    struct quantity start = unknown(1, VARIES_BY_LANE);
    if (descriptor->kind == QUANTITY_DESCRIPTOR && !descriptor->known.table) {
        start = *descriptor;
        start.kind = QUANTITY_ADDRESS;
        start.known.offset = (descriptor->known.offset & START_FIELD) * BULK_GRAIN;
    } else if (descriptor->kind == QUANTITY_DESCRIPTOR && !pool_is_spent(pool)) {
        uint64_t offsets[MAX_THREADS] = {0};
        for (uint32_t i = 0; i < pool->thread_count; i++)
            offsets[i] = ((uint64_t)pattern_at(descriptor->known, i) & START_FIELD) * BULK_GRAIN;
        start = *descriptor;
        start.kind = QUANTITY_ADDRESS;
        pattern_of(pool, offsets, 32, &start.known);
    }
    return (struct site){visit,
                         arena_copy(&linter->flow->arena, &start, sizeof start),
                         visit->who->threads,
                         NULL,
                         visit->step->instruction->operands[index].span,
                         SPACE_shared,
                         SPACE_shared,
                         ACCESS_READ,
                         visit->action == ACTION_wgmma ? AGENT_WGMMA : AGENT_TCGEN05,
                         .is_descriptor = true,
                         .least = BULK_GRAIN};
}

static bool is_descriptor(enum role role)
{
    return role == ROLE_a_descriptor || role == ROLE_b_descriptor || role == ROLE_source_descriptor;
}

struct site_store {
    VECTOR(struct site) sites;
};

static void *new_site_store(struct linter *linter)
{
    struct site_store *store = ARENA_NEW(&linter->unit->arena, struct site_store);
    VECTOR_RESERVE(linter->unit->job, store->sites, 1);
    return store;
}

static void add_site(struct linter *linter, struct pool *pool, struct site_store *store,
                     struct sites *sites, const struct visit *visit, uint32_t index)
{
    const struct signature *signature = visit->step->signature;
    const struct operand_spec *spec = operand_spec_at(signature, index);
    /* An address with a type is in tensor memory. */
    bool is_address = spec->kind == SPEC_ADDRESS && !spec->type;
    if (!is_address && !is_descriptor(spec->role))
        return;
    struct site *site = VECTOR_PUSH(linter->unit->job, store->sites);
    if (is_address)
        make_address_site(pool, visit, index, site);
    else
        *site = descriptor_site(linter, pool, visit, index);
    site->variable = site->address->is_passed ? NULL : base_symbol(linter->flow, site->address);
    site->is_strong = signature->options.order != ORDER_WEAK;
    sites->has_shared_write |= site->space == SPACE_shared && site->access & ACCESS_WRITE;
    sites->has_noncoherent_load |= is_noncoherent(signature);
    store->sites.count -= !site->threads->count;
}

static void *find_sites(struct linter *linter)
{
    const struct trace *trace = function_trace(linter);
    struct sites *sites = ARENA_NEW(&linter->flow->arena, struct sites);
    struct site_store *store = module_fact(linter, new_site_store);
    store->sites.count = 0;
    EACH_VISIT (visit, trace) {
        if (visit->is_gap || visit->action == ACTION_call || visit->action == ACTION_shuffle)
            continue;
        uint32_t first = 0, end = visit->step->signature->operand_count;
        if (is_load_or_store(visit->action)) {
            first = address_place(visit->action);
            end = first + 1;
        }
        for (uint32_t i = first; i < end; i++)
            add_site(linter, trace->pool, store, sites, visit, i);
    }
    sites->items = store->sites.items;
    sites->count = store->sites.count;
    return sites;
}

const struct sites *function_sites(struct linter *linter)
{
    return function_fact(linter, find_sites);
}

static void *new_tallies(struct linter *linter)
{
    return new_module_map(linter);
}

bool is_among_first(struct linter *linter, const struct site *site, enum rule rule, uint32_t most)
{
    struct unit *unit = linter->unit;
    if (is_ignored(&unit->diagnostics.ignores, &unit->source, rule, site->span.begin))
        return false;
    uint64_t variable = (uint64_t)site->address->base << 16 | site->address->field;
    uint64_t key = mix(mix(rule, linter->flow->function->span.begin), variable);
    return (*map_slot(module_fact(linter, new_tallies), key))++ < most;
}

const char *site_place_text(struct linter *linter, const struct site *site, int64_t offset)
{
    const struct quantity *address = site->address;
    if (!site->variable)
        return "shared memory";
    const char *name = address->base < linter->flow->carry
                           ? reg_text(linter, address->base)
                           : name_text(&linter->unit->names, site->variable->name);
    if (address->term)
        return arena_printf(&linter->flow->arena, "'%s'", name);
    return arena_printf(&linter->flow->arena, "offset %lld of '%s'", (long long)offset, name);
}
