#include "testsuite/sem/oracle.h"

#include <string.h>

static bool is_named(const struct trial *trial, const char *start)
{
    return !strncmp(opcode_name(trial->opcode), start, strlen(start));
}

/* Rounded down. */
static int128 halved(int128 value, int128 times)
{
    for (int128 i = 0; i < times; i++)
        value = (value - (value & 1)) / 2;
    return value;
}

static int128 operate(const struct trial *trial, int128 a, int128 b)
{
    int128 count = says(trial, MOD_wrap) ? b % 32 : b > 32 ? 32 : b;
    if (is_named(trial, "vshl"))
        return a * power_of_two((unsigned)count);
    if (is_named(trial, "vshr"))
        return halved(a, count);
    if (is_named(trial, "vset"))
        return comparison_holds(trial, (a > b) - (a < b), false);
    int128 low = a < b ? a : b, high = a + b - low;
    return is_named(trial, "vadd")    ? a + b
           : is_named(trial, "vsub")  ? a - b
           : is_named(trial, "vavrg") ? (a + b) / 2 + (a + b) % 2
           : is_named(trial, "vmin")  ? low
           : is_named(trial, "vmax")  ? high
                                      : high - low;
}

/* vset has no type for its result, which is unsigned. Operand 0 is the result. */
static bool is_signed(const struct trial *trial, unsigned operand)
{
    if (is_named(trial, "vset"))
        return operand && written_type(trial, operand - 1)->is_signed;
    return written_type(trial, operand)->is_signed;
}

static int128 scalar_source(const struct trial *trial, unsigned input)
{
    const struct term *term = &trial->decoded->inputs[input];
    return part(trial->in[input], term->selector, term->selector_bits ? term->selector_bits : 32,
                is_signed(trial, input + 1));
}

static int128 limited(const struct trial *trial, int128 value, unsigned bits)
{
    return says(trial, MOD_sat) ? clamped(value, bits, is_signed(trial, 0)) : value;
}

static int128 replaced(int128 whole, unsigned index, unsigned bits, int128 value)
{
    return whole ^ (int128)placed(part((uint128)whole, index, bits, false) ^ value, index, bits);
}

static int128 multiply_add(const struct trial *trial)
{
    const struct term *terms = trial->decoded->inputs;
    int sign = terms[0].is_negated == terms[1].is_negated ? 1 : -1;
    bool ends_signed =
        is_signed(trial, 1) || is_signed(trial, 2) || sign < 0 || terms[2].is_negated;
    int128 total = sign * scalar_source(trial, 0) * scalar_source(trial, 1) + says(trial, MOD_po) +
                   (terms[2].is_negated ? -1 : 1) * part(trial->in[2], 0, 32, ends_signed);
    total = halved(total, 7 * says(trial, MOD_shr7) + 15 * says(trial, MOD_shr15));
    return says(trial, MOD_sat) ? clamped(total, 32, ends_signed) : total;
}

static int128 scalar(const struct trial *trial)
{
    const struct term *result = trial->decoded->outputs;
    int128 value = operate(trial, scalar_source(trial, 0), scalar_source(trial, 1));
    int128 c = part(trial->in[2], 0, 32, is_signed(trial, 0));
    if (result->selector_bits)
        return replaced(c, result->selector, result->selector_bits,
                        limited(trial, value, result->selector_bits));
    value = limited(trial, value, 32);
    if (value < 0 && !is_signed(trial, 0))
        value += power_of_two(80);
    if ((says(trial, MOD_min) && c < value) || (says(trial, MOD_max) && c > value))
        return c;
    return says(trial, MOD_add) ? value + c : value;
}

static int128 simd(const struct trial *trial, unsigned count)
{
    static const unsigned defaults[2][3] = {{0x10, 0x10, 0x32}, {0x3210, 0x3210, 0x7654}};
    const struct term *terms[] = {trial->decoded->outputs, trial->decoded->inputs,
                                  trial->decoded->inputs + 1};
    unsigned lists[3], bits = 32 / count;
    for (unsigned i = 0; i < 3; i++)
        lists[i] = terms[i]->selector_count ? terms[i]->selector : defaults[count == 4][i];
    int128 result = (int128)trial->in[2];
    for (unsigned i = 0; i < (terms[0]->selector_count ? terms[0]->selector_count : count); i++) {
        unsigned place = (unsigned)part(lists[0], i, 4, false);
        int128 in[2];
        for (unsigned j = 0; j < 2; j++)
            in[j] =
                part(trial->in[1] << 32 | trial->in[0],
                     (unsigned)part(lists[j + 1], place, 4, false), bits, is_signed(trial, j + 1));
        int128 value = limited(trial, operate(trial, in[0], in[1]), bits);
        result = says(trial, MOD_add) ? result + value : replaced(result, place, bits, value);
    }
    return result;
}

void expect_video(struct trial *trial)
{
    const char *name = opcode_name(trial->opcode);
    char last = name[strlen(name) - 1];
    int128 result = trial->opcode == OP_vmad ? multiply_add(trial)
                    : last == '2'            ? simd(trial, 2)
                    : last == '4'            ? simd(trial, 4)
                                             : scalar(trial);
    trial->out[0] = placed(result, 0, 32);
}
