/* mma in every shape and type, with the fragments as the manual's formulas give them. */
#include "testsuite/tensor/problem.h"

#include <math.h>

/* The first of each operand's registers. A 64-bit one takes two. */
enum { A = 0, B = 16, C = 24, D = 32, METADATA = 40, A_SCALES, B_SCALES, REGISTERS };

typedef uint32_t register_file[RIG_REGISTERS][RIG_THREADS];

static void put_element(register_file reg, unsigned first, unsigned lane, unsigned i, unsigned bits,
                        uint64_t code)
{
    for (unsigned done = 0; done < bits; done += 32)
        put_bits(&reg[first + (i * bits + done) / 32][lane], i * bits % 32, bits < 32 ? bits : 32,
                 code >> done);
}

static void put_multiplicands(register_file reg, const struct matrices *matrices)
{
    const struct problem *problem = &matrices->problem;
    unsigned run = matrices->bits < 32 ? 32 / matrices->bits : 1, halves = problem->m / 8;
    for (unsigned lane = 0; lane < 32; lane++) {
        unsigned group = lane / 4, member = lane % 4;
        for (unsigned i = 0; i < problem->m * matrices->stored / 32; i++) {
            unsigned row = group + i / run % halves * 8;
            unsigned k = member * run + i % run + i / run / halves * 4 * run;
            put_element(reg, A, lane, i, matrices->bits,
                        in_register(matrices, problem->a, matrices->a[row][k]));
        }
        for (unsigned i = 0; i < problem->k / 4; i++) {
            unsigned k = member * run + i % run + i / run * 4 * run;
            put_element(reg, B, lane, i, matrices->bits,
                        in_register(matrices, problem->b, matrices->b[group][k]));
        }
    }
}

static void put_accumulator(register_file reg, unsigned first, const struct matrices *matrices)
{
    const struct problem *problem = &matrices->problem;
    for (unsigned lane = 0; lane < 32; lane++)
        for (unsigned i = 0; i < problem->m / 4; i++) {
            unsigned row = lane / 4 + i / 2 * 8, column = lane % 4 * 2 + i % 2;
            double value = matrices->c[row][column] + (first == D) * matrices->product[row][column];
            put_element(reg, first, lane, i, width_of(problem->d), code_of(problem->d, value));
        }
}

static void put_scales(register_file reg, const struct matrices *matrices, unsigned byte)
{
    for (unsigned i = 0; i < matrices->problem.scales; i++)
        for (unsigned row = 0; row < 16; row++) {
            put_bits(&reg[A_SCALES][row % 8 * 4 + 2 + row / 8], 8 * (byte + i), 8,
                     matrices->a_scales[row][i]);
            put_bits(&reg[B_SCALES][row % 8 * 4 + 3], 8 * i, 8, matrices->b_scales[row % 8][i]);
        }
}

static void emit_operands(struct rig *rig, const unsigned words[4], bool is_wide)
{
    static const unsigned firsts[] = {D, A, B, C};
    for (unsigned i = 0; i < 4; i++) {
        EMIT(rig, i ? ", " : " ");
        emit_vector(rig, is_wide ? "%d" : "%r", firsts[i] >> is_wide, words[i] >> is_wide);
    }
}

static void emit_widening(struct rig *rig)
{
    for (unsigned i = 0; i < D; i += 2)
        EMIT(rig, "mov.b64 %%d%u, {%%r%u, %%r%u};\n", i / 2, i, i + 1);
}

static void emit_narrowing(struct rig *rig, unsigned words)
{
    for (unsigned i = D; i < D + words; i += 2)
        EMIT(rig, "mov.b64 {%%r%u, %%r%u}, %%d%u;\n", i, i + 1, i / 2);
}

static void check_mma(const char *modifiers, struct problem problem)
{
    static register_file expected;
    problem.n = 8;
    const struct matrices *matrices = pose(problem);
    struct rig rig = new_rig(problem.a[0] == 'e' ? "sm_120a" : "sm_90", 32, REGISTERS, 0);
    unsigned bits = matrices->bits, d_words = problem.m * width_of(problem.d) / 128;
    const unsigned words[] = {d_words, problem.m * matrices->stored * bits / 1024,
                              problem.k * bits / 128, d_words};
    unsigned selector = (bits >= 16 ? 1024 : 512) / (problem.k * bits) - 1;
    unsigned byte = 4 - problem.scales;
    put_multiplicands(rig.memory->reg[0], matrices);
    put_accumulator(rig.memory->reg[0], C, matrices);
    put_scales(rig.memory->reg[0], matrices, byte);
    if (problem.is_sparse)
        put_metadata(rig.memory->reg[0][METADATA], matrices, 0, selector);
    memcpy(expected, rig.memory->reg[0], sizeof expected);
    put_accumulator(expected, D, matrices);

    if (bits == 64)
        emit_widening(&rig);
    EMIT(&rig, "mma%s.sync.aligned.m%un8k%u.row.col%s.%s.%s.%s.%s",
         problem.is_sparse ? ".sp::ordered_metadata" : "", problem.m, problem.k, modifiers,
         problem.d, problem.a, problem.b, problem.d);
    if (bits == 1)
        EMIT(&rig, ".%s.popc", problem.is_xor ? "xor" : "and");
    if (problem.scales)
        EMIT(&rig, ".%s", problem.scale_type);
    emit_operands(&rig, words, bits == 64);
    if (problem.is_sparse)
        EMIT(&rig, ", %%r%u, %u", METADATA, selector);
    if (problem.scales)
        EMIT(&rig, ", %%r%u, {%u, 1}, %%r%u, {0, 3}", A_SCALES, byte, B_SCALES);
    EMIT(&rig, ";\n");
    if (bits == 64)
        emit_narrowing(&rig, d_words);
    run_clean(&rig);
    assert_same(&rig, rig.memory->reg[0], expected, sizeof expected);
}

