/* Each rule's bad example draws that rule, and its good example draws neither it nor an error. */
#include "api/check_unit.h"
#include "api/render.h"
#include "testsuite/flags.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_llvm_ir(const char *example)
{
    return strstr(example, "define ") && !strstr(example, ".version") && !strstr(example, "asm");
}

static const char *as_module(struct unit *unit, const char *example)
{
    if (strstr(example, ".version"))
        return example;
    return arena_printf(&unit->arena,
                        ".version 9.2\n.target sm_90a\n.address_size 64\n"
                        ".visible .entry k()\n{\n%s\n}\n",
                        example);
}

static struct unit *check_example(enum rule rule, const char *example)
{
    struct settings *settings = job_zalloc(test_job(), 1, sizeof *settings);
    settings->rules.switches[rule] = SWITCH_ON;
    bool is_module = strstr(example, ".version") != NULL;
    bool is_cuda = !is_module && strstr(example, "asm") != NULL;
    struct unit *unit =
        unit_new(test_job(), is_cuda ? "example.cu" : "example.ptx", &settings->rules);
    if (!is_cuda)
        example = as_module(unit, example);
    source_copy(&unit->source, example, strlen(example));
    CU_ASSERT(apply_flag_comments(unit, settings));
    check_unit(unit, &settings->checking, NULL);
    return unit;
}

static bool draws(const struct unit *unit, enum rule rule)
{
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        if (unit->diagnostics.shown.items[i]->rule == rule)
            return true;
    return false;
}

static void require(bool holds, enum rule rule, const char *complaint, struct unit *unit)
{
    if (!holds) {
        struct buffer text = {.job = test_job()};
        render_diagnostics(unit, false, &text);
        printf("\n%s: %s\n%s", rule_info(rule)->name, complaint, buffer_string(&text));
    }
    CU_ASSERT(holds);
}

/* An example with a launch is run by the command. Gives its exit status, and whether it drew the
 * rule. */
static int run_example(enum rule rule, const char *example, bool *is_drawn)
{
    const char *launch = strstr(example, "// launch:") + strlen("// launch:");
    const char *build = getenv("top_builddir");
    struct unit *unit = test_unit("");
    CU_ASSERT_EQUAL(setenv("EXAMPLE", as_module(unit, example), true), 0);
    const char *command = arena_printf(
        &unit->arena,
        "set -f; program=$(cd '%s' && pwd)/ptxkit && folder=$(mktemp -d) && cd \"$folder\" && "
        "printf %%s \"$EXAMPLE\" > example.ptx && \"$program\" run -W%s example.ptx %.*s 2>&1; "
        "status=$?; rm -rf \"$folder\"; exit $status",
        build ? build : ".", rule_info(rule)->level == LEVEL_ERROR ? "all" : rule_info(rule)->name,
        (int)strcspn(launch, "\n"), launch);
    FILE *output = popen(command, "r");
    CU_ASSERT_PTR_NOT_NULL_FATAL(output);
    const char *tag = arena_printf(&unit->arena, "[%s]", rule_info(rule)->name);
    *is_drawn = false;
    for (char line[1024]; fgets(line, sizeof line, output);)
        *is_drawn |= strstr(line, tag) != NULL;
    return pclose(output);
}

static bool has_launch(enum rule rule)
{
    return strstr(rule_info(rule)->bad_example, "// launch:");
}

static void launches_draw_their_rule_only_if_bad(void)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!has_launch(rule))
            continue;
        bool is_bad_drawn, is_good_drawn;
        run_example(rule, rule_info(rule)->bad_example, &is_bad_drawn);
        int status = run_example(rule, rule_info(rule)->good_example, &is_good_drawn);
        require(is_bad_drawn, rule, "the bad launch does not draw it", test_unit(""));
        require(!is_good_drawn && !status, rule, "the good launch draws it, or fails",
                test_unit(""));
    }
}

static void bad_examples_draw_their_rule(void)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (is_llvm_ir(rule_info(rule)->bad_example) || has_launch(rule))
            continue;
        struct unit *unit = check_example(rule, rule_info(rule)->bad_example);
        require(draws(unit, rule), rule, "the bad example does not draw it", unit);
    }
}

static void good_examples_are_accepted(void)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (is_llvm_ir(rule_info(rule)->good_example))
            continue;
        struct unit *unit = check_example(rule, rule_info(rule)->good_example);
        require(!draws(unit, rule) && !unit->diagnostics.errors, rule,
                "the good example draws it, or an error", unit);
    }
}

static void names_are_distinct_and_kebab_case(void)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const char *name = rule_info(rule)->name;
        CU_ASSERT_EQUAL(rule_find(name, strlen(name)), rule);
        ASSERT_TEXT(name + strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-"), "");
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(bad_examples_draw_their_rule),
        TEST(good_examples_are_accepted),
        TEST(launches_draw_their_rule_only_if_bad),
        TEST(names_are_distinct_and_kebab_case),
    };
    return RUN_TESTS("rule examples", tests);
}
