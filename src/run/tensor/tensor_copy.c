/* cp.async.bulk.tensor and cp.reduce.async.bulk.tensor. */
#include "run/tensor/box.h"
#include "run/tensor/bulk.h"
#include "run/tensor/handlers.h"
#include "run/tensor/map_steps.h"

#include <string.h>

const char *prepare_tensor_copy(struct arena *arena, struct step *step)
{
    (void)arena;
    if (argument_of(step->decoded, ROLE_offsets) ||
        has_modifier(step->decoded->signature, MOD_im2col_no_offs))
        return "the im2col modes are not modelled";
    return NULL;
}

static const char *fault_in_reduction(enum combiner combiner, enum type type)
{
    bool is_wide_integer = type_is_integer(type) && type_bits(type) >= 32;
    bool is_half = type == TYPE_f16 || type == TYPE_bf16;
    bool fits = combiner == COMBINE_ADD
                    ? is_wide_integer || is_half || type_class(type) == CLASS_FLOAT
                : combiner == COMBINE_MIN || combiner == COMBINE_MAX ? is_wide_integer || is_half
                : combiner == COMBINE_INC || combiner == COMBINE_DEC ? type == TYPE_u32
                                                                     : is_wide_integer;
    return fits ? NULL : "its elements do not take this reduction";
}

static bool read_box(struct issue *issue, unsigned lane, struct box *box)
{
    const struct argument *coordinates = role_at(issue, ROLE_coordinates);
    enum combiner combiner = issue->step->decoded->options.combiner;
    *box = (struct box){
        .is_gathered = step_has(issue, MOD_tile_gather4) || step_has(issue, MOD_tile_scatter4),
        .is_stored = !role_at(issue, ROLE_mbarrier),
    };
    if (!read_tensor_map(issue, lane, &box->map))
        return false;
    if (box->map.interleave)
        refuse(issue, "interleaved tensors are not modelled");
    if (!box->is_stored &&
        (box->map.element == TENSOR_F32_FTZ || box->map.element == TENSOR_TF32_FTZ))
        refuse(issue, "loads of the .ftz element types are not modelled");
    for (uint32_t i = 0; i < coordinates->count; i++)
        box->coordinates[i] = (int32_t)steering_value(issue, coordinates, i, lane);
    const char *why = measure_box(box, box->is_gathered ? 2 : coordinates->count);
    if (!why && combiner)
        why = fault_in_reduction(combiner, tensor_element_type(box->map.element));
    if (why)
        say(illegal(issue, RULE_TENSOR_MAP, 1u << lane), "%s cannot use its tensor map so: %s",
            lane_text(issue, lane), why);
    return !why;
}

/* A box in shared memory. Rows lie a pitch apart, and the swizzle then moves their pieces. */
struct tile_place {
    const struct box *box;
    const struct range *range;
    uint32_t address;
};

static uint32_t piece_size(const struct box *box)
{
    return box->map.swizzle == SWIZZLE_128_ATOM_32_FLIP_8 ? CHUNK_BYTES / 2 : CHUNK_BYTES;
}

static uint32_t piece_offset(const struct tile_place *tile, uint32_t row, uint32_t byte)
{
    return swizzled(tile->box->map.swizzle, tile->address + row * tile->box->pitch + byte) -
           tile->address;
}

static struct tile_place place_of(const struct box *box, const struct range *range)
{
    return (struct tile_place){box, range, (uint32_t)(range->bytes - range->owner->shared)};
}

static void write_row(uint8_t *to, const struct tile_place *tile, uint32_t row, const uint8_t *from)
{
    if (piece_size(tile->box) < CHUNK_BYTES)
        for (uint32_t at = 0; at < tile->box->shared_bytes; at += CHUNK_BYTES / 2)
            memcpy(to + piece_offset(tile, row, at), from + at, CHUNK_BYTES / 2);
    else
        for (uint32_t at = 0; at < tile->box->shared_bytes; at += CHUNK_BYTES)
            memcpy(to + piece_offset(tile, row, at), from + at, CHUNK_BYTES);
}

static void read_row(uint8_t *to, const uint8_t *from, const struct tile_place *tile, uint32_t row)
{
    for (uint32_t at = 0; at < tile->box->shared_bytes; at += CHUNK_BYTES)
        memcpy(to + at, from + piece_offset(tile, row, at), CHUNK_BYTES);
    pack_row(tile->box, to);
}

