/* Every conversion that --convert writes, bit for bit against the host's C conversions under the
 * same rounding mode. A long double holds every source exactly. */
#include "testsuite/gen/machine.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { RANDOM_INPUTS = 2000 };

static struct {
    size_t count;
    uint64_t bits[MAX_INPUTS];
    long double values[MAX_INPUTS];
} inputs;

/* The positive 16-bit floats in order. In infinity's place stands the next power of two. */
struct ladder {
    unsigned top;
    double steps[1 << 15];
};

static struct ladder f16_ladder = {0x7c00, {0}}, bf16_ladder = {0x7f80, {0}};

static void build_ladder(struct ladder *ladder, int precision, int lowest)
{
    for (unsigned i = 1; i <= ladder->top; i++) {
        int field = (int)(i - 1) >> precision;
        ladder->steps[i] = ladder->steps[i - 1] + ldexp(1, lowest + (field ? field - 1 : 0));
    }
}

static const struct ladder *ladder_of(enum type type)
{
    return type == TYPE_f16 ? &f16_ladder : &bf16_ladder;
}

static bool is_real(enum type type)
{
    return type != TYPE_pred && !type_is_integer(type);
}

static uint64_t mask_of(enum type type)
{
    return UINT64_MAX >> (64 - type_bits(type));
}

static long double value_of(uint64_t bits, enum type type)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } twice = {bits};
    bits &= mask_of(type);
    if (type == TYPE_f32 || type == TYPE_f64)
        return type == TYPE_f32 ? single.value : twice.value;
    if (is_real(type)) {
        const struct ladder *ladder = ladder_of(type);
        unsigned step = bits & 0x7fff;
        double size = step > ladder->top    ? NAN
                      : step == ladder->top ? INFINITY
                                            : ladder->steps[step];
        return bits >> 15 ? -size : size;
    }
    bool is_negative = type_class(type) == CLASS_SIGNED && bits > mask_of(type) / 2;
    return is_negative ? -(long double)(-bits & mask_of(type)) : (long double)bits;
}

/* C has no portable 16-bit floats, so this searches for the two neighbours and picks one. */
static uint64_t climb(const struct ladder *ladder, long double value, enum rounding rounding)
{
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    long double size = fabsl(value);
    if (!isfinite(size))
        return isnan(size) ? 0x7fff : sign | ladder->top;
    unsigned below = 0;
    for (unsigned stride = 1 << 14; stride; stride /= 2)
        if (below + stride < ladder->top && ladder->steps[below + stride] <= size)
            below += stride;
    double middle = (ladder->steps[below] + ladder->steps[below + 1]) / 2;
    if (rounding <= ROUND_NEAREST)
        return sign | (below + (size > middle || (size == middle && below % 2)));
    return sign |
           (below + (size > ladder->steps[below] && rounding == (sign ? ROUND_DOWN : ROUND_UP)));
}

/* The volatiles keep the compiler from converting before the rounding mode is set. */
static uint64_t real_bits(long double value, enum type type, enum rounding rounding)
{
    volatile long double source = value;
    if (type_bits(type) == 16)
        return climb(ladder_of(type), value, rounding);
    volatile union {
        float single;
        uint32_t word;
        double twice;
        uint64_t bits;
    } result;
    if (type == TYPE_f32) {
        result.single = (float)source;
        return result.word;
    }
    result.twice = (double)source;
    return result.bits;
}

/* As the function's result holds it: extended to at least 32 bits. */
static uint64_t integer_bits(long double value, enum type type)
{
    uint64_t bits = (value < 0 ? -(uint64_t)-value : (uint64_t)value) & mask_of(type);
    if (type_class(type) == CLASS_SIGNED && bits > mask_of(type) / 2)
        bits |= UINT32_MAX & ~mask_of(type);
    return bits;
}

static bool is_right(const struct conversion *conversion, long double value, uint64_t result)
{
    enum type to = conversion->to;
    if (to == TYPE_pred)
        return result == (bool)value;
    if (is_real(to) && conversion->saturate && !(value > 0))
        return value_of(result, to) == 0; /* the ISA leaves the sign of this zero open */
    if (is_real(to) && isnan(value))
        return isnan(value_of(result, to));
    if (is_real(to))
        return result ==
               real_bits(conversion->saturate && value > 1 ? 1 : value, to, conversion->rounding);
    if (isnan(value))
        return !conversion->saturate || !result;
    if (is_real(conversion->from) || conversion->saturate) {
        long double highest = (long double)(mask_of(to) >> (type_class(to) == CLASS_SIGNED));
        long double lowest = type_class(to) == CLASS_SIGNED ? -highest - 1 : 0;
        value = rintl(value < lowest ? lowest : value > highest ? highest : value);
    }
    return result == integer_bits(value, to);
}

static void add_input(uint64_t bits, enum type type, uint64_t *seed)
{
    inputs.values[inputs.count] = value_of(bits, type);
    inputs.bits[inputs.count++] = (bits & mask_of(type)) | (test_random(seed) & ~mask_of(type));
}

