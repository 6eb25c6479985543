/* Integers of any width up to 64 bits. */
#ifndef PTXKIT_SEM_BITS_H
#define PTXKIT_SEM_BITS_H

#include "isa/types.h"

#include <stdint.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

static inline bool is_signed_type(enum type type)
{
    return type_class(type) == CLASS_SIGNED || type == TYPE_s4 || type == TYPE_s2;
}

static inline uint64_t low_bits(uint64_t value, uint64_t count)
{
    return count < 64 ? value & ((UINT64_C(1) << count) - 1) : value;
}

/* The low `bits` of the value, as 64. */
static inline uint64_t extend(uint64_t value, uint64_t bits, bool is_signed)
{
    uint64_t sign = is_signed && bits ? UINT64_C(1) << (bits - 1) : 0;
    return (low_bits(value, bits) ^ sign) - sign;
}

/* The number that an extended value stands for. */
static inline int128 number_of(uint64_t value, bool is_signed)
{
    return is_signed ? (int128)(int64_t)value : (int128)value;
}

/* The nearest number that fits, extended. */
static inline uint64_t saturate(int128 number, unsigned bits, bool is_signed)
{
    int128 high = low_bits(UINT64_MAX, bits - is_signed), low = is_signed ? -high - 1 : 0;
    return (uint64_t)(number < low ? low : number > high ? high : number);
}

static inline uint64_t reverse_bits(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

#endif
