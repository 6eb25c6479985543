/* wgmma.mma_async. The four warps meet, and their registers get the result at once. */
#include "run/tensor/handlers.h"
#include "run/tensor/shared_matrix.h"
#include "run/tensor/unset_cells.h"
#include "run/tensor/wgmma_order.h"
#include "sem/matrix/fragments.h"

enum { WARP_BANDS = 2, GROUP_BANDS = WARP_BANDS * WARPGROUP_WARPS, A_REGISTERS = 4 };

struct wgmma_plan {
    const uint32_t *d, *a; /* slots; `a` is null if a descriptor stands for it */
    uint32_t d_count;
    bool a_is_transposed, b_is_transposed;
    struct multiplier multiplier;
};

static uint32_t literal_of(const struct decoded *decoded, enum role role)
{
    const struct argument *argument = argument_of(decoded, role);
    return argument ? (uint32_t)argument->terms->bits : 0;
}

const char *prepare_wgmma(struct arena *arena, struct step *step)
{
    const struct decoded *decoded = step->decoded;
    const struct argument *d = argument_of(decoded, ROLE_accumulator);
    const struct argument *a = argument_of(decoded, ROLE_a);
    struct product product = product_of(decoded);
    product.is_negated = literal_of(decoded, ROLE_a_sign) != literal_of(decoded, ROLE_b_sign);
    struct wgmma_plan *plan = arena_alloc(arena, sizeof *plan);
    plan->d = slots_of(step, d)->terms;
    plan->d_count = d->count;
    plan->a = a ? slots_of(step, a)->terms : NULL;
    plan->a_is_transposed = literal_of(decoded, ROLE_a_transposed);
    plan->b_is_transposed = literal_of(decoded, ROLE_b_transposed);
    prepare_multiplier(&plan->multiplier, &product);
    step->plan = plan;
    return NULL;
}

struct multiplicands {
    struct lanes a[GROUP_BANDS * MAX_A_CHUNKS], b[MAX_MATRIX_CORES];
    uint8_t unset_a[GROUP_BANDS], unset_b[MAX_COLUMN_BANDS];
};

static uint64_t group_descriptor(const struct issue *issue, enum role role)
{
    uint64_t bits = uniform_value(issue, role);
    for (unsigned i = 1; issue->worker->sanitizes && i < WARPGROUP_WARPS; i++) {
        const struct issue *other = &issue->group[i];
        if (uniform_value(other, role) == bits)
            continue;
        struct finding *finding = found(other, RULE_MATRIX_OPERAND, other->lanes, NULL);
        if (finding)
            say(finding,
                "the warps of a warpgroup must give the same descriptor, but %s and %s differ",
                lane_text(issue, first_lane(issue->lanes)),
                lane_text(other, first_lane(other->lanes)));
    }
    return bits;
}

static bool read_multiplicands(struct issue *issue, const struct async *async,
                               struct multiplicands *inputs)
{
    const struct wgmma_plan *plan = issue->step->plan;
    const struct product *product = &plan->multiplier.product;
    /* Each warp reads all of B, and only its own rows of A. */
    struct async of_one_warp = async ? *async : (struct async){0};
    of_one_warp.knows = of_one_warp.one_warp_knows;
    struct matrix_read read = {
        .matrix = {.descriptor = wgmma_descriptor(group_descriptor(issue, ROLE_b_descriptor)),
                   .is_transposed = plan->b_is_transposed,
                   .bits = product->bits,
                   .bands = product->n / CORE_ROWS,
                   .chunks = b_chunks(product)},
        .name = "B",
        .owner = issue->warp->block,
        .lane = first_lane(issue->lanes),
        .async = async ? &of_one_warp : NULL,
    };
    if (!read_shared_matrix(issue, &read, inputs->b, inputs->unset_b))
        return false;
    if (plan->a)
        return true;
    read.name = "A";
    read.async = async;
    read.matrix.descriptor = wgmma_descriptor(group_descriptor(issue, ROLE_a_descriptor));
    read.matrix.is_transposed = plan->a_is_transposed;
    read.matrix.bands = GROUP_BANDS;
    read.matrix.chunks = MAX_A_CHUNKS;
    return read_shared_matrix(issue, &read, inputs->a, inputs->unset_a);
}

