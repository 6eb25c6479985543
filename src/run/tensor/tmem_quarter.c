/* The tile of a tcgen05.mma that one quarter of a block's tensor memory computes. */
#include "run/tensor/handlers.h"
#include "run/tensor/tmem_mma.h"

#include <string.h>

struct quarter_work {
    struct quarter quarter;
    unsigned number;
    uint32_t disabled;   /* lanes */
    uint32_t unset_rows; /* a bit for each */
    uint8_t unset_columns[MAX_COLUMN_BANDS];
    uint64_t metadata[QUARTER_LANES];
    uint32_t a_scales[QUARTER_LANES], b_scales[MAX_COLUMN_BANDS * CORE_ROWS];
};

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

static bool multiply_tile_of(struct tmem_mma *mma, struct quarter_work *work)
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

bool multiply_quarter(struct tmem_mma *mma, unsigned number, uint32_t disabled)
{
    struct quarter_work work = {
        .quarter = quarter_of(mma->issue->step->plan, &mma->decoded.product, number),
        .number = number,
        .disabled = disabled};
    return multiply_tile_of(mma, &work);
}
