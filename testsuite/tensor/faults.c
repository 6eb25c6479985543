/* What the sanitizer finds. Each case is correct as it stands, and has the fault once the text in
 * <angles> is gone or, in <old|new>, replaced. */
#include "testsuite/tensor/rig.h"

#include <stdio.h>

struct fault {
    const char *body;
    const char *words; /* of the first line of its first diagnostic */
};

static const char *findings_of(const char *target, const char *frame, const char *body,
                               bool is_faulty)
{
    struct rig rig = new_rig(target, 128, 8, 4096);
    const char *open = strchr(body, '<'), *close = strchr(open, '>');
    const char *bar = memchr(open, '|', (size_t)(close - open));
    const char *from = !is_faulty ? open + 1 : bar ? bar + 1 : close;
    const char *to = !is_faulty && bar ? bar : close, *hole = strchr(frame, '*');
    if (strstr(body, "%map"))
        emit_map(&rig,
                 &(struct tensor_map){TENSOR_F32, 2, 0, {64, 64}, {256}, {16, 4}, .step = {1, 1}});
    EMIT(&rig, "%.*s%.*s%.*s%s\n%s", (int)(hole - frame), frame, (int)(open - body), body,
         (int)(to - from), from, close + 1, hole + 1);
    return run_rig(&rig);
}

/* The body goes where the frame has a star. */
static void check_faults(const char *target, const char *frame, const struct fault *faults,
                         size_t count)
{
    for (const struct fault *fault = faults; fault < faults + count; fault++) {
        ASSERT_TEXT(findings_of(target, frame, fault->body, false), "");
        const char *text = findings_of(target, frame, fault->body, true);
        const char *found = strstr(text, fault->words);
        bool is_found = found && found < strchr(text, '\n');
        if (!is_found)
            printf("\nno '%s' for\n%s\nbut\n%s", fault->words, fault->body, text);
        CU_ASSERT(is_found);
    }
}

#define FENCE "wgmma.fence.sync.aligned;\n"
#define COMMIT "wgmma.commit_group.sync.aligned;\n"
#define WAIT(groups) "wgmma.wait_group.sync.aligned " #groups ";\n"
#define PRODUCT(a, b)                                                                              \
    "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0, %r1, %r2, %r3}, " a ", " b            \
    ", 1, 1, 1, 0"
#define WGMMA PRODUCT("{%r4, %r5, %r6, %r7}", "%d0") ";\n"
#define DONE COMMIT WAIT(0)

static void faults_of_wgmma(void)
{
    static const struct fault faults[] = {
        {"<" FENCE ">" WGMMA DONE, "no wgmma.fence before it"},
        {FENCE WGMMA DONE "add.f32 %r1, %r1, %r1;\n<" FENCE ">" WGMMA DONE, "last used"},
        {FENCE WGMMA DONE "not.b32 %r5, %r5;\n<" FENCE ">" WGMMA DONE, "last used"},
        {FENCE WGMMA "<" COMMIT ">" WAIT(0), "reads the accumulator"},
        {FENCE WGMMA COMMIT WGMMA COMMIT "wgmma.wait_group.sync.aligned <0|1>;",
         "reads the accumulator"},
        {FENCE WGMMA COMMIT "mov.b32 %t0, %r2;\n<" WAIT(0) ">add.u32 %t0, %t0, 1;\n" WAIT(0),
         "reads the accumulator"},
        {FENCE WGMMA COMMIT "<" WAIT(0) ">not.b32 %r6, %r6;\n" WAIT(0),
         "overwrites the A registers"},
        {FENCE WGMMA COMMIT "<" WAIT(0) ">@%leader st.shared.u32 [%shared+132], 1;\n" WAIT(0),
         "in-flight]"},
        {"@%leader st.shared.u32 [%shared+132], 1;\n<fence.proxy.async;>\nbar.sync 0;\n" FENCE WGMMA
             DONE,
         "proxy"},
        {"add.u64 %d0, %d0, <0|400>;\n" FENCE WGMMA DONE, "[out-of-bounds]"},
        {"add.u64 %d0, %d0, <0|248>;\n" FENCE WGMMA DONE, "[unset-memory]"},
        {"shr.u32 %t0, %thread, <7|6>;\nmad.wide.u32 %d0, %t0, 1, %d0;\n" FENCE WGMMA DONE,
         "same descriptor"},
        {"setp.lt.u32 %p, %thread, <128|64>;\n@!%p exit;\n" FENCE WGMMA DONE,
         "[divergent-aligned]"},
        {".reg .b16 %h0, %h1;\n" FENCE WGMMA COMMIT
         "mov.b32 {%h0, %h1}, %r2;\n<" WAIT(0) ">not.b16 %h1, %h1;\n" WAIT(0),
         "reads the accumulator"},
        {FENCE "mov.b32 %r0, 0;\n" WGMMA COMMIT "<" WAIT(0) ">mov.b32 %r0, 0;\n" WAIT(0),
         "overwrites the accumulator"},
        {"setmaxnreg.<dec|inc>.sync.aligned.u32 40;", "[register-pool]"},
        {"setmaxnreg.inc.sync.aligned.u32 <168|176>;", "for registers"},
    };
    check_faults("sm_90a", "add.u64 %d0, %origin, 0x1000080000;\n*", faults, COUNT_OF(faults));
}

