/* Values, a warp at a time. */
#ifndef PTXKIT_SEM_LANES_H
#define PTXKIT_SEM_LANES_H

#include "isa/types.h"

#include <stdint.h>

enum { WARP_SIZE = 32 };
#define ALL_LANES UINT32_MAX

/* 32 bits in each lane. A wider value is two or four of these in a row, the lowest first. A
 * predicate is 0 or 1. The bits above a narrower type's width mean nothing. */
struct lanes {
    uint32_t lane[WARP_SIZE];
};

static inline unsigned words_of(enum type type)
{
    return (type_bits(type) + 31) / 32;
}

static inline uint64_t lane64(const struct lanes *value, unsigned lane)
{
    return (uint64_t)value[1].lane[lane] << 32 | value[0].lane[lane];
}

static inline void set_lane64(struct lanes *value, unsigned lane, uint64_t bits)
{
    value[0].lane[lane] = (uint32_t)bits;
    value[1].lane[lane] = (uint32_t)(bits >> 32);
}

static inline unsigned first_lane(uint32_t mask)
{
    return (unsigned)__builtin_ctz(mask);
}

/* A loop whose lanes do not depend on each other, though its output may be one of its inputs. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): these declare `lane` */
#define EACH_LANE(lane) INDEPENDENT for (unsigned lane = 0; lane < WARP_SIZE; lane++)

#define EACH_LANE_OF(lane, mask)                                                                   \
    for (uint32_t lane##_rest = (mask), lane = 0;                                                  \
         lane##_rest && (lane = first_lane(lane##_rest), 1); lane##_rest &= lane##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
