/* Tensor memory. Each kernel stores %r0 to %r127 as its columns, and loads them back at its end,
 * so that the host sees register c of thread t as column c of lane t. */
#include "testsuite/tensor/problem.h"

enum { COLUMNS = 128, A = 64, METADATA = 80, A_SCALES = 96, B_SCALES = 104, B_START = 17408 };

typedef uint32_t register_file[RIG_REGISTERS][RIG_THREADS];

#define QUARTER_SYNC                                                                               \
    "tcgen05.fence::before_thread_sync;\n" RIG_CLUSTER_SYNC "tcgen05.fence::after_thread_sync;\n"

/* Leaves the allocation in %base, the warp's quarter in %own, and who issues in %issues. */
static struct rig begin(const char *target, unsigned blocks, unsigned shared_bytes)
{
    struct rig rig = new_rig(target, 128, RIG_REGISTERS, shared_bytes);
    rig.blocks = blocks;
    EMIT(
        &rig,
        ".shared .b32 slot;\n.reg .b32 %%base, %%own;\n.reg .b16 %%mask;\n.reg .pred %%first, "
        "%%issues;\n"
        "setp.lt.u32 %%first, %%thread, 32;\nsetp.eq.and.u32 %%issues, %%rank, 0, %%leader;\n"
        "@%%first tcgen05.alloc.cta_group::%u.sync.aligned.shared::cta.b32 [slot], 128;\n"
        "bar.sync 0;\nld.shared.b32 %%base, [slot];\nand.b32 %%t0, %%thread, 96;\n"
        "mad.lo.u32 %%own, %%t0, 65536, %%base;\ntcgen05.st.sync.aligned.32x32b.x128.b32 [%%own], ",
        blocks);
    emit_vector(&rig, "%r", 0, COLUMNS);
    EMIT(&rig, ";\ntcgen05.wait::st.sync.aligned;\n" QUARTER_SYNC);
    return rig;
}

static void finish(struct rig *rig, register_file expected[RIG_BLOCKS])
{
    EMIT(rig,
         "mov.b16 %%mask, %u;\n@%%issues tcgen05.commit.cta_group::%u.mbarrier::arrive::one"
         ".shared::cluster.multicast::cluster.b64 [%%mbarrier], %%mask;\n%s"
         "tcgen05.ld.sync.aligned.32x32b.x128.b32 ",
         (1u << rig->blocks) - 1, rig->blocks, RIG_WAIT);
    emit_vector(rig, "%r", 0, COLUMNS);
    EMIT(rig,
         ", [%%own];\ntcgen05.wait::ld.sync.aligned;\n" QUARTER_SYNC
         "@%%first tcgen05.dealloc.cta_group::%u.sync.aligned.b32 %%base, 128;\n",
         rig->blocks);
    run_clean(rig);
    assert_same(rig, rig->memory->reg, expected, sizeof rig->memory->reg);
}

static register_file expected[RIG_BLOCKS];

/* A shape of .ld and .st as strides: what each bit of the thread's number, and then of the
 * register's, adds to the lane and to the column. */
struct access_shape {
    const char *name;
    unsigned registers;
    unsigned lanes[8], columns[8];
};

static const struct access_shape access_shapes[] = {
    {"32x32b.x8", 8, {1, 2, 4, 8, 16}, {[5] = 1, 2, 4}},
    {"16x64b.x8", 8, {8, 0, 1, 2, 4}, {0, 1, [5] = 2, 4, 8}},
    {"16x128b.x4", 8, {0, 0, 1, 2, 4, 8}, {1, 2, [6] = 4, 8}},
    {"16x256b.x2", 8, {0, 0, 1, 2, 4, 0, 8}, {2, 4, [5] = 1, 0, 8}},
    {"16x32bx2.x8", 8, {1, 2, 4, 8}, {[5] = 1, 2, 4}},
};

