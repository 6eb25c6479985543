/* On random kernels, what check reports by default is a fault that some launch shows. */
#include "lint/lint.h"
#include "testsuite/unit/random_kernel.h"

#include <stdio.h>

enum { KERNELS = 600 };

/* Into %a: an offset in `tile` that is mostly inside it. */
static void put_address(struct kernel_writer *writer)
{
    static const char *const indexes[] = {
        "mov.u32 %a, %t;",      "mov.u32 %a, %t;",      "mov.u32 %a, %t;",
        "xor.b32 %a, %t, 1;",   "xor.b32 %a, %t, 32;",  "add.u32 %a, %t, 1;",
        "sub.u32 %a, 127, %t;", "add.u32 %a, %t, %i0;", "add.u32 %a, %t, 128;"};
    static const char *const rare[] = {"shr.u32 %a, %t, 5;", "sub.u32 %a, %t, 1;",
                                       "mul.lo.u32 %a, %t, 3;"};
    PUT(writer, "%s\n", pick(writer, 12) ? ONE_OF(writer, indexes) : ONE_OF(writer, rare));
    PUT(writer, "mad.lo.u32 %%a, %%a, %u, %%r0;\n", pick(writer, 60) ? 4 : 2);
}

static void put_condition(struct kernel_writer *writer)
{
    static const char *const conditions[] = {"lt.u32 %q, %t, 32", "ge.u32 %q, %t, 32",
                                             "eq.u32 %q, %t, 0",  "lt.u32 %q, %t, 20",
                                             "lt.u32 %q, %t, %n", "ne.u32 %q, %n, 0"};
    PUT(writer, "setp.%s;\n", ONE_OF(writer, conditions));
}

/* Every store has a value of its own, and every load is used. */
static void put_access(struct kernel_writer *writer)
{
    bool is_guarded = !pick(writer, 3);
    const char *guard = is_guarded ? "@%q " : "";
    put_address(writer);
    if (is_guarded)
        put_condition(writer);
    uint32_t kind = pick(writer, 10);
    if (kind < 4)
        PUT(writer, "add.u32 %%r1, %%r1, 1000;\n%sst.shared.u32 [%%a], %%r1;\n", guard);
    else if (kind < 8)
        PUT(writer,
            "%sld.shared.u32 %%r2, [%%a];\nadd.u32 %%r2, %%r2, 1;\nst.global.u32 [%%to], %%r2;\n",
            guard);
    else if (kind == 8)
        PUT(writer, "%sred.shared.add.u32 [%%a], 1;\n", guard);
    else
        PUT(writer,
            "%scp.async.ca.shared.global [%%a], [%%to+4096], 4;\ncp.async.commit_group;\n"
            "cp.async.wait_group %u;\n",
            guard, !pick(writer, 3));
}

static void put_statements(struct kernel_writer *writer, uint32_t count)
{
    static const char *const ends[] = {"2", "3", "40", "%n"};
    while (count--) {
        uint32_t kind = pick(writer, 14), label = writer->labels++;
        if (kind == 0 && !writer->depth) {
            writer->depth++;
            PUT(writer, "LOOP%u:\n", label);
            put_statements(writer, 3);
            PUT(writer,
                "add.u32 %%i0, %%i0, 1;\nsetp.lt.u32 %%q, %%i0, %s;\n@%%q bra LOOP%u;\nmov.u32 "
                "%%i0, 0;\n",
                ONE_OF(writer, ends), label);
            writer->depth--;
        } else if (kind == 1) {
            put_condition(writer);
            PUT(writer, "@%%q bra SKIP%u;\n", label);
            if (pick(writer, 4))
                put_access(writer);
            else
                PUT(writer, "bar.sync 0;\n");
            PUT(writer, "SKIP%u:\nmov.u32 %%r2, 0;\n", label);
        } else if (kind < 7) {
            PUT(writer, "%s;\n", kind == 2 ? "bar.warp.sync -1" : "bar.sync 0");
        } else {
            put_access(writer);
        }
    }
}

static void write_shared_memory_kernel(struct kernel_writer *writer)
{
    PUT(writer, ".shared .align 16 .b8 tile[1024];\nmov.u32 %%r0, tile;\nmov.u32 %%r1, %%t;\n"
                "mov.u32 %%r2, 0;\nmov.u32 %%i0, 0;\nmad.wide.u32 %%to, %%t, 4, %%out;\n");
    if (pick(writer, 8))
        PUT(writer,
            "shl.b32 %%a, %%t, 2;\nFILL:\nadd.u32 %%r3, %%a, %%r0;\nst.shared.u32 [%%r3], 0;\n"
            "add.u32 %%a, %%a, %u;\nsetp.lt.u32 %%q, %%a, 1024;\n@%%q bra FILL;\nbar.sync 0;\n",
            4 * writer->threads);
    put_statements(writer, 5);
    PUT(writer, "cp.async.wait_all;\nbar.sync 0;\n");
}

