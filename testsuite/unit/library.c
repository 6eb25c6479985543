/* libptxkit through its public header alone. */
#include "api/ptxkit.h"
#include "testsuite/unit/harness.h"

#include <fenv.h>
#include <pthread.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define KERNEL(body)                                                                               \
    ".version 8.0\n.target sm_80\n.address_size 64\n.entry k()\n{\n"                               \
    ".reg .b32 %a; .reg .b64 %wide; .reg .pred %p;\n" body "\n}\n"

static const char too_wide[] = KERNEL("add.s32 %a, %wide, 1;");
static const char unset_guard[] = KERNEL("@%p trap;");

static ptxkit_result *check(const char *text, const char *option)
{
    const char *options[] = {option, NULL};
    return ptxkit_check("k.ptx", text, strlen(text), options);
}

static ptxkit_status status_of(const char *text, const char *option)
{
    ptxkit_result *result = check(text, option);
    ptxkit_status status = ptxkit_result_status(result);
    ptxkit_result_free(result);
    return status;
}

static void a_diagnostic_has_its_place_and_notes(void)
{
    ptxkit_result *result = check(too_wide, NULL);
    CU_ASSERT_EQUAL(ptxkit_result_status(result), PTXKIT_ERRORS);
    CU_ASSERT_PTR_NULL(ptxkit_result_output(result, NULL));
    CU_ASSERT_PTR_NULL(ptxkit_result_diagnostic(result, 1));
    CU_ASSERT(!strncmp(ptxkit_result_log(result), "k.ptx:7:13: error: ", 19));

    const ptxkit_diagnostic *error = ptxkit_result_diagnostic(result, 0);
    CU_ASSERT_PTR_NOT_NULL_FATAL(error);
    CU_ASSERT_EQUAL(ptxkit_diagnostic_severity(error), PTXKIT_ERROR);
    ASSERT_TEXT(ptxkit_diagnostic_rule(error), "register-width");
    CU_ASSERT(strstr(ptxkit_diagnostic_message(error), "'%wide'") != NULL);
    CU_ASSERT_PTR_NOT_NULL(ptxkit_diagnostic_help(error));
    CU_ASSERT_EQUAL(ptxkit_diagnostic_line(error), 7);
    CU_ASSERT_EQUAL(ptxkit_diagnostic_column(error), 13);
    CU_ASSERT_EQUAL(too_wide + ptxkit_diagnostic_offset(error), strstr(too_wide, "%wide,"));
    CU_ASSERT_EQUAL(ptxkit_diagnostic_length(error), strlen("%wide"));

    const ptxkit_diagnostic *note = ptxkit_diagnostic_note(error, 0);
    CU_ASSERT_PTR_NOT_NULL_FATAL(note);
    CU_ASSERT_EQUAL(ptxkit_diagnostic_severity(note), PTXKIT_NOTE);
    CU_ASSERT_EQUAL(ptxkit_diagnostic_line(note), 6);
    CU_ASSERT_PTR_NULL(ptxkit_diagnostic_note(error, 1));
    ptxkit_result_free(result);
}

static void options_are_the_commands(void)
{
    CU_ASSERT_EQUAL(status_of(unset_guard, NULL), PTXKIT_OK);
    CU_ASSERT_EQUAL(status_of(unset_guard, "-Werror"), PTXKIT_ERRORS);
    CU_ASSERT_EQUAL(status_of(unset_guard, "--arch=sm_90"), PTXKIT_OK);
    CU_ASSERT_EQUAL(status_of(unset_guard, "--arch=sm_75"), PTXKIT_ERRORS);

    ptxkit_result *result = check(unset_guard, "-w");
    ASSERT_TEXT(ptxkit_result_log(result), "");
    ptxkit_result_free(result);
    result = check(unset_guard, "--fast");
    CU_ASSERT_EQUAL(ptxkit_result_status(result), PTXKIT_FAILED);
    ASSERT_TEXT(ptxkit_result_log(result), "unknown option '--fast'");
    ptxkit_result_free(result);
}

static void only_the_given_length_is_read(void)
{
    static const char text[] = ".version   8.0 junk";
    size_t length;
    ptxkit_result *result = ptxkit_format(NULL, text, strlen(text) - strlen(" junk"), NULL);
    ASSERT_TEXT(ptxkit_result_output(result, &length), ".version 8.0\n");
    CU_ASSERT_EQUAL(length, strlen(".version 8.0\n"));
    ptxkit_result_free(result);
}

