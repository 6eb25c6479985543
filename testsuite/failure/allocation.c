/* The library when its Nth allocation fails, for every N. The linker sends them all here. */
#include "api/ptxkit.h"
#include "testsuite/unit/harness.h"
#include "testsuite/unit/sample.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

/* Volatile, because a compiler may assume that malloc touches no variable of ours. */
static volatile long until_failure, live_blocks;

static bool must_fail(void)
{
    return --until_failure == 0;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    if (must_fail())
        return NULL;
    live_blocks++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    if (must_fail())
        return NULL;
    live_blocks += !memory;
    return __real_realloc(memory, size);
}

void __wrap_free(void *memory)
{
    live_blocks -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef ptxkit_result *library_call(const char *name, const char *text, size_t length,
                                    const char *const *options);

static void fail_each_allocation(library_call *call, const char *name, const char *text,
                                 ptxkit_status otherwise)
{
    static const char *const options[] = {"-Wall", "--keep-comments", NULL};
    long before = live_blocks, allocations = 0;
    for (bool has_failed = true; has_failed;) {
        until_failure = ++allocations;
        ptxkit_result *result = call(name, text, strlen(text), options);
        has_failed = until_failure <= 0;
        until_failure = 0;
        CU_ASSERT_EQUAL(ptxkit_result_status(result), has_failed ? PTXKIT_FAILED : otherwise);
        if (has_failed) {
            ASSERT_TEXT(ptxkit_result_log(result), "out of memory");
            CU_ASSERT_PTR_NULL(ptxkit_result_output(result, NULL));
            CU_ASSERT_PTR_NULL(ptxkit_result_diagnostic(result, 0));
        }
        ptxkit_result_free(result);
        CU_ASSERT_EQUAL_FATAL(live_blocks, before);
    }
    CU_ASSERT(allocations > 10);
}

#define KERNEL(body)                                                                               \
    ".version 8.0\n.target sm_80\n.shared .b32 s[4];\n.global .f32 g[] = {1.5, 2.0};\n"            \
    ".entry k(.param .u64 out)\n{\n.reg .b32 %r<4>; .reg .b64 %a; .reg .pred %p, %q;\n"            \
    "ld.param.u64 %a, [out]; // ptxkit: ignore b8-use\nmov.u32 %r1, %tid.x;\n"                     \
    "L: setp.lt.u32 %p, %r1, 9;\n@%p bar.sync 0;\n@%q add.u32 %r1, %r1, %r2;\n@%p bra L;\n"        \
    "st.u32 [%a], %r1;\n" body "\n}\n"

static void checking(void)
{
    fail_each_allocation(ptxkit_check, "a.ptx", KERNEL(""), PTXKIT_OK);
    fail_each_allocation(ptxkit_check, "a.ptx", KERNEL("add.s32 %r1, %a, %rr\nad.s32 (;"),
                         PTXKIT_ERRORS);
}

static void checking_inline_asm(void)
{
    static const char text[] = "#define ADD \"add.s64 \"\n"
                               "void f(int x) { asm(ADD \"%0, %0, 1;\" : \"+r\"(x)); }\n";
    fail_each_allocation(ptxkit_check, "a.cu", text, PTXKIT_ERRORS);
}

static void formatting(void)
{
    fail_each_allocation(ptxkit_format, "a.ptx", sample_module, PTXKIT_OK);
}

static void normalizing(void)
{
    fail_each_allocation(ptxkit_normalize, "a.ptx", KERNEL(""), PTXKIT_OK);
}

int main(void)
{
    static const struct test tests[] = {TEST(checking), TEST(checking_inline_asm), TEST(formatting),
                                        TEST(normalizing)};
    return RUN_TESTS("allocation", tests);
}
