#include "lint/hazard/sites.h"

enum {
    BULK_GRAIN = 16,      /* bytes: the least of a bulk copy, and a row of a matrix */
    START_FIELD = 0x3fff, /* of a matrix descriptor, in such units */
    ROWS_PER_MATRIX = 8,
};

static enum agent agent_of(const struct visit *visit, const struct argument *argument)
{
    if (argument->role == ROLE_mbarrier || argument->role == ROLE_tensor_map || !argument->access)
        return AGENT_OTHER;
    switch (visit->action) {
    case ACTION_copy:
        return AGENT_COPY;
    case ACTION_bulk_copy:
    case ACTION_bulk_reduce:
    case ACTION_tensor_copy:
    case ACTION_tensor_reduce:
        return argument_of(visit->decoded, ROLE_mbarrier) ? AGENT_BULK_IN : AGENT_BULK_OUT;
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
    const struct decoded *decoded = visit->decoded;
    uint32_t registers =
        visit->action == ACTION_ldmatrix ? decoded->output_count : decoded->input_count;
    uint32_t lanes = registers * ROWS_PER_MATRIX, warps[MAX_WARPS];
    if (lanes >= WARP_SIZE)
        return visit->who.threads;
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        warps[i] = visit->who.threads->warps[i] & ((1U << lanes) - 1);
    return threads_of(pool, warps);
}

static struct site address_site(struct pool *pool, const struct visit *visit,
                                const struct argument *argument)
{
    const struct quantity *address = visit_argument(visit, argument);
    struct site site = {visit,
                        address,
                        visit->who.threads,
                        argument->span,
                        argument->space,
                        argument->space ? argument->space : address->space,
                        argument->access,
                        agent_of(visit, argument),
                        .size = argument->size,
                        .align = argument->align};
    if (visit->action == ACTION_ldmatrix || visit->action == ACTION_stmatrix)
        site.threads = row_owners(pool, visit);
    bool is_bulk = site.agent == AGENT_BULK_IN || site.agent == AGENT_BULK_OUT;
    if (!site.size && (is_bulk || visit->action == ACTION_store_bulk) &&
        !argument_of(visit->decoded, ROLE_ignore_left) &&
        !visit_constant(visit, ROLE_size, &site.size))
        site.size = 0;
    site.least = site.size ? site.size : is_bulk ? BULK_GRAIN : 1;
    return site;
}

static struct site descriptor_site(struct linter *linter, struct pool *pool,
                                   const struct visit *visit, const struct argument *argument)
{
    const struct quantity *descriptor = visit_argument(visit, argument);
    struct quantity start = unknown(1, VARIES_BY_LANE);
    if (descriptor->kind == QUANTITY_DESCRIPTOR) {
        uint64_t offsets[MAX_THREADS] = {0};
        for (uint32_t i = 0; i < pool->thread_count; i++)
            offsets[i] = ((uint64_t)pattern_at(descriptor->known, i) & START_FIELD) * BULK_GRAIN;
        start = *descriptor;
        start.kind = QUANTITY_ADDRESS;
        pattern_of(pool, offsets, 32, &start.known);
    }
    return (struct site){visit,
                         arena_copy(&linter->flow->arena, &start, sizeof start),
                         visit->who.threads,
                         argument->span,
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

static void *find_sites(struct linter *linter)
{
    enum { MAX_SITES = 3 }; /* of one instruction */
    const struct trace *trace = function_trace(linter);
    struct sites *sites = ARENA_NEW(&linter->flow->arena, struct sites);
    struct site *items =
        arena_alloc(&linter->flow->arena, MAX_SITES * sizeof *items * trace->count);
    EACH_VISIT(visit, trace)
    {
        uint32_t end = sites->count + MAX_SITES;
        for (uint32_t i = 0; !visit->is_gap && i < visit->decoded->count && sites->count < end;
             i++) {
            const struct argument *argument = &visit->decoded->arguments[i];
            struct site *site = &items[sites->count];
            if (argument->is_address && !argument->is_tensor_memory)
                *site = address_site(trace->pool, visit, argument);
            else if (is_descriptor(argument->role))
                *site = descriptor_site(linter, trace->pool, visit, argument);
            else
                continue;
            sites->count += site->threads->count != 0;
            sites->has_shared_write |= site->space == SPACE_shared && site->access & ACCESS_WRITE;
        }
    }
    sites->items = items;
    return sites;
}

const struct sites *function_sites(struct linter *linter)
{
    return function_fact(linter, find_sites);
}

const char *site_place_text(struct linter *linter, const struct site *site, int64_t offset)
{
    const struct quantity *address = site->address;
    if (!address->base || address->is_passed)
        return "shared memory";
    if (address->term)
        return arena_printf(&linter->flow->arena, "'%s'", reg_text(linter, address->base));
    return arena_printf(&linter->flow->arena, "offset %lld of '%s'", (long long)offset,
                        reg_text(linter, address->base));
}