static void check_access(const struct access_shape *shape, bool stores, bool packs)
{
    struct rig rig = begin("sm_100a", 1, 0);
    bool is_twice = shape == &access_shapes[4];
    unsigned top = shape == access_shapes ? 0 : 16;
    fill_random(rig.memory->reg[0], sizeof expected[0], 5);
    memcpy(expected, rig.memory->reg, sizeof expected);
    for (unsigned i = 0; i < 128 * shape->registers; i++) {
        unsigned thread = i % 128, reg = i / 128, bits = thread % 32 + 32 * reg;
        unsigned lane = thread / 32 * 32 + top, column = 3 + (is_twice && bits & 16 ? 40 : 0);
        for (unsigned bit = 0; bit < 8; bit++) {
            lane += (bits >> bit & 1) * shape->lanes[bit];
            column += (bits >> bit & 1) * shape->columns[bit] << packs;
        }
        uint32_t *held = &expected[0][COLUMNS + reg][thread];
        uint32_t *cell = &expected[0][column][lane], *next = &expected[0][column + 1][lane];
        if (!stores)
            *held = packs ? (*cell & 0xffff) | *next << 16 : *cell;
        else
            *cell = packs ? *held & 0xffff : *held;
        if (stores && packs)
            *next = *held >> 16;
    }
    EMIT(&rig, "tcgen05.%s.sync.aligned.%s%s.b32 ", stores ? "st" : "ld", shape->name,
         !packs   ? ""
         : stores ? ".unpack::16b"
                  : ".pack::16b");
    if (stores)
        EMIT(&rig, "[%%own+%u]%s, ", top << 16 | 3, is_twice ? ", 40" : "");
    emit_vector(&rig, "%r", COLUMNS, shape->registers);
    if (!stores)
        EMIT(&rig, ", [%%own+%u]%s", top << 16 | 3, is_twice ? ", 40" : "");
    EMIT(&rig, ";\ntcgen05.wait::%s.sync.aligned;\n", stores ? "st" : "ld");
    finish(&rig, expected);
}

static void loads_and_stores_of_every_shape(void)
{
    for (unsigned i = 0; i < COUNT_OF(access_shapes); i++) {
        check_access(&access_shapes[i], false, i % 2);
        check_access(&access_shapes[i], true, !(i % 2));
    }
}

static void a_load_reduces(void)
{
    struct rig rig = begin("sm_103a", 1, 0);
    const uint32_t values[] = {(uint32_t)code_of("f32", 2), (uint32_t)code_of("f32", -3)};
    for (unsigned lane = 0; lane < 128; lane++)
        for (unsigned i = 0; i < 2; i++)
            rig.memory->reg[0][i][lane] = values[i];
    memcpy(expected, rig.memory->reg, sizeof expected);
    const char *forms[] = {"max.f32", "max.abs.f32", "min.s32", "min.u32"};
    const uint32_t results[] = {values[0], (uint32_t)code_of("f32", 3), values[1], values[0]};
    for (unsigned i = 0; i < COUNT_OF(forms); i++) {
        EMIT(&rig, "tcgen05.ld.red.sync.aligned.32x32b.x2.%s {%%t0, %%t1}, %%r%u, [%%own];\n",
             forms[i], COLUMNS + i);
        for (unsigned lane = 0; lane < 128; lane++)
            expected[0][COLUMNS + i][lane] = results[i];
    }
    finish(&rig, expected);
}

static uint64_t with_swizzle(uint64_t fields, struct shared_layout layout)
{
    uint64_t mode = layout.has_wide_atoms ? 1
                    : layout.span == 128  ? 2
                    : layout.span == 64   ? 4
                    : layout.span == 32   ? 6
                                          : 0;
    return fields | UINT64_C(1) << 46 | mode << 61;
}

static void check_copy(const char *shape, const char *type, unsigned blocks, unsigned bytes,
                       const unsigned first_rows[4])
{
    const struct matrices *matrices = pose((struct problem){256, 0, bytes, type, type, .d = "f32"});
    struct rig rig = begin("sm_100a", blocks, 8192);
    struct shared_layout layout = {.span = bytes == 32 ? 64 : 16};
    uint64_t fields = 0;
    memset(expected, 0, sizeof expected);
    for (unsigned block = 0; block < blocks; block++) {
        fields =
            put_shared(rig.memory->shared[block], 0, layout, matrices, false, 128 * block, 128);
        for (unsigned lane = 0; lane < 128; lane++)
            for (unsigned k = 0; k < bytes; k++) {
                uint64_t code = matrices->a[128 * block + first_rows[lane / 32] + lane % 32][k];
                put_bits(&expected[block][8 + k / 4][lane], k % 4 * 8, 8,
                         in_register(matrices, type, code));
            }
    }
    emit_descriptor(&rig, 0, with_swizzle(fields, layout));
    EMIT(&rig, "@%%issues tcgen05.cp.cta_group::%u.%s [%%base+8], %%d0;\n", blocks, shape);
    finish(&rig, expected);
}

