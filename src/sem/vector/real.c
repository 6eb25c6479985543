/* Arithmetic on .f32. The approximate forms are here alone. */
#include "sem/vector/extreme.h"
#include "sem/vector/fused.h"
#include "sem/vector/lanewise.h"

/* Each of these defines NAME_f32 and NAME_ftz. */
#define UNARY_F32(name, result)                                                                    \
    UNARY(name##_f32, f32, f32, result) UNARY(name##_ftz, ftz, ftz, result)
#define BINARY_F32(name, result)                                                                   \
    BINARY(name##_f32, f32, f32, f32, result) BINARY(name##_ftz, ftz, ftz, ftz, result)
#define TERNARY_F32(name, result)                                                                  \
    TERNARY(name##_f32, f32, f32, f32, f32, result) TERNARY(name##_ftz, ftz, ftz, ftz, ftz, result)
#define BY_FTZ(name) (options->ftz ? BEST(name##_ftz) : BEST(name##_f32))

static ALWAYS_INLINE float flip(float value, uint32_t sign)
{
    return float_of(float_bits(value) ^ sign);
}

BINARY_F32(add, a + b)
BINARY_F32(subtract, a - b)
BINARY_F32(multiply, (a * b))
TERNARY_F32(multiply_add, fmaf(a, b, c))
BINARY_F32(divide, a / b)
UNARY_F32(reciprocal, 1 / a)
UNARY_F32(root, sqrtf(a))
UNARY_F32(absolute, fabsf(a))
UNARY_F32(negate, -a)
BINARY_F32(extreme, float_extreme(a, b, k))
BINARY(copy_sign_f32, u32, u32, u32, (a & F32_SIGN) | (b & ~F32_SIGN))

/* Rounding down is rounding the negation up. These constants are all 0 for .rz. */
enum { ROUNDS_UP, MIRROR, SUBTRACTS };

static ALWAYS_INLINE float directed(float a, float b, float c, struct constants k)
{
    uint32_t mirror = k.word[MIRROR];
    return flip(fused_directed(flip(a, mirror), b, flip(c, mirror), k.word[ROUNDS_UP]), mirror);
}

BINARY_F32(directed_add, directed(a, 1, flip(b, k.word[SUBTRACTS]), k))
BINARY_F32(directed_multiply, directed(a, b, flip(-0.0f, k.word[MIRROR]), k))
TERNARY_F32(directed_multiply_add, directed(a, b, c, k))

/* The reciprocal of a divisor above 2^126 would be subnormal, and div.approx takes it for 0. */
static ALWAYS_INLINE float approximate_quotient(float a, float b)
{
    return float_of(blend(fabsf(b) > 0x1p126f, float_bits(a * copysignf(0, b)), float_bits(a / b)));
}

/* 2^whole, times Taylor's polynomial for the rest. It is exact where the rest is 0. */
static ALWAYS_INLINE float power_of_two(float a)
{
    const float shifter = 0x1.8p23f; /* adding it leaves the nearest integer in the low bits */
    float x = float_of(blend(fabsf(a) < 150, float_bits(a), 0));
    int32_t whole = (int32_t)(float_bits(x + shifter) - float_bits(shifter));
    float r = x - (float)whole;
    float tail = 1.3333558e-3f + r * (1.5403530e-4f + r * 1.5252734e-5f);
    float power =
        1 + r * (0.69314718f +
                 r * (0.24022651f + r * (5.5504109e-2f + r * (9.6181291e-3f + r * tail))));
    /* In two steps, since 2^whole need not be a normal float. */
    power *= float_of((uint32_t)((whole >> 1) + 127) << 23);
    power *= float_of((uint32_t)(whole - (whole >> 1) + 127) << 23);
    uint32_t beyond = blend(isnan(a), F32_NAN, blend(a < 0, 0, F32_INFINITY));
    return float_of(blend(fabsf(a) < 150, float_bits(power), beyond));
}

BINARY_F32(approximate_divide, approximate_quotient(a, b))
UNARY_F32(reciprocal_root, (float)(1 / sqrt(a)))
UNARY_F32(exponential, power_of_two(a))

/* These four are calls to the host's library, so there is nothing to vectorize. */
static void call_library(const struct operation *operation, const struct ports *ports)
{
    enum action action = operation->decoded->action;
    double (*function)(double) = action == ACTION_sin   ? sin
                                 : action == ACTION_cos ? cos
                                 : action == ACTION_lg2 ? log2
                                                        : tanh;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        if (operation->decoded->options.ftz)
            store_ftz(ports->out[0], lane, (float)function(load_ftz(ports->in[0], lane)));
        else
            store_f32(ports->out[0], lane, (float)function(load_f32(ports->in[0], lane)));
    }
}

static compute_function *choose_directed(struct operation *operation)
{
    const struct form_options *options = &operation->decoded->options;
    enum action action = operation->decoded->action;
    operation->constants.word[ROUNDS_UP] = options->rounding != ROUND_ZERO;
    operation->constants.word[MIRROR] = options->rounding == ROUND_DOWN ? F32_SIGN : 0;
    operation->constants.word[SUBTRACTS] = action == ACTION_real_sub ? F32_SIGN : 0;
    if (action == ACTION_real_add || action == ACTION_real_sub)
        return BY_FTZ(directed_add);
    if (action == ACTION_real_mul)
        return BY_FTZ(directed_multiply);
    return action == ACTION_real_fma ? BY_FTZ(directed_multiply_add) : NULL;
}

static compute_function *choose_f32(struct operation *operation)
{
    const struct form_options *options = &operation->decoded->options;
    switch (operation->decoded->action) {
    case ACTION_real_add:
        return BY_FTZ(add);
    case ACTION_real_sub:
        return BY_FTZ(subtract);
    case ACTION_real_mul:
        return BY_FTZ(multiply);
    case ACTION_real_fma:
        return BY_FTZ(multiply_add);
    case ACTION_real_div:
        return options->approx && !has_modifier(operation->decoded->signature, MOD_full)
                   ? BY_FTZ(approximate_divide)
                   : BY_FTZ(divide);
    case ACTION_rcp:
        return BY_FTZ(reciprocal);
    case ACTION_sqrt:
        return BY_FTZ(root);
    case ACTION_rsqrt:
        return BY_FTZ(reciprocal_root);
    case ACTION_ex2:
        return BY_FTZ(exponential);
    case ACTION_sin:
    case ACTION_cos:
    case ACTION_lg2:
    case ACTION_tanh:
        return call_library;
    case ACTION_real_abs:
        return BY_FTZ(absolute);
    case ACTION_real_neg:
        return BY_FTZ(negate);
    case ACTION_copysign:
        return BEST(copy_sign_f32);
    case ACTION_real_min:
    case ACTION_real_max:
        return set_extreme_constants(operation) ? BY_FTZ(extreme) : NULL;
    default:
        return NULL;
    }
}

/* The two halves of an .f32x2 are the two words of its storage. */
static void apply_to_pair(const struct operation *operation, const struct ports *ports)
{
    struct ports upper = {.out = {ports->out[0] + 1}};
    for (unsigned i = 0; i < operation->decoded->input_count; i++)
        upper.in[i] = ports->in[i] + 1;
    operation->inner(operation, ports);
    operation->inner(operation, &upper);
}

compute_function *choose_real(struct operation *operation)
{
    const struct decoded *decoded = operation->decoded;
    const struct form_options *options = &decoded->options;
    enum type type = decoded->outputs->type;
    for (unsigned i = 0; i < decoded->input_count; i++)
        if (decoded->inputs[i].type != type)
            return NULL;
    if (options->sat || options->relu)
        return NULL;
    bool is_directed = options->rounding > ROUND_NEAREST;
    if (type == TYPE_f32 || type == TYPE_f32x2) {
        operation->inner = is_directed ? choose_directed(operation) : choose_f32(operation);
        return type == TYPE_f32x2 && operation->inner ? apply_to_pair : operation->inner;
    }
    if (is_directed || options->approx)
        return NULL;
    return type == TYPE_f64 ? choose_f64(decoded->action) : choose_half(operation);
}
