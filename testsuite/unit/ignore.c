/* The comment that silences a rule. */
#include "testsuite/unit/harness.h"

/* Reports the rule at each '!' of the text, and gives the lines where that is shown. */
static const char *shown_lines(const char *text, enum rule rule)
{
    struct unit *unit = test_unit(text);
    struct buffer lines = {.job = test_job()};
    for (uint32_t at = 0; text[at]; at++)
        if (text[at] == '!' && report(unit, rule, (struct span){at, at + 1}, "here"))
            buffer_printf(&lines, "%u ", source_position(&unit->source, at).line);
    CU_ASSERT_EQUAL(unit->diagnostics.warnings + unit->diagnostics.errors,
                    unit->diagnostics.shown.count);
    return buffer_string(&lines);
}

static const char *shown(const char *text)
{
    return shown_lines(text, RULE_PADDED_FLOAT);
}

static void after_code_it_covers_that_line(void)
{
    ASSERT_TEXT(shown("!\n! // ptxkit: ignore padded-float\n!\n"), "1 3 ");
    ASSERT_TEXT(shown("!\r\n! //ptxkit:ignore\tpadded-float\r\n!"), "1 3 ");
    ASSERT_TEXT(shown("!\n! /* ptxkit: ignore padded-float */ \\\n!"), "1 3 ");
}

static void alone_it_covers_the_next_line_of_code(void)
{
    ASSERT_TEXT(shown("!\n// ptxkit: ignore padded-float\n\n/* a\nb */\n"
                      "// ptxkit: ignore b8-strict\n!\n!\n"),
                "1 8 ");
}

static void before_any_code_it_covers_the_file(void)
{
    ASSERT_TEXT(shown("\xEF\xBB\xBF/* licence */\n// ptxkit: ignore padded-float\n!\n!\n"), "");
}

static void it_covers_only_the_rules_that_it_names(void)
{
    ASSERT_TEXT(shown("! // ptxkit: ignore b8-strict, nonsense ,padded-float because\n"
                      "! // ptxkit: ignore b8-strict padded-float\n"
                      "! // ptxkit: ignore padded\n"
                      "! // ptxkit: ignore\n"
                      "! // see ptxkit: ignore padded-float\n"
                      "! // ptxkit: ignore"),
                "2 3 4 5 6 ");
}

static void it_cannot_hide_an_error(void)
{
    ASSERT_TEXT(shown_lines("! // ptxkit: ignore unknown-instruction", RULE_UNKNOWN_INSTRUCTION),
                "1 ");
}

static void strings_do_not_open_comments(void)
{
    ASSERT_TEXT(shown(".file 1 \"a/*b\\\"\n! // ptxkit: ignore padded-float\n!"), "3 ");
    ASSERT_TEXT(shown("c = '\"'; /* \"\n*/\n// ptxkit: ignore padded-float\n!\n!"), "5 ");
    ASSERT_TEXT(shown("asm(\"! // ptxkit: ignore padded-float\\n\"\n\"!\");"), "2 ");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(after_code_it_covers_that_line),
        TEST(alone_it_covers_the_next_line_of_code),
        TEST(before_any_code_it_covers_the_file),
        TEST(it_covers_only_the_rules_that_it_names),
        TEST(it_cannot_hide_an_error),
        TEST(strings_do_not_open_comments),
    };
    return RUN_TESTS("ignore", tests);
}
