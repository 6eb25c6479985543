/* The operations of atomics and reductions. */
#include "sem/bits.h"
#include "sem/compute.h"
#include "sem/floats.h"
#include "sem/real.h"

static uint64_t combine_integers(enum combiner combiner, enum type type, uint64_t old,
                                 uint64_t value)
{
    bool is_signed = is_signed_type(type);
    old = extend(old, type_bits(type), is_signed);
    value = extend(value, type_bits(type), is_signed);
    bool is_less = number_of(old, is_signed) < number_of(value, is_signed);
    switch (combiner) {
    case COMBINE_AND:
        return old & value;
    case COMBINE_OR:
        return old | value;
    case COMBINE_XOR:
        return old ^ value;
    case COMBINE_INC:
        return is_less ? old + 1 : 0;
    case COMBINE_DEC:
        return old == 0 || old > value ? value : old - 1;
    case COMBINE_MIN:
        return is_less ? old : value;
    case COMBINE_MAX:
        return is_less ? value : old;
    default:
        return old + value;
    }
}

static uint64_t add_reals(enum type type, uint64_t a, uint64_t b)
{
    if (type == TYPE_f32) {
        float total = float_of((uint32_t)a) + float_of((uint32_t)b);
        return isnan(total) ? F32_NAN : float_bits(total);
    }
    /* A double has so many more bits than the others that rounding twice changes nothing. */
    double total = real_value(type, a) + real_value(type, b);
    if (type == TYPE_f64)
        return isnan(total) ? propagate_nan((uint64_t[]){a, b}, 2) : double_bits(total);
    return real_bits(type, total);
}

static uint64_t combine_reals(enum combiner combiner, enum type type, bool flush, uint64_t old,
                              uint64_t value)
{
    if (combiner != COMBINE_ADD)
        return real_extreme(type, combiner == COMBINE_MAX, false, old, value);
    if (!flush || type != TYPE_f32)
        return add_reals(type, old, value);
    return flush_f32(
        (uint32_t)add_reals(type, flush_f32((uint32_t)old), flush_f32((uint32_t)value)));
}

uint64_t combine(enum combiner combiner, enum type type, bool flush, uint64_t old, uint64_t value,
                 uint64_t replacement)
{
    unsigned bits = type_bits(type);
    if (combiner == COMBINE_EXCH)
        return low_bits(value, bits);
    if (combiner == COMBINE_CAS)
        return low_bits(low_bits(old ^ value, bits) ? old : replacement, bits);
    struct packing packing = packing_of(type);
    uint64_t result = 0;
    for (unsigned shift = 0; shift < bits; shift += packing.stride) {
        uint64_t a = old >> shift, b = value >> shift;
        uint64_t element = is_real(packing.element)
                               ? combine_reals(combiner, packing.element, flush, a, b)
                               : combine_integers(combiner, packing.element, a, b);
        result |= low_bits(element, packing.stride) << shift;
    }
    return result;
}
