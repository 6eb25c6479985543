/* No modifier is overlooked. One counts if some mnemonic with it gives results that no mnemonic
 * without it gives, in the same form of the table and with the same types. */
#include "testsuite/sem/forms.h"
#include "testsuite/sem/samples.h"
#include "testsuite/unit/harness.h"

#include <regex.h>
#include <stdio.h>

/* The modifiers that change nothing, and a regular expression for the mnemonics where that is so.
 */
static const struct {
    enum modifier modifiers[4];
    const char *mnemonics;
} neutral[] = {
    /* What holds when nothing is written */
    {{MOD_rn}, "^(add|sub|mul|mad|fma|div|rcp|sqrt)\\."},
    {{MOD_rz}, "^(add|sub)\\..*f16x2.f32x2.f32x2$"},
    /* Other names of .lt, .le, .gt and .ge */
    {{MOD_lo, MOD_ls, MOD_hi, MOD_hs}, "^setp?\\."},
    /* An approximation is as good as the host can make it */
    {{MOD_approx}, "^(rcp|r?sqrt|sin|cos|lg2|ex2)\\."},
    /* Waiting is the executor's part */
    {{MOD_sync}, "^(shfl|vote)\\."},
    /* No root is negative, so these two are alike */
    {{MOD_rz, MOD_rm}, "^sqrt\\."},
    /* No integer is subnormal, nor any cosine, and that of a subnormal is 1 */
    {{MOD_ftz}, "^cos\\.|^cvt\\..*\\.[us][0-9]+$"},
    /* A float is always clamped on its way to an integer */
    {{MOD_sat}, "^cvt\\.r.i\\..*\\.[us][0-9]+\\."},
};

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    CU_ASSERT_EQUAL_FATAL(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool is_match = !regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    return is_match;
}

static bool is_neutral(const struct signature *signature, enum modifier modifier)
{
    for (size_t i = 0; i < COUNT_OF(neutral); i++)
        for (size_t j = 0; j < COUNT_OF(neutral[i].modifiers); j++)
            if (neutral[i].modifiers[j] == modifier &&
                matches(neutral[i].mnemonics, signature->mnemonic))
                return true;
    return false;
}

/* The statements of one form of the table. Results are computed only when they are asked for. */
struct family {
    const struct statement_case *cases;
    uint32_t count;
    uint64_t *digests;
};

static uint64_t digest_of(const struct family *family, uint32_t index)
{
    enum { WARPS = 24 };
    const struct decoded *decoded = &family->cases[index].decoded;
    uint64_t *digest = &family->digests[index];
    static struct warp_values values;
    for (uint64_t warp = *digest ? WARPS : 0; warp < WARPS; warp++) {
        fill_inputs(decoded, warp << 32, &values);
        /* Random lanes never all agree, which a vote asks about. */
        if (decoded->action == ACTION_vote && warp < 2)
            EACH_LANE (lane)
                values.in[0]->lane[lane] = (uint32_t)warp;
        run_case(decoded, &values, false);
        for (unsigned i = 0; i < decoded->output_count; i++) {
            for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
                *digest ^= (uint64_t)value_in_lane(values.out[i], decoded->outputs[i].type, lane);
                *digest = test_random(digest);
            }
        }
    }
    return *digest;
}

static bool is_unmatched(const struct family *family, uint32_t index, enum modifier modifier)
{
    const struct signature *signature = family->cases[index].decoded.signature;
    for (uint32_t i = 0; i < family->count; i++) {
        const struct signature *other = family->cases[i].decoded.signature;
        if (!has_modifier(other, modifier) &&
            !memcmp(other->types, signature->types, sizeof other->types) &&
            digest_of(family, i) == digest_of(family, index))
            return false;
    }
    return true;
}

/* Null if the modifier counts, or is listed as neutral, or is not of this form. */
static const struct statement_case *find_overlooked(const struct family *family,
                                                    enum modifier modifier)
{
    const struct statement_case *first = NULL;
    for (uint32_t i = 0; i < family->count; i++) {
        const struct signature *signature = family->cases[i].decoded.signature;
        if (!has_modifier(signature, modifier))
            continue;
        if ((!first && is_neutral(signature, modifier)) || is_unmatched(family, i, modifier))
            return NULL;
        first = first ? first : &family->cases[i];
    }
    return first;
}

static void check_family(const struct family *family)
{
    for (enum modifier modifier = (enum modifier)TYPE_COUNT; modifier < MOD_COUNT; modifier++) {
        const struct statement_case *overlooked = find_overlooked(family, modifier);
        if (overlooked)
            printf("\n%s changes nothing in %s", modifier_name(modifier), overlooked->text);
        CU_ASSERT_PTR_NULL(overlooked);
    }
}

static void each_modifier_changes_a_result_or_is_neutral(void)
{
    struct case_list list =
        list_cases(&(struct case_request){.wants = is_computed, .is_plain = true});
    struct arena arena = {.job = test_job()};
    const struct statement_case *next = list.cases.items, *end = next + list.cases.count;
    CU_ASSERT(next < end);
    while (next < end) {
        struct family family = {.cases = next};
        for (; next < end && next->decoded.signature->form == family.cases->decoded.signature->form;
             next++)
            family.count++;
        family.digests = ARENA_ARRAY(&arena, uint64_t, family.count);
        check_family(&family);
    }
}

int main(void)
{
    static const struct test tests[] = {TEST(each_modifier_changes_a_result_or_is_neutral)};
    return RUN_TESTS("sem modifiers", tests);
}
