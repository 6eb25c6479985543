#include "run/tensor/unset_cells.h"

#include "run/machine/registers.h"
#include "run/observe/unset.h"
#include "sem/matrix/fragments.h"

uint8_t unset_rows(const struct issue *issue, uint32_t slot, uint32_t lanes,
                   struct unset_origin *origin)
{
    uint8_t rows = 0;
    EACH_LANE_OF (lane, issue->frame->unset[slot] & lanes)
        rows |= (uint8_t)(1 << lane / QUAD);
    if (rows)
        *origin = origin_of(issue->frame, slot);
    return rows;
}

struct lanes unset_word(const struct issue *issue, uint32_t slot, struct unset_origin *origin)
{
    struct lanes bits = {0};
    if (issue->frame->unset[slot]) {
        get_unset_bits(issue->frame, slot, &bits);
        *origin = origin_of(issue->frame, slot);
    }
    return bits;
}

uint64_t unset_cells(const struct issue *issue, const uint32_t *slots, enum type type,
                     struct unset_origin *origin)
{
    uint64_t cells = 0;
    for (unsigned i = 0; i < 2; i++) {
        uint32_t slot = slots[type == TYPE_f16 ? 0 : i];
        uint32_t bits = type == TYPE_f16 ? 0xffffu << 16 * i : UINT32_MAX;
        EACH_LANE_OF (lane, issue->frame->unset[slot]) {
            cells |= (uint64_t)((unset_bits_of(issue->frame, slot, lane) & bits) != 0)
                     << (2 * lane + i);
            *origin = origin_of(issue->frame, slot);
        }
    }
    return cells;
}

uint64_t crossed_cells(uint8_t rows, uint8_t columns)
{
    uint64_t cells = columns * UINT64_C(0x0101010101010101);
    EACH_LANE_OF (row, rows)
        cells |= UINT64_C(0xff) << row * CORE_ROWS;
    return cells;
}

void settle_word(const struct issue *issue, uint32_t slot, const struct lanes *unset,
                 struct unset_origin origin)
{
    if (issue->frame->unset[slot]) {
        const struct lanes value = *slot_at(issue, slot);
        write_slot(issue, slot, &value);
    }
    if (unset)
        mark_unset_bits(issue, slot, unset, origin);
}

void settle_cells(const struct issue *issue, const uint32_t *slots, enum type type, uint64_t unset,
                  struct unset_origin origin)
{
    origin.is_computed = true;
    for (unsigned i = 0; i < registers_per_cells(type); i++) {
        struct lanes bits;
        for (unsigned lane = 0; unset && lane < WARP_SIZE; lane++) {
            uint32_t pair = unset >> 2 * lane & 3;
            bits.lane[lane] = type == TYPE_f16 ? (pair & 1) * 0xffff | (pair >> 1) * 0xffff0000
                                               : -(pair >> i & 1);
        }
        for (unsigned word = 0; word < words_of(type); word++)
            settle_word(issue, slots[i] + word, unset ? &bits : NULL, origin);
    }
}

void invert_words(struct lanes *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        EACH_LANE (lane)
            words[i].lane[lane] = ~words[i].lane[lane];
}
