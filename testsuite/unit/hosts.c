/* The readers of every host language: fixes, files that do not parse, and random damage. */
#include "api/check_unit.h"
#include "api/fix.h"
#include "testsuite/unit/harness.h"

static const struct rule_settings all_rules = {.all = true};
static const struct check_options defaults = {0};

static struct unit *named_unit(const char *path, const char *text, size_t length)
{
    struct unit *unit = unit_new(test_job(), path, &all_rules);
    source_copy(&unit->source, text, length);
    return unit;
}

static uint32_t errors_in_utf16(const char *text)
{
    struct buffer wide = {.job = test_job()};
    buffer_puts(&wide, "\xFF\xFE");
    for (; *text; text++)
        buffer_append(&wide, (char[]){*text, 0}, 2);
    struct unit *unit = named_unit("a.h", wide.text, wide.length);
    check_unit(unit, &defaults, NULL);
    CU_ASSERT(!unit->diagnostics.errors ||
              strstr(unit->diagnostics.shown.items[0]->message, "UTF-16"));
    return unit->diagnostics.errors;
}

static void utf16_is_named_if_it_hides_ptx(void)
{
    CU_ASSERT_EQUAL(errors_in_utf16("asm(\"membar.gl;\");"), 1);
    CU_ASSERT_EQUAL(errors_in_utf16("asm(\"cpuid\");"), 0);
    CU_ASSERT_EQUAL(errors_in_utf16("#define ID 100\n"), 0);
}

static const char *fixed(const char *path, const char *text)
{
    struct repair repair = repair_source(named_unit(path, text, strlen(text)), &defaults);
    return repair.fixes.count ? buffer_string(&repair.text) : "untouched";
}

static void fixes_suit_each_host(void)
{
    ASSERT_TEXT(fixed("a.py", "llvm.inline_asm(t, [], 'neg.s32 $0, $1', '=r,r')"),
                "llvm.inline_asm(t, [], 'neg.s32 $0, $1;', '=r,r')");
    ASSERT_TEXT(fixed("a.rs", "asm!(\"neg.s32 {}, {}\", out(reg32) a, in(reg32) b);"),
                "asm!(\"neg.s32 {}, {};\", out(reg32) a, in(reg32) b);");
    ASSERT_TEXT(fixed("a.ll", "call i32 asm \"neg.s32 $0, $1\", \"=r,r\"(i32 1)"),
                "call i32 asm \"neg.s32 $0, $1;\", \"=r,r\"(i32 1)");
    ASSERT_TEXT(fixed("a.py", "M = '.version 8.0\\n.target sm_80\\n.entry k() { membar.gl }'"),
                "M = '.version 8.0\\n.target sm_80\\n.entry k() { membar.gl; }'");
}

static void text_that_is_right_for_someone_stays(void)
{
    ASSERT_TEXT(fixed("a.cu", "#ifdef __clang__\n"
                              "asm(\"{ .reg .b32 t; mov.u32 t, %%tid.x; }\" ::);\n#endif"),
                "untouched");
    ASSERT_TEXT(fixed("a.cu", "asm(\"membar.gl\"\n#if A\n\";\"\n#else\n\"\"\n#endif\n);"),
                "untouched");
    ASSERT_TEXT(fixed("a.cu", "#define M(end) asm(\"membar.gl\" end)\nM(\";\"); M(\"\");"),
                "untouched");
    ASSERT_TEXT(fixed("a.py", "A = 'membar.gl'\nllvm.inline_asm(t, [], A, '')\n"
                              "llvm.inline_asm(t, [], A + '; ret;', '')"),
                "untouched");
}

static uint32_t errors_in(const char *path, const char *text)
{
    struct unit *unit = named_unit(path, text, strlen(text));
    check_unit(unit, &defaults, NULL);
    return unit->diagnostics.errors;
}

