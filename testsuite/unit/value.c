/* On random kernels, every fact that a trace states holds in every thread of a launch. */
#include "check/check.h"
#include "testsuite/unit/random_kernel.h"
#include "value/trace.h"

#include <stdio.h>
#include <string.h>

enum { KERNELS = 400, MAX_PROBES = 24, PROBE_WORDS = 512, BLOCKS = 2 };

struct author {
    struct kernel_writer writer;
    uint32_t probes, loops;
};

static const char *source(struct kernel_writer *writer)
{
    static const char *const sources[] = {"%r0", "%r1", "%r2", "%r3", "%r4",
                                          "%r5", "%r6", "%r7", "%t"};
    return ONE_OF(writer, sources);
}

static const char *source_or_literal(struct kernel_writer *writer)
{
    static const char *const literals[] = {"0",  "1",  "2",  "3",   "5",  "8",
                                           "31", "32", "64", "255", "-1", "-32"};
    return pick(writer, 3) ? ONE_OF(writer, literals) : source(writer);
}

static void put_guard(struct kernel_writer *writer)
{
    const char *sign = pick(writer, 2) ? "!" : "";
    PUT(writer, "@%s%%p%u ", sign, pick(writer, 4));
}

static void put_arithmetic(struct kernel_writer *writer)
{
    static const char *const binary[] = {"add.s32",    "add.s32", "sub.s32", "mul.lo.s32",
                                         "mul.hi.u32", "shl.b32", "shl.b32", "shr.u32",
                                         "shr.s32",    "and.b32", "and.b32", "or.b32",
                                         "xor.b32",    "min.u32", "max.s32", "add.sat.s32"};
    const char *a = source(writer), *b = source_or_literal(writer);
    uint32_t to = pick(writer, 8), kind = pick(writer, 12);
    if (!pick(writer, 6))
        put_guard(writer);
    if (kind == 0)
        PUT(writer, "mad.lo.s32 %%r%u, %s, %s, %s;\n", to, a, b, source(writer));
    else if (kind == 1)
        PUT(writer, "selp.b32 %%r%u, %s, %s, %%p%u;\n", to, a, b, pick(writer, 4));
    else if (kind == 2)
        PUT(writer, "rem.u32 %%r%u, %s, %u;\n", to, a, 1 + pick(writer, 40));
    else if (kind == 3)
        PUT(writer, "mov.b32 %%r%u, %s;\n", to, b);
    else
        PUT(writer, "%s %%r%u, %s, %s;\n", ONE_OF(writer, binary), to, a, b);
}

static void put_predicate(struct kernel_writer *writer, uint32_t to)
{
    static const char *const tests[] = {"lt.u32", "lt.s32", "le.s32", "gt.u32",
                                        "ge.s32", "eq.b32", "ne.b32"};
    const char *a = source(writer), *b = source_or_literal(writer);
    PUT(writer, "setp.%s %%p%u, %s, %s;\n", ONE_OF(writer, tests), to, a, b);
}

static void put_logic(struct kernel_writer *writer)
{
    static const char *const operations[] = {"and", "and", "or", "or", "xor"};
    uint32_t to = pick(writer, 4), a = pick(writer, 4), b = pick(writer, 4);
    if (pick(writer, 4))
        PUT(writer, "%s.pred %%p%u, %%p%u, %%p%u;\n", ONE_OF(writer, operations), to, a, b);
    else
        PUT(writer, "not.pred %%p%u, %%p%u;\n", to, a);
}

/* Each thread leaves a value, and beside it a mark that it came. The offset names the probe. */
static void put_probe(struct author *author)
{
    struct kernel_writer *writer = &author->writer;
    if (author->loops || author->probes == MAX_PROBES)
        return;
    uint32_t at = 4 * PROBE_WORDS * author->probes++;
    PUT(writer, "st.global.u32 [%%to+%u], %s;\nst.global.u8 [%%to+%u], 1;\n", at, source(writer),
        at + 4);
}

static void put_statements(struct author *author, uint32_t count);

static void put_branch(struct author *author)
{
    struct kernel_writer *writer = &author->writer;
    uint32_t label = writer->labels++;
    put_guard(writer);
    PUT(writer, "bra ELSE%u;\n", label);
    put_statements(author, 3);
    PUT(writer, "bra JOIN%u;\nELSE%u:\n", label, label);
    put_statements(author, pick(writer, 3));
    PUT(writer, "JOIN%u:\n", label);
}

/* With a store to a variable in it, so that its trips are worth walking. */
static void put_loop(struct author *author)
{
    static const char *const starts[] = {"0", "0", "%t"}, *const ends[] = {"3", "7", "100", "%a"};
    struct kernel_writer *writer = &author->writer;
    uint32_t label = writer->labels++, counter = author->loops++;
    PUT(writer, "mov.u32 %%i%u, %s;\nLOOP%u:\n", counter, ONE_OF(writer, starts), label);
    if (pick(writer, 3))
        PUT(writer, "st.local.u32 [own], %%i%u;\n", counter);
    uint32_t sum = pick(writer, 8);
    PUT(writer, "add.s32 %%r%u, %%r%u, %s;\n", sum, sum, source_or_literal(writer));
    put_statements(author, pick(writer, 3));
    uint32_t step = 1 + pick(writer, 4);
    PUT(writer, "add.u32 %%i%u, %%i%u, %u;\n", counter, counter, step);
    PUT(writer, "setp.lt.u32 %%q, %%i%u, %s;\n@%%q bra LOOP%u;\n", counter, ONE_OF(writer, ends),
        label);
    PUT(writer, "mov.u32 %%r%u, %%i%u;\n", pick(writer, 8), counter);
    author->loops--;
}

