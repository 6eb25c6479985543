/* ptxkit_load and ptxkit_launch, through the public header alone. */
#include "api/ptxkit.h"
#include "testsuite/unit/harness.h"

#include <pthread.h>

/* %from and %to point to the thread's word of each buffer. */
#define KERNEL(before, body)                                                                       \
    ".version 8.0\n.target sm_80\n.address_size 64\n" before                                       \
    "\n.entry k(.param .u64 from, .param .u64 to, .param .u32 n)\n{\n"                             \
    ".reg .b32 %t, %a, %n; .reg .b64 %from, %to; mov.u32 %t, %tid.x; ld.param.u32 %n, [n];\n"      \
    "ld.param.u64 %from, [from]; mad.wide.u32 %from, %t, 4, %from;\n"                              \
    "ld.param.u64 %to, [to]; mad.wide.u32 %to, %t, 4, %to;\n" body "\n}\n"

enum { WORDS = 64, THREADS = 4, ROUNDS = 25 };

static const char adder[] = KERNEL("", "ld.u32 %a, [%from]; add.u32 %a, %a, %n; st.u32 [%to], %a;");
static const char counter[] =
    KERNEL(".global .u32 count;", "atom.global.add.u32 %a, [count], %n; st.u32 [%to], %a;");

static ptxkit_module *load(const char *text, const char *option)
{
    ptxkit_module *module;
    ptxkit_result_free(
        ptxkit_load("k.ptx", text, strlen(text), (const char *[]){option, NULL}, &module));
    CU_ASSERT_PTR_NOT_NULL_FATAL(module);
    return module;
}

static ptxkit_result *launch(ptxkit_module *module, unsigned threads, const unsigned *from,
                             unsigned *to, size_t words)
{
    ptxkit_argument arguments[] = {{PTXKIT_READ_ONLY_BUFFER, from, words * sizeof *from},
                                   {PTXKIT_BUFFER, to, words * sizeof *to},
                                   {PTXKIT_VALUE, &(unsigned){1}, sizeof(unsigned)}};
    return ptxkit_launch(module, NULL, &(ptxkit_shape){.block = {threads}}, arguments, 3);
}

/* Frees the result. */
static bool ends(ptxkit_result *result, ptxkit_status status, const char *words)
{
    bool is_so = ptxkit_result_status(result) == status && strstr(ptxkit_result_log(result), words);
    ptxkit_result_free(result);
    return is_so;
}

static void a_module_describes_its_kernels(void)
{
    ptxkit_module *module = load(adder, NULL);
    size_t size;
    ASSERT_TEXT(ptxkit_module_kernel(module, 0), "k");
    CU_ASSERT_PTR_NULL(ptxkit_module_kernel(module, 1));
    ASSERT_TEXT(ptxkit_module_parameter(module, "k", 2, &size), ".u32");
    CU_ASSERT_EQUAL(size, 4);
    CU_ASSERT_PTR_NULL(ptxkit_module_parameter(module, NULL, 3, NULL));
    CU_ASSERT_PTR_NULL(ptxkit_module_parameter(module, "other", 0, NULL));
    ptxkit_module_free(module);
}

static void buffers_change_in_place_and_no_further(void)
{
    ptxkit_module *module = load(adder, "-w");
    unsigned from[WORDS] = {[31] = 41}, to[WORDS] = {0};
    CU_ASSERT(ends(launch(module, 0, from, to, WORDS), PTXKIT_OK, ""));
    CU_ASSERT(to[31] == 42 && to[32] == 0);
    CU_ASSERT(ends(launch(module, WORDS, from, to, WORDS - 1), PTXKIT_ERRORS, "[out-of-bounds]"));
    CU_ASSERT_EQUAL(to[WORDS - 1], 0);
    ptxkit_module_free(module);
}

static void a_read_only_buffer_is_not_written(void)
{
    static const unsigned from[1] = {7};
    ptxkit_module *module = load(KERNEL("", "st.u32 [%from], %n;"), "-w");
    CU_ASSERT(ends(launch(module, 1, from, &(unsigned){0}, 1), PTXKIT_ERRORS, "argument 0"));
    ptxkit_module_free(module);
}

