/* ldmatrix, stmatrix and movmatrix, and wmma from memory to memory. */
#include "testsuite/tensor/problem.h"

enum { ADDRESS = 4, ROWS_BYTES = 2048 };

/* Lanes name scattered rows. */
static unsigned row_of_lane(unsigned lane)
{
    return (lane * 37 + 5) % 128 * 16;
}

/* Where a byte of a register lies: in the row that some lane names. */
struct row_place {
    unsigned lane, element;
};
typedef struct row_place mapping(unsigned lane, unsigned reg, unsigned byte);

static struct row_place plain(unsigned lane, unsigned reg, unsigned byte)
{
    return (struct row_place){8 * reg + lane / 4, lane % 4 * 4 + byte};
}

static struct row_place transposed_halves(unsigned lane, unsigned reg, unsigned byte)
{
    return (struct row_place){8 * reg + lane % 4 * 2 + byte / 2, lane / 4 * 2 + byte % 2};
}

static struct row_place loaded_bytes(unsigned lane, unsigned reg, unsigned byte)
{
    return (struct row_place){reg / 2 * 16 + lane % 4 * 4 + byte, lane / 4 + reg % 2 * 8};
}

static struct row_place stored_bytes(unsigned lane, unsigned reg, unsigned byte)
{
    return (struct row_place){8 * reg + lane % 4 * 2 + byte % 2, lane / 4 + byte / 2 * 8};
}

static void check_move(const char *mnemonic, unsigned registers, unsigned width, mapping *map)
{
    static struct rig_memory expected;
    struct rig rig = new_rig("sm_120a", 32, ADDRESS + 1, ROWS_BYTES);
    bool loads = mnemonic[0] == 'l';
    fill_random(rig.memory->shared[0], ROWS_BYTES, 1);
    for (unsigned reg = 0; reg < ADDRESS; reg++)
        fill_random(rig.memory->reg[0][reg], 32 * sizeof(uint32_t), 2 + reg);
    /* The lanes past the last row may hold any address. */
    for (unsigned lane = 0; lane < 32; lane++)
        rig.memory->reg[0][ADDRESS][lane] = lane < 8 * registers ? row_of_lane(lane) : 999999;
    expected = *rig.memory;
    for (unsigned i = 0; i < registers * 128; i++) {
        struct row_place source = map(i / 4 % 32, i / 128, i % 4);
        uint8_t *row = expected.shared[0] + row_of_lane(source.lane);
        uint8_t *held = (uint8_t *)expected.reg[0][i / 128] + i % 128;
        if (loads)
            *held = (uint8_t)get_bits(row, source.element * width, width);
        else
            row[source.element] = *held;
    }
    EMIT(&rig, "add.u32 %%t0, %%shared, %%r%u;\n%s %s", ADDRESS, mnemonic, loads ? "" : "[%t0], ");
    emit_vector(&rig, "%r", 0, registers);
    EMIT(&rig, "%s;\n", loads ? ", [%t0]" : "");
    run_clean(&rig);
    assert_same(&rig, rig.memory, &expected, sizeof expected);
}

#define LOAD "ldmatrix.sync.aligned.shared"
#define STORE "stmatrix.sync.aligned.shared"

static void matrices_are_loaded(void)
{
    check_move(LOAD ".m8n8.x1.b16", 1, 8, plain);
    check_move(LOAD ".m8n8.x4.b16", 4, 8, plain);
    check_move(LOAD ".m8n8.x2.trans.b16", 2, 8, transposed_halves);
    check_move(LOAD ".m16n16.x1.trans.b8", 2, 8, loaded_bytes);
    check_move(LOAD ".m16n16.x2.trans.b8x16.b6x16_p32", 4, 6, loaded_bytes);
    check_move(LOAD ".m8n16.x2.b8x16.b6x16_p32", 2, 6, plain);
    check_move(LOAD ".m8n16.x4.b8x16.b4x16_p64", 4, 4, plain);
}

static void matrices_are_stored(void)
{
    check_move(STORE ".m8n8.x2.b16", 2, 8, plain);
    check_move(STORE ".m8n8.x4.trans.b16", 4, 8, transposed_halves);
    check_move(STORE ".m16n8.x1.trans.b8", 1, 8, stored_bytes);
    check_move(STORE ".m16n8.x4.trans.b8", 4, 8, stored_bytes);
}

static void a_register_is_transposed(void)
{
    struct rig rig = new_rig("sm_75", 32, 1, 0);
    uint16_t before[8][8], after[8][8];
    fill_random(before, sizeof before, 3);
    memcpy(rig.memory->reg[0][0], before, sizeof before);
    for (unsigned i = 0; i < 64; i++)
        after[i / 8][i % 8] = before[i % 8][i / 8];
    EMIT(&rig, "movmatrix.sync.aligned.m8n8.trans.b16 %%r0, %%r0;\n");
    run_clean(&rig);
    assert_same(&rig, rig.memory->reg[0][0], after, sizeof after);
}

/* A matrix of wmma in global memory. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables list them in this order */
struct stored_matrix {
    char name;
    const char *type;
    unsigned rows, columns;
    bool by_rows, has_stride;
    unsigned offset, first_register;
};