static void copies_of_every_shape(void)
{
    const unsigned straight[] = {0, 32, 64, 96};
    check_copy("128x256b", "u8", 2, 32, straight);
    check_copy("128x128b.b8x16.b4x16_p64", "e2m1", 1, 16, straight);
    check_copy("128x256b.b8x16.b6x16_p32", "e3m2", 1, 32, straight);
    check_copy("64x128b.warpx2::02_13", "u8", 1, 16, (const unsigned[]){0, 32, 0, 32});
    check_copy("64x128b.warpx2::01_23", "u8", 1, 16, (const unsigned[]){0, 0, 32, 32});
    check_copy("32x128b.warpx4", "u8", 1, 16, (const unsigned[]){0, 0, 0, 0});
}

struct variant {
    const char *kind;
    struct shared_layout a, b; /* with no span, A is in tensor memory */
    bool is_paired, is_stationary, overwrites, negates;
    unsigned top;   /* 16 for the second half of each quarter's lanes */
    unsigned shift; /* of the accumulator */
    uint32_t disabled;
    bool has_zero_columns;
};

/* The manual's example, where four columns are used and then three are zeros. */
#define ZERO_COLUMNS 0x0003028000000000

/* The row of a lane in a block, or -1, and the first of its columns. */
static int row_of_lane(const struct problem *problem, const struct variant *variant, unsigned lane,
                       unsigned *first_column, unsigned *columns)
{
    unsigned rows = problem->m >> variant->is_paired;
    bool is_split = variant->is_stationary || (variant->is_paired && !problem->is_sparse);
    *columns = is_split ? problem->n * rows / 128 : problem->n;
    *first_column = is_split ? lane / rows * *columns : 0;
    if (is_split || rows == 128)
        return (int)(lane % rows);
    return (lane & 16) == variant->top ? (int)(lane / 32 * 16 + lane % 16) : -1;
}

static void put_lane_metadata(register_file tmem, const struct matrices *matrices, unsigned lane,
                              unsigned row)
{
    for (unsigned group = 0; group < 16; group++)
        if (matrices->bits < 16)
            put_bits(&tmem[METADATA + group / 8][lane], group % 8 * 4, 4,
                     matrices->indices[row][group]);
        else if (group < 8)
            put_bits(&tmem[METADATA + 1][(lane & ~8u) + group / 4 * 8],
                     group % 4 * 4 + (lane & 8) * 2, 4, matrices->indices[row][group]);
}

static void put_lane(register_file tmem, const struct matrices *matrices,
                     const struct variant *variant, unsigned block, unsigned lane, bool is_after)
{
    const struct problem *problem = &matrices->problem;
    unsigned first, columns, bits = matrices->bits;
    int local = row_of_lane(problem, variant, lane, &first, &columns);
    if (local < 0)
        return;
    unsigned row = block * problem->m / 2 + (unsigned)local, byte = 4 - problem->scales;
    for (unsigned i = 0; i < columns; i++) {
        double value = matrices->c[row][first + i];
        bool is_zero = variant->has_zero_columns && i % 7 >= 4;
        if (is_after && !(variant->disabled >> lane % 32 & 1))
            value = (variant->overwrites ? 0 : value / (1 << variant->shift)) +
                    (is_zero            ? 0
                     : variant->negates ? -1
                                        : 1) *
                        matrices->product[row][first + i];
        tmem[i][lane] = (uint32_t)code_of(problem->d, value);
    }
    for (unsigned k = 0; !variant->a.span && k < matrices->stored; k++)
        put_bits(&tmem[A + k * bits / 32][lane], k * bits % 32, bits,
                 in_register(matrices, problem->a, matrices->a[row][k]));
    if (problem->is_sparse)
        put_lane_metadata(tmem, matrices, lane, row);
    for (unsigned i = 0; i < problem->scales; i++) {
        put_bits(&tmem[A_SCALES + local / 32][lane], 8 * (byte + i), 8, matrices->a_scales[row][i]);
        for (unsigned column = lane % 32; column < columns; column += 32)
            put_bits(&tmem[B_SCALES + column / 32][lane], 8 * i, 8,
                     matrices->b_scales[first + column][i]);
    }
}

