/* Inline asm: what the expect files cannot show, namely counts, columns, fixes and limits. */
#include "api/check_unit.h"
#include "api/fix.h"
#include "testsuite/unit/harness.h"

static const struct rule_settings all_rules = {.all = true};
static const struct check_options defaults = {0};

static struct unit *cxx_unit(struct job *job, const char *text, size_t length)
{
    struct unit *unit = unit_new(job, "test.cu", &all_rules);
    source_copy(&unit->source, text, length);
    return unit;
}

static struct unit *checked(const char *text, struct asm_counts *counts)
{
    struct unit *unit = cxx_unit(test_job(), text, strlen(text));
    *counts = check_unit(unit, &defaults, NULL);
    return unit;
}

/* The text with the only diagnostic's span in <>, or with its fix applied. */
static const char *edited(const char *text, bool applies_fix)
{
    struct asm_counts counts;
    struct unit *unit = checked(text, &counts);
    if (unit->diagnostics.shown.count != 1)
        return "not one diagnostic";
    const struct diagnostic *diagnostic = unit->diagnostics.shown.items[0];
    struct span span = applies_fix ? diagnostic->fix.span : diagnostic->span;
    const char *middle =
        applies_fix
            ? diagnostic->fix.replacement
            : arena_printf(&unit->arena, "<%.*s>", (int)(span.end - span.begin), text + span.begin);
    return middle ? arena_printf(&unit->arena, "%.*s%s%s", (int)span.begin, text, middle,
                                 text + span.end)
                  : "no fix";
}

static void spans_are_in_the_cxx_text(void)
{
    ASSERT_TEXT(edited("asm(\"\\tneg.s64\\x20%0, %1;\" : \"=l\"(a) : \"r\"(b));", false),
                "asm(\"\\tneg.s64\\x20%0, <%1>;\" : \"=l\"(a) : \"r\"(b));");
    ASSERT_TEXT(edited("asm(\"neg.s32 %0, %%\" /**/ \"no;\" : \"=r\"(a));", false),
                "asm(\"neg.s32 %0, <%%\" /**/ \"no>;\" : \"=r\"(a));");
    ASSERT_TEXT(
        edited("\xEF\xBB\xBF#define OP \"ngx.s32\"\r\nasm(OP \\\r\n\" %0, 1;\" : \"=r\"(a));",
               false),
        "\xEF\xBB\xBF#define OP \"ngx.s32\"\r\nasm(<OP> \\\r\n\" %0, 1;\" : \"=r\"(a));");
}

static void fixes_are_spelt_as_cxx(void)
{
    ASSERT_TEXT(edited("asm(\"mov.u32 %0, %%laneidd;\" : \"=r\"(a));", true),
                "asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(a));");
    ASSERT_TEXT(edited("asm(\"not.b32 %0, %0;\" : \"=r\"(a));", true),
                "asm(\"not.b32 %0, %0;\" : \"+r\"(a));");
    ASSERT_TEXT(edited("asm(\"mov.u32 %0, %%clock;\" : \"=r\"(a));", true),
                "asm volatile(\"mov.u32 %0, %%clock;\" : \"=r\"(a));");
    ASSERT_TEXT(edited("asm(\"membar.gl;\");", true), "asm(\"membar.gl;\" : : : \"memory\");");
    ASSERT_TEXT(edited("asm(\"bar.sync %0;\" :: \"r\"(a));", true),
                "asm(\"bar.sync %0;\" :: \"r\"(a) : \"memory\");");
    ASSERT_TEXT(edited("#define ZERO \"0\"\nasm(\"neg.f32 %0, \" ZERO \";\" : \"=f\"(a));", true),
                "no fix");
}

static void certain_fixes_are_applied(void)
{
    static const char text[] = "asm(\"add.f32 %0, %0, 0\\n\"\n\"neg.f32 %0, %0\" : \"+f\"(a));\n"
                               "asm(\"{ .reg .b32 t; mov.u32 t, %%tid.x; }\");";
    struct unit *unit = cxx_unit(test_job(), text, strlen(text));
    struct repair repair = repair_source(unit, &defaults);
    ASSERT_TEXT(buffer_string(&repair.text),
                "asm(\"add.f32 %0, %0, 0.0;\\n\"\n\"neg.f32 %0, %0;\" : \"+f\"(a));\n"
                "asm(\"{ .reg .b32 t; mov.u32 t, %tid.x; }\");");
}

static void statements_are_counted(void)
{
    struct asm_counts counts;
    checked("asm(\"trap;\"); asm(\"{\"); asm(\"}\"); asm(\"cpuid\"); asm(TEXT); asm(\"\");"
            "asm(\"add%1.f32 %0, %0, %0;\" : \"+f\"(a) : \"C\"(mode)); int asm_like(int);",
            &counts);
    CU_ASSERT_EQUAL(counts.checked, 3);
    CU_ASSERT_EQUAL(counts.skipped, 1);
}

static void a_macros_statement_is_counted_once(void)
{
    struct asm_counts counts;
    checked("#define M(op) asm(#op \".s32 %0, %0;\" : \"+r\"(x))\nM(neg); M(abs);\n"
            "#define UNUSED(op) asm(#op \".s32 %0, %0;\" : \"+r\"(x))\n",
            &counts);
    CU_ASSERT_EQUAL(counts.checked, 1);
    CU_ASSERT_EQUAL(counts.skipped, 1);
}

static void a_limit_names_the_statements_line(void)
{
    static struct job job;
    struct buffer text = {.job = test_job()};
    buffer_puts(&text, "\n\n\n\n\n\n\n\nasm(\"trap;");
    for (int i = 0; i < 2000; i++)
        buffer_putc(&text, '{');
    buffer_puts(&text, "\");");
    if (setjmp(job.escape) == 0)
        check_unit(cxx_unit(&job, text.text, text.length), &defaults, NULL);
    CU_ASSERT_EQUAL(job.failure, JOB_LIMIT);
    CU_ASSERT(!strncmp(job.reason, "line 9: ", 8));
    job_release(&job);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(spans_are_in_the_cxx_text),          TEST(fixes_are_spelt_as_cxx),
        TEST(certain_fixes_are_applied),          TEST(statements_are_counted),
        TEST(a_macros_statement_is_counted_once), TEST(a_limit_names_the_statements_line),
    };
    return RUN_TESTS("inline asm", tests);
}
