/* The common formats and the host's floats, without a branch, so that a loop over these is
 * vectorized. They agree with sem/formats.h, which has every format and rounding. */
#ifndef PTXKIT_SEM_FLOATS_H
#define PTXKIT_SEM_FLOATS_H

#include "sem/vectorize.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define F32_SIGN UINT32_C(0x80000000)
#define F32_INFINITY UINT32_C(0x7f800000)
#define F32_NAN UINT32_C(0x7fffffff)
#define F64_QUIET (UINT64_C(1) << 51)
#define F64_NAN UINT64_C(0xfff8000000000000)
#define HALF_NAN UINT32_C(0x7fff)

union float_word {
    float value;
    uint32_t bits;
};

union double_word {
    double value;
    uint64_t bits;
};

static ALWAYS_INLINE float float_of(uint32_t bits)
{
    return (union float_word){.bits = bits}.value;
}

static ALWAYS_INLINE uint32_t float_bits(float value)
{
    return (union float_word){.value = value}.bits;
}

static ALWAYS_INLINE double double_of(uint64_t bits)
{
    return (union double_word){.bits = bits}.value;
}

static ALWAYS_INLINE uint64_t double_bits(double value)
{
    return (union double_word){.value = value}.bits;
}

/* With ?: GCC moves float arithmetic under the condition, and then will not vectorize it. */
static ALWAYS_INLINE uint32_t blend(bool condition, uint32_t chosen, uint32_t otherwise)
{
    uint32_t mask = -(uint32_t)condition;
    return (chosen & mask) | (otherwise & ~mask);
}

static ALWAYS_INLINE uint64_t blend64(bool condition, uint64_t chosen, uint64_t otherwise)
{
    uint64_t mask = -(uint64_t)condition;
    return (chosen & mask) | (otherwise & ~mask);
}

static ALWAYS_INLINE uint32_t flush_f32(uint32_t bits)
{
    return bits & F32_INFINITY ? bits : bits & F32_SIGN;
}

/* These two ignore the upper 16 bits. */
static ALWAYS_INLINE float bf16_value(uint32_t bits)
{
    return float_of(bits << 16);
}

static ALWAYS_INLINE float f16_value(uint32_t bits)
{
    uint32_t code = bits & 0x7fff;
    uint32_t normal = (code << 13) + (code >= 0x7c00 ? 224u << 23 : 112u << 23);
    uint32_t subnormal = float_bits((float)(int32_t)code * 0x1p-24f);
    return float_of(blend(code < 0x400, subnormal, normal) | (bits & 0x8000) << 16);
}

/* These two round to the nearest. */
static ALWAYS_INLINE uint32_t bf16_bits(float value)
{
    uint32_t bits = float_bits(value);
    return blend(isnan(value), HALF_NAN, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static ALWAYS_INLINE uint32_t f16_bits(float value)
{
    uint32_t sign = float_bits(value) >> 16 & 0x8000, size = float_bits(value) & ~F32_SIGN;
    uint32_t normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* The last place of 0.5 is that of a subnormal half. */
    uint32_t subnormal = float_bits(float_of(size) + 0.5f) - float_bits(0.5f);
    uint32_t code = blend(size < 113u << 23, subnormal, normal < 0x7c00 ? normal : 0x7c00);
    return blend(size > F32_INFINITY, HALF_NAN, sign | code);
}

#endif