static void what_does_not_parse_costs_only_itself(void)
{
    CU_ASSERT_EQUAL(errors_in("a.py", "x = f(1, 'open\ny = (]\ndef g():\n  a = 'abs.u32 $0, 1;'\n"
                                      "  llvm.inline_asm(t, [], a, '=r')\n\"\"\"\n"
                                      "llvm.inline_asm(t, [], 'abs.u32 $0, 1;', '=r')"),
                    2);
    CU_ASSERT_EQUAL(errors_in("a.rs", "fn f( { asm!(\"ret;\", ; ] }\n"
                                      "asm!(\"abs.u32 {}, 1;\", out(reg32) a);"),
                    1);
    CU_ASSERT_EQUAL(
        errors_in("a.ll", "call asm \"open\n} ) i32\ncall i32 asm \"abs.u32 $0, 1;\", \"=r\"()"),
        1);
    CU_ASSERT_EQUAL(errors_in("a.cu", "#endif\nasm(\"ret;\"\n#if A\n;\nasm(\"membar.gll;\");"), 1);
}

static void line_ends_and_a_byte_order_mark_change_nothing(void)
{
    CU_ASSERT_EQUAL(errors_in("a.py", "\xEF\xBB\xBFt = '''abs.u32 \\\r\n$0, 1;\r\n'''\r\n"
                                      "llvm.inline_asm(r, \\\r\n[], t, '=r')\r\n"),
                    1);
    CU_ASSERT_EQUAL(errors_in("a.rs", "\xEF\xBB\xBF"
                                      "asm!(\"ab\\\r\n  s.s32 {}, 1;\r\nabs.u32 {0}, 1;\", "
                                      "out(reg32) a);"),
                    1);
}

static void a_module_is_ptx_under_any_name(void)
{
    CU_ASSERT_EQUAL(errors_in("a.c", "// c\n.version 8.0\n.target sm_80\n.entry k() { nope; }"), 1);
}

/* The text before the '|' in the string that holds it, as PTX. */
static const char *typed_so_far(enum language language, const char *text)
{
    const char *cursor = strchr(text, '|');
    struct unit *unit = named_unit("", "", 0);
    const char *joined =
        arena_printf(&unit->arena, "%.*s%s", (int)(cursor - text), text, cursor + 1);
    source_copy(&unit->source, joined, strlen(joined));
    struct embedded_ptx found;
    return find_embedded_ptx(unit, language, (uint32_t)(cursor - text), &found)
               ? arena_string(&unit->arena, found.text->bytes.text, found.offset)
               : "none";
}

static void an_editor_finds_the_string_at_its_cursor(void)
{
    ASSERT_TEXT(typed_so_far(LANGUAGE_CUDA, "asm(\"ret;\\n\" \"ld.|\");"), "ret;\nld.");
    ASSERT_TEXT(typed_so_far(LANGUAGE_CUDA, "asm(\"l|\""), "l");
    ASSERT_TEXT(typed_so_far(LANGUAGE_CUDA, "asm(\"ret;\" : \"=r|\"(x));"), "none");
    ASSERT_TEXT(typed_so_far(LANGUAGE_PYTHON, "tl.inline_asm_elementwise('ad|d', '=r')"), "ad");
}

static bool lies_within(struct span span, size_t length)
{
    return span.begin <= span.end && span.end <= length;
}

static bool findings_lie_within(const struct unit *unit)
{
    bool holds = true;
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        holds &= lies_within(diagnostic->span, unit->source.length) &&
                 lies_within(diagnostic->fix.span, unit->source.length) &&
                 !strstr(diagnostic->message, "the_");
        for (const struct note *note = diagnostic->notes; note; note = note->next)
            holds &= lies_within(note->span, unit->source.length);
    }
    return holds;
}

/* Each text is the sample with a few stretches cut, copied or cut short. */
static void damage(const char *path, const char *sample)
{
    size_t whole = strlen(sample);
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        char *text = job_alloc(test_job(), whole);
        size_t length = whole;
        memcpy(text, sample, length);
        for (uint64_t edits = 1 + test_random(&seed) % 3; edits--;) {
            size_t at = test_random(&seed) % length, size = 1 + test_random(&seed) % 6;
            size = size < length - at ? size : length - at;
            if (test_random(&seed) % 2) {
                memcpy(text + at, sample + test_random(&seed) % (whole + 1 - size), size);
            } else {
                memmove(text + at, text + at + size, length - at - size);
                length -= size;
            }
        }
        length = round % 4 ? length : test_random(&seed) % length;
        struct unit *unit = named_unit(path, text, length);
        check_unit(unit, &defaults, NULL);
        CU_ASSERT(findings_lie_within(unit));
        job_release(test_job());
    }
}

