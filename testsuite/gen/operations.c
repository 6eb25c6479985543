/* Every operation on every kind of scalar, with registers and with constants, against the same IR
 * compiled for the host. The operands are cut from wider values, so garbage lies above them. */
#include "testsuite/gen/host.h"

#include <inttypes.h>

enum { SLOT_SIZE = 16, RUNS = 1500 };

/* A step computes %r from %a, %b and %c, which have the type T. In its text S is the suffix of an
 * intrinsic for that type, N its width, and ~ makes a name the step's own. */
struct step {
    const char *text;
    unsigned fewest_bits, most_bits; /* 0: no limit */
};

/* clang-format off */
#define CALL(name, arguments) "%r~ = call T @llvm." name ".S(" arguments ")"
#define BINARY(name) {"%r~ = " name " T %a, %b", 0, 0}
#define SHIFT(name) {"%n~ = urem T %b, N\n%r~ = " name " T %a, %n~", 2, 0}
#define DIVIDE(name) {"%r~ = " name " T %a, %divisor", 2, 0}
#define COMPARE(name) \
    {"%p~ = " name " T %a, %b\n%r~ = select i1 %p~, T %c, T zeroinitializer", 0, 0}
#define UNARY_CALL(name) {CALL(name, "T %a"), 0, 0}
#define BINARY_CALL(name) {CALL(name, "T %a, T %b"), 0, 0}
#define CHECKED(name, most) {"%o~ = call {T, i1} @llvm." name ".with.overflow.S(T %a, T %b)\n" \
    "%v~ = extractvalue {T, i1} %o~, 0\n%p~ = extractvalue {T, i1} %o~, 1\n" \
    "%r~ = select i1 %p~, T %c, T %v~", 0, most}
#define EXTENDED(name) {"%w~ = " name " T %a to i128\n%h~ = lshr i128 %w~, 1\n" \
    "%r~ = trunc i128 %h~ to T", 0, 127}
#define THROUGH_REAL(to, back) {"%f~ = " to "tofp T %a to float\n%g~ = fmul float %f~, 1.5\n" \
    "%r~ = call T @llvm.fpto" back ".sat.S.f32(float %g~)", 0, 64}
#define EXTREME(name) {"%m~ = call T @llvm." name ".S(T %a, T %b)\n%r~ = fadd T %m~, 0.0", 0, 0}

static const struct step integer_steps[] = {
    BINARY("add"), BINARY("sub"), BINARY("mul"), BINARY("and"), BINARY("or"), BINARY("xor"),
    SHIFT("shl"), SHIFT("lshr"), SHIFT("ashr"),
    DIVIDE("udiv"), DIVIDE("urem"), DIVIDE("sdiv"), DIVIDE("srem"),
    COMPARE("icmp eq"), COMPARE("icmp ne"), COMPARE("icmp ult"), COMPARE("icmp ule"),
    COMPARE("icmp ugt"), COMPARE("icmp uge"), COMPARE("icmp slt"), COMPARE("icmp sle"),
    COMPARE("icmp sgt"), COMPARE("icmp sge"),
    BINARY_CALL("umin"), BINARY_CALL("umax"), BINARY_CALL("smin"), BINARY_CALL("smax"),
    BINARY_CALL("uadd.sat"), BINARY_CALL("usub.sat"), BINARY_CALL("sadd.sat"),
    BINARY_CALL("ssub.sat"),
    CHECKED("uadd", 0), CHECKED("usub", 0), CHECKED("sadd", 0), CHECKED("ssub", 0),
    CHECKED("umul", 64), CHECKED("smul", 64),
    {CALL("abs", "T %a, i1 false"), 0, 0}, {CALL("ctpop", "T %a"), 0, 0},
    {CALL("ctlz", "T %a, i1 false"), 0, 0}, {CALL("cttz", "T %a, i1 false"), 0, 0},
    {CALL("bitreverse", "T %a"), 0, 64},
    {CALL("fshl", "T %a, T %c, T %b"), 0, 0}, {CALL("fshr", "T %a, T %c, T %b"), 0, 0},
    {CALL("scmp.S", "T %a, T %b"), 2, 0}, {CALL("ucmp.S", "T %a, T %b"), 2, 0},
    EXTENDED("zext"), EXTENDED("sext"),
    {"%p~ = trunc T %a to i1\n%r~ = sext i1 %p~ to T", 2, 0},
    {"%h~ = lshr T %a, 1\n%q~ = ashr T %h~, 1\n%s~ = ashr T %a, 1\n%u~ = udiv T %s~, 3\n"
     "%r~ = call T @llvm.smax.S(T %q~, T %u~)", 3, 0},
    THROUGH_REAL("ui", "ui"), THROUGH_REAL("si", "si"), THROUGH_REAL("si", "ui"),
    {"%at~ = getelementptr i8, ptr %out, i32 1001\nstore T %a, ptr %at~, align 1\n"
     "%r~ = load T, ptr %at~, align 1\nstore i128 0, ptr %at~, align 1", 0, 0},
    {0},
};

