#include "run/tensor/tmem_mma.h"

#include "run/tensor/handlers.h"
#include "run/tensor/shared_matrix.h"
#include "run/tensor/state.h"

#include <string.h>

const char *prepare_tmem_mma(struct arena *arena, struct step *step)
{
    if (has_modifier(step->decoded->signature, MOD_ashift))
        return "the shifts of convolutions are not modelled";
    struct tmem_form *form = arena_alloc(arena, sizeof *form);
    *form = tmem_form_of(step->decoded->signature);
    step->plan = form;
    return NULL;
}

static bool read_multiplicand(struct tmem_mma *mma, struct block *owner, bool is_b, unsigned bands,
                              struct lanes *cores, uint8_t *unset_bands)
{
    const struct product *product = &mma->decoded.product;
    unsigned width = type_bits(is_b ? product->b : product->a);
    struct matrix_read read = {
        .matrix = {.is_transposed =
                       is_b ? mma->decoded.b_is_transposed : mma->decoded.a_is_transposed,
                   .bits = product->bits,
                   .packed_bits = width < product->bits ? width : 0,
                   .bands = bands,
                   .chunks = is_b ? b_chunks(product) : a_chunks(product)},
        .name = is_b ? "B" : "A",
        .owner = owner,
        .lane = mma->lane,
        .async = mma->async,
    };
    return read_tmem_descriptor(mma->issue, is_b ? ROLE_b_descriptor : ROLE_a_descriptor, mma->lane,
                                &read.matrix.descriptor) &&
           read_shared_matrix(mma->issue, &read, cores, unset_bands);
}

static void clear_columns(struct tmem_mma *mma, uint64_t descriptor)
{
    const struct product *product = &mma->decoded.product;
    for (unsigned column = 0; column < product->n; column++) {
        if (!is_zero_column(descriptor, product, column))
            continue;
        for (unsigned chunk = 0; chunk < b_chunks(product); chunk++)
            memset(core_row(&mma->b[column / CORE_ROWS * b_chunks(product) + chunk],
                            column % CORE_ROWS),
                   0, CHUNK_BYTES);
        mma->unset_b[column / CORE_ROWS] &= (uint8_t) ~(1 << column % CORE_ROWS);
    }
}

/* Each block of a pair holds half the columns. */
static bool read_b(struct tmem_mma *mma, struct block *const *blocks, unsigned count)
{
    const struct product *product = &mma->decoded.product;
    uint64_t zero_columns = role_value(mma->issue, ROLE_zero_columns, mma->lane, 0);
    if (column_shift(zero_columns))
        refuse(mma->issue, "the shifts of convolutions are not modelled");
    unsigned bands = product->n / CORE_ROWS / count;
    for (unsigned i = 0; i < count; i++)
        if (!read_multiplicand(mma, blocks[i], true, bands, mma->b + i * bands * b_chunks(product),
                               mma->unset_b + i * bands))
            return false;
    if (zero_columns)
        clear_columns(mma, zero_columns);
    return true;
}

static bool multiply_in_block(struct tmem_mma *mma, unsigned number)
{
    const struct tmem_form *form = mma->issue->step->plan;
    const struct product *product = &mma->decoded.product;
    const struct argument *disabled = role_at(mma->issue, ROLE_disabled_lanes);
    if (!role_at(mma->issue, ROLE_a) &&
        !read_multiplicand(mma, mma->block, false, product->m / form->blocks / CORE_ROWS, mma->a,
                           mma->unset_a))
        return false;
    for (unsigned i = 0; i < QUARTERS; i++) {
        uint64_t lanes =
            disabled ? steering_value(mma->issue, disabled, number * QUARTERS + i, mma->lane) : 0;
        if (!multiply_quarter(mma, i, (uint32_t)lanes))
            return false;
    }
    return true;
}

static const struct multiplier *multiplier_for(const struct issue *issue,
                                               const struct product *product)
{
    struct tensor_block *state = state_of_block(issue, issue->warp->block);
    if (!state->multiplier)
        state->multiplier = cluster_alloc(issue, sizeof *state->multiplier);
    const struct product *last = &state->multiplier->product;
    if (last->a != product->a || last->b != product->b || last->bits != product->bits)
        prepare_multiplier(state->multiplier, product);
    state->multiplier->product = *product;
    return state->multiplier;
}

static bool decode_instruction(struct tmem_mma *mma)
{
    struct issue *issue = mma->issue;
    uint32_t bits = (uint32_t)role_value(issue, ROLE_instruction_descriptor, mma->lane, 0);
    const char *why = decode_tmem_product(issue->step->plan, bits, &mma->decoded);
    if (why) {
        say(illegal(issue, RULE_MATRIX_OPERAND, 1u << mma->lane),
            "%s gives the invalid instruction descriptor 0x%08x, with M = %u and N = %u: %s",
            lane_text(issue, mma->lane), bits, mma->decoded.product.m, mma->decoded.product.n, why);
        return false;
    }
    if (mma->decoded.is_k96)
        refuse(issue, "a K of 96 is not modelled");
    mma->decoded.product.c_shift = role_value(issue, ROLE_accumulator_shift, mma->lane, 0) & 15;
    if (mma->decoded.product.c_shift && mma->decoded.product.d == TYPE_s32)
        refuse(issue, "the ISA does not say how an integer accumulator is scaled");
    mma->accumulates = lanes_where(issue, role_at(issue, ROLE_accumulate)) >> mma->lane & 1;
    mma->multiplier = multiplier_for(issue, &mma->decoded.product);
    return true;
}

void perform_tmem_mma(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes) {
        struct tmem_mma mma;
        struct async async;
        struct block *blocks[2];
        mma.issue = issue;
        mma.lane = lane;
        mma.async = issue->worker->sanitizes ? &async : NULL;
        unsigned count = working_blocks(issue, 1u << lane, blocks);
        if (!count || !decode_instruction(&mma))
            continue;
        if (mma.async)
            async = begin_tmem_operation(issue, lane);
        bool goes_on = read_b(&mma, blocks, count);
        for (unsigned i = 0; goes_on && i < count; i++) {
            mma.block = blocks[i];
            goes_on = multiply_in_block(&mma, i);
        }
    }
}