#define LOAD_ARRAY "@%leader cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
#define LOAD_TILE                                                                                  \
    "@%leader cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
#define STORE_ARRAY "@%leader cp.async.bulk.global.shared::cta.bulk_group"
#define STORE_TILE "@%leader cp.async.bulk.tensor.2d.global.shared::cta.bulk_group"
#define EXPECT "@%leader mbarrier.arrive.expect_tx.shared.b64 _, [%mbarrier], 256;\n"
#define LOADED ";\n" EXPECT RIG_WAIT
#define CLOSE "cp.async.bulk.commit_group;\n"
#define STORED ";\n" CLOSE "cp.async.bulk.wait_group 0;\n"
#define RESIZE "bar.sync 0;\n@%leader tensormap.replace.tile.box_dim.b1024.b32 [%map], 1, "
#define RELEASE "fence.proxy.tensormap::generic.release.gpu;\n"
#define ACQUIRE "fence.proxy.tensormap::generic.acquire.gpu [%map], 128;\n"
#define FIRST_TILE LOAD_TILE " [%shared], [%map, {0, 0}], [%mbarrier]" LOADED

static void faults_of_copies(void)
{
    static const struct fault faults[] = {
        {"mov.u32 %t0, <256|250>;\n" LOAD_ARRAY " [%shared], [%global], %t0, [%mbarrier]" LOADED,
         "not a multiple of 16"},
        {LOAD_ARRAY " [%shared+<16|8>], [%global], 256, [%mbarrier]" LOADED,
         "[misaligned-address]"},
        {LOAD_ARRAY " [%shared+<4864|4880>], [%global], 256, [%mbarrier]" LOADED,
         "[out-of-bounds]"},
        {LOAD_ARRAY ".multicast::cluster [%shared], [%global], 256, [%mbarrier], <1|3>" LOADED,
         "mask 0x3"},
        {"@%leader cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob "
         "[%shared], [%global], 256, 0, <0|4>, [%mbarrier]" LOADED
         "ld.shared.b32 %r0, [%shared+252];",
         "[unset-memory]"},
        {LOAD_TILE " [%shared], [%map, {0, 0}], [%mbarrier];\n" EXPECT
                   "@%leader ld.shared.u32 %t0, [%shared+<256|252>];\n" RIG_WAIT,
         "in-flight]"},
        {STORE_ARRAY " [%global], [%shared+<0|4096>], 16" STORED, "[unset-memory]"},
        {STORE_ARRAY " [%global], [%shared], 16;\n" CLOSE "<cp.async.bulk.wait_group.read 0;>",
         "may still be reading"},
        {STORE_ARRAY " [%global], [%shared], 16;\n<" CLOSE
                     ">cp.async.bulk.wait_group 0;\n@%leader st.shared.u32 [%shared], 1;",
         "in-flight]"},
        {STORE_ARRAY " [%global], [%shared], 16;\n" CLOSE
                     "cp.async.bulk.wait_group<|.read> 0;\n@%leader ld.global.u32 %t0, [%global];",
         "in-flight]"},
        {STORE_TILE
         " [%map, {0, 0}], [%shared];\n" CLOSE CLOSE
         "cp.async.bulk.wait_group.read <1|2>;\n@%leader st.shared.u32 [%shared+252], 1" STORED,
         "in-flight]"},
        {"@%leader st.shared.u32 [%shared], 1;\n<fence.proxy.async;>\n" STORE_TILE
         " [%map, {0, 0}], [%shared]" STORED,
         "proxy"},
        {LOAD_TILE " [%shared+<128|64>], [%map, {0, 0}], [%mbarrier]" LOADED,
         "[misaligned-address]"},
        {LOAD_TILE " [%shared], [%map, {<4|2>, 0}], [%mbarrier]" LOADED,
         "multiple of 16 bytes [tensor-map]"},
        {"add.u64 %d0, %map, <0|128>;\n" LOAD_TILE " [%shared], [%d0, {0, 0}], [%mbarrier]" LOADED,
         "no valid tensor map"},
        {STORE_TILE " [%map, {0, <62|-1>}], [%shared]" STORED, "negative coordinate"},
        {"@%leader cp.reduce.async.bulk.tensor.2d.global.shared::cta.<add|inc>.bulk_group [%map, "
         "{0, 0}], [%shared]" STORED,
         "do not take this reduction"},
        {RESIZE "4;\n<" RELEASE ">" ACQUIRE FIRST_TILE, "no fence has passed on"},
        {RESIZE "4;\n" RELEASE "<" ACQUIRE ">" FIRST_TILE, "no fence has passed on"},
        {RESIZE "<4|2>;\n" RELEASE ACQUIRE FIRST_TILE, "waits for 256 bytes, and 128 came"},
    };
    check_faults("sm_100a", "*", faults, COUNT_OF(faults));
}

