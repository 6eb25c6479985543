/* The quick way to memory: all the lanes are well inside the object that the step reached last. */
#ifndef PTXKIT_RUN_MACHINE_HINT_H
#define PTXKIT_RUN_MACHINE_HINT_H

#include "run/machine/masks.h"
#include "run/machine/reach.h"

/* A copy has one for what it reads and one for what it writes. */
static inline struct reach_hint *hint_for(const struct issue *issue, enum access access)
{
    uint32_t site = issue->step->site + 31 * issue->step->routine->index;
    return &issue->worker->hints[(2 * site + (access != ACCESS_READ)) % REACH_HINTS];
}

/* False if it does not hold for all of addresses->rest, or one is misaligned. */
static ALWAYS_INLINE bool follow_hint(const struct issue *issue, const struct addresses *addresses,
                                      struct reach *reach)
{
    enum { STRAYS = 1, SCATTERS = 2 };
    const struct reach_hint *hint = hint_for(issue, addresses->access);
    uint32_t lanes = addresses->rest, size = addresses->size;
    if (hint->step != issue->step || (hint->block && hint->block != issue->warp->block) ||
        size > hint->length || atomic_load_explicit(&hint->object->is_freed, memory_order_relaxed))
        return false;
    const struct lanes *low = addresses->low, *high = addresses->high;
    uint64_t origin = hint->address - (uint64_t)addresses->offset;
    uint32_t origin_low = (uint32_t)origin, origin_high = (uint32_t)(origin >> 32);
    uint32_t first = first_lane(lanes), line = low->lane[first] - origin_low - first * size;
    uint32_t last = hint->length - size, base = (uint32_t)hint->address;
    uint32_t low_bits = addresses->align ? addresses->align - 1 : 0, wide = high ? UINT32_MAX : 0;
    uint32_t verdict = 0;
    high = high ? high : low;
    EACH_LANE (i) {
        uint32_t offset = low->lane[i] - origin_low, active = spread_bit(lanes, i);
        uint32_t beyond = (high->lane[i] - (low->lane[i] < origin_low) - origin_high) & wide;
        uint32_t wrong = beyond | ((offset + base) & low_bits) | (offset > last);
        verdict |= ((wrong ? STRAYS : 0U) | (offset - i * size != line ? SCATTERS : 0U)) & active;
        reach->offsets.lane[i] = offset & active;
    }
    if (verdict & STRAYS)
        return false;
    struct object *object = hint->object;
    uint32_t run = lanes >> first;
    reach->object = object;
    reach->owner = hint->owner;
    reach->bytes = object->bytes + hint->start;
    reach->set = object->set ? object->set + hint->start : NULL;
    reach->start = hint->start;
    reach->lanes = lanes;
    reach->size = size;
    reach->is_dense = !verdict && !(run & (run + 1));
    return true;
}

#endif
