/* Each rule's bad example draws that rule, and its good example draws neither it nor an error. */
#include "api/check_unit.h"
#include "api/render.h"
#include "testsuite/flags.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>

static bool is_llvm_ir(const char *example)
{
    return strstr(example, "define ") && !strstr(example, ".version") && !strstr(example, "asm");
}

static struct unit *check_example(enum rule rule, const char *example)
{
    struct settings *settings = job_zalloc(test_job(), 1, sizeof *settings);
    settings->rules.switches[rule] = SWITCH_ON;
    bool is_module = strstr(example, ".version") != NULL;
    bool is_cuda = !is_module && strstr(example, "asm") != NULL;
    struct unit *unit =
        unit_new(test_job(), is_cuda ? "example.cu" : "example.ptx", &settings->rules);
    if (!is_module && !is_cuda)
        example = arena_printf(&unit->arena,
                               ".version 9.2\n.target sm_90a\n.address_size 64\n"
                               ".visible .entry k()\n{\n%s\n}\n",
                               example);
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

static void bad_examples_draw_their_rule(void)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (is_llvm_ir(rule_info(rule)->bad_example))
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
        TEST(names_are_distinct_and_kebab_case),
    };
    return RUN_TESTS("rule examples", tests);
}