/* `right`, but now and then `wrong`. */
static uint32_t mostly(struct kernel_writer *writer, uint32_t right, uint32_t wrong)
{
    return pick(writer, 14) ? right : wrong;
}

static void write_mbarrier_kernel(struct kernel_writer *writer)
{
    PUT(writer,
        ".shared .align 16 .b8 tile[512];\n.shared .b64 full;\nsetp.eq.u32 %%p0, %%t, 0;\n"
        "mov.u32 %%a, tile;\nmad.lo.u32 %%a, %%t, 4, %%a;\nmad.wide.u32 %%to, %%t, 4, %%out;\n");
    if (mostly(writer, true, false))
        PUT(writer, "@%%p0 mbarrier.init.shared.b64 [full], %u;\n", mostly(writer, 1, 2));
    PUT(writer, "fence.proxy.async;\n%s", mostly(writer, true, false) ? "bar.sync 0;\n" : "");
    for (uint32_t phase = 0; phase < 2; phase++) {
        PUT(writer, "@%%p0 mbarrier.arrive.expect_tx.shared.b64 _, [full], %u;\n",
            mostly(writer, 512, 1024));
        PUT(writer, "@%%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                    "[tile], [%%out+4096], 512, [full];\n");
        if (mostly(writer, true, false))
            PUT(writer,
                "WAIT%u:\nmbarrier.try_wait.parity.shared.b64 %%q, [full], %u;\n@!%%q bra "
                "WAIT%u;\n",
                phase, mostly(writer, phase, !phase), phase);
        PUT(writer, "ld.shared.u32 %%r0, [%%a];\nst.global.u32 [%%to], %%r0;\n%s",
            mostly(writer, true, false) ? "bar.sync 0;\n" : "");
    }
}

/* A launch may have another name for the fault, as a race for an unset read, and one that it stops
 * at hides all after it. */
static bool shows(struct outcome launch, enum rule rule)
{
    const struct diagnostics *found = &launch.unit->diagnostics;
    for (uint32_t i = 0; i < found->shown.count; i++) {
        enum rule other = found->shown.items[i]->rule;
        bool is_unordered = other == RULE_DATA_RACE || other == RULE_COPY_IN_FLIGHT ||
                            other == RULE_DIVERGENT_BARRIER;
        if (other == rule || (is_unordered && rule != RULE_OUT_OF_BOUNDS &&
                              rule != RULE_MISALIGNED_ADDRESS && rule != RULE_DIVERGENT_BARRIER))
            return true;
    }
    return launch.was_stopped;
}

/* Counts the findings, by rule. */
static void check_kernels(void (*write)(struct kernel_writer *writer), unsigned counts[RULE_COUNT])
{
    static const uint32_t parameters[] = {0, 1, 2, 50, 200};
    static uint32_t out[OUT_WORDS];
    for (uint32_t i = 0; i < OUT_WORDS; i++)
        out[i] = 0x1000000 + i;
    for (uint64_t seed = 1; seed <= KERNELS; seed++) {
        struct kernel_writer writer = begin_kernel(test_job(), seed);
        write(&writer);
        struct unit *unit = end_kernel(&writer);
        lint_source(unit, &(struct check_options){0}, NULL);
        struct outcome launches[COUNT_OF(parameters)] = {0};
        for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
            const struct diagnostic *finding = unit->diagnostics.shown.items[i];
            bool is_shown = false;
            for (size_t j = 0; !is_shown && j < COUNT_OF(parameters); j++) {
                launches[j] = launches[j].unit ? launches[j]
                                               : run_kernel(&writer, 1, parameters[j], true, out);
                is_shown = shows(launches[j], finding->rule);
            }
            if (!is_shown)
                printf("\nseed %llu: no launch shows that %s:\n%s", (unsigned long long)seed,
                       finding->message, buffer_string(&writer.text));
            CU_ASSERT_FATAL(is_shown);
            counts[finding->rule]++;
        }
    }
}

static void findings_in_shared_memory_are_real(void)
{
    unsigned counts[RULE_COUNT] = {0};
    check_kernels(write_shared_memory_kernel, counts);
    CU_ASSERT(counts[RULE_DATA_RACE] >= KERNELS / 6);
    CU_ASSERT(counts[RULE_OUT_OF_BOUNDS] && counts[RULE_MISALIGNED_ADDRESS] &&
              counts[RULE_UNSET_MEMORY] && counts[RULE_COPY_IN_FLIGHT] &&
              counts[RULE_DIVERGENT_BARRIER]);
}

static void findings_at_mbarriers_are_real(void)
{
    unsigned counts[RULE_COUNT] = {0};
    check_kernels(write_mbarrier_kernel, counts);
    CU_ASSERT(counts[RULE_MBARRIER_UNINITIALIZED] && counts[RULE_MBARRIER_COUNT] &&
              counts[RULE_MBARRIER_PHASE] && counts[RULE_COPY_IN_FLIGHT] && counts[RULE_DATA_RACE]);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(findings_in_shared_memory_are_real),
        TEST(findings_at_mbarriers_are_real),
    };
    return RUN_TESTS("witnesses", tests);
}