static void observe_tile(const struct async *async, const struct tile_place *tile,
                         enum access access)
{
    const struct box *box = tile->box;
    if (box->pitch == box->shared_bytes) {
        observe_range(async, tile->range, access);
        return;
    }
    for (uint32_t row = 0; row < box->rows; row++)
        for (uint32_t at = 0; at < box->shared_bytes; at += piece_size(box)) {
            struct range piece = part_of(tile->range, piece_offset(tile, row, at), piece_size(box));
            observe_range(async, &piece, access);
        }
}

static bool reach_row(const struct transfer *transfer, const struct box_row *row,
                      enum access access, struct range *range)
{
    struct range_request request = {.address = row->address,
                                    .size = row->size,
                                    .space = SPACE_global,
                                    .access = access,
                                    .lane = transfer->lane};
    return reach_range(transfer->issue, &request, range);
}

static void load_set_bits(const struct tile_place *tile, uint32_t index, const struct box_row *row,
                          const uint8_t *set)
{
    uint8_t bits[MAX_ROW_BYTES];
    memset(bits, 0xff, tile->box->global_bytes);
    if (set)
        memcpy(bits + row->skipped, set, row->size);
    pad_row(tile->box, bits);
    write_row(tile->range->set, tile, index, bits);
}

static bool load_rows(const struct transfer *transfer, const struct box *box)
{
    const struct tile_place tile = place_of(box, &transfer->shared);
    bool sanitizes = transfer->issue->worker->sanitizes;
    if (sanitizes)
        observe_tile(&transfer->writing, &tile, ACCESS_WRITE);
    for (uint32_t i = 0; i < box->rows; i++) {
        uint8_t bytes[MAX_ROW_BYTES];
        struct box_row row = box_row_at(box, i);
        struct range from = {0};
        if (row.size < box->global_bytes)
            fill_row(box, bytes);
        if (row.size) {
            if (!reach_row(transfer, &row, ACCESS_READ, &from))
                return false;
            memcpy(bytes + row.skipped, from.bytes, row.size);
        }
        round_row(box, bytes);
        pad_row(box, bytes);
        write_row(tile.range->bytes, &tile, i, bytes);
        if (sanitizes && row.size)
            observe_range(&transfer->reading, &from, ACCESS_READ);
        if (sanitizes)
            load_set_bits(&tile, i, &row, from.set);
    }
    return true;
}

static void load_box(struct transfer *transfer, const struct box *box)
{
    EACH_LANE_OF (rank, destination_ranks(transfer->issue, transfer->lane)) {
        if (!begin_to_shared(transfer, rank, box->rows * box->pitch, LINE_BYTES) ||
            !load_rows(transfer, box))
            return;
        end_to_shared(transfer, (uint32_t)box->rows * box->global_bytes);
    }
}

static void store_box(struct transfer *transfer, const struct box *box)
{
    struct issue *issue = transfer->issue;
    struct range from;
    if (!reach_role(issue, ROLE_source, transfer->lane, box->rows * box->pitch, LINE_BYTES, &from))
        return;
    const struct tile_place tile = place_of(box, &from);
    const struct reduction reduction = {
        issue->step->decoded->options.combiner, tensor_element_type(box->map.element),
        box->map.element == TENSOR_F32_FTZ || box->map.element == TENSOR_TF32_FTZ};
    begin_to_global(transfer);
    if (issue->worker->sanitizes)
        observe_tile(&transfer->reading, &tile, ACCESS_READ);
    for (uint32_t i = 0; i < box->rows; i++) {
        uint8_t bytes[MAX_ROW_BYTES], set[MAX_ROW_BYTES];
        struct box_row row = box_row_at(box, i);
        struct range to;
        if (!row.size)
            continue;
        if (!reach_row(transfer, &row, ACCESS_WRITE, &to))
            return;
        read_row(bytes, from.bytes, &tile, i);
        if (from.set)
            read_row(set, from.set, &tile, i);
        deliver(transfer, &to, bytes, from.set ? set : NULL, &reduction);
    }
}

void perform_tensor_copy(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes) {
        struct transfer transfer = {.issue = issue, .lane = lane};
        struct box box;
        if (read_box(issue, lane, &box))
            (box.is_stored ? store_box : load_box)(&transfer, &box);
    }
}
