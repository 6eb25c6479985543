/* Two threads must say what one does. */
#include "lint/relay.h"
#include "api/render.h"
#include "base/limits.h"
#include "lint/lint.h"
#include "testsuite/unit/harness.h"

static const char header[] = ".version 8.0\n.target sm_80\n.address_size 64\n";

/* Findings of the checker, of a function's lints, of a declaration's and of the module's. The
 * callee is defined, and found never to return, only after its caller. Comments make it many
 * parcels. */
static const char *mixed_module(void)
{
    static const char *const statements[] = {
        "add.s32 %r1, %r2, 1;",
        "add.u8 %r1, %r1, 1;",
        "add.s32 %r1, %r2, 1; // ptxkit: ignore undefined-register, undefined-read",
        "mov.u32 %r1, 0x1FFFFFFFF;",
        "add.s32 %r1, %r1,, 1;",
        "mov.u64 %rd1, tile; ld.global.u32 %r1, [%rd1];",
        "sub.s16x2 %r1, 1, 1;",
    };
    struct buffer text = {.job = test_job()};
    buffer_printf(&text, "%s.shared .b8 tile[64];\n", header);
    uint64_t seed = 1;
    for (int i = 0; i < 120; i++) {
        buffer_printf(&text, ".global .u8 byte_%d_ = %d;\n.func later_%d_();\n", i, 250 + i % 9, i);
        buffer_printf(&text, ".entry k%d() {\n.reg .b32 %%r<3>, own_%d_; .reg .b64 %%rd1;\n%s\n", i,
                      i, statements[test_random(&seed) % COUNT_OF(statements)]);
        buffer_printf(&text, "call later_%d_;\nst.shared.u32 [tile], own_%d_;\n", i, i);
        buffer_printf(&text, "st.shared.u32 [tile+4], %%r1;\n//%*s\n}\n", 6000, "");
        buffer_printf(&text, ".func later_%d_() %s { trap; }\n", i, i % 2 ? ".noreturn" : "");
    }
    return buffer_string(&text);
}

static struct unit *checked(struct job *job, const char *text, const struct rule_settings *settings,
                            bool by_relay)
{
    struct unit *unit = unit_new(job, "test.ptx", settings);
    source_copy(&unit->source, text, strlen(text));
    if (by_relay)
        CU_ASSERT(lint_by_relay(unit, &(struct check_options){0}))
    else
        lint_source(unit, &(struct check_options){0}, NULL);
    return unit;
}

static const char *rendered(struct unit *unit)
{
    struct buffer out = {.job = unit->job};
    render_diagnostics(unit, false, &out);
    return buffer_string(&out);
}

static void diagnostics_are_the_same_under_any_cap(void)
{
    static const uint32_t caps[] = {1, 7, 100, 1000};
    const char *text = mixed_module();
    for (size_t i = 0; i < 2 * COUNT_OF(caps); i++) {
        struct rule_settings settings = {.max_shown = caps[i / 2], .as_errors = i % 2};
        struct unit *one = checked(test_job(), text, &settings, false);
        struct unit *two = checked(test_job(), text, &settings, true);
        CU_ASSERT(one->diagnostics.rejections > 7);
        CU_ASSERT(one->diagnostics.errors + one->diagnostics.warnings > 150);
        CU_ASSERT_EQUAL(two->diagnostics.errors, one->diagnostics.errors);
        CU_ASSERT_EQUAL(two->diagnostics.warnings, one->diagnostics.warnings);
        CU_ASSERT_EQUAL(two->diagnostics.rejections, one->diagnostics.rejections);
        ASSERT_TEXT(rendered(two), rendered(one));
    }
}

static void a_limit_ends_both_threads(void)
{
    static const struct rule_settings settings;
    struct buffer text = {.job = test_job()};
    buffer_printf(&text, "%s.entry deep() ", mixed_module());
    for (int i = 0; i <= MAX_NESTING; i++)
        buffer_putc(&text, '{');
    const char *module = buffer_string(&text);
    struct job *job = job_zalloc(test_job(), 1, sizeof *job);
    if (setjmp(job->escape) == 0)
        checked(job, module, &settings, true);
    CU_ASSERT_EQUAL(job->failure, JOB_LIMIT);
    CU_ASSERT_PTR_NOT_NULL(strstr(job->reason, "nesting"));
    job_release(job);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(diagnostics_are_the_same_under_any_cap),
        TEST(a_limit_ends_both_threads),
    };
    return RUN_TESTS("relay", tests);
}