static const struct step real_steps[] = {
    BINARY("fadd"), BINARY("fsub"), BINARY("fmul"), BINARY("fdiv"), BINARY("frem"),
    {"%r~ = fneg T %a", 0, 0}, {CALL("fma", "T %a, T %b, T %c"), 32, 0},
    {"%m~ = call T @llvm.fmuladd.S(T %a, T 1.0, T %b)\n%r~ = freeze T %m~", 0, 0},
    COMPARE("fcmp false"), COMPARE("fcmp oeq"), COMPARE("fcmp ogt"), COMPARE("fcmp oge"),
    COMPARE("fcmp olt"), COMPARE("fcmp ole"), COMPARE("fcmp one"), COMPARE("fcmp ord"),
    COMPARE("fcmp ueq"), COMPARE("fcmp ugt"), COMPARE("fcmp uge"), COMPARE("fcmp ult"),
    COMPARE("fcmp ule"), COMPARE("fcmp une"), COMPARE("fcmp uno"), COMPARE("fcmp true"),
    UNARY_CALL("sqrt"), UNARY_CALL("fabs"), UNARY_CALL("floor"), UNARY_CALL("ceil"),
    UNARY_CALL("trunc"), UNARY_CALL("rint"), UNARY_CALL("round"), BINARY_CALL("copysign"),
    EXTREME("minnum"), EXTREME("maxnum"), BINARY_CALL("minimum"), BINARY_CALL("maximum"),
    {"%e~ = sub i32 %n, 300\n" CALL("ldexp", "T %a, i32 %e~"), 32, 0},
    {"%e~ = sub i32 %n, 300\n%f~ = mul i32 %e~, 7\n" CALL("ldexp", "T %a, i32 %f~"), 32, 0},
    {"%o~ = call {T, T} @llvm.modf.S(T %a)\n%r~ = extractvalue {T, T} %o~, 0", 32, 0},
    {"%o~ = call {T, i32} @llvm.frexp.S.i32(T %a)\n%e~ = extractvalue {T, i32} %o~, 1\n"
     "%f~ = sitofp i32 %e~ to T\n%p~ = call i1 @llvm.is.fpclass.S(T %a, i32 504)\n"
     "%r~ = select i1 %p~, T %f~, T 0.0", 32, 0},
    {"%o~ = call {T, i32} @llvm.frexp.S.i32(T %a)\n%r~ = extractvalue {T, i32} %o~, 0", 32, 0},
    {"%p~ = call i1 @llvm.is.fpclass.S(T %a, i32 682)\n%r~ = uitofp i1 %p~ to T", 0, 0},
    {"%p~ = call i1 @llvm.is.fpclass.S(T %a, i32 341)\n%r~ = sitofp i1 %p~ to T", 0, 0},
    {"%p~ = call i1 @llvm.is.fpclass.S(T %a, i32 240)\n%r~ = sitofp i1 %p~ to T", 0, 0},
    {"%i~ = call i8 @llvm.fptosi.sat.i8.S(T %a)\n%r~ = sitofp i8 %i~ to T", 0, 0},
    {"%i~ = call i64 @llvm.fptoui.sat.i64.S(T %a)\n%r~ = uitofp i64 %i~ to T", 32, 0},
    {"%m~ = call T @llvm.fabs.S(T %a)\n%p~ = fcmp olt T %m~, 16.0\n%i~ = fptosi T %a to i5\n"
     "%u~ = fptoui T %m~ to i16\n%w~ = sext i5 %i~ to i16\n%x~ = mul i16 %w~, %u~\n"
     "%f~ = sitofp i16 %x~ to T\n%r~ = select i1 %p~, T %f~, T 1.0", 0, 0},
    {0},
};
/* clang-format on */