/* Each k is twice the one before. */
static const struct family {
    const char *a, *b, *d;
    unsigned short_k;         /* of the shape with eight rows, if there is one */
    unsigned first_k, last_k; /* with sixteen */
    unsigned first_sparse_k, last_sparse_k;
    const char *kind;
} families[] = {
    {"f16", "f16", "f16", 0, 8, 16, 16, 32, ""},
    {"f16", "f16", "f32", 0, 8, 16, 16, 32, ""},
    {"bf16", "bf16", "f32", 0, 8, 16, 16, 32, ""},
    {"tf32", "tf32", "f32", 0, 4, 8, 8, 16, ""},
    {"f64", "f64", "f64", 4, 4, 16, 1, 0, ""},
    {"e4m3", "e5m2", "f32", 0, 16, 32, 64, 64, ""},
    {"e5m2", "e4m3", "f16", 0, 16, 32, 1, 0, ""},
    {"e2m1", "e3m2", "f32", 0, 32, 32, 64, 64, ".kind::f8f6f4"},
    {"e2m3", "e2m1", "f16", 0, 32, 32, 64, 64, ".kind::f8f6f4"},
    {"s8", "u8", "s32", 16, 16, 32, 32, 64, ""},
    {"u8", "s8", "s32", 16, 16, 32, 32, 64, ".satfinite"},
    {"s4", "u4", "s32", 32, 32, 64, 64, 128, ""},
    {"u4", "s4", "s32", 32, 32, 64, 64, 128, ""},
    {"b1", "b1", "s32", 128, 128, 256, 1, 0, ""},
};

static void dense_products(void)
{
    for (const struct family *f = families; f < families + COUNT_OF(families); f++) {
        struct problem problem = {.m = 8, .k = f->short_k, .a = f->a, .b = f->b, .d = f->d};
        if (problem.k)
            check_mma(f->kind, problem);
        for (problem.m = 16, problem.k = f->first_k; problem.k <= f->last_k; problem.k *= 2)
            check_mma(f->kind, problem);
    }
    check_mma("", (struct problem){16, 8, 256, "b1", "b1", "s32", .is_xor = true});
}

static void sparse_products(void)
{
    for (const struct family *f = families; f < families + COUNT_OF(families); f++)
        for (unsigned k = f->first_sparse_k; k <= f->last_sparse_k; k *= 2)
            check_mma(f->kind, (struct problem){16, 8, k, f->a, f->b, f->d, .is_sparse = true});
}

static void block_scaled_products(void)
{
    for (unsigned sparse = 0; sparse < 2; sparse++) {
        struct problem problem = {16,     8, 32u << sparse, "e4m3", "e2m1", "f32",
                                  sparse, 1, "ue8m0",       false};
        check_mma(".kind::mxf8f6f4.block_scale", problem);
        problem.a = "e2m1";
        problem.k *= 2;
        problem.scales = 2;
        check_mma(".kind::mxf4.block_scale", problem);
        problem.scales = 4;
        check_mma(".kind::mxf4nvf4.block_scale.scale_vec::4X", problem);
        problem.scale_type = "ue4m3";
        check_mma(".kind::mxf4nvf4.block_scale.scale_vec::4X", problem);
    }
}

/* Pair p takes rows 8p to 8p + 7 of a taller A, and all take the same B. */
static void put_quad_accumulator(register_file reg, unsigned first, const char *type,
                                 const struct matrices *matrices)
{
    bool is_half = width_of(type) == 16;
    for (unsigned lane = 0; lane < 32; lane++)
        for (unsigned i = 0; i < 8; i++) {
            unsigned row = (is_half ? lane % 4 : (lane & 1) + (i & 2)) + lane / 16 * 4;
            unsigned column = is_half ? i : (i & 4) + (lane & 2) + (i & 1);
            row += lane / 4 % 4 * 8;
            double value = matrices->c[row][column] + (first == D) * matrices->product[row][column];
            put_element(reg, first, lane, i, width_of(type), code_of(type, value));
        }
}

