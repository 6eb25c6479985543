/* Arithmetic on .f16 and .bf16, through floats. A float has more than twice their precision, so a
 * sum or a product that is rounded twice is still right. */
#include "sem/vector/extreme.h"
#include "sem/vector/fused.h"
#include "sem/vector/lanewise.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): names are pasted */
#define HALF_FUNCTION(name, T, third, result)                                                      \
    static ALWAYS_INLINE uint32_t name##_of_##T(uint32_t x, uint32_t y, uint32_t z,                \
                                                struct constants k __attribute__((unused)))        \
    {                                                                                              \
        float a = T##_value(x), b = T##_value(y), c __attribute__((unused)) = T##_value(z);        \
        return T##_bits(result);                                                                   \
    }                                                                                              \
    LANEWISE(name##_##T, u32, LOAD(a, u32, 0); LOAD(b, u32, 1);                                    \
             LOAD(c, u32, third), name##_of_##T(a, b, c, k))                                       \
    LANEWISE(name##_##T##x2, u32, LOAD(a, u32, 0); LOAD(b, u32, 1);                                \
             LOAD(c, u32, third),                                                                  \
             name##_of_##T(a, b, c, k) | name##_of_##T(a >> 16, b >> 16, c >> 16, k) << 16)

/* Defines the function for all four types. c comes from the input `third`. */
#define HALVES(name, third, result)                                                                \
    HALF_FUNCTION(name, f16, third, result) HALF_FUNCTION(name, bf16, third, result)
#define BY_TYPE(name)                                                                              \
    (type == TYPE_f16     ? BEST(name##_f16)                                                       \
     : type == TYPE_f16x2 ? BEST(name##_f16x2)                                                     \
     : type == TYPE_bf16  ? BEST(name##_bf16)                                                      \
                          : BEST(name##_bf16x2))
/* NOLINTEND(bugprone-macro-parentheses) */

HALVES(add, 0, a + float_of(float_bits(b) ^ k.word[0]))
HALVES(multiply, 0, (a * b))
HALVES(multiply_add, 2, fused_to_odd(a, b, c))
HALVES(extreme, 0, float_extreme(a, b, k))

compute_function *choose_half(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    enum type type = decoded->outputs->type;
    if ((type != TYPE_f16 && type != TYPE_f16x2 && type != TYPE_bf16 && type != TYPE_bf16x2) ||
        decoded->options.ftz)
        return NULL;
    switch (decoded->action) {
    case ACTION_real_add:
    case ACTION_real_sub:
        operation->constants.word[0] = decoded->action == ACTION_real_sub ? F32_SIGN : 0;
        return BY_TYPE(add);
    case ACTION_real_mul:
        return BY_TYPE(multiply);
    case ACTION_real_fma:
        return has_modifier(decoded->signature, MOD_oob) ? NULL : BY_TYPE(multiply_add);
    case ACTION_real_min:
    case ACTION_real_max:
        return set_extreme_constants(operation) ? BY_TYPE(extreme) : NULL;
    default:
        return NULL;
    }
}