static uint32_t type_number(const struct matrices *matrices, const char *type)
{
    static const char *const names[] = {"f16 e4m3 u8", "bf16 e5m2 s8", "tf32",
                                        "e2m3",        "e3m2",         "e2m1"};
    uint32_t number = 0;
    while (!strstr(names[number], type))
        number++;
    return matrices->bits == 4 ? 1 : number;
}

static uint32_t instruction_descriptor(const struct matrices *matrices,
                                       const struct variant *variant)
{
    const struct problem *problem = &matrices->problem;
    uint32_t bits =
        type_number(matrices, problem->a) << 7 | type_number(matrices, problem->b) << 10 |
        (uint32_t)variant->negates << 14 | (uint32_t)variant->a.is_transposed << 15 |
        (uint32_t)variant->b.is_transposed << 16 | problem->n / 8 << 17 | problem->m / 16 << 24;
    if (problem->is_sparse)
        bits |= matrices->bits >= 16 ? 5 : 4;
    if (problem->scales)
        return bits | (uint32_t)!strcmp(problem->scale_type, "ue8m0") << 23 |
               (4 - problem->scales) << 29;
    return bits | (problem->d[0] == 's' ? 2u : width_of(problem->d) / 32) << 4;
}

static void emit_mma(struct rig *rig, const struct matrices *matrices,
                     const struct variant *variant)
{
    const struct problem *problem = &matrices->problem;
    EMIT(rig, "mov.b32 %%t1, %u;\n", variant->disabled);
    EMIT(rig,
         "add.u32 %%t0, %%base, %u;\n@%%issues tcgen05.mma%s%s.cta_group::%u.kind::%s [%%t0], ",
         variant->top << 16, variant->is_stationary ? ".ws" : "", problem->is_sparse ? ".sp" : "",
         rig->blocks, variant->kind);
    EMIT(rig, "%s, %%d1, %s%u, ", variant->a.span ? "%d0" : "[%t0+64]",
         problem->is_sparse ? "[%t0+80], " : "", instruction_descriptor(matrices, variant));
    if (problem->scales)
        EMIT(rig, "[%%t0+%u], [%%t0+%u], ", A_SCALES, B_SCALES);
    for (unsigned i = 0; variant->disabled && i < 4 * rig->blocks; i++)
        EMIT(rig, "%s%%t1%s", i ? "" : "{", i + 1 < 4 * rig->blocks ? ", " : "}, ");
    EMIT(rig, "%d", !variant->overwrites);
    if (variant->shift)
        EMIT(rig, ", %u", variant->shift);
    if (variant->has_zero_columns)
        EMIT(rig, ", %llu", (unsigned long long)ZERO_COLUMNS);
    EMIT(rig, ";\n");
}

static void check_mma(struct problem problem, struct variant variant)
{
    const struct matrices *matrices = pose(problem);
    struct rig rig = begin("sm_100a", 1 + variant.is_paired, B_START + 8192);
    unsigned rows = problem.m / rig.blocks, columns = problem.n / rig.blocks;
    uint64_t a = 0, b = 0;
    memset(expected, 0, sizeof expected);
    for (unsigned block = 0; block < rig.blocks; block++) {
        uint8_t *shared = rig.memory->shared[block];
        if (variant.a.span)
            a = put_shared(shared, 0, variant.a, matrices, false, block * rows, rows);
        b = put_shared(shared, B_START, variant.b, matrices, true, block * columns, columns);
        for (unsigned lane = 0; lane < 128; lane++) {
            put_lane(rig.memory->reg[block], matrices, &variant, block, lane, false);
            put_lane(expected[block], matrices, &variant, block, lane, true);
        }
    }
    emit_descriptor(&rig, 0, with_swizzle(a, variant.a));
    emit_descriptor(&rig, 1, with_swizzle(b, variant.b));
    emit_mma(&rig, matrices, &variant);
    finish(&rig, expected);
}

#define PLAIN(bytes)                                                                               \
    {                                                                                              \
        .span = (bytes)                                                                            \
    }
#define TRANSPOSED(bytes)                                                                          \
    {                                                                                              \
        .span = (bytes), .is_transposed = true                                                     \
    }
#define DENSE(m, n, k, a, b, d) ((struct problem){m, n, k, a, b, d, false, 0, NULL, false})
#define SPARSE(m, n, k, a, b, d) ((struct problem){m, n, k, a, b, d, true, 0, NULL, false})
#define AS(name, ...) ((struct variant){.kind = (name), __VA_ARGS__})

