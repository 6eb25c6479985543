#include "testsuite/sem/oracle.h"

#include <math.h>
#include <mpfr.h>

/* A sum of a product of doubles and a double is exact in the first. No quotient or root comes so
 * near to a tie that the second cannot tell. */
enum { EXACT_BITS = 3300, AMPLE_BITS = 256 };

static mpfr_rnd_t direction(const struct trial *trial)
{
    return says(trial, MOD_rz) || says(trial, MOD_rzi)   ? MPFR_RNDZ
           : says(trial, MOD_rm) || says(trial, MOD_rmi) ? MPFR_RNDD
           : says(trial, MOD_rp) || says(trial, MOD_rpi) ? MPFR_RNDU
           : says(trial, MOD_rna)                        ? MPFR_RNDNA
                                                         : MPFR_RNDN;
}

static bool is_format(const struct reference_format *format, enum type type)
{
    return format == reference_type(type)->format;
}

/* The last code whose magnitude is not above that of x, or 0. */
static uint64_t code_below(const struct reference_format *format, mpfr_srcptr x)
{
    double size = fabs(mpfr_get_d(x, MPFR_RNDZ));
    uint64_t code = 0;
    for (uint64_t step = sign_of_format(format) / 2; step; step /= 2)
        code += code_magnitude(format, code + step) <= size ? step : 0;
    return code;
}

struct target_rule {
    mpfr_rnd_t direction;
    bool satfinite;
    int random; /* in 65536ths of a last place, or -1 */
};

static bool takes_next_code(const struct reference_format *format, mpfr_srcptr x, uint64_t code,
                            struct target_rule rule)
{
    double low = code_magnitude(format, code), high = code_magnitude(format, code + 1);
    int sign = mpfr_signbit(x) && format_has_sign(format) ? -1 : 1, side = mpfr_signbit(x) ? -1 : 1;
    if (rule.random >= 0)
        return side * mpfr_cmp_d(x, side * (high - (high - low) * rule.random / 65536)) >= 0;
    int past_middle = side * mpfr_cmp_d(x, side * (low + high) / 2);
    if (rule.direction == MPFR_RNDN || rule.direction == MPFR_RNDNA)
        return past_middle > 0 || (!past_middle && (code % 2 || rule.direction == MPFR_RNDNA));
    return rule.direction == (sign < 0 ? MPFR_RNDD : MPFR_RNDU) &&
           side * mpfr_cmp_d(x, side * low) > 0;
}

static uint64_t encode(const struct reference_format *format, mpfr_srcptr x,
                       struct target_rule rule)
{
    uint64_t top = sign_of_format(format),
             sign = mpfr_signbit(x) && format_has_sign(format) ? top : 0;
    if (mpfr_nan_p(x))
        return top - 1;
    if (is_format(format, TYPE_f64)) {
        union {
            double value;
            uint64_t bits;
        } result = {mpfr_get_d(x, rule.direction)};
        return result.bits;
    }
    uint64_t code = code_below(format, x);
    code += takes_next_code(format, x, code, rule);
    if (code_magnitude(format, code) <= format->largest)
        return sign | code;
    MPFR_DECL_INIT(largest, 53);
    mpfr_set_d(largest, format->largest, MPFR_RNDN);
    bool is_inward =
        rule.direction == MPFR_RNDZ || rule.direction == (sign ? MPFR_RNDU : MPFR_RNDD);
    if (rule.satfinite || !format->has_nan || (is_inward && !mpfr_inf_p(x)))
        return sign | code_below(format, largest);
    return format->has_infinity ? sign | (code_below(format, largest) + 1) : top - 1;
}

static uint64_t without_subnormal(const struct reference_format *format, uint64_t code)
{
    uint64_t sign = sign_of_format(format);
    return code % sign >> format->fraction_bits ? code : code & sign;
}

