/* Whole kernels, in C and in IR, must write what they write when compiled for the host. */
#include "testsuite/gen/host.h"

#include <math.h>

enum { RUNS = 64 };

static void fill_with_bits(uint8_t *bytes, uint64_t *seed)
{
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff};
    unsigned share_of_edges = test_random(seed) % 4;
    for (size_t i = 0; i < BUFFER_SIZE; i++) {
        uint64_t random = test_random(seed);
        bytes[i] = (random >> 8) % 3 < share_of_edges ? edges[(random >> 16) % COUNT_OF(edges)]
                                                      : (uint8_t)random;
    }
}

/* The upper byte of each half lies near that of 1.0 in all three formats. */
static void fill_with_reals(uint8_t *bytes, uint64_t *seed)
{
    for (size_t i = 0; i < BUFFER_SIZE; i++) {
        uint64_t random = test_random(seed);
        bytes[i] = (uint8_t)(i % 2 ? (random & 0x80) + 0x3d + (random >> 8) % 6 : random);
    }
}

static void compare_kernels(const char *ir, void (*fill)(uint8_t *, uint64_t *))
{
    unsigned kernels = 0;
    load_generated(ir, GEN_DEFAULT_ARCH);
    for (const char *at = ir; (at = strstr(at + 1, "ptx_kernel void @")); kernels++) {
        char name[64];
        CU_ASSERT_FATAL(sscanf(at, "ptx_kernel void @%63[^(]", name) == 1);
        struct launch launch = {.threads = 1};
        uint64_t seed = 1;
        for (; launch.n < RUNS; launch.n++) {
            fill(launch.in, &seed);
            memset(launch.out, 0, BUFFER_SIZE);
            machine_launch(name, &launch);
            if (compare_with_host(name, &launch) < BUFFER_SIZE)
                break;
        }
        CU_ASSERT_EQUAL(launch.n, RUNS);
    }
    CU_ASSERT(kernels > 0);
}

static void compare_c(const char *file, void (*fill)(uint8_t *, uint64_t *))
{
    host_load_c(file);
    compare_kernels(compile_to_ir(file, "-O0"), fill);
    compare_kernels(compile_to_ir(file, "-O2 -g"), fill);
    compare_kernels(compile_to_ir(file, "-O3 -fbuiltin -fno-discard-value-names"), fill);
}

static void integers_in_c(void)
{
    compare_c("integers.c", fill_with_bits);
}

static void reals_in_c(void)
{
    compare_c("reals.c", fill_with_reals);
}

static void memory_in_c(void)
{
    compare_c("memory.c", fill_with_bits);
}

static void shapes_that_clang_does_not_write(void)
{
    const char *ir = read_test_file("shapes.ll");
    host_load_ir(ir);
    compare_kernels(ir, fill_with_bits);
}

static void threads_meet_at_barriers(void)
{
    struct launch launch = {.in = {5, 6, 7, 8}, .threads = 4};
    load_generated(read_test_file("device.ll"), GEN_DEFAULT_ARCH);
    machine_launch("reverse_and_sum", &launch);
    CU_ASSERT(!memcmp(launch.out, (const uint8_t[]){8 + 26, 7 + 26, 6 + 26, 5 + 26, 0}, 5));
}

static void the_2011_spelling_runs(void)
{
    struct launch launch = {.in = {0x80, 2, 3, 0xff}, .n = 3, .threads = 4};
    load_generated(read_test_file("2011.ll"), GEN_DEFAULT_ARCH);
    machine_launch("weigh", &launch);
    /* -128 times 10, then all ones for an even byte; 2 times 20, and even; 3 times -30, and odd */
    CU_ASSERT(!memcmp(launch.out, (const int16_t[]){-1280, -1, 40, -1, -90, 0, 0, 0}, 16));
}

static bool is_close(float actual, float expected)
{
    return isfinite(expected) ? fabsf(actual - expected) <= 1e-4F * fmaxf(fabsf(expected), 1)
           : isnan(expected)  ? isnan(actual)
                              : actual == expected;
}

static void approximations_are_close(void)
{
    static const float pairs[][2] = {{2, 10}, {0.3F, -1.5F}, {-2, 3}, {-2, 4},       {-2, 0.5F},
                                     {0, 0},  {0, 2},        {0, -1}, {1, INFINITY}, {3, 0}};
    load_generated(read_test_file("device.ll"), GEN_DEFAULT_ARCH);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        float x = pairs[i][0], actual[9];
        const float expected[] = {powf(x, pairs[i][1]),
                                  expf(x),
                                  exp2f(x),
                                  powf(10, x),
                                  logf(x),
                                  log2f(x),
                                  log10f(x),
                                  sinf(x),
                                  cosf(x)};
        struct launch launch = {.threads = 1};
        memcpy(launch.in, pairs[i], sizeof pairs[i]);
        machine_launch("approximations", &launch);
        memcpy(actual, launch.out, sizeof actual);
        for (size_t k = 0; k < COUNT_OF(actual); k++)
            CU_ASSERT(is_close(actual[k], expected[k]));
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(integers_in_c),
        TEST(reals_in_c),
        TEST(memory_in_c),
        TEST(shapes_that_clang_does_not_write),
        TEST(threads_meet_at_barriers),
        TEST(the_2011_spelling_runs),
        TEST(approximations_are_close),
    };
    if (!machine_start() || !host_start())
        return EXIT_SKIP;
    int status = RUN_TESTS("programs", tests);
    host_stop();
    return status;
}