struct scalar_type {
    const char *name, *suffix;
    unsigned bits, fraction_bits;
};

static const struct scalar_type types[] = {
    {"i1", "i1", 1, 0},        {"i5", "i5", 5, 0},       {"i8", "i8", 8, 0},
    {"i16", "i16", 16, 0},     {"i24", "i24", 24, 0},    {"i32", "i32", 32, 0},
    {"i33", "i33", 33, 0},     {"i64", "i64", 64, 0},    {"i65", "i65", 65, 0},
    {"i100", "i100", 100, 0},  {"i128", "i128", 128, 0}, {"half", "f16", 16, 10},
    {"bfloat", "bf16", 16, 7}, {"float", "f32", 32, 23}, {"double", "f64", 64, 52},
};

/* Which operand, if any, is a constant, and its value for an integer and for a float. */
static const struct {
    char operand;
    const char *integer, *real;
} variants[] = {
    {0, "", ""}, {'b', "-3", "-2.5"}, {'b', "0", "0.0"}, {'b', "4", "1.0"}, {'a', "-2", "3.0"}};

/* The host's runtime may lack this rounding, which the tests of conversions cover. */
static const char round_to_bfloat[] =
    "define hidden bfloat @__truncsfbf2(float %x) {\n"
    "%bits = bitcast float %x to i32\n%upper = lshr i32 %bits, 16\n%odd = and i32 %upper, 1\n"
    "%bias = add i32 %odd, 32767\n%sum = add i32 %bits, %bias\n%kept = lshr i32 %sum, 16\n"
    "%short = trunc i32 %kept to i16\n%nan = fcmp uno float %x, 0.0\n"
    "%chosen = select i1 %nan, i16 32704, i16 %short\n%r = bitcast i16 %chosen to bfloat\n"
    "ret bfloat %r\n}\n";

static void expand(struct buffer *ir, const char *text, const struct scalar_type *type, size_t step)
{
    for (; *text; text++) {
        if (*text == 'T' || *text == 'S')
            buffer_puts(ir, *text == 'T' ? type->name : type->suffix);
        else if (*text == 'N' || *text == '~')
            buffer_decimal(ir, *text == 'N' ? type->bits : step);
        else
            buffer_putc(ir, *text);
    }
    buffer_putc(ir, '\n');
}

/* NaNs become one quiet NaN on the way in and out, because their bits are not specified. */
static void write_operand(struct buffer *ir, const struct scalar_type *type, size_t variant,
                          size_t index)
{
    char name = (char)('a' + index), text[300];
    if (variants[variant].operand == name)
        snprintf(text, sizeof text, "%%%c = freeze T %s", name,
                 type->fraction_bits ? variants[variant].real : variants[variant].integer);
    else if (type->fraction_bits)
        snprintf(text, sizeof text,
                 "%%raw~ = load T, ptr %%from~\n%%bad~ = fcmp uno T %%raw~, 0.0\n"
                 "%%%c = select i1 %%bad~, T 0x7FF8000000000000, T %%raw~",
                 name);
    else
        snprintf(text, sizeof text, "%%raw~ = load i128, ptr %%from~\n%%%c = %s i128 %%raw~ to T",
                 name, type->bits < 128 ? "trunc" : "bitcast");
    expand(ir, "%from~ = getelementptr i128, ptr %in, i32 ~", type, index);
    expand(ir, text, type, index);
}

