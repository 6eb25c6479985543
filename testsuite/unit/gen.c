/* What gen refuses, and the shape of what it writes. testsuite/gen/ tests the values. */
#include "gen/gen.h"
#include "testsuite/unit/harness.h"

#include <stdlib.h>

#define FUNCTION(parameters, body) "define void @f(" parameters ") {\n" body "\nret void\n}\n"
#define KERNEL(body)                                                                               \
    "define ptx_kernel void @k(ptr noalias readonly %in, ptr %out) {\n" body "\nret void\n}\n"
#define KERNEL_START "ld.param.u64 cvta.to.global.u64 ld.param.u64 cvta.to.global.u64 "

static const struct module *generate(struct unit *unit)
{
    return gen_from_llvm(unit, target_find("sm_75", 5));
}

/* Those of the last function, without .param accesses and ret if `is_trimmed`. */
static const char *mnemonics(const char *ir, bool is_trimmed)
{
    struct unit *unit = test_unit(ir);
    const struct module *module = generate(unit);
    if (!module)
        return unit->diagnostics.shown.items[0]->message;
    const struct function *function = module->items.items[module->items.count - 1].function;
    struct buffer text = {.job = test_job()};
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct instruction *instruction = &function->statements[i].instruction;
        if (function->statements[i].kind != STATEMENT_INSTRUCTION)
            continue;
        const char *mnemonic = atom_at(&unit->names, instruction->mnemonic)->text;
        if (!is_trimmed || (!strstr(mnemonic, ".param") && strcmp(mnemonic, "ret") != 0))
            buffer_printf(&text, "%s%s%s", text.length ? " " : "", instruction->guard ? "@" : "",
                          mnemonic);
    }
    return buffer_string(&text);
}

static void extension_folds_into_the_load(void)
{
#define EXTENDING(from, how, to)                                                                   \
    mnemonics(KERNEL("%x = load " from ", ptr %in\n%y = " how " " from " %x to " to "\n"           \
                     "store " to " %y, ptr %out"),                                                 \
              false)
    ASSERT_TEXT(EXTENDING("i8", "sext", "i64"), KERNEL_START "ld.global.nc.s8 st.global.u64 ret");
    ASSERT_TEXT(EXTENDING("i16", "zext", "i32"), KERNEL_START "ld.global.nc.u16 st.global.u32 ret");
    ASSERT_TEXT(EXTENDING("<2 x i8>", "zext", "<2 x i16>"),
                KERNEL_START "ld.global.nc.v2.u8 st.global.v2.u16 ret");
    ASSERT_TEXT(EXTENDING("<4 x i8>", "sext", "<4 x i32>"),
                KERNEL_START "ld.global.nc.v4.s8 st.global.v4.u32 ret");
}

static void only_unwritten_memory_bypasses_the_cache(void)
{
    ASSERT_TEXT(mnemonics(KERNEL("%x = load i32, ptr %out\n%y = load volatile i32, ptr %in\n"
                                 "store i32 %x, ptr %out"),
                          true),
                "cvta.to.global.u64 cvta.to.global.u64 ld.global.u32 ld.volatile.global.u32 "
                "st.global.u32");
    ASSERT_TEXT(mnemonics(FUNCTION("ptr noalias readonly %p, ptr %q",
                                   "%x = load i32, ptr %p\nstore i32 %x, ptr %q"),
                          true),
                "ld.u32 st.u32");
}

static void a_walking_pointer_keeps_its_space(void)
{
    ASSERT_TEXT(
        mnemonics(KERNEL("br label %loop\nloop:\n%p = phi ptr [%in, %0], [%next, %loop]\n"
                         "%next = getelementptr i32, ptr %p, i32 1\n%x = load i32, ptr %p\n"
                         "%stop = icmp ugt i32 %x, 9\nbr i1 %stop, label %end, label %loop\n"
                         "end:"),
                  true),
        "cvta.to.global.u64 mov.b64 ld.global.nc.u32 setp.gt.u32 @bra add.s64 mov.b64 bra");
}

