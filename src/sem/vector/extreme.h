/* min and max of two floats, for .f32 and the formats that it holds exactly. */
#ifndef PTXKIT_SEM_VECTOR_EXTREME_H
#define PTXKIT_SEM_VECTOR_EXTREME_H

#include "sem/compute.h"
#include "sem/floats.h"

/* The maximum is the minimum of the negations, negated. */
enum { EXTREME_MIRROR, EXTREME_NAN };

static ALWAYS_INLINE float float_extreme(float a, float b, struct constants k)
{
    uint32_t mirror = k.word[EXTREME_MIRROR], x = float_bits(a) ^ mirror,
             y = float_bits(b) ^ mirror;
    uint32_t least =
        blend(a == b, x | y, blend(float_of(x) < float_of(y), x, blend(isnan(b), x, y)));
    return float_of((least ^ mirror) | blend(isunordered(a, b), k.word[EXTREME_NAN], 0));
}

/* False if the form needs more than float_extreme. */
static inline bool set_extreme_constants(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    operation->constants.word[EXTREME_MIRROR] = decoded->action == ACTION_real_max ? F32_SIGN : 0;
    operation->constants.word[EXTREME_NAN] =
        has_modifier(decoded->signature, MOD_NaN) ? F32_NAN : 0;
    return decoded->input_count == 2 && !has_modifier(decoded->signature, MOD_abs);
}

#endif