#define ALLOCATE "@%first tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], "
#define FREE "@%first tcgen05.dealloc.cta_group::1.sync.aligned.b32 "
#define MMA_WITH(descriptor) "tcgen05.mma.cta_group::1.kind::f16 [%base], %d0, %d0, " descriptor
#define MMA "@%leader " MMA_WITH("0x8020010") ", 0;\n"
#define TRACK "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%mbarrier];\n"
#define MULTIPLIED "@%leader " TRACK RIG_WAIT
#define LD "tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r0}, "
#define ST "tcgen05.st.sync.aligned.32x32b.x1.b32 [%own], {%r0};\n"
#define WAIT_LD "tcgen05.wait::ld.sync.aligned;\n"
#define WAIT_ST "tcgen05.wait::st.sync.aligned;\n"
#define TMEM_START                                                                                 \
    ".shared .b32 slot;\n.reg .b32 %base, %own;\n.reg .pred %first;\n"                             \
    "setp.lt.u32 %first, %thread, 32;\n" ALLOCATE "32;\nbar.sync 0;\n"                             \
    "ld.shared.b32 %base, [slot];\nand.b32 %t0, %thread, 96;\n"                                    \
    "mad.lo.u32 %own, %t0, 65536, %base;\nadd.u64 %d0, %origin, 0x401000080000;\nbar.sync 0;\n*"

static void faults_of_tensor_memory(void)
{
    static const struct fault uses[] = {
        {MMA "@%leader " TRACK "<" RIG_WAIT ">" LD "[%own];\n" WAIT_LD RIG_WAIT, "in-flight]"},
        {MMA "@%leader st.shared.u32 [%shared+<4096|4092>], 1;\n" MULTIPLIED, "in-flight]"},
        {ST "<" WAIT_ST ">bar.sync 0;\n" MMA MULTIPLIED, "in-flight]"},
        {ST WAIT_ST LD "[%own];\n<" WAIT_LD ">bar.sync 0;\n" MMA MULTIPLIED, "in-flight]"},
        {ST WAIT_ST LD "[%own];\n" ST "<" WAIT_ST ">", "in-flight]"},
        {MMA "<bar.sync 0;>\nsetp.eq.u32 %p, %thread, 64;\n@%p " MMA_WITH(
             "0x8020010") ", 1;\n"
                          "bar.sync 0;\n@%leader mbarrier.init.shared.b64 [%mbarrier], "
                          "2;\nbar.sync 0;\n@%p " TRACK MULTIPLIED,
         "]"},
        {MMA MULTIPLIED LD "[%own+<7|8>];\n" WAIT_LD, "[unset-memory]"},
        {"@%leader " MMA_WITH("0x8020010") ", <0|1>;\n" MULTIPLIED LD "[%own];\n" WAIT_LD,
         "[unset-memory]"},
        {"add.u32 %own, %own, <31|32>;\n" ST WAIT_ST, "has not allocated column 32"},
        {"add.u32 %own, %own, <0|512>;\n" ST WAIT_ST, "128 lanes of 512 columns"},
        {"or.b32 %own, %own, <0|0x200000>;\n" ST WAIT_ST, "reaches only lanes"},
        {"mad.lo.u32 %own, %thread, <0|1>, %own;\n" ST WAIT_ST, "the same in all lanes"},
        {"@%leader " MMA_WITH("<0x8020010|0x6020010>") ", 0;\n" MULTIPLIED, "M must be 64 or 128"},
        {"@%leader " MMA_WITH("<0x8020010|0x8020110>") ", 0;\n" MULTIPLIED, "this kind lacks"},
        {"xor.b64 %d0, %d0, <0|0x400000000000>;\n" MMA MULTIPLIED, "bits 46 to 48"},
        {"<|@%leader tcgen05.shift.cta_group::1.down [%base];>", "is not supported"},
    };
    check_faults("sm_100a", TMEM_START "bar.sync 0;\n" FREE "%base, 32;\n", uses, COUNT_OF(uses));
    static const struct fault allocations[] = {
        {"<" FREE "%base, 32;>", "ends with 32 columns"},
        {FREE "%base, <32|64>;", "not what was allocated"},
        {FREE "%base, 32;\n<|" FREE "%base, 32;>", "are not allocated"},
        {"mov.u32 %t0, <32|48>;\n" FREE "%base, %t0;", "not a power of two"},
        {ST WAIT_ST "<bar.sync 0;>\n" FREE "%base, 32;", "]"},
        {"<" FREE "%base, 32;>\n" ALLOCATE "512;\n" FREE "%base, 512;",
         "for columns of tensor memory"},
        {FREE "%base, 32;\n<|tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;>\n" ALLOCATE
              "32;\n" FREE "%base, 32;",
         "given up its permit"},
    };
    check_faults("sm_100a", TMEM_START, allocations, COUNT_OF(allocations));
}

