#include "run/tensor/box.h"

#include "sem/floats.h"
#include "sem/formats.h"
#include "sem/matrix/core.h"

#include <string.h>

static uint32_t steps_along(const struct tensor_map *map, unsigned dimension)
{
    return (map->box[dimension] + map->step[dimension] - 1) / map->step[dimension];
}

static const char *fault_in_store(const struct box *box)
{
    for (unsigned i = 0; i < (box->is_gathered ? MAX_RANK : box->map.rank); i++)
        if (box->coordinates[i] < 0)
            return "a store cannot start at a negative coordinate";
    if (box->map.element == TENSOR_B4_PADDED)
        return "padded 4-bit elements cannot be stored";
    if (box->map.swizzle == SWIZZLE_128_ATOM_32_FLIP_8)
        return "the swizzle that flips 8 bytes is only for loads";
    return NULL;
}

const char *measure_box(struct box *box, unsigned rank)
{
    const struct tensor_map *map = &box->map;
    unsigned bits = tensor_global_bits(map->element);
    if (map->rank != rank)
        return "the map has another number of dimensions than the instruction";
    if (box->is_gathered && map->box[1] != 1)
        return "to gather or scatter four rows, the box must be one row high";
    if (map->element >= TENSOR_B4_PADDED && box->coordinates[0] % 128)
        return "with padded elements, the first coordinate must be a multiple of 128";
    if ((int64_t)box->coordinates[0] * bits % (8 * (int64_t)CHUNK_BYTES))
        return "the first coordinate must be a multiple of 16 bytes";
    box->rows = box->is_gathered ? GATHERED_ROWS : 1;
    for (unsigned i = 1; i < rank; i++)
        box->rows *= steps_along(map, i);
    box->global_bytes = map->box[0] * bits / 8;
    box->shared_bytes = map->box[0] * tensor_shared_bits(map->element) / 8;
    box->pitch = map->swizzle ? swizzle_span(map->swizzle) : box->shared_bytes;
    return box->is_stored ? fault_in_store(box) : NULL;
}

struct box_row box_row_at(const struct box *box, uint32_t index)
{
    const struct tensor_map *map = &box->map;
    uint64_t address = map->address;
    for (unsigned i = 1; i < map->rank; i++) {
        uint32_t steps = steps_along(map, i);
        int64_t at = box->is_gathered
                         ? box->coordinates[1 + index]
                         : box->coordinates[i] + (int64_t)(index % steps) * map->step[i];
        if (at < 0 || (uint64_t)at >= map->size[i])
            return (struct box_row){0};
        address += (uint64_t)at * map->stride[i - 1];
        index /= steps;
    }
    int64_t bits = tensor_global_bits(map->element);
    int64_t start = box->coordinates[0] * bits / 8, end = start + box->global_bytes;
    int64_t first = start < 0 ? 0 : start, limit = (int64_t)map->size[0] * bits / 8;
    end = end < limit ? end : limit;
    if (first >= end)
        return (struct box_row){0};
    return (struct box_row){address + (uint64_t)first, (uint32_t)(first - start),
                            (uint32_t)(end - first)};
}

/* Repeated, these two bytes are a NaN of every width. */
void fill_row(const struct box *box, uint8_t *row)
{
    const uint16_t fill = box->map.fill == FILL_NAN ? 0x7ff7 : 0;
    for (uint32_t at = 0; at < box->global_bytes; at += sizeof fill)
        memcpy(row + at, &fill, sizeof fill);
}

void round_row(const struct box *box, uint8_t row[MAX_ROW_BYTES])
{
    if (box->map.element != TENSOR_TF32)
        return;
    for (uint32_t at = 0, bits; at < box->global_bytes; at += sizeof bits) {
        memcpy(&bits, row + at, sizeof bits);
        if (!isnan(float_of(bits)))
            bits = (uint32_t)real_bits(TYPE_tf32, float_of(bits));
        memcpy(row + at, &bits, sizeof bits);
    }
}

void pad_row(const struct box *box, uint8_t row[MAX_ROW_BYTES])
{
    if (box->map.element < TENSOR_B4_PADDED)
        return;
    size_t packed = 2 * (size_t)tensor_global_bits(box->map.element);
    for (size_t chunk = box->shared_bytes / CHUNK_BYTES; chunk--;) {
        memmove(row + chunk * CHUNK_BYTES, row + chunk * packed, packed);
        memset(row + chunk * CHUNK_BYTES + packed, 0, CHUNK_BYTES - packed);
    }
}

void pack_row(const struct box *box, uint8_t row[MAX_ROW_BYTES])
{
    if (box->map.element != TENSOR_B6_PADDED)
        return;
    for (size_t chunk = 0; chunk < box->shared_bytes / CHUNK_BYTES; chunk++) {
        pack_elements(row + chunk * CHUNK_BYTES, 6);
        memmove(row + chunk * 12, row + chunk * CHUNK_BYTES, 12);
    }
}
