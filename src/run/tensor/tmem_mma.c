/* tcgen05.mma. Each quarter of each block's tensor memory gets one tile of the product. */
#include "run/tensor/handlers.h"
#include "run/tensor/shared_matrix.h"
#include "run/tensor/state.h"
#include "run/tensor/tmem.h"
#include "run/tensor/unset_cells.h"
#include "sem/matrix/multiply.h"
#include "sem/matrix/tmem_product.h"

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

/* One lane's instruction. */
struct tmem_mma {
    struct issue *issue;
    unsigned lane;
    const struct async *async; /* null with -w */
    struct tmem_product decoded;
    const struct multiplier *multiplier;
    bool accumulates;
    struct lanes b[MAX_MATRIX_CORES];
    uint8_t unset_b[MAX_COLUMN_BANDS];

    /* Of the block at hand. */
    struct block *block;
    struct lanes a[TMEM_LANES / CORE_ROWS * MAX_A_CHUNKS];
    uint8_t unset_a[TMEM_LANES / CORE_ROWS];
};

/* The tile of one quarter. */
struct quarter_work {
    struct quarter quarter;
    unsigned number;
    uint32_t disabled;   /* lanes */
    uint32_t unset_rows; /* a bit for each */
    uint8_t unset_columns[MAX_COLUMN_BANDS];
    uint64_t metadata[QUARTER_LANES];
    uint32_t a_scales[QUARTER_LANES], b_scales[MAX_COLUMN_BANDS * CORE_ROWS];
};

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

/* The quarter's part of an operand: `lanes` lanes from the address's own. */
static bool reach_operand(const struct tmem_mma *mma, const struct quarter_work *work,
                          enum role role, struct tmem_request request, struct tmem_area *area)
{
    struct tmem_place place = tmem_place_of((uint32_t)role_address(mma->issue, role, mma->lane));
    if (place.lane && (request.lanes == QUARTER_LANES || place.lane != request.lanes)) {
        report_tmem_lane(mma->issue, mma->lane, role, place.lane,
                         request.lanes == QUARTER_LANES ? "0" : "0 or 16");
        return false;
    }
    request.owner = mma->block;
    request.place.lane = place.lane + work->number * QUARTER_LANES;
    request.place.column += place.column;
    request.access = role == ROLE_accumulator ? ACCESS_WRITE : ACCESS_READ;
    request.lane = mma->lane;
    request.async = mma->async;
    return reach_tmem(mma->issue, &request, area);
}

static bool read_a_from_tmem(const struct tmem_mma *mma, struct quarter_work *work,
                             struct lanes *cores)
{
    struct tmem_request request = {.lanes = work->quarter.rows, .columns = MAX_A_CHUNKS * QUAD};
    struct tmem_area area;
    if (!reach_operand(mma, work, ROLE_a, request, &area))
        return false;
    for (unsigned row = 0; row < request.lanes; row++) {
        for (unsigned chunk = 0; chunk < MAX_A_CHUNKS; chunk++)
            memcpy(core_row(&cores[row / CORE_ROWS * MAX_A_CHUNKS + chunk], row % CORE_ROWS),
                   area.cells + row * TMEM_COLUMNS + chunk * QUAD, CHUNK_BYTES);
        if (area.set && !is_all_set((const uint8_t *)(area.set + row * TMEM_COLUMNS),
                                    MAX_A_CHUNKS * CHUNK_BYTES))
            work->unset_rows |= 1u << row;
    }
    return true;
}

/* A narrow type has two cells in each row's lane. A wide one has a single cell, where lanes r and
 * r + 8 hold the two chunks of both those rows. */
static bool read_metadata(const struct tmem_mma *mma, struct quarter_work *work)
{
    const struct product *product = &mma->decoded.product;
    bool is_wide = metadata_bits(product) == 16;
    struct tmem_request request = {.place.column = is_wide ? mma->decoded.sparsity_selector : 0,
                                   .lanes = work->quarter.rows,
                                   .columns = is_wide ? 1 : 2};
    struct tmem_area area;
    if (!reach_operand(mma, work, ROLE_metadata, request, &area))
        return false;
    for (unsigned row = 0; row < request.lanes; row++) {
        const uint32_t *cell = area.cells + (is_wide ? row & ~8u : row) * TMEM_COLUMNS;
        unsigned shift = row & 8 ? 16 : 0;
        work->metadata[row] =
            is_wide ? (cell[0] >> shift & 0xffff) | cell[CORE_ROWS * TMEM_COLUMNS] >> shift << 16
                    : cell[0] | (uint64_t)cell[1] << 32;
    }
    const char *why = fault_in_metadata(product, work->metadata, request.lanes);
    if (why)
        say(illegal(mma->issue, RULE_MATRIX_OPERAND, 1u << mma->lane), "in the product of %s, %s",
            lane_text(mma->issue, mma->lane), why);
    return !why;
}

/* The factors of line i are in lane i % 32 and column i / 32. `unset` gets a bit for each line. */
static bool read_scales(const struct tmem_mma *mma, const struct quarter_work *work, enum role role,
                        unsigned first, unsigned count, uint32_t *scales, uint8_t *unset)
{
    unsigned byte = role == ROLE_a_scales ? mma->decoded.a_scale_byte : mma->decoded.b_scale_byte;
    struct tmem_request request = {.place.column = first / QUARTER_LANES,
                                   .lanes = QUARTER_LANES,
                                   .columns = (count + QUARTER_LANES - 1) / QUARTER_LANES};
    struct tmem_area area;
    if (!reach_operand(mma, work, role, request, &area))
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned at = i % QUARTER_LANES * TMEM_COLUMNS + i / QUARTER_LANES;
        scales[i] = area.cells[at] >> 8 * byte;
        if (area.set &&
            !is_all_set((const uint8_t *)&area.set[at] + byte, mma->decoded.product.scale_count))
            unset[i / CORE_ROWS] |= (uint8_t)(1 << i % CORE_ROWS);
    }
    return true;
}