static uint64_t result_code(const struct trial *trial, const struct reference_format *format,
                            mpfr_ptr x, struct target_rule rule)
{
    bool is_negative = !mpfr_nan_p(x) && mpfr_signbit(x);
    if (says(trial, MOD_sat) && (mpfr_nan_p(x) || mpfr_cmp_ui(x, 1) > 0))
        mpfr_set_ui(x, !mpfr_nan_p(x), MPFR_RNDN);
    if (is_negative && (says(trial, MOD_sat) || says(trial, MOD_relu)))
        return 0;
    uint64_t code = encode(format, x, rule);
    return says(trial, MOD_pzo) && code == sign_of_format(format) ? 0 : code;
}

static uint64_t element_code(const struct trial *trial, unsigned input, unsigned index)
{
    const struct reference_type *type = reference_type(trial->decoded->inputs[input].type);
    return (uint64_t)part(trial->in[input], index, type->stride, false);
}

static bool is_coarse(const struct trial *trial)
{
    return says(trial, MOD_f64) && says(trial, MOD_ftz);
}

static double operand(const struct trial *trial, unsigned input, unsigned index)
{
    const struct reference_type *type = reference_type(trial->decoded->inputs[input].type);
    const struct reference_type *result = written_type(trial, 0);
    uint64_t code = element_code(trial, input, index);
    code -= is_coarse(trial) ? (uint32_t)code : 0;
    double value = code_value(type->format,
                              says(trial, MOD_ftz) ? without_subnormal(type->format, code) : code);
    if (type->bits != 16 || result->bits != 16 || type->format == result->format)
        return value;
    MPFR_DECL_INIT(x, 53);
    mpfr_set_d(x, value, MPFR_RNDN);
    return code_value(result->format,
                      encode(result->format, x, (struct target_rule){MPFR_RNDN, false, -1}));
}

static void take_extreme(const struct trial *trial, unsigned index, mpfr_ptr d, mpfr_t *in)
{
    uint64_t signs = element_code(trial, 0, index) ^ element_code(trial, 1, index);
    bool is_negative = signs >= sign_of_format(written_type(trial, 0)->format), has_nan = false;
    mpfr_set_nan(d);
    for (unsigned i = 0; i < trial->decoded->input_count; i++) {
        has_nan |= mpfr_nan_p(in[i]);
        if (says(trial, MOD_abs))
            mpfr_abs(in[i], in[i], MPFR_RNDN);
        (trial->opcode == OP_min ? mpfr_min : mpfr_max)(d, d, in[i], MPFR_RNDN);
    }
    if (says(trial, MOD_xorsign))
        mpfr_setsign(d, d, is_negative, MPFR_RNDN);
    if (has_nan && says(trial, MOD_NaN))
        mpfr_set_nan(d);
}

