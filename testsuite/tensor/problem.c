#include "testsuite/tensor/problem.h"

#include <math.h>
#include <stdlib.h>

static const struct format {
    const char *name;
    unsigned width, exponent_bits; /* 0 for an integer */
} formats[] = {
    {"f64", 64, 11}, {"f32", 32, 8}, {"tf32", 32, 8}, {"bf16", 16, 8}, {"f16", 16, 5},
    {"e5m2", 8, 5},  {"e4m3", 8, 4}, {"ue4m3", 8, 4}, {"e3m2", 6, 3},  {"e2m3", 6, 2},
    {"e2m1", 4, 2},  {"s32", 32, 0}, {"s8", 8, 0},    {"u8", 8, 0},    {"s4", 4, 0},
    {"u4", 4, 0},    {"b1", 1, 0},
};

static const struct format *format_of(const char *type)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!strcmp(formats[i].name, type))
            return &formats[i];
    abort();
}

unsigned width_of(const char *type)
{
    return format_of(type)->width;
}

uint64_t code_of(const char *type, double value)
{
    if (!strcmp(type, "ue8m0"))
        return 127 + (uint64_t)ilogb(value);
    const struct format *format = format_of(type);
    if (!format->exponent_bits)
        return (uint64_t)(int64_t)value & ((UINT64_C(1) << format->width) - 1);
    if (value == 0)
        return 0;
    int fraction_bits = (int)(format->width - 1 - format->exponent_bits), exponent = ilogb(value);
    int biased = exponent + (1 << (format->exponent_bits - 1)) - 1;
    uint64_t fraction = (uint64_t)ldexp(ldexp(fabs(value), -exponent) - 1, fraction_bits);
    return (uint64_t)(value < 0) << (format->width - 1) | (uint64_t)biased << fraction_bits |
           fraction;
}

uint64_t in_register(const struct matrices *matrices, const char *type, uint64_t code)
{
    return matrices->bits == 8 && width_of(type) == 4 ? code << 2 : code;
}

/* The values that an operand takes, with their codes. */
struct palette {
    unsigned count;
    double value[256];
    uint64_t code[256];
};

static struct palette palette_of(const char *type)
{
    static const double reals[] = {0, 1, -1, 1.5, -1.5, 2, -2, 3};
    const struct format *format = format_of(type);
    struct palette palette = {.count = format->exponent_bits ? 8 : 1u << format->width};
    for (unsigned i = 0; i < palette.count; i++) {
        double lowest = type[0] == 's' ? palette.count / -2.0 : 0;
        palette.value[i] = format->exponent_bits ? reals[i] : lowest + i;
        palette.code[i] = code_of(type, palette.value[i]);
        /* The tensor cores cut these bits off. */
        palette.code[i] |= strcmp(type, "tf32") ? 0 : 0x1fff;
    }
    return palette;
}

/* Chooses a row's indices, and lists the k of each element that it stores. */
static void choose_places(struct matrices *matrices, unsigned row, unsigned *places, uint64_t *seed)
{
    static const uint8_t pairs[] = {0x4, 0xe, 0x8, 0xc, 0x9, 0xd};
    unsigned kept = matrices->bits == 32 ? 1 : matrices->bits == 4 ? 4 : 2;
    for (unsigned i = 0; i < matrices->stored; i++)
        places[i] = i;
    for (unsigned group = 0; matrices->problem.is_sparse && group < matrices->stored / kept;
         group++) {
        uint8_t pair = pairs[test_random(seed) % (kept == 1 ? 2 : COUNT_OF(pairs))];
        unsigned low = pair & 3, high = pair >> 2;
        const unsigned one[] = {pair == 0xe}, two[] = {low, high};
        const unsigned four[] = {2 * low, 2 * low + 1, 2 * high, 2 * high + 1};
        matrices->indices[row][group] = pair;
        for (unsigned i = 0; i < kept; i++)
            *places++ = 2 * kept * group + (kept == 1 ? one : kept == 2 ? two : four)[i];
    }
}