static void operations_take_their_own_instructions(void)
{
#define GIVING(type, instruction)                                                                  \
    mnemonics("define " type " @f(i32 %a, i32 %b, float %x, i8 %c, i1 %p) {\n%r = " instruction    \
              "\nret " type " %r\n}",                                                              \
              true)
    ASSERT_TEXT(GIVING("i1", "icmp sle i32 %a, 7"), "setp.le.s32 selp.u32");
    ASSERT_TEXT(GIVING("i1", "fcmp ult float %x, 1.0"), "setp.ltu.f32 selp.u32");
    ASSERT_TEXT(GIVING("i1", "trunc i32 %a to i1"), "and.b32 setp.ne.u32 selp.u32");
    ASSERT_TEXT(GIVING("i32", "zext i8 %c to i32"), "cvt.u32.u16");
    ASSERT_TEXT(GIVING("i32", "call i32 @llvm.fshr.i32(i32 %a, i32 %b, i32 5)"), "shf.r.wrap.b32");
    ASSERT_TEXT(GIVING("i32", "call i32 @llvm.umax.i32(i32 %a, i32 %b)"), "max.u32");
    ASSERT_TEXT(GIVING("i32", "urem i32 %a, %b"), "rem.u32");
    ASSERT_TEXT(GIVING("float", "call float @llvm.floor.f32(float %x)"), "cvt.rmi.f32.f32");
    ASSERT_TEXT(mnemonics(FUNCTION("i32 %i, ptr %out",
                                   "%a = alloca [8 x i32]\n%p = getelementptr i32, ptr %a, i32 %i\n"
                                   "%x = load i8, ptr %p\nstore i8 %x, ptr %out"),
                          true),
                "mov.u64 mad.wide.s32 ld.local.u8 st.u8");
}

struct refusal {
    unsigned line;
    const char *message, *ir; /* a part of the message */
};

static void expect_refusals(enum rule rule, const struct refusal *refusals, size_t count)
{
    for (const struct refusal *refusal = refusals; refusal < refusals + count; refusal++) {
        struct unit *unit = test_unit(refusal->ir);
        bool is_refused = !generate(unit) && unit->diagnostics.shown.count == 1;
        const struct diagnostic *error = is_refused ? unit->diagnostics.shown.items[0] : NULL;
        bool is_right = error && error->rule == rule && strstr(error->message, refusal->message) &&
                        source_position(&unit->source, error->span.begin).line == refusal->line;
        if (!is_right)
            printf("\n%s\ngave: %s\n", refusal->ir, error ? error->message : "not one error");
        CU_ASSERT(is_right);
    }
}

static void what_is_outside_the_subset_is_named(void)
{
    static const struct refusal refusals[] = {
        {2, "'invoke'", FUNCTION("", "invoke void @f() to label %a unwind label %b")},
        {2, "'asm'", FUNCTION("", "call void asm \"exit;\", \"\"()")},
        {2, "'musttail'", FUNCTION("", "musttail call void @f()")},
        {1, "'fp128'", FUNCTION("fp128 %x", "")},
        {1, "i129", FUNCTION("i129 %x", "")},
        {1, "'vscale'", FUNCTION("<vscale x 2 x i8> %x", "")},
        {1, "'inreg'", FUNCTION("i32 inreg %x", "")},
        {1, "variadic", FUNCTION("i32 %x, ...", "")},
        {1, "addrspace(7)", FUNCTION("ptr addrspace(7) %p", "")},
        {1, "'thread_local'", "@x = thread_local global i32 0"},
        {1, "'section'", "@x = global i32 0, section \"a\""},
        {1, "'strictfp'", "attributes #0 = { strictfp }"},
        {1, "nvvm.blocksareclusters", "define void @f() \"nvvm.blocksareclusters\" { ret void }"},
        {1, "x86_64", "target triple = \"x86_64-linux-gnu\""},
        {1, "\"p3:32:32\"", "target datalayout = \"e-p3:32:32-i64:64\""},
        {2, "ptx64", "target triple = \"ptx64\"\n@x = addrspace(4) global i32 0"},
        {1, "preserve-sign",
         "define void @f() #0 {\nret void }\n\n"
         "attributes #0 = { \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\" }"},
        {3, "\"managed\"",
         "@x = global i32 0\n!nvvm.annotations = !{!0}\n"
         "!0 = !{ptr @x, !\"managed\", i32 1}"},
        {2, "llvm.exp.f32 without fast-math",
         FUNCTION("", "%x = call nnan float @llvm.exp.f32(float 1.0)")},
        {2, "of a double", FUNCTION("", "%x = call fast double @llvm.sin.f64(double 1.0)")},
        {2, "llvm.stacksave", FUNCTION("", "%x = call ptr @llvm.stacksave()")},
        {2, "llvm.nvvm.ex2.approx.ftz.f",
         FUNCTION("", "%x = call float @llvm.nvvm.ex2.approx.ftz.f(float 1.0)")},
        {2, "with these types", FUNCTION("", "%x = call i8 @llvm.smax.i8(i8 1, i16 2)")},
        {2, "sm_75",
         FUNCTION("bfloat %x", "%y = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %x, "
                               "bfloat %x)")},
        {2, "an indirect call", FUNCTION("ptr %p", "call void %p()")},
        {2, "the address of a function", FUNCTION("ptr %p", "store ptr @f, ptr %p")},
        {2, "an operand bundle", FUNCTION("", "call void @f() [ \"deopt\"() ]")},
        {2, "a dynamic alloca", FUNCTION("i32 %n", "%p = alloca i8, i32 %n")},
        {4, "a dynamic alloca", FUNCTION("", "br label %b\nb:\n%p = alloca i8")},
        {2, "<8 x i1> in memory", FUNCTION("ptr %p", "%x = load <8 x i1>, ptr %p")},
        {2, "more than 256", FUNCTION("ptr %p", "%x = load [300 x i8], ptr %p")},
        {2, "on vectors", FUNCTION("ptr %p", "%q = getelementptr i8, ptr %p, <2 x i32> undef")},
        {2, "atomic uinc_wrap of i8",
         FUNCTION("ptr %p", "%x = atomicrmw uinc_wrap ptr %p, i8 1 monotonic")},
        {2, "alignment", FUNCTION("ptr %p", "%x = load atomic i32, ptr %p acquire, align 2")},
        {2, "\"agent\"", FUNCTION("", "fence syncscope(\"agent\") acquire")},
        {2, "i128 and a float", FUNCTION("i128 %x", "%y = uitofp i128 %x to float")},
        {1, "shared memory with an initializer", "@x = addrspace(3) global i32 1"},
        {3, "zero-initialized shared",
         "@x = addrspace(3) global i32 0\n" FUNCTION("", "store i32 1, ptr addrspace(3) @x")},
        {1, "a cycle", "@x = global ptr @x"},
        {2, "contains itself", "%t = type { %t }\n@x = global %t undef"},
        {1, "'@a.b'", "@a.b = global i32 0"},
    };
    expect_refusals(RULE_UNSUPPORTED_IR, refusals, COUNT_OF(refusals));
}