static void damaged_cxx_is_survived(void)
{
    static const char sample[] =
        "#ifndef G\n#define G\n#define P \"l\"\n#define M(x) asm(\"not.b32 %0, %0;\" "
        "\\\n:\"+r\"(x))\n"
        "constexpr char m[] = \".rn\"; // c\n"
        "template <int N> __device__ void f(const int *p, float x[2], char c = '\"') {\n"
        "  unsigned a = 1, b; /* c */ asm volatile(\"{ .reg .pred %%q, r<2>; L%=:\\n\\t\");\n"
        "#if A\n  asm(R\"x(setp.eq.u32 %%q, %1, %2; @%%q ld.u32 %0, [%3+4];)x\"\n"
        "      : \"=r\"(b) : \"r\"((unsigned)a), \"n\"(N), P(p + 1) : \"memory\");\n"
        "#else\n  asm(\"add%1.f32 %0, %0, 0f00000000; \" \"}\" : \"+f\"(x[1]) : \"C\"(m));\n"
        "#endif\n}\n#endif\n";
    damage("a.cu", sample);
    damage(
        "a.cu",
        "#define S(x) #x\n#define C(a, ...) a##__VA_ARGS__\n"
        "#define L(s, r) asm(\"ld.\" S(s) \".u32 %0, [%1];\" : \"=r\"(r) : \"l\"(&t[0]))\n"
        "D_DEVICE void f(float4 v, float (&d)[2]) { L(C(sha, red), v.x); asm(\n"
        "#if defined(__clang__) && !(A > 1)\n\"not.b32 %[o], %1;\" : [o] \"=r\"(d[0]) : \"0\"(1)\n"
        "#elif B\n\"ret;\" ::: \"cc\"\n#endif\n); }\n"
        "auto m = R\"(.version 8.0 .target sm_80 .entry k() { ret })\";\n");
}

static void damaged_hosts_are_survived(void)
{
    damage("a.py",
           "K = 's32' if w else \"s\\x364\"\nclass C:\n  def f(t, *r):\n    if t:\n"
           "      a = f'''{{ neg.{K} $0, ${{1}}; }}''' + dedent(r'$$L:')\n    else: b = b''\n"
           "    c: str = ('=r,' \"0\").strip()  # c\n    llvm.inline_asm(t, [x for x in r], a, c)\n"
           "    inline_ptx('st.u32 [{$r0}+{$r1}], 1')\n"
           "M = '.version 8.0 .target sm_80 .entry k() { ret }'\nU = '__device__ asm(\"trap\")'\n");
    damage("a.rs",
           "fn f<'a>() { /* /* */ */ let c = '\\''; asm!(r#\"{{ add.s32 {0}, {x:r}, {};\"#,\n"
           "concat!(\"}}\\\n\", 1), inout(reg32) a => _, x = const 4, sym s, options(pure)); }");
    damage("a.ll", "target triple = \"nvptx64\" ; c\nmodule asm \".func f();\"\n"
                   "%a = call i32 asm sideeffect \"L${:uid}:\\0Aselp.b32 $0, $2, 0, ${1};\", "
                   "\"=&r,b,n,0,~{m}\"()");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(utf16_is_named_if_it_hides_ptx),
        TEST(fixes_suit_each_host),
        TEST(text_that_is_right_for_someone_stays),
        TEST(what_does_not_parse_costs_only_itself),
        TEST(line_ends_and_a_byte_order_mark_change_nothing),
        TEST(a_module_is_ptx_under_any_name),
        TEST(an_editor_finds_the_string_at_its_cursor),
        TEST(damaged_cxx_is_survived),
        TEST(damaged_hosts_are_survived),
    };
    return RUN_TESTS("hosts", tests);
}
