/* a * b + c of floats, rounded otherwise than the host does. A double holds the product exactly,
 * and the error of adding c can be had exactly too. */
#ifndef PTXKIT_SEM_VECTOR_FUSED_H
#define PTXKIT_SEM_VECTOR_FUSED_H

#include "sem/floats.h"

/* One of the two floats around the exact result, and on which side of it that result lies. */
struct bracket {
    uint32_t bits;
    uint32_t is_larger, is_smaller; /* in magnitude; 0 or 1 */
};

static ALWAYS_INLINE struct bracket bracket_sum(double a, double b)
{
    double total = a + b, b_part = total - a;
    double error = (a - (total - b_part)) + (b - b_part);
    float near = (float)total;
    /* Scaled so that no excess is lost on the way to a float, whose comparisons are narrower. */
    float excess = (float)(((total - near) + error) * 0x1p200);
    excess = float_of(float_bits(excess) ^ (float_bits(near) & F32_SIGN));
    return (struct bracket){float_bits(near), excess > 0, excess < 0};
}

/* With an odd last bit where it is inexact, so that a second rounding to fewer bits is right. */
static ALWAYS_INLINE float fused_to_odd(float a, float b, float c)
{
    struct bracket near = bracket_sum((double)a * b, c);
    return float_of((near.bits - near.is_smaller) | near.is_smaller | near.is_larger);
}

/* Toward zero, or upward if `up` is 1. */
static ALWAYS_INLINE float fused_directed(float a, float b, float c, uint32_t up)
{
    struct bracket near = bracket_sum((double)a * b, c);
    uint32_t away = up & ~near.bits >> 31;
    return float_of(near.bits + (away & near.is_larger) - (~away & near.is_smaller));
}

#endif