static void read_cells(struct cells *cells, const uint32_t *from, const struct tile *tile)
{
    for (unsigned band = 0; band < tile->column_bands; band++)
        for (unsigned row = 0; row < tile->row_bands * CORE_ROWS; row++)
            memcpy(cells[band * tile->row_bands + row / CORE_ROWS].cell +
                       row % CORE_ROWS * CORE_ROWS,
                   from + row * TMEM_COLUMNS + band * CORE_ROWS, CORE_ROWS * sizeof *from);
}

static void write_cells(uint32_t *to, const struct tile *tile, uint32_t rows)
{
    EACH_LANE_OF (row, rows)
        for (unsigned band = 0; band < tile->column_bands; band++)
            memcpy(to + row * TMEM_COLUMNS + band * CORE_ROWS,
                   tile->d[band * tile->row_bands + row / CORE_ROWS].cell +
                       row % CORE_ROWS * CORE_ROWS,
                   CORE_ROWS * sizeof *to);
}

static void write_set_bits(uint32_t *set, const struct tmem_mma *mma,
                           const struct quarter_work *work, uint32_t rows)
{
    unsigned columns = work->quarter.columns;
    uint32_t spare = mma->decoded.product.d == TYPE_f16 ? 0xffff0000 : 0;
    bool has_unset_column = false;
    for (unsigned band = 0; band < columns / CORE_ROWS; band++)
        has_unset_column |= work->unset_columns[band] != 0;
    EACH_LANE_OF (row, rows) {
        uint32_t *cells = set + row * TMEM_COLUMNS;
        bool is_unset = work->unset_rows >> row & 1;
        if (is_unset || !mma->accumulates)
            memset(cells, is_unset ? 0 : 0xff, columns * sizeof *cells);
        if (!has_unset_column && is_all_set((const uint8_t *)cells, columns * sizeof *cells))
            continue;
        for (unsigned i = 0; i < columns; i++) {
            bool is_spoiled = work->unset_columns[i / CORE_ROWS] >> i % CORE_ROWS & 1;
            cells[i] = (cells[i] | spare) == UINT32_MAX && !is_spoiled ? UINT32_MAX : 0;
        }
    }
}

static bool read_side_operands(struct tmem_mma *mma, struct quarter_work *work, struct lanes *a)
{
    const struct product *product = &mma->decoded.product;
    const struct quarter *quarter = &work->quarter;
    uint8_t rows[MAX_ROW_BANDS] = {0};
    memcpy(work->unset_columns, mma->unset_b + quarter->first_column / CORE_ROWS,
           quarter->columns / CORE_ROWS);
    if (!role_at(mma->issue, ROLE_a))
        memcpy(rows, mma->unset_a + quarter->first_row / CORE_ROWS, quarter->rows / CORE_ROWS);
    else if (!read_a_from_tmem(mma, work, a))
        return false;
    if (product->scale_count && !(read_scales(mma, work, ROLE_a_scales, quarter->first_row,
                                              quarter->rows, work->a_scales, rows) &&
                                  read_scales(mma, work, ROLE_b_scales, 0, quarter->columns,
                                              work->b_scales, work->unset_columns)))
        return false;
    for (unsigned band = 0; band < MAX_ROW_BANDS; band++)
        work->unset_rows |= (uint32_t)rows[band] << band * CORE_ROWS;
    return !product->sparsity || read_metadata(mma, work);
}

static bool multiply_quarter(struct tmem_mma *mma, struct quarter_work *work)
{
    const struct quarter *quarter = &work->quarter;
    struct lanes *a = mma->a + quarter->first_row / CORE_ROWS * MAX_A_CHUNKS;
    struct cells cells[MAX_ROW_BANDS * MAX_COLUMN_BANDS];
    struct tile tile = {
        .row_bands = quarter->rows / CORE_ROWS,
        .column_bands = quarter->columns / CORE_ROWS,
        .a = a,
        .b = mma->b + quarter->first_column / CORE_ROWS * b_chunks(&mma->decoded.product),
        .d = cells,
        .accumulates = mma->accumulates,
        .metadata = work->metadata,
        .a_scales = work->a_scales,
        .b_scales = work->b_scales,
    };
    struct tmem_request request = {.lanes = quarter->rows, .columns = quarter->columns};
    struct tmem_area d;
    if (!read_side_operands(mma, work, a) ||
        !reach_operand(mma, work, ROLE_accumulator, request, &d))
        return false;
    read_cells(cells, d.cells, &tile);
    multiply_tile(mma->multiplier, &tile);
    uint32_t first =
        tmem_place_of((uint32_t)role_address(mma->issue, ROLE_accumulator, mma->lane)).lane;
    uint32_t rows = ~work->disabled >> first & ALL_LANES >> (QUARTER_LANES - quarter->rows);
    write_cells(d.cells, &tile, rows);
    if (d.set)
        write_set_bits(d.set, mma, work, rows);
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
        struct quarter_work work = {.quarter = quarter_of(form, product, i), .number = i};
        if (disabled)
            work.disabled =
                (uint32_t)steering_value(mma->issue, disabled, number * QUARTERS + i, mma->lane);
        if (!multiply_quarter(mma, &work))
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
