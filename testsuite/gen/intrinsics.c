/* The llvm.nvvm intrinsics, which clang cannot compile for the host, against their definitions
 * written in C. One warp runs each on seeded operands. */
#include "testsuite/gen/host.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LANES = 32, RUNS = 24 };

union number {
    uint64_t u64;
    int64_t s64;
    uint32_t u32;
    int32_t s32;
    float f32;
    double f64;
};

struct operands {
    union number a, b, c, unused;
};

enum input { BITS, FLOATS, DOUBLES, TAME /* floats from 1/4 to 4 */ };
enum result { EXACT, FLOAT /* any NaN will do */, CLOSE };

struct intrinsic_test {
    const char *type, *call; /* which may use %a, %b, %c, %al, %bl, %af, %bf, %cf, %ad and %p */
    enum input input;
    enum result result;
    uint64_t (*expected)(const struct operands *all, unsigned lane);
    int rounding;
};

static uint64_t bits_of(float value)
{
    return (union number){.f32 = value}.u32;
}

/* Clamped, as PTX's conversions are. No operand here is a NaN. */
static uint64_t to_integer(double value, double low, double high)
{
    return (uint32_t)(int64_t)fmin(fmax(nearbyint(value), low), high);
}

static uint64_t permute(const struct operands *x)
{
    uint64_t pool = (uint64_t)x->b.u32 << 32 | x->a.u32, result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = x->c.u32 >> 4 * i & 15;
        uint64_t byte = pool >> 8 * (selector & 7) & 255;
        result |= (selector & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
    }
    return result;
}

static int64_t signed_24(uint32_t bits)
{
    return (int64_t)((bits & 0xFFFFFF) ^ 0x800000) - 0x800000;
}

static uint32_t ballot(const struct operands *all)
{
    uint32_t mask = 0;
    for (unsigned i = 0; i < LANES; i++)
        mask |= (all[i].c.u32 & 1) << i;
    return mask;
}

static uint32_t peers(const struct operands *all, uint32_t value)
{
    uint32_t mask = 0;
    for (unsigned i = 0; i < LANES; i++)
        mask |= (uint32_t)(all[i].a.u32 == value) << i;
    return mask;
}

struct totals {
    uint32_t sum;
    int32_t least, most;
};

static struct totals totals_of(const struct operands *all)
{
    struct totals totals = {0, INT32_MAX, INT32_MIN};
    for (const struct operands *x = all; x < all + LANES; x++) {
        totals.sum += x->a.u32;
        totals.least = x->a.s32 < totals.least ? x->a.s32 : totals.least;
        totals.most = x->a.s32 > totals.most ? x->a.s32 : totals.most;
    }
    return totals;
}

