#include "testsuite/sem/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct reference_format formats[] = {
    {"f64", 11, 52, DBL_MAX, true, true},     {"f32", 8, 23, FLT_MAX, true, true},
    {"tf32", 8, 10, 0x1.ffcp127, true, true}, {"bf16", 8, 7, 0x1.fep127, true, true},
    {"f16", 5, 10, 65504, true, true},        {"e5m2", 5, 2, 57344, true, true},
    {"e4m3", 4, 3, 448, false, true},         {"e3m2", 3, 2, 28, false, false},
    {"e2m3", 2, 3, 7.5, false, false},        {"e2m1", 2, 1, 6, false, false},
    {"ue8m0", 8, 0, 0x1p127, false, true},    {"ue4m3", 4, 3, 448, false, true},
    {"ue5m3", 5, 3, 114688, false, true},
};

static struct reference_type read_name(enum type whole)
{
    const char *name = type_name(whole) + 1, *times = strchr(name, 'x');
    unsigned count = times ? (unsigned)strtoul(times + 1, NULL, 10) : 1;
    unsigned stride = type_bits(whole) / count;
    struct reference_type type = {count, stride, stride, .is_signed = name[0] == 's'};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (!strncmp(name, formats[i].name, strlen(formats[i].name)))
            type.format = &formats[i];
    return type;
}

const struct reference_type *reference_type(enum type type)
{
    static struct reference_type types[TYPE_COUNT];
    if (!types[type].count)
        types[type] = read_name(type);
    return &types[type];
}

uint64_t sign_of_format(const struct reference_format *format)
{
    return UINT64_C(1) << format->exponent_bits << format->fraction_bits;
}

bool format_has_sign(const struct reference_format *format)
{
    return format->name[0] != 'u';
}

double code_magnitude(const struct reference_format *format, uint64_t code)
{
    int bias = (1 << format->exponent_bits) / 2 - 1, field = (int)(code >> format->fraction_bits);
    double one = (double)(UINT64_C(1) << format->fraction_bits);
    double fraction = (double)(code % (uint64_t)one) / one;
    if (field || !format->fraction_bits)
        return ldexp(1 + fraction, field - bias);
    return ldexp(fraction, 1 - bias);
}

double code_value(const struct reference_format *format, uint64_t code)
{
    uint64_t sign = sign_of_format(format);
    double size = code_magnitude(format, code % sign);
    if (size > format->largest)
        size = format->has_infinity && code % (UINT64_C(1) << format->fraction_bits) == 0 ? INFINITY
                                                                                          : NAN;
    return code & sign && format_has_sign(format) ? -size : size;
}
