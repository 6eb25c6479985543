#include "testsuite/unit/harness.h"

#include <stdio.h>
#include <stdlib.h>

static struct job job;
static const struct test *next_test;

static void run_next_test(void)
{
    if (setjmp(job.escape) == 0)
        next_test++->run();
    else
        CU_assertImplementation(CU_FALSE, __LINE__, job.reason, __FILE__, "", CU_FALSE);
    job_release(&job);
}

int run_tests(const char *suite, const struct test *tests, size_t count)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite registered = CU_add_suite(suite, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        CU_add_test(registered, tests[i].name, run_next_test);
    next_test = tests;
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() == count && !CU_get_number_of_failures();
    CU_cleanup_registry();
    job_release(&job);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

struct job *test_job(void)
{
    return &job;
}

struct unit *test_unit(const char *text)
{
    static const struct rule_settings defaults;
    struct unit *unit = unit_new(&job, "test.ptx", &defaults);
    source_copy(&unit->source, text, strlen(text));
    return unit;
}

/* SplitMix64 */
uint64_t test_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

void assert_text(const char *actual, const char *expected, const char *file, unsigned line)
{
    bool same = actual && !strcmp(actual, expected);
    if (!same)
        printf("\n--- expected\n%s\n--- actual\n%s\n", expected, actual ? actual : "(null)");
    CU_assertImplementation(same, line, "the texts are equal", file, "", CU_FALSE);
}