static void put_statements(struct author *author, uint32_t count)
{
    struct kernel_writer *writer = &author->writer;
    writer->depth++;
    while (count--) {
        uint32_t kind = pick(writer, 20);
        if (kind < 2 && writer->depth < 4)
            put_branch(author);
        else if (kind == 2 && author->loops < 2)
            put_loop(author);
        else if (kind == 3 && writer->depth == 1)
            PUT(writer, "shfl.sync.idx.b32 %%r0, %s, 3, 31, -1;\n", source(writer));
        else if (kind < 6)
            put_predicate(writer, pick(writer, 4));
        else if (kind < 8)
            put_logic(writer);
        else
            put_arithmetic(writer);
        if (pick(writer, 2))
            put_probe(author);
    }
    writer->depth--;
}

static struct unit *write_kernel(struct author *author)
{
    struct kernel_writer *writer = &author->writer;
    PUT(writer, ".local .u32 own;\nmov.u32 %%r0, %%tid.x;\nmov.u32 %%r1, %%laneid;\nmov.u32 %%r2, "
                "%%ntid.x;\n"
                "mov.u32 %%r3, %%n;\nmov.u32 %%r4, %%ctaid.x;\nmad.lo.u32 %%r5, %%r4, 128, %%t;\n"
                "shr.u32 %%r6, %%t, 5;\nmov.u32 %%r7, 6;\nand.b32 %%a, %%n, 7;\n"
                "mad.wide.u32 %%to, %%r5, 8, %%out;\n");
    for (uint32_t i = 0; i < 4; i++)
        put_predicate(writer, i);
    put_statements(author, 16);
    return end_kernel(writer);
}

struct judge {
    struct item_listener listener;
    struct unit *unit;
    const uint32_t *out;
    uint32_t probes;
    unsigned *known, *partly_known;
    bool holds;
};

static bool value_holds(const struct visit *visit, const uint32_t *slots, uint32_t threads)
{
    const struct quantity *value = visit_operand(visit, ROLE_value);
    uint32_t first = NO_INDEX, first_term = 0;
    for (uint32_t thread = 0; thread < threads; thread++) {
        bool came = slots[2 * thread + 1];
        if (came != threads_have(visit->who->threads, thread) && (came || !visit->who->premise))
            return false;
        if (!came)
            continue;
        uint32_t term = slots[2 * thread] - (uint32_t)pattern_at(value->known, thread);
        if (first == NO_INDEX || (value->variance && first / WARP_SIZE != thread / WARP_SIZE)) {
            first = thread;
            first_term = term;
        }
        if (!value->term ? term != 0
                         : term > value->span ||
                               low_zeros(term) < (value->zeros < 32U ? value->zeros : 32U) ||
                               (value->variance != VARIES_BY_LANE && term != first_term))
            return false;
    }
    return true;
}

static void judge_function(struct item_listener *listener, struct item *item)
{
    struct judge *judge = (struct judge *)listener;
    struct flow *flow = flow_new(judge->unit->job);
    if (item->kind != ITEM_FUNCTION || !flow_build(flow, item->function))
        return;
    const struct trace *trace =
        trace_function(tracer_new(flow->job, &judge->unit->names), flow,
                       &(struct trace_wishes){.every_guard = true, .every_stored_value = true});
    bool is_visited[MAX_PROBES] = {0};
    judge->holds = true;
    EACH_VISIT (visit, trace) {
        if (visit->action != ACTION_store ||
            strcmp(visit->step->signature->mnemonic, "st.global.u32") != 0)
            continue;
        size_t word = (size_t)visit->step->instruction->operands->offset / 4;
        is_visited[word / PROBE_WORDS] = true;
        for (size_t block = 0; block < BLOCKS; block++)
            if (!value_holds(visit, judge->out + word + block * PROBE_WORDS / BLOCKS,
                             trace->shape.threads)) {
                printf("\nwhat is said of the probe at %zu is false", 4 * word);
                judge->holds = false;
            }
        const struct quantity *value = visit_operand(visit, ROLE_value);
        *judge->known += !value->term && value->known.table;
        *judge->partly_known +=
            value->term && (value->known.table || value->zeros || value->span != UNBOUNDED);
    }
    for (uint32_t i = 1; i < judge->probes * PROBE_WORDS; i += 2)
        judge->holds &= is_visited[i / PROBE_WORDS] || !judge->out[i];
}

static void facts_hold_in_every_thread(void)
{
    static uint32_t out[OUT_WORDS];
    unsigned known = 0, partly_known = 0;
    for (uint64_t seed = 1; seed <= KERNELS; seed++) {
        struct author author = {begin_kernel(test_job(), seed), 0, 0};
        struct unit *unit = write_kernel(&author);
        uint32_t n = (uint32_t)test_random(&author.writer.random) >> pick(&author.writer, 4) * 10;
        memset(out, 0, sizeof out);
        run_kernel(&author.writer, BLOCKS, n, false, out);
        struct judge judge = {{judge_function}, unit,          out,  author.probes,
                              &known,           &partly_known, false};
        check_source(unit, &(struct check_options){0}, &judge.listener);
        if (!judge.holds)
            printf("\nseed %llu, n = %u:\n%s", (unsigned long long)seed, n,
                   buffer_string(&author.writer.text));
        CU_ASSERT_FATAL(judge.holds);
    }
    printf("%u values known by thread and %u partly known ", known, partly_known);
    CU_ASSERT(known > 2 * KERNELS && partly_known > KERNELS / 2);
}

int main(void)
{
    static const struct test tests[] = {TEST(facts_hold_in_every_thread)};
    return RUN_TESTS("value", tests);
}