/* clang-format off */
#define ROUNDED(X, m, mode) \
    X(add_##m, "float", "add." #m ".f(float %af, float %bf)", FLOATS, FLOAT, mode, \
      bits_of(a.f32 + b.f32)) \
    X(mul_##m, "float", "mul." #m ".f(float %af, float %bf)", FLOATS, FLOAT, mode, \
      bits_of(a.f32 * b.f32)) \
    X(div_##m, "float", "div." #m ".f(float %af, float %bf)", FLOATS, FLOAT, mode, \
      bits_of(a.f32 / b.f32)) \
    X(fma_##m, "float", "fma." #m ".f(float %af, float %bf, float %cf)", FLOATS, FLOAT, mode, \
      bits_of(fmaf(a.f32, b.f32, c.f32))) \
    X(f2i_##m, "i32", "f2i." #m "(float %af)", FLOATS, EXACT, mode, \
      to_integer(a.f32, INT32_MIN, INT32_MAX)) \
    X(f2ui_##m, "i32", "f2ui." #m "(float %af)", FLOATS, EXACT, mode, \
      to_integer(a.f32, 0, UINT32_MAX)) \
    X(d2i_##m, "i32", "d2i." #m "(double %ad)", DOUBLES, EXACT, mode, \
      to_integer(a.f64, INT32_MIN, INT32_MAX)) \
    X(i2f_##m, "float", "i2f." #m "(i32 %a)", BITS, FLOAT, mode, bits_of((float)a.s32)) \
    X(ui2f_##m, "float", "ui2f." #m "(i32 %a)", BITS, FLOAT, mode, bits_of((float)a.u32)) \
    X(d2f_##m, "float", "d2f." #m "(double %ad)", DOUBLES, FLOAT, mode, bits_of((float)a.f64))

#define WORD(X, name, call, value) X(name, "i32", call, BITS, EXACT, FE_TONEAREST, (uint32_t)(value))
#define FLAG(X, name, call, value) X(name, "i1", call, BITS, EXACT, FE_TONEAREST, value)
#define REAL(X, name, call, value) X(name, "float", call, FLOATS, FLOAT, FE_TONEAREST, bits_of(value))
#define NEAR(X, name, call, value) X(name, "float", call, TAME, CLOSE, FE_TONEAREST, bits_of(value))

#define INTRINSICS(X) \
    ROUNDED(X, rn, FE_TONEAREST) ROUNDED(X, rz, FE_TOWARDZERO) \
    ROUNDED(X, rm, FE_DOWNWARD) ROUNDED(X, rp, FE_UPWARD) \
    WORD(X, prmt, "prmt(i32 %a, i32 %b, i32 %c)", permute(&all[lane])) \
    WORD(X, sad, "sad.i(i32 %a, i32 %b, i32 %c)", llabs((long long)a.s32 - b.s32) + c.u32) \
    WORD(X, usad, "sad.ui(i32 %a, i32 %b, i32 %c)", llabs((long long)a.u32 - b.u32) + c.u32) \
    WORD(X, mul24, "mul24.i(i32 %a, i32 %b)", signed_24(a.u32) * signed_24(b.u32)) \
    WORD(X, umul24, "mul24.ui(i32 %a, i32 %b)", (a.u32 & 0xFFFFFF) * (b.u32 & 0xFFFFFF)) \
    WORD(X, mulhi, "mulhi.i(i32 %a, i32 %b)", (int64_t)a.s32 * b.s32 >> 32) \
    WORD(X, umulhi, "mulhi.ui(i32 %a, i32 %b)", (uint64_t)a.u32 * b.u32 >> 32) \
    X(mulhi64, "i64", "mulhi.ll(i64 %al, i64 %bl)", BITS, EXACT, FE_TONEAREST, \
      (uint64_t)(__extension__(__int128)a.s64 * b.s64 >> 64)) \
    X(umulhi64, "i64", "mulhi.ull(i64 %al, i64 %bl)", BITS, EXACT, FE_TONEAREST, \
      (uint64_t)(__extension__(unsigned __int128)a.u64 * b.u64 >> 64)) \
    REAL(X, saturate, "saturate.f(float %af)", a.f32 > 0 ? fminf(a.f32, 1) : 0) \
    REAL(X, fmin, "fmin.f(float %af, float %bf)", fminf(a.f32, b.f32)) \
    REAL(X, fmax, "fmax.f(float %af, float %bf)", fmaxf(a.f32, b.f32)) \
    REAL(X, sqrt, "sqrt.rn.f(float %af)", sqrtf(a.f32)) \
    REAL(X, rcp, "rcp.rn.f(float %af)", 1 / a.f32) \
    NEAR(X, root, "sqrt.approx.f(float %af)", sqrtf(a.f32)) \
    NEAR(X, quotient, "div.approx.f(float %af, float %bf)", a.f32 / b.f32) \
    NEAR(X, rsqrt, "rsqrt.approx.f(float %af)", 1 / sqrtf(a.f32)) \
    NEAR(X, ex2, "ex2.approx.f(float %af)", exp2f(a.f32)) \
    NEAR(X, ex2_typed, "ex2.approx.f32(float %af)", exp2f(a.f32)) \
    NEAR(X, lg2, "lg2.approx.f(float %af)", log2f(a.f32)) \
    NEAR(X, sin, "sin.approx.f(float %af)", sinf(a.f32)) \
    NEAR(X, cos, "cos.approx.f(float %af)", cosf(a.f32)) \
    \
    WORD(X, up, "shfl.sync.up.i32(i32 -1, i32 %a, i32 3, i32 0)", \
         all[lane < 3 ? lane : lane - 3].a.u32) \
    WORD(X, down, "shfl.sync.down.i32(i32 -1, i32 %a, i32 5, i32 31)", \
         all[lane + 5 < LANES ? lane + 5 : lane].a.u32) \
    REAL(X, bfly, "shfl.sync.bfly.f32(i32 -1, float %af, i32 9, i32 31)", all[lane ^ 9].a.f32) \
    WORD(X, idx, "shfl.sync.idx.i32(i32 -1, i32 %a, i32 %b, i32 31)", all[b.u32 % LANES].a.u32) \
    WORD(X, idx_of_8, "shfl.sync.idx.i32(i32 -1, i32 %a, i32 2, i32 6175)", \
         all[lane / 8 * 8 + 2].a.u32) \
    FLAG(X, all, "vote.all.sync(i32 -1, i1 %p)", ballot(all) == UINT32_MAX) \
    FLAG(X, any, "vote.any.sync(i32 -1, i1 %p)", ballot(all) != 0) \
    FLAG(X, uni, "vote.uni.sync(i32 -1, i1 %p)", ballot(all) + 1 <= 1) \
    WORD(X, ballot, "vote.ballot.sync(i32 -1, i1 %p)", ballot(all)) \
    WORD(X, match, "match.any.sync.i32(i32 -1, i32 %a)", peers(all, a.u32)) \
    WORD(X, sum, "redux.sync.add(i32 %a, i32 -1)", totals_of(all).sum) \
    WORD(X, least, "redux.sync.min(i32 %a, i32 -1)", totals_of(all).least) \
    WORD(X, most, "redux.sync.max(i32 %a, i32 -1)", totals_of(all).most) \
    WORD(X, active, "activemask()", UINT32_MAX) \
    WORD(X, count, "barrier.cta.red.popc.aligned.all(i32 0, i1 %p)", __builtin_popcount(ballot(all))) \
    FLAG(X, each, "barrier.cta.red.and.aligned.all(i32 0, i1 %p)", ballot(all) == UINT32_MAX) \
    FLAG(X, some, "barrier.cta.red.or.aligned.all(i32 0, i1 %p)", ballot(all) != 0) \
    \
    WORD(X, laneid, "read.ptx.sreg.laneid()", lane) \
    WORD(X, warpsize, "read.ptx.sreg.warpsize()", LANES) \
    WORD(X, ntid, "read.ptx.sreg.ntid.x()", LANES) \
    WORD(X, nctaid, "read.ptx.sreg.nctaid.z()", 1) \
    WORD(X, below, "read.ptx.sreg.lanemask.lt()", (1U << lane) - 1) \
    WORD(X, from_here, "read.ptx.sreg.lanemask.ge()", UINT32_MAX << lane)

/* The operands are volatile so that nothing is computed before the rounding mode is set. */
#define DEFINE(name, type, call, input, result, rounding, value) \
    static uint64_t expect_##name(const struct operands *all, unsigned lane) \
    { \
        const volatile union number a = all[lane].a, b = all[lane].b, c = all[lane].c; \
        (void)a, (void)b, (void)c; \
        return value; \
    }
INTRINSICS(DEFINE)

#define ROW(name, type, call, input, result, rounding, value) \
    {type, call, input, result, expect_##name, rounding},
static const struct intrinsic_test intrinsics[] = {INTRINSICS(ROW)};
/* clang-format on */

static const char kernel_start[] =
    "define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {\n"
    "%lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
    "%to = getelementptr i64, ptr %out, i32 %lane\n"
    "%from = getelementptr [4 x i64], ptr %in, i32 %lane\n"
    "%all = load [4 x i64], ptr %from\n"
    "%al = extractvalue [4 x i64] %all, 0\n%a = trunc i64 %al to i32\n"
    "%bl = extractvalue [4 x i64] %all, 1\n%b = trunc i64 %bl to i32\n"
    "%cl = extractvalue [4 x i64] %all, 2\n%c = trunc i64 %cl to i32\n"
    "%af = bitcast i32 %a to float\n%bf = bitcast i32 %b to float\n%cf = bitcast i32 %c to float\n"
    "%ad = bitcast i64 %al to double\n%p = trunc i32 %c to i1\n";

/* Reals reach past the 32-bit integers, and some lie halfway between two. */
static union number random_operand(enum input input, uint64_t *seed)
{
    union number x = {test_random(seed)};
    double real = x.u32 % 4 ? ldexp((double)x.s64, (int)(test_random(seed) % 45) - 72)
                            : (double)(x.s64 >> 58) + 0.5;
    if (input == DOUBLES)
        x.f64 = real;
    else if (input != BITS)
        x.f32 = input == FLOATS ? (float)real : 0.25F + (float)(x.u32 % 3750) / 1000;
    return x;
}

/* Votes and matches need lanes that agree. */
static void choose_operands(struct operands *all, enum input input, int run, uint64_t *seed)
{
    for (unsigned lane = 0; lane < LANES; lane++) {
        all[lane].a = random_operand(input, seed);
        all[lane].b = random_operand(input, seed);
        all[lane].c = random_operand(input, seed);
        if (input == BITS && run < 2)
            all[lane].c.u64 = (uint64_t)run;
        if (run % 4 == 3)
            all[lane].a = all[lane % 5].a;
    }
}

static bool is_right(enum result result, union number actual, union number expected)
{
    if (result == CLOSE)
        return fabsf(actual.f32 - expected.f32) <= 1e-5F * fmaxf(fabsf(expected.f32), 1);
    return actual.u64 == expected.u64 ||
           (result == FLOAT && isnan(actual.f32) && isnan(expected.f32));
}

static bool passes_run(const struct intrinsic_test *test, int run, uint64_t *seed)
{
    struct operands all[LANES] = {0};
    union number actual[LANES], expected[LANES];
    struct launch launch = {.threads = LANES};
    choose_operands(all, test->input, run, seed);
    memcpy(launch.in, all, sizeof all);
    machine_launch("k", &launch);
    memcpy(actual, launch.out, sizeof actual);
    fesetround(test->rounding);
    for (unsigned lane = 0; lane < LANES; lane++)
        expected[lane].u64 = test->expected(all, lane);
    fesetround(FE_TONEAREST);
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (is_right(test->result, actual[lane], expected[lane]))
            continue;
        printf("%s in lane %u, of %#" PRIx64 " and %#" PRIx64 ": %#" PRIx64 ", not %#" PRIx64 "\n",
               test->call, lane, all[lane].a.u64, all[lane].b.u64, actual[lane].u64,
               expected[lane].u64);
        return false;
    }
    return true;
}

static void each_gives_what_its_definition_says(void)
{
    for (const struct intrinsic_test *test = intrinsics; test < intrinsics + COUNT_OF(intrinsics);
         test++) {
        const char *arch = strstr(test->call, "redux") ? "sm_80" : GEN_DEFAULT_ARCH;
        if (!machine_runs(target_named(arch)))
            continue;
        struct buffer ir = {.job = test_job()};
        buffer_printf(&ir, "%s%%r = call %s @llvm.nvvm.%s\nstore %s %%r, ptr %%to\nret void\n}\n",
                      kernel_start, test->type, test->call, test->type);
        load_generated(buffer_string(&ir), arch);
        uint64_t seed = 1;
        int run = 0;
        while (run < RUNS && passes_run(test, run, &seed))
            run++;
        CU_ASSERT_EQUAL(run, RUNS);
    }
}

/* Without the barrier a thread would read its partner's slot too early, or race with it. */
static void barriers_order_shared_memory(void)
{
    static const struct {
        const char *call;
        unsigned partner; /* the bits in which its number differs */
    } barriers[] = {
        {"barrier0()", 33},
        {"bar.sync(i32 1)", 33},
        {"barrier.cta.sync.aligned.all(i32 2)", 33},
        {"barrier.cta.sync.aligned.count(i32 3, i32 64)", 33},
        {"barrier.cta.sync.all(i32 4)", 33},
        {"barrier.cta.sync.count(i32 5, i32 64)", 33},
        {"bar.warp.sync(i32 -1)", 7},
    };
    for (size_t i = 0; i < COUNT_OF(barriers); i++) {
        struct buffer ir = {.job = test_job()};
        buffer_printf(&ir,
                      "@slots = internal addrspace(3) global [64 x i32] undef\n"
                      "define ptx_kernel void @k(ptr %%in, ptr %%out, i32 %%n) {\n"
                      "%%me = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
                      "%%own = getelementptr i32, ptr addrspace(3) @slots, i32 %%me\n"
                      "store i32 %%me, ptr addrspace(3) %%own\n"
                      "call void @llvm.nvvm.membar.cta()\ncall void @llvm.nvvm.%s\n"
                      "%%you = xor i32 %%me, %u\n"
                      "%%yours = getelementptr i32, ptr addrspace(3) @slots, i32 %%you\n"
                      "%%seen = load i8, ptr addrspace(3) %%yours\n"
                      "%%to = getelementptr i8, ptr %%out, i32 %%me\nstore i8 %%seen, ptr %%to\n"
                      "call void @llvm.nvvm.exit()\nstore i8 -1, ptr %%to\nret void\n}\n",
                      barriers[i].call, barriers[i].partner);
        load_generated(buffer_string(&ir), GEN_DEFAULT_ARCH);
        struct launch launch = {.threads = 2 * LANES};
        machine_launch("k", &launch);
        for (unsigned thread = 0; thread < launch.threads; thread++)
            CU_ASSERT_EQUAL(launch.out[thread], thread ^ barriers[i].partner);
    }
}

static void reflection_and_atomic_subtraction(void)
{
    struct launch launch = {.threads = 1};
    load_generated(read_test_file("attributes.ll"), GEN_DEFAULT_ARCH);
    machine_launch("reflect", &launch);
    CU_ASSERT(!memcmp(launch.out, (const uint32_t[]){750, 1, 0}, 12));

    /* The least subnormal, taken from zero by three threads. */
    launch = (struct launch){.in = {1}, .threads = 3};
    machine_launch("subtract", &launch);
    CU_ASSERT(!memcmp(launch.out, (const uint32_t[]){0x80000003}, 4));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(each_gives_what_its_definition_says),
        TEST(barriers_order_shared_memory),
        TEST(reflection_and_atomic_subtraction),
    };
    return machine_start() ? RUN_TESTS("intrinsics", tests) : EXIT_SKIP;
}
