/* Whatever bits a descriptor or a tensor map holds, the run ends with a result or a diagnostic.
 * Under the host's sanitizers this also shows that it stays within its own memory. */
#include "testsuite/tensor/rig.h"

#include <stdlib.h>

static uint64_t seed = 1;

static unsigned trials(void)
{
    const char *wanted = getenv("GARBAGE_TRIALS");
    return wanted ? (unsigned)strtoul(wanted, NULL, 10) : 60;
}

static unsigned below(unsigned limit)
{
    return (unsigned)(test_random(&seed) % limit);
}

/* Small offsets, so that many matrices fit; now and then any bits. */
static uint64_t any_descriptor(void)
{
    uint64_t bits = test_random(&seed);
    return below(8) ? (bits & 0xc00e001f001f007f) | UINT64_C(1) << 46 |
                          (below(8) ? 0 : UINT64_C(1) << 61)
                    : bits;
}

/* Gives whether the run got past the instruction. */
static bool survives(struct rig *rig)
{
    EMIT(rig, "mov.b32 %%r0, 1;\n");
    const char *findings = run_rig(rig);
    bool has_ended = rig->memory->reg[0][0][0] == 1;
    CU_ASSERT(has_ended || strstr(findings, "error: "));
    CU_ASSERT(!strstr(findings, "[syntax]"));
    return has_ended;
}

static void any_wgmma(void)
{
    unsigned survivors = 0;
    for (unsigned i = 0; i < trials(); i++) {
        struct rig rig = new_rig("sm_90a", 128, 1, 8192);
        emit_descriptor(&rig, 0, any_descriptor());
        emit_descriptor(&rig, 1, any_descriptor());
        unsigned n = 8 + 8 * below(32);
        EMIT(&rig, "wgmma.fence.sync.aligned;\nwgmma.mma_async.sync.aligned.m64n%uk16.f32.f16.f16 ",
             n);
        emit_vector(&rig, "%r", 1, n / 2);
        EMIT(&rig, ", %%d0, %%d1, 0, 1, 1, %u, %u;\n", below(2), below(2));
        survivors += survives(&rig);
    }
    CU_ASSERT(survivors > 0 && survivors < trials());
}

static void any_tcgen05_mma(void)
{
    static const struct {
        const char *name;
        uint32_t types;
    } kinds[] = {{"f16", 0x10},
                 {"tf32", 0x910},
                 {"i8", 0xa0},
                 {"f8f6f4", 0x1590},
                 {"mxf8f6f4.block_scale", 0x800200},
                 {"mxf4nvf4.block_scale.block16", 0x480}};
    unsigned survivors = 0;
    for (unsigned i = 0; i < trials(); i++) {
        struct rig rig = new_rig("sm_100a", 32, 1, 8192);
        unsigned kind = below(COUNT_OF(kinds));
        bool is_sparse = !below(4), is_scaled = kind >= 4, is_stationary = !is_scaled && !below(4);
        uint32_t bits = kinds[kind].types | (uint32_t)is_sparse << 2 | below(4) * below(2) << 15 |
                        (1u << below(6)) << 17 | (2u << below(4)) << 24;
        rig.blocks = is_stationary ? 1 : 1 + below(2);
        emit_descriptor(&rig, 0, any_descriptor());
        emit_descriptor(&rig, 1, any_descriptor());
        EMIT(&rig,
             "mov.b32 %%t0, %u;\nmov.b32 %%t1, 0x44444444;\n"
             "tcgen05.st.sync.aligned.32x32b.x2.b32 [%%t0], {%%t1, %%t1};\n"
             "@%%leader tcgen05.mma%s%s.cta_group::%u.kind::%s [%%t0], %s, %%d1, %s%u, %s1;\n",
             below(300), is_stationary ? ".ws" : "", is_sparse ? ".sp" : "", rig.blocks,
             kinds[kind].name, below(2) ? "%d0" : "[%t0]", is_sparse ? "[%t0], " : "",
             below(4) ? bits : bits ^ 1u << below(32), is_scaled ? "[%t0], [%t0], " : "");
        survivors += survives(&rig);
    }
    CU_ASSERT(survivors > 0 && survivors < trials());
}

static void any_tensor_map(void)
{
    unsigned survivors = 0;
    for (unsigned i = 0; i < trials(); i++) {
        struct rig rig = new_rig("sm_100a", 32, 1, 8192);
        emit_map(&rig,
                 &(struct tensor_map){
                     TENSOR_U8, 3, 0, {128, 9, 4}, {128, 2048}, {128, 4, 2}, .step = {1, 1, 1}});
        for (unsigned changes = below(4); changes--;)
            rig.memory->map[16 + below(TENSOR_MAP_BYTES - 16)] =
                (uint8_t)below(below(2) ? 16 : 256);
        int32_t x = below(4) ? 0 : (int32_t)(below(16) << 28), y = (int32_t)below(12) - 2;
        if (below(2))
            EMIT(&rig,
                 "@%%leader "
                 "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%%shared], [%%map, {%d, %d, 1}], [%%mbarrier];\n",
                 x, y);
        else
            EMIT(&rig,
                 "@%%leader cp%s.async.bulk.tensor.3d.global.shared::cta%s.bulk_group "
                 "[%%map, {%d, %d, 1}], [%%shared];\n",
                 i % 2 ? ".reduce" : "", i % 2 ? ".add" : "", x, y);
        survivors += survives(&rig);
    }
    CU_ASSERT(survivors > 0 && survivors < trials());
}

int main(void)
{
    static const struct test tests[] = {
        TEST(any_wgmma),
        TEST(any_tcgen05_mma),
        TEST(any_tensor_map),
    };
    return RUN_TESTS("garbage", tests);
}
