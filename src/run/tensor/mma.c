/* mma and wmma.mma. */
#include "run/tensor/handlers.h"
#include "run/tensor/unset_cells.h"
#include "sem/matrix/fragments.h"

struct operand_slots {
    const uint32_t *slots;
    uint32_t count;
};

struct mma_plan {
    struct operand_slots d, a, b, c;
    bool is_quad_pairs;
    struct multiplier multiplier;
};

static struct operand_slots operand_slots(const struct step *step, enum role role)
{
    const struct argument *argument = argument_of(step->decoded, role);
    return (struct operand_slots){slots_of(step, argument)->terms, argument->count};
}

const char *prepare_mma(struct arena *arena, struct step *step)
{
    struct product product = product_of(step->decoded);
    if (product.saturates && product.d != TYPE_s32)
        return ".satfinite on floats, which the ISA has dropped, is not modelled";
    struct mma_plan *plan = arena_alloc(arena, sizeof *plan);
    plan->d = operand_slots(step, ROLE_result);
    plan->a = operand_slots(step, ROLE_a);
    plan->b = operand_slots(step, ROLE_b);
    plan->c = operand_slots(step, ROLE_c);
    plan->is_quad_pairs = product.a == TYPE_f16 && product.k == 4;
    prepare_multiplier(&plan->multiplier, &product);
    step->plan = plan;
    return NULL;
}

static void point_at(const struct lanes **registers, const struct issue *issue,
                     const struct operand_slots *operand)
{
    for (uint32_t i = 0; i < operand->count; i++)
        registers[i] = slot_at(issue, operand->slots[i]);
}

static struct scale_operand scale_operand(const struct issue *issue, enum role factors,
                                          enum role selector)
{
    const struct argument *pair = role_at(issue, selector);
    unsigned lane = first_lane(issue->lanes);
    return (struct scale_operand){term_at(issue, role_at(issue, factors), 0),
                                  (unsigned)steering_value(issue, pair, 0, lane),
                                  (unsigned)steering_value(issue, pair, 1, lane)};
}

static void find_fragments(struct fragments *fragments, const struct issue *issue)
{
    const struct mma_plan *plan = issue->step->plan;
    for (uint32_t i = 0; i < plan->d.count; i++)
        fragments->d[i] = slot_at(issue, plan->d.slots[i]);
    point_at(fragments->a, issue, &plan->a);
    point_at(fragments->b, issue, &plan->b);
    point_at(fragments->c, issue, &plan->c);
    if (plan->multiplier.product.sparsity) {
        fragments->metadata = term_at(issue, role_at(issue, ROLE_metadata), 0);
        fragments->selector = (unsigned)uniform_value(issue, ROLE_sparsity_selector);
    }
    if (plan->multiplier.product.scale_count) {
        fragments->a_scales = scale_operand(issue, ROLE_a_scales, ROLE_a_scale_selector);
        fragments->b_scales = scale_operand(issue, ROLE_b_scales, ROLE_b_scale_selector);
    }
}

static uint8_t unset_scales(const struct issue *issue, enum role role, unsigned member,
                            struct unset_origin *origin)
{
    uint32_t slot = slots_of(issue->step, role_at(issue, role))->terms[0];
    return unset_rows(issue, slot, 0x11111111u << member % QUAD, origin);
}

struct unset_product {
    uint64_t cells[MAX_FRAGMENT / 2];
    struct unset_origin origin;
};

static void find_unset(struct unset_product *unset, const struct issue *issue,
                       const struct fragments *fragments)
{
    const struct mma_plan *plan = issue->step->plan;
    const struct product *product = &plan->multiplier.product;
    unsigned row_bands = product->m / CORE_ROWS, column_bands = product->n / CORE_ROWS;
    unsigned chunks = product->a == TYPE_f64 ? product->k / QUAD : b_chunks(product);
    uint8_t rows[MAX_ROW_BANDS] = {0}, columns[MAX_ROW_BANDS] = {0};
    for (unsigned band = 0; band < row_bands; band++)
        for (unsigned chunk = 0; chunk < chunks / (product->sparsity ? 2 : 1); chunk++)
            rows[band] |= unset_rows(issue, plan->a.slots[chunk * row_bands + band], ALL_LANES,
                                     &unset->origin);
    for (unsigned band = 0; band < column_bands; band++)
        for (unsigned i = band * chunks; i < (band + 1) * chunks; i++)
            columns[band] |= unset_rows(issue, plan->b.slots[i], ALL_LANES, &unset->origin);
    for (unsigned band = 0; product->scale_count && band < row_bands; band++) {
        rows[band] |= unset_scales(issue, ROLE_a_scales, 2 * fragments->a_scales.thread + band,
                                   &unset->origin);
        columns[0] |=
            unset_scales(issue, ROLE_b_scales, fragments->b_scales.thread, &unset->origin);
    }
    for (unsigned column = 0, i = 0; column < column_bands; column++)
        for (unsigned row = 0; row < row_bands; row++, i++)
            unset->cells[i] =
                crossed_cells(rows[row], columns[column]) |
                unset_cells(issue, plan->c.slots + i * registers_per_cells(product->c), product->c,
                            &unset->origin);
}

/* Here one unset input spoils all four products. */
static void find_unset_pairs(struct unset_product *unset, const struct issue *issue)
{
    uint32_t lanes = 0;
    for (enum role role = ROLE_a; role <= ROLE_c; role++)
        lanes |= unset_lanes(issue, role_at(issue, role), &unset->origin);
    for (unsigned i = 0; i < COUNT_OF(unset->cells); i++)
        unset->cells[i] = lanes ? UINT64_MAX : 0;
}

static void multiply(struct issue *issue, const struct fragments *fragments)
{
    const struct mma_plan *plan = issue->step->plan;
    const struct product *product = &plan->multiplier.product;
    const char *why = NULL;
    if (product->a == TYPE_f64)
        multiply_doubles(product, fragments);
    else if (plan->is_quad_pairs)
        multiply_quad_pairs(product, issue->step->decoded->signature, fragments);
    else
        why = multiply_fragments(&plan->multiplier, fragments);
    if (why) {
        const char *warp = lane_text(issue, first_lane(issue->lanes));
        say(illegal(issue, RULE_MATRIX_OPERAND, issue->lanes), "in the warp of %s, %s", warp, why);
    }
}

void perform_mma(struct issue *issue)
{
    const struct mma_plan *plan = issue->step->plan;
    struct fragments fragments;
    if (!has_all_lanes(issue))
        return;
    find_fragments(&fragments, issue);
    if (!issue->worker->sanitizes) {
        multiply(issue, &fragments);
        return;
    }
    struct unset_product unset = {0};
    if (plan->is_quad_pairs)
        find_unset_pairs(&unset, issue);
    else
        find_unset(&unset, issue, &fragments);
    multiply(issue, &fragments);
    enum type type = plan->multiplier.product.d;
    for (unsigned i = 0, step = registers_per_cells(type); i < plan->d.count; i += step)
        settle_cells(issue, plan->d.slots + i, type, unset.cells[i / step], unset.origin);
}