static void each_launch_has_its_own_findings(void)
{
    ptxkit_module *module = load(adder, NULL);
    unsigned words[WORDS + 1] = {0};
    for (int i = 0; i < 2; i++) {
        CU_ASSERT(
            ends(launch(module, WORDS, words + 1, words, WORDS), PTXKIT_ERRORS, "[data-race]"));
        ptxkit_result *clean = launch(module, WORDS, words, words, WORDS);
        CU_ASSERT_PTR_NULL(ptxkit_result_diagnostic(clean, 0));
        CU_ASSERT(ends(clean, PTXKIT_OK, ""));
    }
    ptxkit_module_free(module);
}

static void what_a_kernel_prints_is_the_output(void)
{
    ptxkit_module *module =
        load(KERNEL(".global .b8 text[3] = {104, 105, 0};\n.extern .func (.param .b32 r) "
                    "vprintf(.param .b64 f, .param .b64 a);",
                    "cvta.global.u64 %to, text; call (%a), vprintf, (%to, %from); trap;"),
             NULL);
    ptxkit_result *result = launch(module, 2, NULL, NULL, 0);
    ASSERT_TEXT(ptxkit_result_output(result, NULL), "hihi");
    CU_ASSERT(ends(result, PTXKIT_ERRORS, "[trap]"));
    ptxkit_module_free(module);
}

static void failures_are_results(void)
{
    ptxkit_module *module = load(adder, "--max-steps=3"), *other;
    unsigned word = 0;
    ptxkit_argument values[] = {
        {PTXKIT_VALUE, &word, 4}, {PTXKIT_VALUE, &word, 4}, {PTXKIT_VALUE, &word, 4}};
    CU_ASSERT(ends(ptxkit_launch(module, "k", NULL, values, 3), PTXKIT_FAILED, "argument 0"));
    CU_ASSERT(ends(ptxkit_launch(module, "k", NULL, NULL, 0), PTXKIT_FAILED, "takes 3 arguments"));
    CU_ASSERT(ends(ptxkit_launch(module, "j", NULL, NULL, 0), PTXKIT_FAILED, "no kernel is named"));
    CU_ASSERT(ends(ptxkit_launch(NULL, NULL, NULL, NULL, 0), PTXKIT_FAILED, "null"));
    CU_ASSERT(ends(launch(module, 1025, &word, &word, 1), PTXKIT_FAILED, "1024 threads"));
    ptxkit_module_free(module);
    module = load(KERNEL("", "L: add.u32 %n, %n, 1; st.u32 [%to], %n; bra L;"), "--max-steps=1000");
    CU_ASSERT(ends(launch(module, 1, &word, &word, 1), PTXKIT_FAILED, "--max-steps"));
    ptxkit_module_free(module);
    CU_ASSERT(ends(ptxkit_load(NULL, "add", 3, NULL, &other), PTXKIT_ERRORS, "<input>:1:") &&
              !other);
    CU_ASSERT(ends(ptxkit_load(NULL, "", 0, (const char *[]){"-j0", NULL}, &other), PTXKIT_FAILED,
                   "-j") &&
              !other);
}

static void *count_up(void *module)
{
    for (int i = 0; i < ROUNDS; i++)
        ptxkit_result_free(launch(module, 1, &(unsigned){0}, &(unsigned){0}, 1));
    return NULL;
}

static void threads_share_a_modules_variables(void)
{
    ptxkit_module *module = load(counter, NULL);
    pthread_t threads[THREADS];
    unsigned count = 0;
    for (int i = 0; i < THREADS; i++)
        CU_ASSERT_FATAL(pthread_create(&threads[i], NULL, count_up, module) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CU_ASSERT(ends(launch(module, 1, &count, &count, 1), PTXKIT_OK, ""));
    CU_ASSERT_EQUAL(count, THREADS * ROUNDS);
    ptxkit_module_free(module);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(a_module_describes_its_kernels),     TEST(buffers_change_in_place_and_no_further),
        TEST(a_read_only_buffer_is_not_written),  TEST(each_launch_has_its_own_findings),
        TEST(what_a_kernel_prints_is_the_output), TEST(failures_are_results),
        TEST(threads_share_a_modules_variables),
    };
    return RUN_TESTS("library_launch", tests);
}
