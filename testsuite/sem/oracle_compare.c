#include "testsuite/sem/oracle.h"

#include <math.h>

bool comparison_holds(const struct trial *trial, int order, bool is_unordered)
{
    const struct {
        enum modifier ordered, unordered, alias;
        bool holds;
    } relations[] = {
        {MOD_eq, MOD_equ, MOD_eq, order == 0}, {MOD_ne, MOD_neu, MOD_ne, order != 0},
        {MOD_lt, MOD_ltu, MOD_lo, order < 0},  {MOD_le, MOD_leu, MOD_ls, order <= 0},
        {MOD_gt, MOD_gtu, MOD_hi, order > 0},  {MOD_ge, MOD_geu, MOD_hs, order >= 0},
    };
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (says(trial, relations[i].unordered))
            return is_unordered || relations[i].holds;
        if (says(trial, relations[i].ordered) || says(trial, relations[i].alias))
            return !is_unordered && relations[i].holds;
    }
    return says(trial, MOD_nan) == is_unordered;
}

static bool is_subnormal(const struct reference_format *format, double value)
{
    return value != 0 && fabs(value) < code_magnitude(format, UINT64_C(1) << format->fraction_bits);
}

static double real_input(const struct trial *trial, unsigned input, unsigned index)
{
    const struct reference_type *type = reference_type(trial->decoded->inputs[input].type);
    double value =
        code_value(type->format, (uint64_t)part(trial->in[input], index, type->bits, false));
    return says(trial, MOD_ftz) && is_subnormal(type->format, value) ? 0 : value;
}

static bool answer(const struct trial *trial, unsigned index)
{
    const struct reference_type *type = reference_type(trial->decoded->inputs->type);
    if (type->format) {
        double a = real_input(trial, 0, index), b = real_input(trial, 1, index);
        return comparison_holds(trial, (a > b) - (a < b), isnan(a) || isnan(b));
    }
    int128 a = part(trial->in[0], index, type->bits, type->is_signed);
    int128 b = part(trial->in[1], index, type->bits, type->is_signed);
    return comparison_holds(trial, (a > b) - (a < b), false);
}

static bool combined(const struct trial *trial, bool truth)
{
    bool c = trial->in[2];
    return says(trial, MOD_and)   ? truth && c
           : says(trial, MOD_or)  ? truth || c
           : says(trial, MOD_xor) ? truth != c
                                  : truth;
}

static bool is_in_class(const struct trial *trial)
{
    double a = real_input(trial, 0, 0);
    enum modifier class = isnan(a)                                          ? MOD_notanumber
                          : isinf(a)                                        ? MOD_infinite
                          : is_subnormal(written_type(trial, 0)->format, a) ? MOD_subnormal
                                                                            : MOD_normal;
    return says(trial, class) || (says(trial, MOD_number) && !isnan(a)) ||
           (says(trial, MOD_finite) && isfinite(a));
}

static void expect_set(struct trial *trial, unsigned count)
{
    const struct reference_format *format = written_type(trial, 0)->format;
    int128 truth =
        format ? (power_of_two(format->exponent_bits - 1) - 1) << format->fraction_bits : -1;
    for (unsigned i = 0; i < count; i++)
        if (combined(trial, answer(trial, i)))
            trial->out[0] |= placed(truth, i, type_bits(trial->decoded->outputs->type) / count);
}

void expect_comparison(struct trial *trial)
{
    unsigned count = reference_type(trial->decoded->inputs->type)->count;
    if (trial->opcode == OP_set) {
        expect_set(trial, count);
    } else if (trial->opcode == OP_setp) {
        trial->out[0] = combined(trial, answer(trial, 0));
        trial->out[1] = combined(trial, count == 2 ? answer(trial, 1) : !answer(trial, 0));
    } else if (trial->opcode == OP_testp) {
        trial->out[0] = is_in_class(trial);
    } else if (trial->opcode == OP_selp) {
        trial->out[0] = trial->in[!trial->in[2]];
    } else {
        bool is_first = written_type(trial, 1)->format ? real_input(trial, 2, 0) >= 0
                                                       : trial->in[2] <= INT32_MAX;
        trial->out[0] = trial->in[!is_first];
    }
}
