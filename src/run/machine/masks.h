/* Between lanes and masks, in loops that are vectorized wherever they are inlined. */
#ifndef PTXKIT_RUN_MACHINE_MASKS_H
#define PTXKIT_RUN_MACHINE_MASKS_H

#include "sem/lanes.h"
#include "sem/vectorize.h"

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const struct lanes lane_bits = {{FOUR_BITS(0), FOUR_BITS(4), FOUR_BITS(8), FOUR_BITS(12),
                                        FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24),
                                        FOUR_BITS(28)}};
#undef FOUR_BITS

static inline uint32_t lane_bit(unsigned lane)
{
    return UINT32_C(1) << lane;
}

static inline unsigned count_lanes(uint32_t mask)
{
    return (unsigned)__builtin_popcount(mask);
}

/* All ones if the lane is in the mask. */
static ALWAYS_INLINE uint32_t spread_bit(uint32_t mask, unsigned lane)
{
    return -(uint32_t)((mask & lane_bits.lane[lane]) != 0);
}

static ALWAYS_INLINE uint32_t lanes_other_than(const struct lanes *values, uint32_t value)
{
    uint32_t mask = 0;
    EACH_LANE (i)
        mask |= -(uint32_t)(values->lane[i] != value) & lane_bits.lane[i];
    return mask;
}

static ALWAYS_INLINE void blend_lanes(struct lanes *into, const struct lanes *from, uint32_t mask)
{
    EACH_LANE (i)
        into->lane[i] =
            (from->lane[i] & spread_bit(mask, i)) | (into->lane[i] & ~spread_bit(mask, i));
}

static ALWAYS_INLINE void fill_lanes(struct lanes *into, uint32_t value)
{
    EACH_LANE (i)
        into->lane[i] = value;
}

#endif
