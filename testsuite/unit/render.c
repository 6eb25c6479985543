#include "api/render.h"
#include "testsuite/unit/harness.h"

static struct span span_of(const struct unit *unit, const char *word)
{
    const char *found = memmem(unit->source.text, unit->source.length, word, strlen(word));
    uint32_t begin = (uint32_t)(found - unit->source.text);
    return (struct span){begin, begin + (uint32_t)strlen(word)};
}

static struct diagnostic *blame(struct unit *unit, const char *word)
{
    return report(unit, RULE_UNKNOWN_INSTRUCTION, span_of(unit, word), "wrong");
}

static const char *rendered(struct unit *unit, bool color)
{
    struct buffer out = {.job = test_job()};
    render_diagnostics(unit, color, &out);
    return buffer_string(&out);
}

/* The lines after the first. */
static const char *excerpt(const char *text, const char *word)
{
    struct unit *unit = test_unit(text);
    blame(unit, word);
    return strchr(rendered(unit, false), '\n') + 1;
}

static void notes_and_help_follow_the_excerpt(void)
{
    struct unit *unit = test_unit("first\n  one two;\n");
    struct diagnostic *diagnostic = blame(unit, "two");
    add_note(unit, diagnostic, span_of(unit, "first"), "see this");
    add_help(unit, diagnostic, "write\nthree");
    ASSERT_TEXT(rendered(unit, false), "test.ptx:2:7: error: wrong [unknown-instruction]\n"
                                       "    2 |   one two;\n"
                                       "      |       ^~~\n"
                                       "test.ptx:1:1: note: see this\n"
                                       "      = help: write\n"
                                       "              three\n");
    CU_ASSERT_PTR_NOT_NULL(strstr(rendered(unit, true), "\033[1;31merror: \033[0m"));
}

static void a_fix_without_help_stands_under_the_caret(void)
{
    struct unit *unit = test_unit("ret");
    struct span end = {3, 3};
    add_fix(unit, report(unit, RULE_UNKNOWN_INSTRUCTION, end, "wrong"), end, ";", FIX_CERTAIN);
    ASSERT_TEXT(strchr(rendered(unit, false), '\n'), "\n    1 | ret\n      |    ^\n      |    ;\n");
}

static void the_caret_allows_for_tabs_and_wide_characters(void)
{
    ASSERT_TEXT(excerpt("\ta\tb\r\n", "b"), "    1 |         a       b\n"
                                            "      |                 ^\n");
    ASSERT_TEXT(excerpt("/*\u00E9\u4E2D*/b", "b"), "    1 | /*\u00E9\u4E2D*/b\n"
                                                   "      |        ^\n");
    ASSERT_TEXT(excerpt("a b\nc", "b\nc"), "    1 | a b\n      |   ^\n");
}

static void a_byte_order_mark_takes_no_column(void)
{
    struct unit *marked = test_unit("\xEF\xBB\xBFone two"), *plain = test_unit("one two");
    blame(marked, "two");
    blame(plain, "two");
    ASSERT_TEXT(rendered(marked, false), rendered(plain, false));
}

static void control_bytes_are_spelt_out_everywhere(void)
{
    struct unit *unit = test_unit("\033[2J\xE9\xC2\x9B\xC0\x80 x\u00A0");
    unit->source.path = "a\nb\a";
    report(unit, RULE_UNKNOWN_INSTRUCTION, span_of(unit, "x\u00A0"), "'\r\x7F'");
    ASSERT_TEXT(rendered(unit, false),
                "a\\x0Ab\\x07:1:11: error: '\\x0D\\x7F' [unknown-instruction]\n"
                "    1 | \\x1B[2J\\xE9<U+009B>\\xC0\\x80 x<U+00A0>\n"
                "      |                             ^~~~~~~~~\n");
}

static void a_long_line_and_a_long_name_are_cut(void)
{
    enum { SIZE = 1 << 20 };
    char *line = memset(job_zalloc(test_job(), SIZE + 1, 1), 'x', SIZE);
    line[SIZE / 2] = '!';
    struct unit *unit = test_unit(line);
    report(unit, RULE_UNKNOWN_INSTRUCTION, span_of(unit, "!"), "'%s' is wrong", line);
    const char *text = rendered(unit, false);
    CU_ASSERT(strlen(text) < 600);
    CU_ASSERT_PTR_NOT_NULL(strstr(text, "x' is wrong ["));
    const char *shown = strstr(text, "    1 | ...x"), *carets = strstr(text, "x...\n");
    CU_ASSERT_FATAL(shown && carets);
    carets += strlen("x...\n");
    CU_ASSERT_EQUAL(strchr(shown, '!') - shown, strchr(carets, '^') - carets);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(notes_and_help_follow_the_excerpt),
        TEST(a_fix_without_help_stands_under_the_caret),
        TEST(the_caret_allows_for_tabs_and_wide_characters),
        TEST(a_byte_order_mark_takes_no_column),
        TEST(control_bytes_are_spelt_out_everywhere),
        TEST(a_long_line_and_a_long_name_are_cut),
    };
    return RUN_TESTS("render", tests);
}