static void normalize_renames_unless_told_not_to(void)
{
    static const char text[] = KERNEL("mov.u32 %a, 1;");
    static const char *const keep[] = {"--keep-names", NULL};
    ptxkit_result *renamed = ptxkit_normalize(NULL, text, strlen(text), NULL);
    ptxkit_result *kept = ptxkit_normalize(NULL, text, strlen(text), keep);
    ptxkit_result *refused = ptxkit_normalize(NULL, too_wide, strlen(too_wide), NULL);
    CU_ASSERT_PTR_NULL(strstr(ptxkit_result_output(renamed, NULL), "%a,"));
    CU_ASSERT_PTR_NOT_NULL(strstr(ptxkit_result_output(kept, NULL), "%a,"));
    CU_ASSERT_EQUAL(ptxkit_result_status(refused), PTXKIT_ERRORS);
    CU_ASSERT_PTR_NULL(ptxkit_result_output(refused, NULL));
    ptxkit_result_free(renamed);
    ptxkit_result_free(kept);
    ptxkit_result_free(refused);
}

static void failures_are_results(void)
{
    ptxkit_result *result = ptxkit_check(NULL, "", (size_t)1 << 31, NULL);
    CU_ASSERT_EQUAL(ptxkit_result_status(result), PTXKIT_FAILED);
    CU_ASSERT_PTR_NOT_NULL(strstr(ptxkit_result_log(result), "limit"));
    ptxkit_result_free(result);

    result = ptxkit_check(NULL, NULL, 0, NULL);
    CU_ASSERT_EQUAL(ptxkit_result_status(result), PTXKIT_ERRORS);
    ptxkit_result_free(result);

    CU_ASSERT_EQUAL(ptxkit_result_status(NULL), PTXKIT_FAILED);
    ASSERT_TEXT(ptxkit_result_log(NULL), "out of memory");
    CU_ASSERT_PTR_NULL(ptxkit_result_diagnostic(NULL, 0));
    ptxkit_result_free(NULL);
}

/* Gives null if any run's log differs from the expected result's. */
static void *check_repeatedly(void *expected)
{
    bool same = true;
    for (int i = 0; i < 100; i++) {
        ptxkit_result *result = check(too_wide, "-Wall");
        same &= !strcmp(ptxkit_result_log(result), ptxkit_result_log(expected));
        ptxkit_result_free(result);
    }
    return same ? expected : NULL;
}

static void threads_agree(void)
{
    ptxkit_result *expected = check(too_wide, "-Wall");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CU_ASSERT_FATAL(pthread_create(&threads[i], NULL, check_repeatedly, expected) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *agreed;
        pthread_join(threads[i], &agreed);
        CU_ASSERT_PTR_NOT_NULL(agreed);
    }
    ptxkit_result_free(expected);
}

static void flush_subnormals(void)
{
#ifdef __SSE2__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_INPUTS);
#endif
}

static void the_hosts_floating_point_settings_change_nothing(void)
{
    static const char text[] = ".version 8.7\n.target sm_80\n.global .f64 a = 0.3, b = 1.0 / 3.0;\n"
                               ".global .f32 c = 1e-40, d = 1e300;\n";
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    ptxkit_result *expected = ptxkit_normalize(NULL, text, strlen(text), NULL);
    CU_ASSERT_FATAL(ptxkit_result_status(expected) == PTXKIT_OK);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetenv(FE_DFL_ENV);
        fesetround(modes[i]);
        flush_subnormals();
#ifdef __GLIBC__
        feenableexcept(FE_ALL_EXCEPT);
#endif
        ptxkit_result *result = ptxkit_normalize(NULL, text, strlen(text), NULL);
        ptxkit_status too_large = status_of(KERNEL("mov.f64 %wide, 1e999;"), NULL);
        bool is_as_before = fegetround() == modes[i] && !fetestexcept(FE_ALL_EXCEPT);
        fesetenv(FE_DFL_ENV);
        CU_ASSERT(is_as_before);
        CU_ASSERT_EQUAL(too_large, PTXKIT_ERRORS);
        ASSERT_TEXT(ptxkit_result_output(result, NULL), ptxkit_result_output(expected, NULL));
        ptxkit_result_free(result);
    }
    ptxkit_result_free(expected);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(a_diagnostic_has_its_place_and_notes),
        TEST(options_are_the_commands),
        TEST(only_the_given_length_is_read),
        TEST(normalize_renames_unless_told_not_to),
        TEST(failures_are_results),
        TEST(threads_agree),
        TEST(the_hosts_floating_point_settings_change_nothing),
    };
    return RUN_TESTS("library", tests);
}
