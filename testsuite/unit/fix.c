/* --fix either leaves a damaged module alone or restores it. */
#include "api/fix.h"
#include "emit/diff/diff.h"
#include "parse/tokens.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>

static const char module[] = ".version 8.3\n"
                             ".target sm_90a\n"
                             ".address_size 64\n"
                             ".global .s64 total = 12;\n"
                             ".const .f32 weights[2] = {1.0, 0.5};\n"
                             ".func (.reg .f32 y) half(.reg .f32 x)\n"
                             "{\n"
                             "    mul.f32 y, x, 1.0/2.0;\n"
                             "    ret;\n"
                             "}\n"
                             ".visible .entry k(.param .u64 out)\n"
                             ".maxntid 128\n"
                             "{\n"
                             "    .shared .align 8 .b64 bar;\n"
                             "    .reg .b32 a, b,\n"
                             "        c;\n"
                             "    .reg .b16 h;\n"
                             "    .reg .u64 d;\n"
                             "    .reg .f32 f;\n"
                             "    .reg .pred p;\n"
                             "    ld.param.u64 d, [out];\n"
                             "    mov.u32 a, %tid.x; // the next row\n"
                             "    // st.global.u32 [d], 1;\n"
                             "    mad.hi.sat.s32 b, a, 3, 1;\n"
                             "    mul.lo.s32 c, a, b; add.s32 c, c, 0;\n"
                             "    cvt.rn.f32.s32 f, c;\n"
                             "    add.rz.ftz.f32 f, f, 0.0;\n"
                             "    setp.lt.s32 p, c, 0;\n"
                             "    @p bra exit;\n"
                             "    mbarrier.init.shared.b64 [bar], 32;\n"
                             "    bar.sync 1,\n"
                             "        64;\n"
                             "    ldmatrix.sync.aligned.m8n8.x1.shared.b16 {b}, [a];\n"
                             "    ld.global.nc.u16 h, [d+-4];\n"
                             "    {\n"
                             "        call (f), half, (f);\n"
                             "    }\n"
                             "    cp.async.bulk.wait_group 0;\n"
                             "    cp.async.wait_group 1;\n"
                             "    red.release.gpu.global.add.f32 [d], f;\n"
                             "    shfl.sync.bfly.b32 a, a, 1, 31, -1;\n"
                             "    @!p trap;\n"
                             "    brkpt;\n"
                             "exit:\n"
                             "    ret;\n"
                             "}\n"
                             ".global .u32 last = 345;\n";

enum { ROUNDS = 3000 };

enum damage {
    DELETE,
    DOUBLE,
    SWAP,
    REPLACE,
    INSERT,
    DROP_BYTE,
    SPACE,
    FOREIGN_COMMENT,
    CUT,
    DAMAGE_COUNT
};

struct tokens {
    VECTOR(struct span) spans;
};

static struct tokens tokens_of_module(void)
{
    struct tokens tokens = {0};
    struct token_stream stream;
    token_stream_open(&stream, &test_unit(module)->source);
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;)
        *VECTOR_PUSH(test_job(), tokens.spans) = token.span;
    return tokens;
}

static void append_span(struct buffer *text, struct span span)
{
    buffer_append(text, module + span.begin, span.end - span.begin);
}

static bool is_one_of(struct span span, const char *words)
{
    const char *word = arena_printf(&test_unit("")->arena, " %.*s ", (int)(span.end - span.begin),
                                    module + span.begin);
    return strstr(words, word);
}

/* Some damage gives just the text that another valid module gives when it loses a ';' or the ".0"
 * of a zero. Nobody could tell, so it is left out. */
static bool is_another_program(enum damage damage, struct span at, struct span other)
{
    if (is_one_of(at, " ; ") && (damage == REPLACE || damage == SWAP))
        return true;
    return (damage == REPLACE || damage == INSERT) && is_one_of(other, " 0 ret exit trap brkpt ");
}

static const char *damaged(const struct tokens *tokens, uint64_t *seed)
{
    if (tokens->spans.count < 2)
        return module;
    const struct span *all = tokens->spans.items;
    uint32_t index = (uint32_t)(test_random(seed) % (tokens->spans.count - 1));
    struct span at = all[index], next = all[index + 1];
    struct span other = all[test_random(seed) % tokens->spans.count];
    enum damage damage = test_random(seed) % DAMAGE_COUNT;
    uint32_t byte = at.begin + (uint32_t)(test_random(seed) % (at.end - at.begin));
    if (is_another_program(damage, at, other))
        damage = DELETE;
    if (damage == FOREIGN_COMMENT && module[at.begin + 1] != '/')
        damage = DELETE;

    struct buffer text = {.job = test_job()};
    buffer_append(&text, module, damage == DROP_BYTE || damage == CUT ? byte : at.begin);
    uint32_t resume = at.begin;
    switch (damage) {
    case DOUBLE:
        append_span(&text, at);
        break;
    case SWAP:
        append_span(&text, next);
        append_span(&text, (struct span){at.end, next.begin});
        append_span(&text, at);
        resume = next.end;
        break;
    case REPLACE:
    case INSERT:
        append_span(&text, other);
        resume = damage == REPLACE ? at.end : at.begin;
        break;
    case DROP_BYTE:
        resume = byte + 1;
        break;
    case SPACE:
        buffer_putc(&text, ' ');
        break;
    case FOREIGN_COMMENT:
        buffer_putc(&text, ';');
        resume += 2;
        break;
    case CUT:
        resume = sizeof module - 1;
        break;
    default:
        resume = at.end;
    }
    buffer_puts(&text, module + resume);
    return buffer_string(&text);
}

static struct version version_of(const char *text)
{
    struct unit *unit = test_unit(text);
    return (struct version){unit, check_source_whole(unit, &(struct check_options){0})};
}

static bool is_the_original(const char *text)
{
    struct version old = version_of(module), new = version_of(text);
    return !new.unit->diagnostics.errors &&
           !diff_modules(&old, &new, &(struct diff_options){0}).hunks.count;
}

static void show_first_change(const char *title, const char *text)
{
    size_t same = 0;
    while (text[same] && text[same] == module[same])
        same++;
    while (same && text[same - 1] != '\n')
        same--;
    printf("\n%s: %.*s", title, (int)strcspn(text + same, "\n"), text + same);
}

static void a_fix_restores_the_module_or_does_nothing(void)
{
    CU_ASSERT_FATAL(is_the_original(module));
    uint64_t seed = 14;
    unsigned restored = 0, harmed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct tokens tokens = tokens_of_module();
        const char *text = damaged(&tokens, &seed);
        struct repair repair = repair_source(test_unit(text), &(struct check_options){0});
        if (repair.fixes.count && is_the_original(buffer_string(&repair.text))) {
            restored++;
        } else if (repair.fixes.count) {
            harmed++;
            show_first_change("damaged", text);
            printf("  =>  '%s' became '%s'", repair.fixes.items->old_text,
                   repair.fixes.items->new_text);
        }
        job_release(test_job());
    }
    CU_ASSERT_EQUAL(harmed, 0);
    CU_ASSERT(restored > ROUNDS / 100);
}

int main(void)
{
    static const struct test tests[] = {TEST(a_fix_restores_the_module_or_does_nothing)};
    return RUN_TESTS("fix", tests);
}
