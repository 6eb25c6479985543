#include "emit/format/format.h"
#include "parse/tokens.h"
#include "testsuite/unit/harness.h"
#include "testsuite/unit/sample.h"

static const char *formatted(const char *text)
{
    struct unit *unit = test_unit(text);
    struct buffer out = {.job = test_job()};
    CU_ASSERT(format_source(unit, &out));
    CU_ASSERT(same_tokens(unit, out.text, out.length));
    return buffer_string(&out);
}

/* The sample without its comments, and with one of the fillers between tokens where any may stand.
 * A mnemonic keeps its spacing, which has meaning. */
static const char *respaced(const char *const *fillers, size_t count, uint64_t *seed)
{
    struct token_stream stream;
    token_stream_open(&stream, &test_unit(sample_module)->source);
    struct buffer out = {.job = test_job()};
    struct token previous = {0};
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_COMMENT)
            continue;
        bool is_modifier = token.kind == TOKEN_DOTTED && token.span.begin == previous.span.end;
        if (!strncmp(sample_module + previous.span.begin, ".version", 8))
            buffer_putc(&out, ' ');
        else if (!is_modifier)
            buffer_puts(&out, fillers[test_random(seed) % count]);
        buffer_append(&out, sample_module + token.span.begin, token.span.end - token.span.begin);
        previous = token;
    }
    return buffer_string(&out);
}

static void layout_ignores_the_input_spacing(void)
{
    static const char *const spaces[] = {" ", "\t", "\n", "\r\n    ", "      "};
    uint64_t seed = 1;
    const char *expected = formatted(respaced(spaces, 1, &seed));
    for (int round = 0; round < 100; round++)
        ASSERT_TEXT(formatted(respaced(spaces, COUNT_OF(spaces), &seed)), expected);
}

static void formatting_twice_changes_nothing(void)
{
    static const char *const fillers[] = {" ",
                                          " ",
                                          " ",
                                          " ",
                                          " ",
                                          " ",
                                          " ",
                                          " ",
                                          "\n",
                                          "\n",
                                          "\n\n\n",
                                          " /* a */ ",
                                          "\n/* b */",
                                          " // c \r\n",
                                          "\n\n// d\n",
                                          " /* e\r\n  f */\n",
                                          "\n# 7 \"g\"\n",
                                          "\n  //:h\n"};
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        const char *once = formatted(respaced(fillers, COUNT_OF(fillers), &seed));
        ASSERT_TEXT(formatted(once), once);
    }
}

/* For each token, whether a comment silences the rule there. */
static const char *ignored_tokens(const char *text)
{
    struct unit *unit = test_unit(text);
    struct buffer marks = {.job = test_job()};
    struct token_stream stream;
    token_stream_open(&stream, &unit->source);
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;)
        if (token.kind != TOKEN_COMMENT)
            buffer_putc(&marks, is_ignored(&unit->diagnostics.ignores, &unit->source,
                                           RULE_UNDEFINED_PREDICATE, token.span.begin)
                                    ? 'x'
                                    : '.');
    return buffer_string(&marks);
}

static void an_ignore_comment_keeps_its_tokens(void)
{
#define IGNORE "ptxkit: ignore undefined-predicate"
    const char *fillers[40] = {" // " IGNORE "\n",
                               "\n// " IGNORE "\n",
                               "\n/* " IGNORE " */ ",
                               " /* " IGNORE " */ ",
                               " /* a\n */ ",
                               "\n",
                               "\n",
                               "\n",
                               "\n\n"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        fillers[i] = fillers[i] ? fillers[i] : " ";
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        const char *text = respaced(fillers, COUNT_OF(fillers), &seed), *once = formatted(text);
        ASSERT_TEXT(ignored_tokens(once), ignored_tokens(text));
        ASSERT_TEXT(formatted(once), once);
    }
}

static void a_syntax_error_fails(void)
{
    struct buffer out = {.job = test_job()};
    CU_ASSERT_FALSE(format_source(test_unit(".entry k { mov.u32 a b; }"), &out));
    CU_ASSERT_FALSE(format_source(test_unit(""), &out));
}

static void changed_tokens_are_noticed(void)
{
    static const char *const changed[] = {"a, 7 %4 // x y", "a, 7 % 4", "a, 7 % 4 // x  y",
                                          "b, 7 % 4 // x y", "a, 7 % 4 // x y\n;"};
    struct unit *unit = test_unit("a,\n7 % 4 // x y \r\n");
    CU_ASSERT(same_tokens(unit, "a, 7 % 4 // x y", 15));
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        CU_ASSERT_FALSE(same_tokens(unit, changed[i], strlen(changed[i])));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(layout_ignores_the_input_spacing),   TEST(formatting_twice_changes_nothing),
        TEST(an_ignore_comment_keeps_its_tokens), TEST(a_syntax_error_fails),
        TEST(changed_tokens_are_noticed),
    };
    return RUN_TESTS("format", tests);
}
