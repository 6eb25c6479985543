#include "base/align.h"
#include "testsuite/unit/harness.h"

enum { SHORT = 24 };

static struct sequence random_sequence(uint64_t *seed, uint32_t count, uint32_t alphabet)
{
    uint32_t *items = job_zalloc(test_job(), count, sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (uint32_t)(test_random(seed) % alphabet);
    return (struct sequence){items, count};
}

/* The items that the alignment keeps, or -1 if it keeps a pair that differs. */
static long kept_items(struct sequence old, struct sequence new)
{
    struct alignment alignment = align_sequences(test_job(), old, new);
    *VECTOR_PUSH(test_job(), alignment.edits) =
        (struct edit){old.count, old.count, new.count, new.count};
    long kept = 0;
    uint32_t x = 0, y = 0;
    for (uint32_t i = 0; i < alignment.edits.count; i++) {
        struct edit edit = alignment.edits.items[i];
        if (edit.old_begin - x != edit.new_begin - y)
            return -1;
        for (; x < edit.old_begin; kept++)
            if (old.items[x++] != new.items[y++])
                return -1;
        x = edit.old_end;
        y = edit.new_end;
    }
    return kept;
}

static long longest_common_subsequence(struct sequence a, struct sequence b)
{
    long best[SHORT + 1][SHORT + 1] = {{0}};
    for (uint32_t x = 0; x < a.count; x++) {
        for (uint32_t y = 0; y < b.count; y++) {
            long skipping = best[x][y + 1] > best[x + 1][y] ? best[x][y + 1] : best[x + 1][y];
            best[x + 1][y + 1] = a.items[x] == b.items[y] ? best[x][y] + 1 : skipping;
        }
    }
    return best[a.count][b.count];
}

static void short_sequences_get_the_fewest_edits(void)
{
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 20000; round++) {
        uint32_t alphabet = 1 + round % 7;
        struct sequence old =
            random_sequence(&seed, (uint32_t)test_random(&seed) % SHORT, alphabet);
        struct sequence new =
            random_sequence(&seed, (uint32_t)test_random(&seed) % SHORT, alphabet);
        CU_ASSERT_EQUAL(kept_items(old, new), longest_common_subsequence(old, new));
        job_release(test_job());
    }
}

static void unrelated_long_sequences_are_still_aligned_correctly(void)
{
    uint64_t seed = 2;
    struct sequence old = random_sequence(&seed, 9000, 16);
    struct sequence new = random_sequence(&seed, 7000, 16);
    CU_ASSERT(kept_items(old, new) > 2500);
    CU_ASSERT_EQUAL(kept_items(random_sequence(&seed, 50, 4), random_sequence(&seed, 20000, 4)),
                    50);
}

static void near_edits_share_a_hunk(void)
{
    static const uint32_t old[] = {1, 2, 3, 4, 5, 6, 7, 8}, new[] = {9, 2, 3, 5, 6, 7, 9};
    struct alignment alignment = align_sequences(test_job(), (struct sequence){old, COUNT_OF(old)},
                                                 (struct sequence){new, COUNT_OF(new)});
    CU_ASSERT_EQUAL_FATAL(alignment.edits.count, 3);
    CU_ASSERT_EQUAL(hunk_end(&alignment, 0, 0), 1);
    CU_ASSERT_EQUAL(hunk_end(&alignment, 0, 1), 2);
    CU_ASSERT_EQUAL(hunk_end(&alignment, 0, 2), 3);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(short_sequences_get_the_fewest_edits),
        TEST(unrelated_long_sequences_are_still_aligned_correctly),
        TEST(near_edits_share_a_hunk),
    };
    return RUN_TESTS("align", tests);
}