static void mistakes_are_found(void)
{
    static const struct refusal refusals[] = {
        {2, "expected a value, but found ','", FUNCTION("", "%x = add i32 , 1")},
        {2, "'to', but found 'i8'", FUNCTION("", "%x = trunc i32 1 i8")},
        {1, "the file ends", "define void @f() {"},
        {1, "no end", "source_filename = \"a"},
        {1, "launch bound", "define ptx_kernel void @f() \"nvvm.maxntid\"=\"3,-1\" { ret void }"},
        {3, "launch bound",
         "define ptx_kernel void @f() { ret void }\n!nvvm.annotations = !{!0}\n"
         "!0 = !{ptr @f, !\"maxnreg\", i64 4294967296}"},
        {1, "no terminator", "define void @f() { a: }"},
        {2, "'%y' is not defined", FUNCTION("", "%x = add i32 %y, 1")},
        {2, "every path", FUNCTION("", "%x = add i32 %x, 1")},
        {7, "every path",
         FUNCTION("i1 %p", "br i1 %p, label %a, label %b\na:\n%x = add i8 1, 1\nbr label %b\n"
                           "b:\n%y = add i8 %x, 1")},
        {4, "no value for the block '%0'", FUNCTION("", "br label %a\na:\n%x = phi i8 [1, %a]")},
        {2, "the first block", FUNCTION("", "br label %0")},
        {2, "defined twice", FUNCTION("i8 %x", "%x = add i8 1, 1")},
        {2, "type i32, but this has type i8", FUNCTION("i8 %x", "%y = add i32 %x, 1")},
        {2, "expected an integer", FUNCTION("float %x", "%y = add float %x, %x")},
        {2, "zext cannot go from i32 to i8", FUNCTION("", "%y = zext i32 1 to i8")},
        {2, "this predicate", FUNCTION("", "%y = icmp olt i32 1, 2")},
        {2, "exactly", FUNCTION("", "%y = fneg float 0.1")},
        {2, "the shape of <2 x i8>", FUNCTION("", "%y = freeze <2 x i8> <i8 1>")},
        {2, "power of two", FUNCTION("ptr %p", "store i8 1, ptr %p, align 3")},
        {2, "this ordering", FUNCTION("ptr %p", "store atomic i8 1, ptr %p acquire, align 1")},
        {2, "cannot be written",
         FUNCTION("ptr addrspace(4) %p", "store i8 1, ptr addrspace(4) %p")},
        {2, "takes 0 arguments", FUNCTION("", "call void @f(i8 1)")},
        {2, "must return i8", "define i8 @f() {\nret void\n}"},
        {1, "must return void", "define ptx_kernel i8 @f() {\nret i8 0\n}"},
    };
    expect_refusals(RULE_INVALID_IR, refusals, COUNT_OF(refusals));
}

