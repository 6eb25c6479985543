#include "base/limits.h"
#include "base/map.h"
#include "base/suggest.h"
#include "testsuite/unit/harness.h"

static void names_keep_their_spelling(void)
{
    static const char *const spellings[] = {"%r",           "%r0",          "%r10",
                                            "%r007",        "%r00",         "a1b",
                                            "%x4294967294", "%x4294967295", "x123456789012"};
    struct names *names = &test_unit("")->names;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct name name = name_from_text(names, spellings[i], strlen(spellings[i]));
        ASSERT_TEXT(name_text(names, name), spellings[i]);
    }
    struct name first = name_from_text(names, "%r1", 3), last = name_from_text(names, "%r905", 5);
    CU_ASSERT_EQUAL(first.stem, last.stem);
    CU_ASSERT_EQUAL(last.index, 905);
}

static void atoms_survive_growth(void)
{
    struct unit *unit = test_unit("");
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 1; i < 5000; i++) {
            const char *text = arena_printf(&unit->arena, "name_%u_x", i);
            CU_ASSERT_EQUAL(intern(&unit->names, text, strlen(text)), i);
        }
    }
}

static void map_forgets_when_cleared(void)
{
    struct map map = {.job = test_job()};
    for (uint32_t i = 0; i < 1000; i++)
        *map_slot(&map, (uint64_t)i << 32) = i + 1;
    CU_ASSERT_EQUAL(map_get(&map, 0), 1);
    CU_ASSERT_EQUAL(map_get(&map, (uint64_t)999 << 32), 1000);
    CU_ASSERT_EQUAL(map_get(&map, 5), 0);
    map_clear(&map);
    CU_ASSERT_EQUAL(*map_slot(&map, 0), 0);
    CU_ASSERT_EQUAL(map_get(&map, (uint64_t)999 << 32), 0);
}

static void lines_exclude_their_ends(void)
{
    struct source *source = &test_unit("ab\r\n\ncd")->source;
    CU_ASSERT_EQUAL(source_line_count(source), 3);
    CU_ASSERT_EQUAL(source_line(source, 1).end, 2);
    CU_ASSERT_EQUAL(source_position(source, 6).line, 3);
    CU_ASSERT_EQUAL(source_position(source, 6).column, 2);
}

static void suggestions_are_near(void)
{
    struct suggestion suggestion = suggestion_for("glboal", 6);
    CU_ASSERT_FALSE(suggestion_offer(&suggestion, "shared"));
    CU_ASSERT_TRUE(suggestion_offer(&suggestion, "global"));
    CU_ASSERT_FALSE(suggestion_offer(&suggestion, "globals"));
}

static void errors_past_the_cap_are_counted(void)
{
    struct unit *unit = test_unit("");
    for (uint32_t i = 500; i > 0; i--)
        report(unit, RULE_UNKNOWN_INSTRUCTION, (struct span){i, i}, "number %u", i);
    sort_diagnostics(unit);
    CU_ASSERT_EQUAL(unit->diagnostics.errors, 500);
    CU_ASSERT_EQUAL(unit->diagnostics.shown.count, DEFAULT_MAX_SHOWN);
    ASSERT_TEXT(unit->diagnostics.shown.items[0]->message, "number 401");
}

static void an_impossible_allocation_escapes(void)
{
    static struct job job;
    if (setjmp(job.escape) == 0) {
        job_alloc(&job, 100);
        job_zalloc(&job, SIZE_MAX / 2, 4);
    }
    job_release(&job);
    CU_ASSERT_EQUAL(job.failure, JOB_OUT_OF_MEMORY);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(names_keep_their_spelling),
        TEST(atoms_survive_growth),
        TEST(map_forgets_when_cleared),
        TEST(lines_exclude_their_ends),
        TEST(suggestions_are_near),
        TEST(errors_past_the_cap_are_counted),
        TEST(an_impossible_allocation_escapes),
    };
    return RUN_TESTS("base", tests);
}