/* Around each power of two: the ties of every narrower format, and their nearest neighbours. */
static void add_edges(enum type type, uint64_t *seed)
{
    static const int exponents[] = {-1074, -1022, -150, -149, -134, -133, -127, -126, -25, -24,
                                    -15,   -14,   -1,   0,    1,    6,    7,    8,    11,  14,
                                    15,    16,    23,   24,   25,   30,   31,   32,   52,  53,
                                    54,    62,    63,   64,   127,  128,  1023, 1024};
    static const int places[] = {0, 1, 2, 7, 8, 9, 11, 12, 16, 24, 25, 32, 53, 54};
    static const int multiples[] = {-1, 0, 1, 3};
    for (size_t e = 0; e < COUNT_OF(exponents); e++) {
        for (size_t i = 0; i < COUNT_OF(places) * COUNT_OF(multiples); i++) {
            long double step =
                ldexpl(multiples[i % COUNT_OF(multiples)], -places[i / COUNT_OF(multiples)]);
            long double value = ldexpl(1 + step, exponents[e]);
            if (!is_real(type) && (value < 1 || value >= ldexpl(1, (int)type_bits(type))))
                continue;
            uint64_t bits = is_real(type) ? real_bits(value, type, ROUND_NEAREST) : (uint64_t)value;
            for (uint64_t near = bits - 1; near != bits + 2; near++) {
                add_input(near, type, seed);
                add_input(is_real(type) ? near ^ (mask_of(type) / 2 + 1) : -near, type, seed);
            }
        }
    }
}

/* What lies above a narrow source in its parameter is garbage. */
static void choose_inputs(enum type type)
{
    uint64_t seed = type;
    inputs.count = 0;
    if (type_bits(type) <= 16) {
        for (uint64_t bits = 0; bits <= mask_of(type); bits++)
            add_input(bits, type, &seed);
        return;
    }
    add_edges(type, &seed);
    for (int i = 0; i < RANDOM_INPUTS; i++) {
        uint64_t bits = test_random(&seed);
        if (i % 2)
            bits >>= test_random(&seed) % 64;
        if (i % 2 && is_real(type))
            bits = real_bits((i & 2 ? -0.125L : 0.125L) * (long double)bits, type, ROUND_NEAREST);
        add_input(bits, type, &seed);
    }
}

static void check_values(const struct conversion *conversion, const struct target *target)
{
    static uint64_t results[MAX_INPUTS];
    static const int modes[] = {FE_TONEAREST, FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    machine_map(inputs.bits, results, inputs.count);
    fesetround(conversion->rounding || is_real(conversion->to) ? modes[conversion->rounding]
                                                               : FE_TOWARDZERO);
    size_t i = 0;
    while (i < inputs.count && is_right(conversion, inputs.values[i], results[i]))
        i++;
    fesetround(FE_TONEAREST);
    if (i < inputs.count)
        printf("%s to %s, rounding %d, saturate %d, %s: %#" PRIx64 " gave %#" PRIx64 "\n",
               type_name(conversion->from), type_name(conversion->to), conversion->rounding,
               conversion->saturate, target->name, inputs.bits[i], results[i]);
    CU_ASSERT(inputs.count > 0 && i == inputs.count);
}

/* Two conversions of one pair that have the same mnemonics are the same code. */
static uint32_t fingerprint(struct unit *unit, const struct module *module)
{
    const struct function *function = module->items.items[module->items.count - 1].function;
    struct buffer text = {.job = unit->job};
    for (uint32_t i = 0; i < function->statement_count; i++)
        if (function->statements[i].kind == STATEMENT_INSTRUCTION)
            buffer_puts(&text, function->statements[i].instruction.signature->mnemonic);
    return intern(&unit->names, text.text, text.length);
}

static void check_on_each_target(struct unit *unit, const struct conversion *conversion)
{
    static const char *const names[] = {"sm_52", "sm_75", "sm_80", "sm_90"};
    uint32_t previous = 0;
    for (size_t i = 0; i < COUNT_OF(names) && machine_runs(target_named(names[i])); i++) {
        const struct module *module = gen_conversion(unit, conversion, target_named(names[i]));
        if (!module)
            job_abort(unit->job, JOB_LIMIT, "%s", unit->diagnostics.shown.items[0]->message);
        if (fingerprint(unit, module) == previous)
            continue;
        previous = fingerprint(unit, module);
        machine_load(unit, module);
        check_values(conversion, target_named(names[i]));
    }
}

static void every_conversion_agrees_with_c(void)
{
    unsigned sensible = 0;
    for (size_t from = 0; from < CONVERTIBLE_TYPE_COUNT; from++) {
        struct unit *unit = test_unit("");
        choose_inputs(convertible_types[from]);
        for (size_t to = 0; to < CONVERTIBLE_TYPE_COUNT; to++) {
            for (unsigned options = 0; options < 2 * (ROUND_UP + 1); options++) {
                struct conversion conversion = {convertible_types[from], convertible_types[to],
                                                options / 2, options % 2};
                if (conversion_fault(unit, &conversion))
                    continue;
                sensible++;
                check_on_each_target(unit, &conversion);
            }
        }
    }
    /* Every pair plain; 38 integer pairs that can overflow; 32 from floats to integers in 9 more
     * ways; 48 pairs to floats clamped, and the 25 of those that are inexact in 8 more ways. */
    CU_ASSERT_EQUAL(sensible, 169 + 38 + 32 * 9 + 48 + 25 * 8);
}

int main(void)
{
    static const struct test tests[] = {TEST(every_conversion_agrees_with_c)};
    if (LDBL_MANT_DIG < 64) {
        puts("SKIP: long double cannot hold every 64-bit integer");
        return EXIT_SKIP;
    }
    build_ladder(&f16_ladder, 10, -24);
    build_ladder(&bf16_ladder, 7, -133);
    return machine_start() ? RUN_TESTS("conversions", tests) : EXIT_SKIP;
}