#define MMA_SYNC "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%t0, %t1, %t2, %t3}, "
#define ROWS "and.b32 %t0, %thread, 31;\nmad.lo.u32 %t0, %t0, 16, %shared;\n"
#define UNSET ".reg .b32 %unset;\nld.shared.b32 %unset, [%shared+4096];\n"
#define LOAD_C "wmma.load.c.sync.aligned.row.m8n8k32.s32 {%r0, %r1}, "

static void faults_of_warp_matrices(void)
{
    static const struct fault faults[] = {
        /* Only the rows that an unset element is in lose their values. */
        {UNSET MMA_SYNC "{%r0, %unset}, {%r1}, {%r2, %r2, %r2, %r2};\nmov.b32 %r0, <%t1|%t2>;",
         "[unset-memory]"},
        {UNSET MMA_SYNC "{%r0, %r0}, {%r1}, {%r2, %unset, %r2, %r2};\nmov.b32 %r0, <%t0|%t1>;",
         "[unset-memory]"},
        {ROWS "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%t4, %t5, %t6, %t7}, [%t0+3712];\nmov.b32 "
              "%r0, <%t6|%t7>;",
         "[unset-memory]"},
        {ROWS "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%t0+<16|8>];",
         "[misaligned-address]"},
        {ROWS "setp.lt.u32 %p, %thread, 32;\n@%p stmatrix.sync.aligned.m8n8.x1.shared.b16 [%t0], "
              "{%thread};\n"
              "<bar.sync 0;>\nldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%t0];",
         "[data-race]"},
        {"mov.b32 %t0, "
         "<0x44444444|0x44444464>;\nmma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col"
         ".f16.f16.f16.f16 {%r0, %r1}, {%r2, %r3}, {%r4, %r5}, {%r0, %r1}, %t0, 0;",
         "increasing order"},
        {LOAD_C "[%global], <12|10>;", "stride of 10"},
        {LOAD_C "[%global], <8|80000>;", "[out-of-bounds]"},
    };
    check_faults("sm_90", "*", faults, COUNT_OF(faults));
}

static void expect_finding(struct rig *rig, const char *words)
{
    const char *text = run_rig(rig);
    ASSERT_TEXT(strstr(text, words) ? words : text, words);
}

static void faults_of_the_launch(void)
{
    struct rig rig = new_rig("sm_90", 48, 8, 0);
    EMIT(&rig, "movmatrix.sync.aligned.m8n8.trans.b16 %%r0, %%r0;\n");
    expect_finding(&rig, "has only 16");

    rig = new_rig("sm_100a", 32, 8, 0);
    EMIT(&rig, "tcgen05.alloc.cta_group::2.sync.aligned.shared::cta.b32 [%%shared], 32;\n");
    expect_finding(&rig, "has no peer");

    rig = new_rig("sm_100a", 32, 8, 0);
    rig.blocks = 2;
    EMIT(&rig, "setp.eq.u32 %%p, %%rank, 0;\n@%%p "
               "tcgen05.alloc.cta_group::2.sync.aligned.shared::cta.b32 [%%shared], 32;\n");
    expect_finding(&rig, "the other block of its pair");

    rig = new_rig("sm_90", 32, 8, 256);
    rig.blocks = 2;
    EMIT(&rig, "%s",
         "xor.b32 %t0, %rank, 1;\nmapa.shared::cluster.u32 %t0, %shared, %t0;\n" LOAD_ARRAY
         " [%t0], [%global], 256, [%mbarrier]" LOADED);
    expect_finding(&rig, "names an mbarrier in that of rank");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(faults_of_wgmma),         TEST(faults_of_copies),     TEST(faults_of_tensor_memory),
        TEST(faults_of_warp_matrices), TEST(faults_of_the_launch),
    };
    return RUN_TESTS("faults", tests);
}