static const struct step *steps_for(const struct scalar_type *type)
{
    return type->fraction_bits ? real_steps : integer_steps;
}

static void write_kernel(struct buffer *ir, const struct scalar_type *type, size_t variant)
{
    expand(ir, "define void @S_~(ptr %in, ptr %out, i32 %n) {", type, variant);
    for (size_t i = 0; i < 3; i++)
        write_operand(ir, type, variant, i);
    if (!type->fraction_bits && type->bits > 1)
        expand(ir,
               variants[variant].operand == 'b' && *variants[variant].integer != '0'
                   ? "%divisor = freeze T %b"
                   : "%next = add T %b, 1\n%unsafe = icmp ult T %next, 2\n"
                     "%divisor = select i1 %unsafe, T 1, T %b",
               type, 0);
    const struct step *steps = steps_for(type);
    for (size_t i = 0; steps[i].text; i++) {
        if (type->bits < steps[i].fewest_bits ||
            (steps[i].most_bits && type->bits > steps[i].most_bits))
            continue;
        expand(ir, steps[i].text, type, i);
        expand(ir, "%to~ = getelementptr i128, ptr %out, i32 ~", type, i);
        expand(ir,
               type->fraction_bits ? "%nan~ = fcmp uno T %r~, 0.0\n"
                                     "%z~ = select i1 %nan~, T 0x7FF8000000000000, T %r~\n"
                                     "store T %z~, ptr %to~"
               : type->bits < 128  ? "%z~ = zext T %r~ to i128\nstore i128 %z~, ptr %to~"
                                   : "store T %r~, ptr %to~",
               type, i);
    }
    buffer_puts(ir, "ret void\n}\n");
}

static void set_bits(uint8_t *bytes, unsigned from, unsigned to, bool value)
{
    for (unsigned bit = from; bit < to; bit++)
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1 << bit % 8)) | value << bit % 8);
}

/* Long runs of equal bits make the edges of both integers and floats: zero, the extremes, numbers
 * near one, infinities, subnormals and ties. */
static void choose_operand(uint8_t *bytes, const struct scalar_type *type, uint64_t *seed)
{
    for (size_t i = 0; i < SLOT_SIZE; i++)
        bytes[i] = (uint8_t)test_random(seed);
    uint64_t choices = test_random(seed);
    unsigned bits = type->bits, split = (unsigned)(test_random(seed) % bits);
    if (type->fraction_bits && choices & 32)
        split = type->fraction_bits;
    if (choices & 3)
        set_bits(bytes, choices & 64 ? 0 : split, bits - 1, choices & 4);
    if (choices & 8)
        set_bits(bytes, 0, split, choices & 16);
    if (type->fraction_bits && choices & 128) {
        set_bits(bytes, type->fraction_bits + 2, bits - 2, choices & 256);
        set_bits(bytes, bits - 2, bits - 1, !(choices & 256));
    }
}

static void choose_launch(struct launch *launch, const struct scalar_type *type, int run,
                          uint64_t *seed)
{
    *launch = (struct launch){.n = run % 600};
    for (size_t i = 0; i < 3; i++)
        choose_operand(launch->in + i * SLOT_SIZE, type, seed);
    if (run % 8 == 0)
        memcpy(launch->in + SLOT_SIZE, launch->in, (type->bits + 7) / 8);
}

