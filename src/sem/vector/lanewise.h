/* Defines a compute_function by what it does in one lane:
 *
 *     BINARY(multiply_wide, u64, u32, u32, ((uint64_t)a * b))
 *
 * The names after the function's say how the result is stored and how a, b and c are loaded. The
 * expression may use the operation's constants as k.word[], and must have no branch that the
 * compiler cannot turn into a choice of values: check with gcc -O2 -fopt-info-vec. */
#ifndef PTXKIT_SEM_VECTOR_LANEWISE_H
#define PTXKIT_SEM_VECTOR_LANEWISE_H

#include "sem/floats.h"
#include "sem/vector/choose.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and names are pasted */
#define LANE_FUNCTION(name)                                                                        \
    VECTORIZED(                                                                                    \
        name,                                                                                      \
        (const struct operation *operation __attribute__((unused)), const struct ports *ports),    \
        (operation, ports))

#define LANEWISE(name, D, loads, result)                                                           \
    LANE_FUNCTION(name)                                                                            \
    {                                                                                              \
        const struct constants k __attribute__((unused)) = operation->constants;                   \
        EACH_LANE (lane) {                                                                         \
            loads;                                                                                 \
            store_##D(ports->out[0], lane, result);                                                \
        }                                                                                          \
    }
#define LOAD(name, T, input) __auto_type name = load_##T(ports->in[input], lane)

#define UNARY(name, D, A, result) LANEWISE(name, D, LOAD(a, A, 0), result)
#define BINARY(name, D, A, B, result) LANEWISE(name, D, LOAD(a, A, 0); LOAD(b, B, 1), result)
#define TERNARY(name, D, A, B, C, result)                                                          \
    LANEWISE(name, D, LOAD(a, A, 0); LOAD(b, B, 1); LOAD(c, C, 2), result)

/* How a kind of value comes from the `bits` of a lane, and how a `value` goes back. */
#define NARROW_KIND(name, type, loaded, stored)                                                    \
    static ALWAYS_INLINE type load_##name(const struct lanes *from, unsigned lane)                 \
    {                                                                                              \
        uint32_t bits = from->lane[lane];                                                          \
        return loaded;                                                                             \
    }                                                                                              \
    static ALWAYS_INLINE void store_##name(struct lanes *to, unsigned lane, type value)            \
    {                                                                                              \
        to->lane[lane] = stored;                                                                   \
    }
#define WIDE_KIND(name, type, loaded, stored)                                                      \
    static ALWAYS_INLINE type load_##name(const struct lanes *from, unsigned lane)                 \
    {                                                                                              \
        uint64_t bits = (uint64_t)from[1].lane[lane] << 32 | from[0].lane[lane];                   \
        return loaded;                                                                             \
    }                                                                                              \
    static ALWAYS_INLINE void store_##name(struct lanes *to, unsigned lane, type value)            \
    {                                                                                              \
        uint64_t bits = stored;                                                                    \
        to[0].lane[lane] = (uint32_t)bits;                                                         \
        to[1].lane[lane] = (uint32_t)(bits >> 32);                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static ALWAYS_INLINE uint32_t by_mask(uint32_t mask, uint32_t ones, uint32_t zeros)
{
    return zeros ^ (mask & (ones ^ zeros));
}

static ALWAYS_INLINE uint32_t result_bits(float value)
{
    return blend(isnan(value), F32_NAN, float_bits(value));
}

NARROW_KIND(u16, uint32_t, (bits & 0xffff), value)
NARROW_KIND(s16, int32_t, (int32_t)(bits << 16) >> 16, (uint32_t)value)
NARROW_KIND(u32, uint32_t, bits, value)
NARROW_KIND(s32, int32_t, (int32_t)bits, (uint32_t)value)
NARROW_KIND(f16, float, f16_value(bits), f16_bits(value))
NARROW_KIND(bf16, float, bf16_value(bits), bf16_bits(value))
NARROW_KIND(f32, float, float_of(bits), result_bits(value))
NARROW_KIND(ftz, float, float_of(flush_f32(bits)), flush_f32(result_bits(value)))
WIDE_KIND(u64, uint64_t, bits, value)
WIDE_KIND(s64, int64_t, (int64_t)bits, (uint64_t)value)
WIDE_KIND(f64, double, double_of(bits), double_bits(value))

/* 64 bits as they are stored, for what needs no 64-bit vectors. */
struct words {
    uint32_t low, high;
};

static ALWAYS_INLINE struct words words(uint32_t low, uint32_t high)
{
    return (struct words){low, high};
}

static ALWAYS_INLINE struct words load_words(const struct lanes *from, unsigned lane)
{
    return words(from[0].lane[lane], from[1].lane[lane]);
}

static ALWAYS_INLINE void store_words(struct lanes *to, unsigned lane, struct words value)
{
    to[0].lane[lane] = value.low;
    to[1].lane[lane] = value.high;
}

/* The function for an integer type, out of six whose names end in _u16 to _s64. */
#define BY_INTEGER_TYPE(name, type)                                                                \
    (type_class(type) == CLASS_SIGNED ? BY_WIDTH(type, name##_s16, name##_s32, name##_s64)         \
                                      : BY_WIDTH(type, name##_u16, name##_u32, name##_u64))
#define BY_WIDTH(type, for16, for32, for64)                                                        \
    (type_bits(type) == 64 ? BEST(for64) : type_bits(type) == 32 ? BEST(for32) : BEST(for16))
#define BY_WORDS(type, for_one, for_two) (type_bits(type) == 64 ? BEST(for_two) : BEST(for_one))

#endif
