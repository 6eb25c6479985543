/* What every CUnit program shares: a fresh job for each test, and seeded random numbers. */
#ifndef PTXKIT_TESTSUITE_HARNESS_H
#define PTXKIT_TESTSUITE_HARNESS_H

#include "base/unit.h"

#include <CUnit/Basic.h>

struct test {
    const char *name;
    void (*run)(void);
};

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */
#define RUN_TESTS(suite, tests) run_tests(suite, tests, COUNT_OF(tests))

/* Gives main's exit status. */
int run_tests(const char *suite, const struct test *tests, size_t count);

/* Released after the running test, which fails if the job is aborted. */
struct job *test_job(void);

/* A unit of that job, with the default rules. */
struct unit *test_unit(const char *text);

uint64_t test_random(uint64_t *state);

/* Like CU_ASSERT_STRING_EQUAL, but it shows both texts. */
#define ASSERT_TEXT(actual, expected) assert_text(actual, expected, __FILE__, __LINE__)
void assert_text(const char *actual, const char *expected, const char *file, unsigned line);

#endif