static bool agrees(const char *name, const struct scalar_type *type, const struct launch *launch)
{
    size_t at = compare_with_host(name, launch);
    if (at == BUFFER_SIZE)
        return true;
    uint64_t words[4];
    memcpy(words, launch->in, sizeof words);
    printf("%s\nwhere the low words of a and b are %#" PRIx64 " and %#" PRIx64 "\n",
           steps_for(type)[at / SLOT_SIZE].text, words[0], words[2]);
    return false;
}

static void compare_kernel(const struct scalar_type *type, size_t variant)
{
    static struct launch launches[BATCH_SIZE];
    char name[32], batch[48];
    snprintf(name, sizeof name, "%s_%zu", type->suffix, variant);
    snprintf(batch, sizeof batch, "batch_%s", name);
    uint64_t seed = 1 + variant;
    bool is_right = true;
    int runs = RUNS / (variant ? 5 : 1) / (type->bits > 64 ? 4 : 1);
    for (int run = 0; run < runs && is_right; run += BATCH_SIZE) {
        for (int i = 0; i < BATCH_SIZE; i++)
            choose_launch(&launches[i], type, run + i, &seed);
        machine_launch_batch(batch, launches);
        for (int i = 0; i < BATCH_SIZE && is_right; i++)
            is_right = agrees(name, type, &launches[i]);
    }
    CU_ASSERT(is_right);
}

/* A warp takes no longer than one thread. */
static void write_batch(struct buffer *ir, const struct scalar_type *type, size_t variant)
{
    buffer_printf(ir,
                  "define ptx_kernel void @batch_%s_%zu(ptr %%unused, ptr %%all, i32 %%zero) {\n"
                  "%%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
                  "%%in = getelementptr [%zu x i8], ptr %%all, i32 %%thread\n"
                  "%%out = getelementptr i8, ptr %%in, i32 %zu\n"
                  "%%at = getelementptr i8, ptr %%in, i32 %zu\n%%n = load i32, ptr %%at\n"
                  "call void @%s_%zu(ptr %%in, ptr %%out, i32 %%n)\nret void\n}\n",
                  type->suffix, variant, sizeof(struct launch), offsetof(struct launch, out),
                  offsetof(struct launch, n), type->suffix, variant);
}

static void every_operation_agrees_with_the_host(void)
{
    struct buffer ir = {.job = test_job()};
    buffer_puts(&ir, round_to_bfloat);
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(variants); i++)
        write_kernel(&ir, &types[i / COUNT_OF(variants)], i % COUNT_OF(variants));
    host_load_ir(buffer_string(&ir));
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(variants); i++)
        write_batch(&ir, &types[i / COUNT_OF(variants)], i % COUNT_OF(variants));

    /* Only the 16-bit floats have different code on different targets. */
    static const char *const names[] = {GEN_DEFAULT_ARCH, "sm_52", "sm_80", "sm_90"};
    for (size_t n = 0; n < COUNT_OF(names) && machine_runs(target_named(names[n])); n++) {
        load_generated(buffer_string(&ir), names[n]);
        for (const struct scalar_type *type = types; type < types + COUNT_OF(types); type++)
            for (size_t variant = 0; variant < COUNT_OF(variants); variant++)
                if (!n || (type->fraction_bits && type->bits == 16))
                    compare_kernel(type, variant);
    }
}

/* With an argument it prints the IR, for the test that gives it to ptxas. */
static void print_kernels(void)
{
    struct job job = {0};
    struct buffer ir = {.job = &job};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(variants); i++)
        write_kernel(&ir, &types[i / COUNT_OF(variants)], i % COUNT_OF(variants));
    fputs(buffer_string(&ir), stdout);
    job_release(&job);
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {TEST(every_operation_agrees_with_the_host)};
    if (argc == 2 && !strcmp(argv[1], "--print")) {
        print_kernels();
        return 0;
    }
    if (!machine_start() || !host_start())
        return EXIT_SKIP;
    int status = RUN_TESTS("operations", tests);
    host_stop();
    return status;
}