static void check_quad_pairs(bool a_by_rows, bool b_by_rows, const char *d, const char *c)
{
    static register_file expected;
    const struct matrices *matrices = pose((struct problem){32, 8, 4, "f16", "f16", .d = d});
    struct rig rig = new_rig("sm_75", 32, REGISTERS, 0);
    for (unsigned lane = 0; lane < 32; lane++)
        for (unsigned i = 0; i < 4; i++) {
            unsigned high = lane / 16 * 4, top = lane / 4 % 4 * 8 + high;
            put_element(rig.memory->reg[0], A, lane, i, 16,
                        a_by_rows ? matrices->a[top + lane % 4][i]
                                  : matrices->a[top + i][lane % 4]);
            put_element(rig.memory->reg[0], B, lane, i, 16,
                        b_by_rows ? matrices->b[high + i][lane % 4]
                                  : matrices->b[high + lane % 4][i]);
        }
    put_quad_accumulator(rig.memory->reg[0], C, c, matrices);
    memcpy(expected, rig.memory->reg[0], sizeof expected);
    put_quad_accumulator(expected, D, d, matrices);
    EMIT(&rig, "mma.sync.aligned.m8n8k4.%s.%s.%s.f16.f16.%s", a_by_rows ? "row" : "col",
         b_by_rows ? "row" : "col", d, c);
    emit_operands(&rig, (const unsigned[]){width_of(d) / 4, 2, 2, width_of(c) / 4}, false);
    EMIT(&rig, ";\n");
    run_clean(&rig);
    assert_same(&rig, rig.memory->reg[0], expected, sizeof expected);
}

static void four_products_of_eight_lanes(void)
{
    check_quad_pairs(true, false, "f16", "f16");
    check_quad_pairs(true, true, "f32", "f16");
    check_quad_pairs(false, true, "f32", "f32");
    check_quad_pairs(false, false, "f32", "f32");
}

/* The first word of D where each operand has the same bits throughout. */
static uint32_t uniform_result(const char *instruction, uint64_t a, uint64_t b, uint64_t c)
{
    struct rig rig = new_rig("sm_120a", 32, 1, 0);
    const uint64_t values[] = {a, b, c};
    for (unsigned i = 0; i < 3; i++)
        EMIT(&rig, "mov.b64 %%d%u, %llu;\ncvt.u32.u64 %%t%u, %%d%u;\n", i,
             (unsigned long long)values[i], i, i);
    EMIT(&rig, "mma.sync.aligned.%s;\n", instruction);
    run_clean(&rig);
    return rig.memory->reg[0][0][0];
}

#define ONE_EACH " {%r0, %r1}, {%t0}, {%t1}, {%t2, %t2}"
#define DOUBLES ".f64.f64.f64.f64 {%d3, %d4}, {%d0}, {%d1}, {%d2, %d2};\ncvt.u32.u64 %r0, %d3"

static void integers_wrap_or_saturate(void)
{
    CU_ASSERT_EQUAL(
        uniform_result("m8n8k16.row.col.s32.s8.s8.s32" ONE_EACH, 0x01010101, 0x01010101, INT32_MAX),
        0x8000000f);
    const char *saturating = "m8n8k16.row.col.satfinite.s32.s8.s8.s32" ONE_EACH;
    CU_ASSERT_EQUAL(uniform_result(saturating, 0x01010101, 0x01010101, INT32_MAX - 3), INT32_MAX);
    CU_ASSERT_EQUAL(uniform_result(saturating, 0xffffffff, 0x01010101, 0x80000003), 0x80000000);
}

static void doubles_round_at_each_step(void)
{
    uint64_t tiny = code_of("f64", ldexp(1, -40)), one = code_of("f64", 1);
    CU_ASSERT_EQUAL(uniform_result("m8n8k4.row.col.rn" DOUBLES, tiny, tiny, one), 0);
    CU_ASSERT_EQUAL(uniform_result("m8n8k4.row.col.rp" DOUBLES, tiny, tiny, one), 4);
}

static void extreme_values(void)
{
    const char *halves = "m16n8k8.row.col.f32.f16.f16.f32 {%r0, %r1, %r2, %r3}, {%t0, %t0}, {%t1}, "
                         "{%t2, %t2, %t2, %t2}";
    CU_ASSERT_EQUAL(uniform_result(halves, 0x00010001, 0x3c003c00, 0),
                    code_of("f32", ldexp(8, -24)));
    CU_ASSERT_EQUAL(uniform_result(halves, 0x7c007c00, 0, 0), 0x7fffffff);
    /* 448 * 2^127 is no f32, but with B's 2^-127 the product is. */
    const char *scaled = "m16n8k32.row.col.kind::mxf8f6f4.block_scale.f32.e4m3.e4m3.f32.ue8m0 "
                         "{%r0, %r1, %r2, %r3}, {%t0, %t0, %t0, %t0}, {%t0, %t0}, "
                         "{%t2, %t2, %t2, %t2}, %t1, {0, 0}, %t1, {1, 0}";
    CU_ASSERT_EQUAL(uniform_result(scaled, 0x7e7e7e7e, 0x00fe, 0), code_of("f32", 32 * 448 * 448));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(dense_products),
        TEST(sparse_products),
        TEST(block_scaled_products),
        TEST(four_products_of_eight_lanes),
        TEST(integers_wrap_or_saturate),
        TEST(doubles_round_at_each_step),
        TEST(extreme_values),
    };
    return RUN_TESTS("mma", tests);
}
