#include "isa/describe.h"
#include "isa/evaluate.h"
#include "isa/resolve.h"
#include "testsuite/unit/harness.h"

static const struct target *target(const char *name)
{
    return target_find(name, strlen(name));
}

static const struct signature *resolve(const char *text, struct platform platform)
{
    struct mnemonic mnemonic;
    CU_ASSERT_TRUE(mnemonic_split(text, strlen(text), &mnemonic, NULL));
    return resolve_mnemonic(&test_unit("")->arena, &mnemonic, &platform);
}

static const char *canonical(const char *text)
{
    const struct signature *signature = resolve(text, (struct platform){0});
    return signature ? signature->mnemonic : "illegal";
}

static void every_word_is_found_by_name(void)
{
    for (enum modifier word = 1; word < MOD_COUNT; word++)
        CU_ASSERT_EQUAL(modifier_find(modifier_name(word), strlen(modifier_name(word))), word);
    for (enum opcode opcode = 1; opcode < OP_COUNT; opcode++)
        CU_ASSERT_EQUAL(opcode_find(opcode_name(opcode), strlen(opcode_name(opcode))), opcode);
    CU_ASSERT_EQUAL(opcode_find("ad", 2), OP_NONE);
    CU_ASSERT_EQUAL(modifier_find(".u3", 3), MOD_NONE);
}

static void only_names_and_types_keep_their_order(void)
{
    ASSERT_TEXT(canonical("ld.f32.v4.global"), "ld.global.v4.f32");
    ASSERT_TEXT(canonical("cvt.f32.s32.rn"), "cvt.rn.f32.s32");
    ASSERT_TEXT(canonical("cvt.s32.f32.rn"), "illegal");
    ASSERT_TEXT(canonical("mul.u32.lo"), "illegal");
    ASSERT_TEXT(canonical("mul .lo.u32"), "illegal");
    ASSERT_TEXT(canonical("mul.lo .u32"), "mul.lo.u32");
}

static void families_order_their_own_targets(void)
{
    CU_ASSERT_TRUE(target_runs_on(target("sm_80"), target("sm_120a")));
    CU_ASSERT_TRUE(target_runs_on(target("sm_100f"), target("sm_103")));
    CU_ASSERT_TRUE(target_runs_on(target("sm_101a"), target("compute_110a")));
    CU_ASSERT_FALSE(target_runs_on(target("sm_100f"), target("sm_120f")));
    CU_ASSERT_FALSE(target_runs_on(target("sm_100a"), target("sm_103a")));
    CU_ASSERT_FALSE(target_runs_on(target("sm_90a"), target("sm_90")));
    CU_ASSERT_FALSE(target_runs_on(target("sm_86"), target("sm_80")));
}

static void gates_name_the_fewest_targets(void)
{
    struct buffer text = {.job = test_job()};
    gate_describe(gate_from(78, 90), &text);
    ASSERT_TEXT(buffer_string(&text), "sm_90 or newer and .version 7.8");
    text.length = 0;
    uint64_t allowed = targets_from(90, 'a') | targets_from(100, 'f') | targets_from(110, 'f');
    gate_describe((struct gate){.excluded = ~allowed}, &text);
    ASSERT_TEXT(buffer_string(&text), "sm_90a, sm_100f or sm_110f");
}

static void an_unknown_platform_passes_gates(void)
{
    const char *fence = "wgmma.fence.sync.aligned";
    CU_ASSERT_TRUE(resolve(fence, (struct platform){0})->available);
    CU_ASSERT_TRUE(
        resolve(fence, (struct platform){.version = 80, .target = target("sm_90a")})->available);
    CU_ASSERT_FALSE(
        resolve(fence, (struct platform){.version = 80, .target = target("sm_90")})->available);
}

static void check_specs(const struct operand_spec *specs, unsigned count, const char *mnemonic)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        if (spec->items)
            check_specs(spec->items, spec->count, mnemonic);
        else if (spec->kind <= SPEC_IMMEDIATE && !spec->type)
            ASSERT_TEXT(mnemonic, "a mnemonic whose operands all have a type");
    }
}

/* normalize relies on this: the canonical spelling is legal, and is its own canonical spelling. */
static void canonical_spellings_are_stable(void)
{
    struct arena arena = {.job = test_job()};
    const struct platform any = {.dialect = DIALECT_LLVM_2011};
    uint64_t seed = 1;
    unsigned legal = 0;
    for (const struct form *form = table_forms; form < forms_end(OP_COUNT - 1); form++) {
        for (int round = 0; round < 20; round++, arena_reset(&arena)) {
            struct match match = {.form = form};
            for (unsigned i = 0; i < form->slots.count; i++) {
                struct rows words = form_slot(form, i)->words;
                if (!form_slot(form, i)->optional || test_random(&seed) % 3 == 0)
                    match.filled[i] = table_lists[words.first + test_random(&seed) % words.count];
            }
            struct mnemonic mnemonic = match_mnemonic(&match);
            const struct signature *first = resolve_mnemonic(&arena, &mnemonic, &any);
            if (!first)
                continue;
            legal++;
            for (const struct signature *each = first; each; each = each->next)
                check_specs(each->operands, each->operand_count, each->mnemonic);
            mnemonic_split(first->mnemonic, strlen(first->mnemonic), &mnemonic, NULL);
            const struct signature *again = resolve_mnemonic(&arena, &mnemonic, &any);
            ASSERT_TEXT(again ? again->mnemonic : NULL, first->mnemonic);
        }
    }
    CU_ASSERT(legal > 2000);
}

static void completion_follows_the_name(void)
{
    bool next[MOD_COUNT] = {false};
    complete_modifiers("mul.lo", 6, next);
    CU_ASSERT_TRUE(next[MOD_u32]);
    CU_ASSERT_FALSE(next[MOD_hi]);
    CU_ASSERT_FALSE(next[MOD_f32]);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_word_is_found_by_name),      TEST(only_names_and_types_keep_their_order),
        TEST(families_order_their_own_targets), TEST(gates_name_the_fewest_targets),
        TEST(an_unknown_platform_passes_gates), TEST(canonical_spellings_are_stable),
        TEST(completion_follows_the_name),
    };
    return RUN_TESTS("isa", tests);
}