static void evaluate_function(enum opcode opcode, mpfr_ptr d, mpfr_srcptr a)
{
    static int (*const functions[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        [OP_abs] = mpfr_abs,    [OP_neg] = mpfr_neg,   [OP_rcp] = mpfr_set, [OP_sqrt] = mpfr_sqrt,
        [OP_rsqrt] = mpfr_sqrt, [OP_sin] = mpfr_sin,   [OP_cos] = mpfr_cos, [OP_lg2] = mpfr_log2,
        [OP_ex2] = mpfr_exp2,   [OP_tanh] = mpfr_tanh,
    };
    functions[opcode](d, a, MPFR_RNDN);
    if (opcode == OP_rcp || opcode == OP_rsqrt)
        mpfr_ui_div(d, 1, d, MPFR_RNDN);
}

static void evaluate(const struct trial *trial, unsigned index, mpfr_ptr d, mpfr_t *in)
{
    MPFR_DECL_INIT(rounded, AMPLE_BITS);
    switch (trial->opcode) {
    case OP_add:
        mpfr_add(d, in[0], in[1], direction(trial));
        return;
    case OP_sub:
        mpfr_sub(d, in[0], in[1], direction(trial));
        return;
    case OP_mul:
        mpfr_mul(d, in[0], in[1], direction(trial));
        return;
    case OP_fma:
    case OP_mad:
        mpfr_fma(d, in[0], in[1], in[2], direction(trial));
        return;
    case OP_min:
    case OP_max:
        take_extreme(trial, index, d, in);
        return;
    case OP_div:
        if (says(trial, MOD_approx) && fabs(mpfr_get_d(in[1], MPFR_RNDN)) > 0x1p126)
            mpfr_set_inf(in[1], mpfr_signbit(in[1]) ? -1 : 1);
        mpfr_div(rounded, in[0], in[1], MPFR_RNDN);
        break;
    default:
        evaluate_function(trial->opcode, rounded, in[0]);
    }
    mpfr_set(d, rounded, MPFR_RNDN);
}

static uint64_t double_nan(const struct trial *trial)
{
    if (is_coarse(trial))
        return UINT64_C(0x7fffffff00000000);
    if (trial->opcode == OP_abs || trial->opcode == OP_neg)
        return (uint64_t)trial->in[0];
    for (unsigned i = 0; i < trial->decoded->input_count; i++)
        if (isnan(operand(trial, i, 0)))
            return (uint64_t)trial->in[i] | UINT64_C(0x0008000000000000);
    return UINT64_C(0xfff8000000000000);
}

static uint64_t real_element(const struct trial *trial, unsigned index)
{
    const struct reference_type *type = written_type(trial, 0);
    for (unsigned i = 0; i < 2 && says(trial, MOD_oob); i++)
        if (element_code(trial, i, index) % 0x8000 == OUT_OF_BOUNDS_NAN)
            return 0;
    MPFR_DECL_INIT(d, EXACT_BITS);
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(c, 53);
    mpfr_t in[] = {{*a}, {*b}, {*c}};
    for (unsigned i = 0; i < trial->decoded->input_count; i++)
        mpfr_set_d(in[i], operand(trial, i, index), MPFR_RNDN);
    evaluate(trial, index, d, in);
    if (type->bits == 64 && mpfr_nan_p(d))
        return double_nan(trial);
    if (is_coarse(trial))
        mpfr_prec_round(d, 21, MPFR_RNDN);
    bool narrows = type->bits == 16 && says(trial, MOD_f32x2);
    struct target_rule rule = {narrows ? MPFR_RNDZ : direction(trial), says(trial, MOD_satfinite),
                               -1};
    uint64_t code = result_code(trial, type->format, d, rule);
    return says(trial, MOD_ftz) ? without_subnormal(type->format, code) : code;
}

void expect_real(struct trial *trial)
{
    const struct reference_type *type = written_type(trial, 0);
    if (trial->opcode == OP_copysign) {
        uint64_t sign = sign_of_format(type->format);
        trial->out[0] = trial->in[0] / sign * sign + trial->in[1] % sign;
        return;
    }
    for (unsigned i = 0; i < type->count; i++)
        trial->out[0] |= placed(real_element(trial, i), i, type->stride);
    enum opcode opcode = trial->opcode;
    if (opcode == OP_ex2 || opcode == OP_sin || opcode == OP_cos || opcode == OP_lg2 ||
        opcode == OP_tanh || opcode == OP_rsqrt)
        trial->tolerance = type->bits > 16 && !is_coarse(trial);
}

static int random_share(const struct trial *trial, unsigned index)
{
    uint128 bits = trial->in[trial->decoded->input_count - 1];
    if (!says(trial, MOD_rs))
        return -1;
    if (written_type(trial, 0)->count == 2)
        return (int)part(bits, index, 16, false) * (says(trial, MOD_f16x2) ? 8 : 1) % 65536;
    int share = 0;
    for (unsigned i = 0; i < 16; i++) {
        unsigned place =
            says(trial, MOD_e2m1x4) ? i / 8 * 16 + index / 2 * 8 + i % 8 : index / 2 * 16 + i;
        share |= (int)part(bits, place, 1, false) << (index % 2 ? 15 - i : i);
    }
    return share;
}

/* Gives the source's code, for the payload of a NaN. */
static uint64_t load_source(const struct trial *trial, unsigned index, mpfr_ptr x)
{
    const struct reference_type *to = written_type(trial, 0), *from = written_type(trial, 1);
    int128 code = from->count > 1
                      ? part(trial->in[0], index, from->stride, from->is_signed)
                      : part(trial->in[to->count - 1 - index], 0, from->bits, from->is_signed);
    bool has_one_scale = says(trial, MOD_scaled_n1_ue8m0);
    if (has_one_scale || (says(trial, MOD_ftz) && is_format(from->format, TYPE_f32) &&
                          !is_format(to->format, TYPE_f16)))
        code = without_subnormal(from->format, (uint64_t)code);
    if (from->format)
        mpfr_set_d(x, code_value(from->format, (uint64_t)code), MPFR_RNDN);
    else if (from->is_signed)
        mpfr_set_sj_2exp(x, (intmax_t)code, from->count == 2 ? -6 : 0, MPFR_RNDN);
    else
        mpfr_set_uj(x, (uintmax_t)code, MPFR_RNDN);
    if (has_one_scale || says(trial, MOD_scaled_n2_ue8m0)) {
        int scale = (int)part(trial->in[trial->decoded->input_count - 1], has_one_scale ? 0 : index,
                              8, false);
        mpfr_mul_2si(x, x, to->bits == 16 ? scale - 127 : 127 - scale, MPFR_RNDN);
        if (scale == 255)
            mpfr_set_nan(x);
    }
    return (uint64_t)code;
}

static int128 whole_number(const struct trial *trial, mpfr_ptr x)
{
    const struct reference_type *to = written_type(trial, 0), *from = written_type(trial, 1);
    bool is_fixed_point = to->count == 2;
    if (mpfr_nan_p(x))
        return is_fixed_point                       ? 127
               : from->bits == 64 || to->bits == 64 ? power_of_two(to->bits - 1)
                                                    : 0;
    mpfr_mul_2si(x, x, is_fixed_point ? 6 : 0, MPFR_RNDN);
    mpfr_rint(x, x, direction(trial));
    int128 number = mpfr_sgn(x) > 0 ? (int128)mpfr_get_uj(x, MPFR_RNDN) : mpfr_get_sj(x, MPFR_RNDN);
    if (number < 0 && says(trial, MOD_relu))
        return 0;
    return from->format || says(trial, MOD_sat) ? clamped(number, to->bits, to->is_signed) : number;
}

static int128 nan_with_payload(const struct reference_format *to,
                               const struct reference_format *from, uint64_t code)
{
    int128 payload =
        part(code, 0, from->fraction_bits, false) << to->fraction_bits >> from->fraction_bits;
    int128 head = (code / sign_of_format(from) + 1) * power_of_two(to->exponent_bits) - 1;
    return head << to->fraction_bits | power_of_two(to->fraction_bits - 1) | payload;
}

static int128 converted(const struct trial *trial, unsigned index)
{
    const struct reference_type *to = written_type(trial, 0), *from = written_type(trial, 1);
    MPFR_DECL_INIT(x, 64);
    uint64_t source = load_source(trial, index, x);
    if (!to->format)
        return whole_number(trial, x);
    if (mpfr_nan_p(x) && says(trial, MOD_f64) && !says(trial, MOD_sat))
        return nan_with_payload(to->format, from->format, source);
    if (mpfr_nan_p(x) && is_format(to->format, TYPE_f32) && says(trial, MOD_bf16) &&
        !says(trial, MOD_ftz))
        return source << 16;
    if (says(trial, MOD_rni) || says(trial, MOD_rzi) || says(trial, MOD_rmi) ||
        says(trial, MOD_rpi))
        mpfr_rint(x, x, direction(trial));
    struct target_rule rule = {direction(trial), says(trial, MOD_satfinite),
                               random_share(trial, index)};
    uint64_t code = result_code(trial, to->format, x, rule);
    if (says(trial, MOD_ftz) && is_format(to->format, TYPE_f32))
        return without_subnormal(to->format, code);
    return says(trial, MOD_tf32) ? code << 13 : code;
}

void expect_conversion(struct trial *trial)
{
    const struct reference_type *to = written_type(trial, 0);
    if (!says(trial, MOD_pack)) {
        for (unsigned i = 0; i < to->count; i++)
            trial->out[0] |= placed(converted(trial, i), i, to->stride);
        return;
    }
    for (unsigned i = 0; i < 2; i++)
        trial->out[0] |= placed(
            clamped(part(trial->in[1 - i], 0, 32, true), to->bits, to->is_signed), i, to->bits);
    trial->out[0] |= (uint32_t)(trial->in[2] << 2 * to->bits);
}