static void a_missing_feature_points_at_the_ir(void)
{
    struct unit *unit = test_unit(FUNCTION("", "\nfence syncscope(\"cluster\") seq_cst"));
    CU_ASSERT_FATAL(!generate(unit) && unit->diagnostics.shown.count == 1);
    const struct diagnostic *error = unit->diagnostics.shown.items[0];
    CU_ASSERT(strstr(error->message, "sm_90") != NULL);
    CU_ASSERT_EQUAL(source_position(&unit->source, error->span.begin).line, 3);
}

static void deep_nesting_is_refused(void)
{
    static const char *const levels[] = {"[1 x ", "{ ", "i8 trunc (", "void ("};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        struct buffer ir = {.job = test_job()};
        buffer_puts(&ir, "@x = global ");
        for (int depth = 0; depth < 10000; depth++)
            buffer_puts(&ir, levels[i]);
        expect_refusals(RULE_UNSUPPORTED_IR, &(struct refusal){1, "nested", buffer_string(&ir)}, 1);
    }
}

static const char *read_sample(const char *name)
{
    const char *top = getenv("top_srcdir");
    struct buffer path = {.job = test_job()}, text = {.job = test_job()};
    buffer_printf(&path, "%s/testsuite/gen/inputs/%s", top ? top : "..", name);
    FILE *file = fopen(buffer_string(&path), "r");
    if (!file)
        job_abort(test_job(), JOB_LIMIT, "cannot read %s", path.text);
    for (size_t size; (size = fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, file));)
        text.length += size;
    fclose(file);
    return buffer_string(&text);
}

static struct span random_word(const char *text, uint64_t *seed)
{
    static const char gaps[] = " \n,()";
    const char *at = text + test_random(seed) % strlen(text);
    at += strcspn(at, gaps);
    at += strspn(at, gaps);
    return (struct span){(uint32_t)(at - text), (uint32_t)(at - text + (long)strcspn(at, gaps))};
}

/* Whether gen, given the text, either writes PTX that the checker accepts or blames the IR. */
static bool is_handled(const char *ir)
{
    static const struct rule_settings defaults;
    static struct job job;
    if (setjmp(job.escape))
        return false;
    struct unit *unit = unit_new(&job, "edited.ll", &defaults);
    source_copy(&unit->source, ir, strlen(ir));
    const struct diagnostic *error = generate(unit) ? NULL : unit->diagnostics.shown.items[0];
    bool handled = !error || error->rule == RULE_INVALID_IR || error->rule == RULE_UNSUPPORTED_IR;
    if (!handled)
        printf("\n%s: %.80s\n", error->message, ir + error->span.begin);
    job_release(&job);
    return handled;
}

static void a_wrong_word_never_gives_invalid_ptx(void)
{
    enum { EDITS = 400 };
    static const char *const names[] = {"shapes.ll", "device.ll", "2011.ll"};
    struct buffer edited = {.job = test_job()};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = read_sample(names[i]);
        for (int edit = 0; edit < EDITS; edit++) {
            struct span old = random_word(text, &seed), other = random_word(text, &seed);
            for (int tries = edit % 2 * 50; tries && text[other.begin] != text[old.begin]; tries--)
                other = random_word(text, &seed);
            edited.length = 0;
            buffer_append(&edited, text, old.begin);
            buffer_append(&edited, text + other.begin, edit % 8 ? other.end - other.begin : 0);
            buffer_puts(&edited, text + old.end);
            CU_ASSERT(is_handled(buffer_string(&edited)));
        }
    }
}

static void the_rules_examples_hold(void)
{
    static const enum rule rules[] = {RULE_INVALID_IR, RULE_UNSUPPORTED_IR};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const struct rule_info *info = rule_info(rules[i]);
        expect_refusals(rules[i], &(struct refusal){2, "", info->bad_example}, 1);
        CU_ASSERT_PTR_NOT_NULL(generate(test_unit(info->good_example)));
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(extension_folds_into_the_load),        TEST(only_unwritten_memory_bypasses_the_cache),
        TEST(a_walking_pointer_keeps_its_space),    TEST(operations_take_their_own_instructions),
        TEST(what_is_outside_the_subset_is_named),  TEST(mistakes_are_found),
        TEST(a_missing_feature_points_at_the_ir),   TEST(deep_nesting_is_refused),
        TEST(a_wrong_word_never_gives_invalid_ptx), TEST(the_rules_examples_hold),
    };
    return RUN_TESTS("gen", tests);
}
