/* Every code of every narrow format, and every place between two of them where rounding turns. */
#include "sem/formats.h"
#include "sem/floats.h"
#include "testsuite/sem/reference.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>

static const enum type narrow_types[] = {TYPE_e2m1,  TYPE_e2m3,  TYPE_e3m2,  TYPE_e4m3, TYPE_e5m2,
                                         TYPE_ue4m3, TYPE_ue5m3, TYPE_ue8m0, TYPE_f16,  TYPE_bf16};

static unsigned failures;

static void expect(bool holds, enum type type, double value, const char *what)
{
    if (!holds && failures++ < 20)
        printf("\n%s: %a: %s", type_name(type), value, what);
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : double_bits(a) == double_bits(b);
}

static void every_code_has_its_value(void)
{
    failures = 0;
    for (size_t i = 0; i < COUNT_OF(narrow_types); i++) {
        enum type type = narrow_types[i];
        const struct reference_format *format = reference_type(type)->format;
        uint64_t count = sign_of_format(format) << format_has_sign(format);
        for (uint32_t code = 0; code < count; code++) {
            double value = code_value(format, code);
            expect(is_same(real_value(type, code | count * 5), value), type, value, "real_value");
            expect(isnan(value) || real_bits(type, value) == code, type, value, "real_bits");
            if (type == TYPE_f16 || type == TYPE_bf16)
                expect(is_same((type == TYPE_f16 ? f16_value : bf16_value)(code | 0x50000), value),
                       type, value, "the value without a branch");
        }
    }
    CU_ASSERT_EQUAL(failures, 0);
}

/* `value` is positive, between the code and the next. `side` is the sign of its distance from their
 * middle. */
static void expect_rounding(enum type type, uint64_t code, double value, int side)
{
    const struct reference_format *format = reference_type(type)->format;
    for (int sign = 1; sign >= (format_has_sign(format) ? -1 : 1); sign -= 2) {
        const bool goes_on[] = {
            [ROUND_NEAREST] = side > 0 || (!side && code % 2),
            [ROUND_NEAREST_AWAY] = side >= 0,
            [ROUND_ZERO] = false,
            [ROUND_DOWN] = sign<0, [ROUND_UP] = sign> 0,
        };
        uint64_t near = code | (sign < 0 ? sign_of_format(format) : 0);
        /* No instruction rounds a .ue8m0 to the nearest: it has no last bit to make even. */
        for (enum rounding mode = type == TYPE_ue8m0 ? ROUND_ZERO : ROUND_NEAREST;
             mode < COUNT_OF(goes_on); mode++)
            expect(round_real(type, real_of(sign * value), (struct rounding_rule){.mode = mode}) ==
                       near + goes_on[mode],
                   type, sign * value, "round_real");
        if (type == TYPE_f16 || type == TYPE_bf16)
            expect((type == TYPE_f16 ? f16_bits : bf16_bits)((float)(sign * value)) ==
                       near + goes_on[ROUND_NEAREST],
                   type, sign * value, "rounding without a branch");
    }
}

static void rounding_turns_at_each_middle(void)
{
    failures = 0;
    for (size_t i = 0; i < COUNT_OF(narrow_types); i++) {
        enum type type = narrow_types[i];
        const struct reference_format *format = reference_type(type)->format;
        for (uint64_t code = 0; code_magnitude(format, code) < format->largest; code++) {
            float middle =
                (float)((code_magnitude(format, code) + code_magnitude(format, code + 1)) / 2);
            expect_rounding(type, code, nextafterf(middle, 0), -1);
            expect_rounding(type, code, middle, 0);
            expect_rounding(type, code, nextafterf(middle, INFINITY), 1);
        }
    }
    CU_ASSERT_EQUAL(failures, 0);
}

static void what_does_not_fit_has_its_code(void)
{
    static const struct {
        enum type type;
        double value;
        struct rounding_rule rule;
        uint32_t code;
    } cases[] = {
        {TYPE_f16, 65519.99, {0}, 0x7bff},
        {TYPE_f16, 65520, {0}, 0x7c00},
        {TYPE_f16, -1e300, {.mode = ROUND_UP}, 0xfbff},
        {TYPE_f16, -INFINITY, {.mode = ROUND_ZERO}, 0xfc00},
        {TYPE_f16, -INFINITY, {.satfinite = true}, 0xfbff},
        {TYPE_f16, -1e-300, {.mode = ROUND_DOWN}, 0x8001},
        {TYPE_bf16, NAN, {.satfinite = true}, 0x7fff},
        {TYPE_tf32, 1 + 0x1p-11, {.mode = ROUND_NEAREST_AWAY}, 0x3f802000},
        {TYPE_e4m3, 464, {0}, 0x7e},
        {TYPE_e4m3, -465, {0}, 0x7f},
        {TYPE_e4m3, -465, {.satfinite = true}, 0xfe},
        {TYPE_e5m2, NAN, {0}, 0x7f},
        {TYPE_e2m1, NAN, {0}, 0x7},
        {TYPE_e3m2, -INFINITY, {0}, 0x3f},
        {TYPE_ue8m0, 0, {.mode = ROUND_UP}, 0},
        {TYPE_ue8m0, -3, {.mode = ROUND_UP}, 129},
        {TYPE_ue8m0, 0x1.1p127, {.mode = ROUND_UP}, 0xff},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CU_ASSERT_EQUAL(round_real(cases[i].type, real_of(cases[i].value), cases[i].rule),
                        cases[i].code);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_code_has_its_value),
        TEST(rounding_turns_at_each_middle),
        TEST(what_does_not_fit_has_its_code),
    };
    return RUN_TESTS("sem formats", tests);
}
