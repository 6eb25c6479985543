#include "parse/parse.h"
#include "base/limits.h"
#include "parse/tokens.h"
#include "testsuite/dump.h"
#include "testsuite/unit/harness.h"
#include "testsuite/unit/sample.h"

#include <stdio.h>

static const char *dump(const char *text, bool grammar_only, bool with_spans)
{
    return dump_parse(test_unit(text), grammar_only, with_spans).text;
}

static const char *dump_body(const char *body)
{
    return dump(arena_printf(&test_unit("")->arena, ".entry k {%s}", body), false, false);
}

static void operands_have_their_shapes(void)
{
    static const char *const cases[][2] = {
        {"@!p add.s32 r1, -5, x.y;", "add.s32 name/1(p) name(r1) int(-5) name(x.y);"},
        {"ld .global/**/.u32 r, [a+-4].unified;", "ld .global .u32 name(r) address/40(a-4);"},
        {"ld r, [16]; mov r, g+2*4;", "ld name(r) address(+16);mov name(r) offset(g+8);"},
        {"mov r, g[i+1];", "mov name(r) element( name(g) offset(i+1));"},
        {"tex {a,_}|p, [t, s, {x}];",
         "tex pair( vector( name(a) sink()) name(p)) tuple( name(t) name(s) vector( name(x)));"},
        {"call (r), f, (1, a), p;", "call list( name(r)) name(f) list( int(+1) name(a)) name(p);"},
        {"call: vmad r, -a.b1;", "call;vmad name(r) name/2(a.b1);"},
        {"a 1\nb 2,;\nc 3;", "a int(+1);?c int(+3);"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_TEXT(dump_body(cases[i][0]), cases[i][1]);
}

static void constants_fold_as_in_ptxas(void)
{
    static const char *const cases[][2] = {
        {"017 + 0b11 + 0X10", "int(+34)"},
        {"1 + 2 * 3 << 1", "int(+14)"},
        {"-7 / 2", "int(-3)"},
        {"-7 % 4", "int/4(+1)"},
        {"-8 >> 1U", "int(-4)"},
        {"(.u64)-8 >> 62", "int/4(+3)"},
        {"1 << 64", "int(+1)"},
        {"~0", "int/4(-1)"},
        {"-1 < 0U", "int(+0)"},
        {"9223372036854775808", "int/4(-9223372036854775808)"},
        {"1 ? -1 : 0U", "int(-1)"},
        {"0 ? 1 : 0 ? 2 : WARP_SZ", "int(+32)"},
        {"(-9223372036854775807 - 1) / -1", "int(-9223372036854775808)"},
        {"1.0 <= 2.0 && 3 != 4", "int(+1)"},
        {"-.5e1 / 2.", "f64(C004000000000000)"},
        {"((0F7fc00001))", "f32/16(7FC00001)"},
        {"-0d7FF0000000000001", "f64/16(FFF0000000000001)"},
    };
    struct arena *arena = &test_unit("")->arena;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_TEXT(dump_body(arena_printf(arena, "x %s;", cases[i][0])),
                    arena_printf(arena, "x %s;", cases[i][1]));
}

static void data_reads_back(void)
{
    ASSERT_TEXT(
        dump(".global .u64 a[] = { -1,\n 0f3F800000, 0xff00(generic(g7)+-2)};", false, false),
        "'{'=0+0&0 '-1'=FFFFFFFFFFFFFFFF+0&0 '0f3F800000'=3F800000+0&0 "
        "'0xff00(generic(g7)+-2)'=g70-2&FF00 '}'=0+0&0 ");
}

static const char *spliced(const char *text, struct span span, const char *replacement)
{
    return arena_printf(&test_unit("")->arena, "%.*s%s%s", (int)span.begin, text, replacement,
                        text + span.end);
}

/* The short cut must change nothing, on good text or bad. */
static void plain_statements_match_the_grammar(void)
{
    static const char *const pieces[] = {
        "",     " ", "\n", ",", ";",       "0",    "9",          "%",
        ".",    ":", "{",  "}", "[",       "]",    "+",          "-",
        "/**/", "@", "|",  "_", "WARP_SZ", "call", "inlined_at", "a,a,a,a,a,a,a,a,a,a,a,a,"};
    uint64_t seed = 1;
    for (int round = 0; round < 1500; round++) {
        uint32_t at = (uint32_t)(test_random(&seed) % (sizeof sample_module - 4));
        struct span span = {at, at + (uint32_t)(test_random(&seed) % 4)};
        const char *text =
            spliced(sample_module, span, pieces[test_random(&seed) % COUNT_OF(pieces)]);
        ASSERT_TEXT(dump(text, false, true), dump(text, true, true));
    }
}

static const char *pick(uint64_t *seed, const char *const *words, size_t count)
{
    return words[test_random(seed) % count];
}

/* Words at the edges of what is plain, and of the sixteen bytes that are read at once. */
static void put_edge_statement(struct buffer *text, uint64_t *seed)
{
    /* clang-format off */
    static const char *const starts[] = {
        "add.s32", "ld.global.nc.v2", "ld.global.nc.v2.f32", "ld.global.L2::128B", "x", "x.a:1",
        "cp.async.bulk.shared::cluster.ab", "cp.async.bulk.shared::cluster.abc", "call", "calls",
        "@%p1 bra", "@!p x", "@ p x", "@_ x", "@p1x", "l1:x", "$L__BB0_1: x", "l::x", "X", "x.1e",
        "// c\nx", ".loc 1 2 3\nx", ".loc 1 2 03 x", ".loc 1 2 4294967296 x", ".loc 1 2 3x",
        "{ x", "{ x;} x", "x; } x", "{{x;}} x", "{ .loc 1 2 3 x;} x", "{ l: } x", "{}", "@%p1_ x",
        ".reg .b32", ".reg.pred", ".reg .v2", ".reg .b32 %r<4>, t; x", ".reg .u8 a<4294967296>; x",
        ".reg .b8 a<01>,", ".reg .nope", ".regs .b8", "{ .reg .b32 %t<2>; x;} x"};
    static const char *const words[] = {
        "%r1", "%r0", "%r00", "%r012", "%5", "%", "_", "_1", "$", "a", "WARP_SZ", "WARP_SZ1", "call",
        "%r12345678", "%r123456789", "%r4294967295", "abcdefghijklm12", "abcdefghijklmn12", "%a%b1",
        "abcdefghijklmnopq", "%r1_", "%r1$", "%r1z", "%a", "%abcdefg1", "%abcdefgh1", "%a1234567",
        "%abcdefg12345678", "%abcdefg123456789",
        "%tid.x", "%tid.xy", "!%p1", "!1", "a|b", "a|_", "\303\2511", "0",
        "-0", "00", "7", "-7", "- 7", "7U", "1a", "1.5", "12345678", "123456789", "999999999999999",
        "1000000000000000", "0x", "0x7f", "0x7fU", "-0x1", "0xFFFFFFFFFFFFFFFF", "0b11", "0f3F80000",
        "0x1FFFFFFFFFFFFFFFF", "0f3F800000", "0f3F8000000", "0d3FF0000000000000", "0d3F800000"};
    static const char *const gaps[] = {"", " ", " ", "\t", "\r\n", "  \f"};
    /* clang-format on */
    static const char *const frames[][3] = {{"", "", ""},   {"", "", ""},    {"", "", ""},
                                            {"[", "", "]"}, {"[", "+", "]"}, {"{", ",", "}"}};
    buffer_printf(text, "%s%s", pick(seed, starts, COUNT_OF(starts)),
                  pick(seed, gaps, COUNT_OF(gaps)));
    for (uint64_t left = test_random(seed) % 3; left--;) {
        const char *const *frame = frames[test_random(seed) % COUNT_OF(frames)];
        const char *gap = pick(seed, gaps, COUNT_OF(gaps));
        buffer_printf(text, "%s%s%s", frame[0], gap, pick(seed, words, COUNT_OF(words)));
        if (*frame[1])
            buffer_printf(text, "%s%s%s", frame[1], gap, pick(seed, words, COUNT_OF(words)));
        buffer_printf(text, "%s%s%s", gap, frame[2], left ? "," : "");
    }
    buffer_puts(text, ";\n");
}

static void edge_words_match_the_grammar(void)
{
    uint64_t seed = 2;
    for (int round = 0; round < 2000; round++) {
        struct buffer text = {.job = test_job()};
        buffer_puts(&text, ".entry k {");
        for (int i = 0; i < 4; i++)
            put_edge_statement(&text, &seed);
        if (round % 8)
            buffer_putc(&text, '}');
        else
            text.length -= test_random(&seed) % 12;
        const char *module = buffer_string(&text);
        ASSERT_TEXT(dump(module, false, true), dump(module, true, true));
    }
}

static void keywords_are_no_modifiers(void)
{
    static const char *const statements[] = {"mov.u32.reg %r, 1;",
                                             "mov.align.u32 %r, 1;",
                                             "bar.loc 1;",
                                             "x.maxnreg 1;",
                                             "x.5 a;",
                                             "x.1e a; x.1e-5;",
                                             "inlined_at.u32 a;",
                                             "ld.const a; ld.const[2] a;",
                                             "x.hidden;",
                                             "x.ir_name: y;"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        const char *text =
            arena_printf(&test_unit("")->arena, ".entry k { %s %s }", statements[i], statements[i]);
        ASSERT_TEXT(dump(text, false, true), dump(text, true, true));
    }
}

static struct unit *parsed(const char *text, size_t length)
{
    struct unit *unit = test_unit("");
    source_copy(&unit->source, text, length);
    parse_module(unit, &(struct parse_options){0}, NULL);
    return unit;
}

static uint32_t errors_in(const char *text)
{
    return parsed(text, strlen(text))->diagnostics.errors;
}

static void a_deleted_token_gives_one_error(void)
{
    CU_ASSERT_EQUAL(errors_in(sample_module), 0);
    struct token_stream stream;
    token_stream_open(&stream, &test_unit(sample_module)->source);
    unsigned noticed = 0, cascades = 0;
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;) {
        uint32_t errors = errors_in(spliced(sample_module, token.span, " "));
        noticed += errors > 0;
        cascades += errors > 1;
        if (errors > 1)
            printf("\n%u errors without the token at: %.30s\n", errors,
                   sample_module + token.span.begin);
    }
    CU_ASSERT(noticed > 250);
    CU_ASSERT_EQUAL(cascades, 0);
}

static void a_cut_file_gives_one_error(void)
{
    for (size_t length = 0; length < sizeof sample_module; length++) {
        uint32_t errors = parsed(sample_module, length)->diagnostics.errors;
        if (errors > 1)
            printf("\n%u errors when cut before: %.30s\n", errors, sample_module + length);
        CU_ASSERT(errors <= 1);
    }
}

static void other_files_are_named(void)
{
#define BYTES(text) text, sizeof(text) - 1
    static const struct {
        const char *text;
        size_t length;
        const char *cause; /* null for ordinary input */
    } cases[] = {
        {BYTES("\xEF\xBB\xBF.version 8.0\r\n.target sm_80 // caf\xE9\r\n\0\n\0"), NULL},
        {BYTES(".version 8.0\r.target sm_80 // end\r"), NULL},
        {BYTES("// start\r.version 8.0\r.global .u32 x;\r"), "CR alone"},
        {BYTES(" \n\0"), "empty"},
        {BYTES("\177ELF\2\1\1\0"), "cubin"},
        {BYTES("\x50\xED\x55\xBA\1\0"), "fatbin"},
        {BYTES("\xFF\xFE.\0v\0"), "UTF-16"},
        {BYTES(".\0v\0e\0r\0"), "UTF-16"},
        {BYTES("x\1\2\3\4"), "binary"},
        {BYTES(".version 8.0\0.target sm_80"), "NUL"},
        {BYTES(".version 8.0\n.target\xC2\xA0sm_80\xC2\xA0\n"), "non-breaking space"},
        {BYTES(".version\xC2\xA0"
               "8.0\n"),
         "non-breaking space"},
        {BYTES(".file 1 \xE2\x80\x9Cx.cu\xE2\x80\x9D\n"), "quote"},
        {BYTES(".entry k { { ret; /* x"), "comment"},
        {BYTES(".entry k { { mov.u32 %r1,"), "the file ends"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct diagnostics *found = &parsed(cases[i].text, cases[i].length)->diagnostics;
        CU_ASSERT_EQUAL_FATAL(found->errors, cases[i].cause != NULL);
        if (cases[i].cause && !strstr(found->shown.items[0]->message, cases[i].cause))
            ASSERT_TEXT(found->shown.items[0]->message, cases[i].cause);
    }
}

static bool is_refused(const char *start, const char *piece, int count)
{
    static const struct rule_settings settings;
    struct buffer text = {.job = test_job()};
    buffer_puts(&text, start);
    for (int i = 0; i < count; i++)
        buffer_puts(&text, piece);
    struct job *job = job_zalloc(test_job(), 1, sizeof *job);
    if (setjmp(job->escape) == 0) {
        struct unit *unit = unit_new(job, "deep.ptx", &settings);
        source_copy(&unit->source, text.text, text.length);
        parse_module(unit, &(struct parse_options){0}, NULL);
    }
    bool refused = job->failure == JOB_LIMIT;
    job_release(job);
    return refused;
}

static void limits_are_exact(void)
{
    static const struct {
        const char *start, *piece;
        int limit;
    } cases[] = {
        {".entry k ", "{", MAX_NESTING},
        {".global .u32 x = ", "(", MAX_NESTING},
        {".global .u32 x = ", "{1,", MAX_NESTING},
        {".entry k { bra ", "x", MAX_NAME_LENGTH},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT_FALSE(is_refused(cases[i].start, cases[i].piece, cases[i].limit));
        CU_ASSERT(is_refused(cases[i].start, cases[i].piece, cases[i].limit + 1));
    }
    CU_ASSERT(is_refused(".global .u32 x = ", "-", 100 * MAX_NESTING));
    CU_ASSERT(is_refused(".entry k { t: .branchtargets L<4000000000>;", "", 0));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(operands_have_their_shapes),
        TEST(constants_fold_as_in_ptxas),
        TEST(data_reads_back),
        TEST(plain_statements_match_the_grammar),
        TEST(edge_words_match_the_grammar),
        TEST(keywords_are_no_modifiers),
        TEST(a_deleted_token_gives_one_error),
        TEST(a_cut_file_gives_one_error),
        TEST(other_files_are_named),
        TEST(limits_are_exact),
    };
    return RUN_TESTS("parse", tests);
}