static bool read_metadata(struct issue *issue, const struct product *product, uint64_t *rows)
{
    unsigned lane = first_lane(issue->lanes);
    const char *why =
        gather_metadata(rows, product, term_at(issue, role_at(issue, ROLE_metadata), 0),
                        (unsigned)role_value(issue, ROLE_sparsity_selector, lane, 0));
    if (why)
        say(illegal(issue, RULE_MATRIX_OPERAND, issue->lanes), "in the warp of %s, %s",
            lane_text(issue, lane), why);
    return !why;
}

static void settle_accumulator(const struct issue *issue, const struct multiplicands *inputs,
                               unsigned warp, bool accumulates)
{
    const struct wgmma_plan *plan = issue->step->plan;
    enum type type = plan->multiplier.product.d;
    struct unset_origin origin = loaded_here(issue);
    uint8_t rows[WARP_BANDS] = {0};
    for (unsigned i = 0; i < A_REGISTERS; i++)
        rows[i % WARP_BANDS] |= plan->a ? unset_rows(issue, plan->a[i], ALL_LANES, &origin)
                                        : inputs->unset_a[warp * WARP_BANDS + i % WARP_BANDS];
    for (unsigned i = 0; i < plan->d_count / registers_per_cells(type); i++) {
        const uint32_t *slots = plan->d + i * registers_per_cells(type);
        uint64_t unset = crossed_cells(rows[i % WARP_BANDS], inputs->unset_b[i / WARP_BANDS]);
        if (accumulates)
            unset |= unset_cells(issue, slots, type, &origin);
        settle_cells(issue, slots, type, unset, origin);
    }
}

static void multiply_in_warp(struct issue *issue, struct multiplicands *inputs, unsigned warp)
{
    const struct wgmma_plan *plan = issue->step->plan;
    const struct product *product = &plan->multiplier.product;
    struct lanes *a = inputs->a + warp * A_REGISTERS, *d[WARP_BANDS * 2 * MAX_COLUMN_BANDS];
    struct cells cells[WARP_BANDS * MAX_COLUMN_BANDS];
    uint64_t metadata[WARP_BANDS * CORE_ROWS];
    struct tile tile = {
        .row_bands = WARP_BANDS,
        .column_bands = product->n / CORE_ROWS,
        .a = a,
        .b = inputs->b,
        .d = cells,
        .accumulates = lanes_where(issue, role_at(issue, ROLE_accumulate)) & issue->lanes,
        .metadata = metadata,
    };
    if (product->sparsity && !read_metadata(issue, product, metadata))
        return;
    if (plan->a) {
        const struct lanes *registers[A_REGISTERS];
        for (unsigned i = 0; i < A_REGISTERS; i++)
            registers[i] = slot_at(issue, plan->a[i]);
        gather_a(a, registers, WARP_BANDS, MAX_A_CHUNKS);
    }
    for (uint32_t i = 0; i < plan->d_count; i++)
        d[i] = slot_at(issue, plan->d[i]);
    unsigned count = WARP_BANDS * tile.column_bands;
    gather_cells(cells, (const struct lanes *const *)d, product->d, count);
    multiply_tile(&plan->multiplier, &tile);
    scatter_cells(d, cells, product->d, count);
    if (issue->worker->sanitizes)
        settle_accumulator(issue, inputs, warp, tile.accumulates);
}

void perform_wgmma(struct issue *issue)
{
    bool sanitizes = issue->worker->sanitizes;
    struct multiplicands inputs;
    struct async async;
    if (sanitizes) {
        async = begin_async(issue, CHANNEL_WGMMA, first_lane(issue->lanes));
        for (unsigned warp = 0; warp < WARPGROUP_WARPS; warp++)
            start_wgmma(&issue->group[warp], async.moment);
    }
    if (read_multiplicands(issue, sanitizes ? &async : NULL, &inputs))
        for (unsigned warp = 0; warp < WARPGROUP_WARPS; warp++)
            multiply_in_warp(&issue->group[warp], &inputs, warp);
}