static unsigned stride_of(const struct stored_matrix *matrix)
{
    return (matrix->by_rows ? matrix->columns : matrix->rows) * (matrix->has_stride ? 2 : 1);
}

static void put_matrix(uint8_t *global, const struct stored_matrix *matrix,
                       const struct matrices *matrices)
{
    unsigned width = width_of(matrix->type), stride = stride_of(matrix);
    for (unsigned row = 0; row < matrix->rows; row++)
        for (unsigned column = 0; column < matrix->columns; column++) {
            double sum =
                matrices->c[row][column] + (matrix->name == 'd') * matrices->product[row][column];
            uint64_t code = matrix->name == 'a'   ? matrices->a[row][column]
                            : matrix->name == 'b' ? matrices->b[column][row]
                                                  : code_of(matrix->type, sum);
            unsigned at = matrix->by_rows ? row * stride + column : column * stride + row;
            put_bits(global + matrix->offset, at * width, width, code);
        }
}

static void emit_fragment(struct rig *rig, const struct stored_matrix *matrix)
{
    unsigned width = width_of(matrix->type), elements = matrix->rows * matrix->columns / 32;
    bool is_repeated = matrix->name < 'c' && !strcmp(matrix->type, "f16");
    unsigned count = is_repeated ? 8 : width == 64 ? elements : elements * width / 32;
    emit_vector(rig, width == 64 ? "%d" : "%r", matrix->first_register, count);
}

static void emit_transfer(struct rig *rig, const struct stored_matrix *matrix,
                          const struct problem *problem)
{
    bool stores = matrix->name == 'd';
    EMIT(rig, "wmma.%s.%c.sync.aligned.%s.m%un%uk%u.%s ", stores ? "store" : "load", matrix->name,
         matrix->by_rows ? "row" : "col", problem->m, problem->n, problem->k, matrix->type);
    if (stores)
        EMIT(rig, "[%%global+%u], ", matrix->offset);
    emit_fragment(rig, matrix);
    if (!stores)
        EMIT(rig, ", [%%global+%u]", matrix->offset);
    if (matrix->has_stride)
        EMIT(rig, ", %u", stride_of(matrix));
    EMIT(rig, ";\n");
}

static void check_wmma(struct problem problem, const char *c_type, bool is_usual)
{
    static struct rig_memory expected;
    const struct matrices *matrices = pose(problem);
    struct rig rig = new_rig("sm_80", 32, 0, 0);
    const struct stored_matrix operands[] = {
        {'d', problem.d, problem.m, problem.n, is_usual, !is_usual, 0, 0},
        {'a', problem.a, problem.m, problem.k, is_usual, is_usual, 4096, 8},
        {'b', problem.b, problem.k, problem.n, !is_usual, !is_usual, 8192, 16},
        {'c', c_type, problem.m, problem.n, !is_usual, is_usual, 12288, 24},
    };
    for (unsigned i = 1; i < 4; i++) {
        put_matrix(rig.memory->global, &operands[i], matrices);
        emit_transfer(&rig, &operands[i], &problem);
    }
    expected = *rig.memory;
    put_matrix(expected.global, &operands[0], matrices);
    EMIT(&rig, "wmma.mma%s.sync.aligned.%s.m%un%uk%u.%s",
         matrices->bits > 1 ? ""
         : problem.is_xor   ? ".xor.popc"
                            : ".and.popc",
         is_usual ? "row.col" : "col.row", problem.m, problem.n, problem.k, problem.d);
    if (strcmp(problem.a, "f16") != 0)
        EMIT(&rig, ".%s.%s", problem.a, problem.b);
    EMIT(&rig, ".%s", c_type);
    for (unsigned i = 0; i < 4; i++) {
        EMIT(&rig, i ? ", " : " ");
        emit_fragment(&rig, &operands[i]);
    }
    EMIT(&rig, ";\n");
    emit_transfer(&rig, &operands[0], &problem);
    run_clean(&rig);
    assert_same(&rig, rig.memory->global, expected.global, RIG_GLOBAL);
}

static void wmma_multiplies_what_is_in_memory(void)
{
    static const char *const types[][3] = {
        {"f16", "f32", "f16"}, {"f16", "f16", "f32"}, {"bf16", "f32", "f32"}, {"s8", "s32", "s32"}};
    for (unsigned usual = 0; usual < 2; usual++) {
        for (unsigned m = 8; m <= 32; m *= 2)
            for (unsigned i = 0; i < COUNT_OF(types); i++)
                check_wmma(
                    (struct problem){m, 256 / m, 16, types[i][0], types[i][0], .d = types[i][1]},
                    types[i][2], usual);
        check_wmma((struct problem){16, 16, 8, "tf32", "tf32", .d = "f32"}, "f32", usual);
        check_wmma((struct problem){8, 8, 4, "f64", "f64", .d = "f64"}, "f64", usual);
        check_wmma((struct problem){8, 8, 128, "b1", "b1", "s32", .is_xor = usual}, "s32", true);
    }
    check_wmma((struct problem){8, 8, 32, "s4", "s4", .d = "s32"}, "s32", true);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(matrices_are_loaded),
        TEST(matrices_are_stored),
        TEST(a_register_is_transposed),
        TEST(wmma_multiplies_what_is_in_memory),
    };
    return RUN_TESTS("moves", tests);
}
