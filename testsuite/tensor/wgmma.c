/* wgmma.mma_async with every type, layout and swizzle. */
#include "testsuite/tensor/problem.h"

enum { A = 0, METADATA = 4, D = 8, B_START = 9216 };

typedef uint32_t register_file[RIG_REGISTERS][RIG_THREADS];

struct variant {
    struct shared_layout a, b; /* with no span, A is in registers */
    bool overwrites, negates_a, negates_b;
};

static void put_a(register_file reg, const struct matrices *matrices)
{
    unsigned bits = matrices->bits, run = 32 / bits;
    for (unsigned thread = 0; thread < 128; thread++)
        for (unsigned i = 0; i < 4 * run; i++) {
            unsigned row = thread / 32 * 16 + thread % 32 / 4 + i / run % 2 * 8;
            unsigned k = thread % 4 * run + i % run + i / run / 2 * 4 * run;
            put_bits(&reg[A + i / run][thread], i % run * bits, bits, matrices->a[row][k]);
        }
}

static void put_d(register_file reg, const struct matrices *matrices, double of_c,
                  double of_product)
{
    const char *type = matrices->problem.d;
    unsigned bits = width_of(type);
    for (unsigned thread = 0; thread < 128; thread++)
        for (unsigned i = 0; i < matrices->problem.n / 2; i++) {
            unsigned row = thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8;
            unsigned column = i / 4 * 8 + thread % 4 * 2 + i % 2;
            double value =
                of_c * matrices->c[row][column] + of_product * matrices->product[row][column];
            put_bits(&reg[D + i * bits / 32][thread], i * bits % 32, bits, code_of(type, value));
        }
}

static uint64_t swizzle_field(unsigned span)
{
    return (uint64_t)(span == 128 ? 1 : span == 64 ? 2 : span == 32 ? 3 : 0) << 62;
}

static void emit_wgmma(struct rig *rig, const struct matrices *matrices, struct variant variant)
{
    const struct problem *problem = &matrices->problem;
    EMIT(rig, "wgmma.fence.sync.aligned;\nwgmma.mma_async%s.sync.aligned.m64n%uk%u.%s.%s.%s%s ",
         problem->is_sparse ? ".sp" : "", problem->n, problem->k, problem->d, problem->a,
         problem->b, matrices->bits == 1 ? ".and.popc" : "");
    emit_vector(rig, "%r", D, problem->n * width_of(problem->d) / 64);
    EMIT(rig, ", %s, %%d1", variant.a.span ? "%d0" : "{%r0, %r1, %r2, %r3}");
    if (problem->is_sparse)
        EMIT(rig, ", %%r%u, %d", METADATA, matrices->bits >= 16);
    EMIT(rig, ", %d", !variant.overwrites);
    if (problem->d[0] == 'f')
        EMIT(rig, ", %d, %d", variant.negates_a ? -1 : 1, variant.negates_b ? -1 : 1);
    if (matrices->bits == 16 && variant.a.span)
        EMIT(rig, ", %d", variant.a.is_transposed);
    if (matrices->bits == 16)
        EMIT(rig, ", %d", variant.b.is_transposed);
    EMIT(rig, ";\nwgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;\n");
}

static void check_wgmma(struct problem problem, struct variant variant)
{
    static register_file expected;
    const struct matrices *matrices = pose(problem);
    struct rig rig = new_rig("sm_90a", 128, D + problem.n / 2, problem.n > 64 ? 18432 : 20480);
    uint8_t *shared = rig.memory->shared[0];
    if (variant.a.span)
        emit_descriptor(&rig, 0,
                        put_shared(shared, 0, variant.a, matrices, false, 0, 64) |
                            swizzle_field(variant.a.span));
    else
        put_a(rig.memory->reg[0], matrices);
    emit_descriptor(&rig, 1,
                    put_shared(shared, B_START, variant.b, matrices, true, 0, problem.n) |
                        swizzle_field(variant.b.span));
    for (unsigned warp = 0; problem.is_sparse && warp < 4; warp++)
        put_metadata(rig.memory->reg[0][METADATA] + 32 * warp, matrices, 16 * warp,
                     matrices->bits >= 16);
    put_d(rig.memory->reg[0], matrices, 1, 0);
    memcpy(expected, rig.memory->reg[0], sizeof expected);
    put_d(expected, matrices, !variant.overwrites, variant.negates_a != variant.negates_b ? -1 : 1);
    emit_wgmma(&rig, matrices, variant);
    run_clean(&rig);
    assert_same(&rig, rig.memory->reg[0], expected, sizeof expected);
}

static const struct problem halves = {64, 24, 16, "f16", "f16", .d = "f32"};

static void every_layout(void)
{
    for (unsigned span = 16; span <= 128; span *= 2)
        for (unsigned transposed = 0; transposed < 2; transposed++)
            check_wgmma(halves, (struct variant){{span, .is_transposed = transposed},
                                                 .b = {span, .is_transposed = !transposed}});
    check_wgmma(halves, (struct variant){{128, .skew = 3}, .b = {64, true, .skew = 1}});
}

static void every_type(void)
{
    static const struct problem problems[] = {
        {64, 8, 16, "f16", "f16", .d = "f16"},    {64, 40, 16, "bf16", "bf16", .d = "f32"},
        {64, 16, 8, "tf32", "tf32", .d = "f32"},  {64, 16, 32, "e4m3", "e5m2", .d = "f32"},
        {64, 24, 32, "e5m2", "e4m3", .d = "f16"}, {64, 48, 32, "s8", "u8", .d = "s32"},
        {64, 8, 256, "b1", "b1", .d = "s32"},
    };
    for (unsigned i = 0; i < COUNT_OF(problems); i++) {
        struct problem problem = problems[i];
        check_wgmma(problem, (struct variant){.a.span = i % 2 * 32, .b.span = 128});
        problem.is_sparse = true;
        problem.k *= 2;
        if (problem.k <= 64)
            check_wgmma(problem,
                        (struct variant){.a.span = i % 2 ? 0 : 64, .b.span = 16u << i % 2 * 2});
    }
    check_wgmma((struct problem){64, 32, 32, "f16", "f16", "f32", .is_sparse = true},
                (struct variant){{64, .is_transposed = true}, .b = {32, .is_transposed = true}});
}

static void the_widest_shape(void)
{
    check_wgmma((struct problem){64, 256, 16, "f16", "f16", .d = "f32"},
                (struct variant){.b = {128, .is_transposed = true}});
}

static void signs_and_the_accumulate_flag(void)
{
    check_wgmma(halves, (struct variant){.b.span = 32, .overwrites = true});
    check_wgmma(halves, (struct variant){.b.span = 32, .negates_a = true});
    check_wgmma(halves, (struct variant){.b.span = 32, .negates_b = true});
    check_wgmma(halves, (struct variant){.b.span = 32, .negates_a = true, .negates_b = true});
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_layout),
        TEST(every_type),
        TEST(the_widest_shape),
        TEST(signs_and_the_accumulate_flag),
    };
    return RUN_TESTS("wgmma", tests);
}