static void choose_line(const struct problem *problem, const struct palette *palette,
                        unsigned count, uint64_t *codes, uint8_t *scales, double *values,
                        uint64_t *seed)
{
    double scale = 1;
    for (unsigned i = 0; i < count; i++) {
        if (problem->scales && i % (count / problem->scales) == 0) {
            scale = ldexp(strcmp(problem->scale_type, "ue4m3") ? 1 : 1.5,
                          (int)(test_random(seed) % 4) - 2);
            *scales++ = (uint8_t)code_of(problem->scale_type, scale);
        }
        uint64_t choice = test_random(seed) % palette->count;
        codes[i] = palette->code[choice];
        values[i] = palette->value[choice] * scale;
    }
}

const struct matrices *pose(struct problem problem)
{
    static struct matrices matrices;
    static double b[MAX_SIDE][MAX_SIDE];
    uint64_t seed = problem.m + 3 * problem.n + 7 * problem.k;
    unsigned width = width_of(problem.a);
    bool is_padded = problem.a[0] == 'e' && problem.scales <= 1;
    const struct palette a_palette = palette_of(problem.a), b_palette = palette_of(problem.b);
    matrices.problem = problem;
    matrices.bits = is_padded ? 8 : width;
    matrices.stored = problem.k / (problem.is_sparse ? 2 : 1);
    for (unsigned column = 0; column < problem.n; column++)
        choose_line(&problem, &b_palette, problem.k, matrices.b[column], matrices.b_scales[column],
                    b[column], &seed);
    for (unsigned row = 0; row < problem.m; row++) {
        double a[MAX_SIDE];
        unsigned places[MAX_SIDE], stored = matrices.stored;
        choose_line(&problem, &a_palette, stored, matrices.a[row], matrices.a_scales[row], a,
                    &seed);
        choose_places(&matrices, row, places, &seed);
        for (unsigned column = 0; column < problem.n; column++) {
            double sum = 0;
            for (unsigned i = 0; i < stored; i++)
                sum += problem.is_xor ? a[i] != b[column][i] : a[i] * b[column][places[i]];
            matrices.product[row][column] = sum;
            matrices.c[row][column] = (double)(test_random(&seed) % 41) - 20;
        }
    }
    return &matrices;
}

void put_metadata(uint32_t lanes[32], const struct matrices *matrices, unsigned first_row,
                  unsigned selector)
{
    bool is_wide = matrices->bits >= 16;
    unsigned groups = matrices->stored * matrices->bits / (is_wide ? 32 : 16);
    for (unsigned row = 0; row < 16; row++)
        for (unsigned group = 0; group < groups; group++) {
            unsigned member = is_wide ? group / 4 : group / 8 * 2 + row / 8;
            unsigned bit = is_wide ? group % 4 * 4 + row / 8 * 16 : group % 8 * 4;
            put_bits(&lanes[row % 8 * 4 + selector * groups / 4 + member], bit, 4,
                     matrices->indices[first_row + row][group]);
        }
}

uint64_t put_shared(uint8_t *shared, unsigned start, struct shared_layout layout,
                    const struct matrices *matrices, bool is_b, unsigned first, unsigned count)
{
    unsigned k_count = is_b ? matrices->problem.k : matrices->stored;
    unsigned width = width_of(is_b ? matrices->problem.b : matrices->problem.a);
    unsigned per_chunk = 128 / matrices->bits, per_span = per_chunk * layout.span / 16;
    unsigned atom_lines = layout.has_wide_atoms ? 4 : 8, atom = atom_lines * layout.span;
    unsigned lines = layout.is_transposed ? k_count : count;
    unsigned next_span = (lines + atom_lines - 1) / atom_lines * atom;
    start += layout.skew * 128;
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < k_count; k++) {
            unsigned line = layout.is_transposed ? k : i, along = layout.is_transposed ? i : k;
            unsigned at = along / per_span * next_span + line * layout.span +
                          along % per_span / per_chunk * 16;
            at ^= layout.has_wide_atoms ? (at >> 7 & 3) << 5 : (at >> 7) % (layout.span / 16) << 4;
            put_bits(shared + start + at, along % per_chunk * width, width,
                     (is_b ? matrices->b : matrices->a)[first + i][k]);
        }
    bool is_swapped = layout.is_transposed && layout.span == 16;
    uint64_t leading = is_swapped ? atom : next_span, stride = is_swapped ? next_span : atom;
    return start / 16 | leading / 16 << 16 | stride / 16 << 32 | (uint64_t)layout.skew << 49;
}