static void every_kind_and_layout(void)
{
    const struct shared_layout atoms = {128, true, true, 0};
    check_mma(DENSE(128, 24, 16, "f16", "f16", "f16"),
              AS("f16", .a = PLAIN(16), .b = TRANSPOSED(32)));
    check_mma(DENSE(128, 16, 16, "bf16", "bf16", "f32"), AS("f16", .b = PLAIN(128)));
    check_mma(DENSE(128, 40, 8, "tf32", "tf32", "f32"), AS("tf32", .a = atoms, .b = atoms));
    check_mma(DENSE(128, 8, 8, "tf32", "tf32", "f32"), AS("tf32", .a = PLAIN(32), .b = PLAIN(64)));
    check_mma(DENSE(128, 48, 32, "s8", "u8", "s32"),
              AS("i8", .a = TRANSPOSED(128), .b = TRANSPOSED(16)));
    check_mma(DENSE(128, 16, 32, "e2m1", "e3m2", "f32"),
              AS("f8f6f4", .a = PLAIN(64), .b = PLAIN(32)));
    check_mma(DENSE(128, 32, 32, "e2m3", "e5m2", "f16"), AS("f8f6f4", .b = TRANSPOSED(64)));
}

static void every_arrangement_of_lanes(void)
{
    const struct problem halves = DENSE(64, 16, 16, "f16", "f16", "f32");
    check_mma(halves, AS("f16", .a = PLAIN(128), .b = PLAIN(128)));
    check_mma(halves, AS("f16", .b = PLAIN(32), .top = 16));
    for (unsigned m = 128; m <= 256; m *= 2) {
        check_mma(DENSE(m, 32, 16, "f16", "f16", "f32"),
                  AS("f16", .a = PLAIN(64), .b = TRANSPOSED(32), .is_paired = true));
        check_mma(SPARSE(m, 16, 32, "f16", "f16", "f32"),
                  AS("f16", .b = PLAIN(64), .is_paired = true));
    }
    for (unsigned m = 32; m <= 128; m *= 2)
        check_mma(DENSE(m, 64, 16, "f16", "f16", "f32"),
                  AS("f16", .a = PLAIN(m == 64 ? 0 : 32), .b = PLAIN(32), .is_stationary = true,
                     .has_zero_columns = m == 64));
}

static void sparse_kinds(void)
{
    check_mma(SPARSE(128, 8, 16, "tf32", "tf32", "f32"),
              AS("tf32", .a = PLAIN(32), .b = PLAIN(16)));
    check_mma(SPARSE(64, 8, 64, "e4m3", "e5m2", "f32"),
              AS("f8f6f4", .a = PLAIN(32), .b = PLAIN(64)));
}

static void block_scaled_kinds(void)
{
    check_mma((struct problem){128, 40, 32, "e4m3", "e2m1", "f32", false, 1, "ue8m0", false},
              AS("mxf8f6f4.block_scale", .a = PLAIN(32), .b = PLAIN(128)));
    check_mma((struct problem){128, 128, 64, "e2m1", "e2m1", "f32", false, 2, "ue8m0", false},
              AS("mxf4.block_scale", .a = PLAIN(32), .b = PLAIN(32), .is_paired = true));
    check_mma((struct problem){256, 16, 64, "e2m1", "e2m1", "f32", false, 4, "ue4m3", false},
              AS("mxf4nvf4.block_scale.block16", .b = PLAIN(32), .is_paired = true));
    check_mma((struct problem){128, 8, 128, "e2m1", "e2m1", "f32", true, 2, "ue8m0", false},
              AS("mxf4.block_scale", .a = PLAIN(32), .b = PLAIN(64)));
}

static void what_changes_the_accumulator(void)
{
    const struct problem halves = DENSE(128, 8, 16, "f16", "f16", "f32");
    check_mma(halves, AS("f16", .b = PLAIN(32), .overwrites = true, .disabled = 0x80000421));
    check_mma(halves, AS("f16", .b = PLAIN(32), .negates = true, .shift = 3));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(loads_and_stores_of_every_shape),
        TEST(a_load_reduces),
        TEST(copies_of_every_shape),
        TEST(every_kind_and_layout),
        TEST(every_arrangement_of_lanes),
        TEST(sparse_kinds),
        TEST(block_scaled_kinds),
        TEST(what_changes_the_accumulator),
    };
    return RUN_TESTS("tcgen05", tests);
}
