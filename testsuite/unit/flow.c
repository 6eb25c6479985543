/* The dataflow engine, against a walk of every path of random functions, and the drawing. */
#include "flow/dot.h"
#include "flow/solve.h"
#include "testsuite/unit/harness.h"

enum { FUNCTIONS = 400, STEPS = 24, REGISTERS = 3, UNSET_BIT = 63 };

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static struct flow *flow_of(const char *body)
{
    struct buffer text = {.job = test_job()};
    buffer_printf(&text, HEADER ".func f()\n{\n.reg .pred %%p;\n.reg .b32 %%r<9>;\n%s\n}\n", body);
    struct unit *unit = test_unit(buffer_string(&text));
    struct module module = check_source_whole(unit, &(struct check_options){0});
    CU_ASSERT_EQUAL_FATAL(unit->diagnostics.errors, 0);
    struct flow *flow = flow_new(test_job());
    CU_ASSERT_FATAL(flow_build(flow, module.items.items[module.items.count - 1].function));
    return flow;
}

/* The model of a random function: step i writes and reads a register, or jumps, or returns. */
struct line {
    enum { COPY, JUMP, RETURN } kind;
    bool is_guarded;
    unsigned written, read, target;
};

static struct flow *random_function(struct line *lines, uint64_t *seed)
{
    struct buffer text = {.job = test_job()};
    for (unsigned i = 0; i < STEPS; i++) {
        struct line *line = &lines[i];
        unsigned kind = (unsigned)(test_random(seed) % 16);
        line->kind = kind < 10 ? COPY : kind < 15 ? JUMP : RETURN;
        line->is_guarded = test_random(seed) % 4 < (line->kind == COPY ? 1U : 3U);
        line->written = (unsigned)(test_random(seed) % REGISTERS);
        line->read = (unsigned)(test_random(seed) % REGISTERS);
        line->target = (unsigned)(test_random(seed) % STEPS);
    }
    for (unsigned i = 0; i < STEPS; i++) {
        bool is_target = false;
        for (unsigned j = 0; j < STEPS; j++)
            is_target |= lines[j].kind == JUMP && lines[j].target == i;
        if (is_target)
            buffer_printf(&text, "L%u:\n", i);
        buffer_puts(&text, lines[i].is_guarded ? "@%p " : "");
        if (lines[i].kind == COPY)
            buffer_printf(&text, "mov.b32 %%r%u, %%r%u;\n", lines[i].written, lines[i].read);
        else if (lines[i].kind == JUMP)
            buffer_printf(&text, "bra L%u;\n", lines[i].target);
        else
            buffer_puts(&text, "ret;\n");
    }
    return flow_of(buffer_string(&text));
}

/* For each register before each step, a bit for each step that wrote it: the last one to do so, or
 * with `through_copies` every one that the value has passed. */
static void solve_model(const struct line *lines, bool through_copies,
                        uint64_t before[STEPS + 1][REGISTERS])
{
    memset(before, 0, (STEPS + 1) * sizeof *before);
    for (unsigned reg = 0; reg < REGISTERS; reg++)
        before[0][reg] = UINT64_C(1) << UNSET_BIT;
    for (unsigned round = 0; round < STEPS * STEPS * REGISTERS; round++) {
        unsigned i = round % STEPS;
        for (unsigned reg = 0; reg < REGISTERS && before[i][0]; reg++) {
            bool is_written = lines[i].kind == COPY && lines[i].written == reg;
            if (is_written)
                before[i + 1][reg] |=
                    UINT64_C(1) << i | (through_copies ? before[i][lines[i].read] : 0);
            if (lines[i].is_guarded || (lines[i].kind == COPY && !is_written))
                before[i + 1][reg] |= before[i][reg];
            if (lines[i].kind == JUMP)
                before[lines[i].target][reg] |= before[i][reg];
        }
    }
}

static uint32_t copied_value(const struct flow *flow, const struct step *step)
{
    return value_read(flow, step, &step->instruction->operands[1]);
}

static void definitions_reach_as_in_the_model(void)
{
    uint64_t seed = 2, before[STEPS + 1][REGISTERS];
    unsigned wrong = 0, compared = 0;
    for (unsigned trial = 0; trial < FUNCTIONS; trial++) {
        struct line lines[STEPS];
        const struct flow *flow = random_function(lines, &seed);
        solve_model(lines, false, before);
        for (unsigned i = 0; i < STEPS; i++) {
            wrong += block_is_reachable(flow, flow->steps.items[i].block) != (before[i][0] != 0);
            if (lines[i].kind != COPY || !before[i][0])
                continue;
            struct reaching reaching =
                reaching_definitions(flow, copied_value(flow, &flow->steps.items[i]));
            uint64_t found = (uint64_t)reaching.has_unset << UNSET_BIT;
            for (uint32_t j = 0; j < reaching.count; j++)
                found |= UINT64_C(1) << reaching.steps[j];
            wrong += !reaching.has_more && found != before[i][lines[i].read];
            compared += !reaching.has_more;
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(compared > 5 * FUNCTIONS);
}

struct history {
    struct propagation propagation;
    uint64_t *passed;
};

static bool add_history(struct history *history, uint32_t value, uint64_t steps)
{
    bool changed = steps & ~history->passed[value];
    history->passed[value] |= steps;
    return changed;
}

static bool transfer_history(struct propagation *self, const struct step *step)
{
    struct history *history = (struct history *)self;
    uint64_t own = UINT64_C(1) << (step - self->flow->steps.items);
    return add_history(history, step->first_write,
                       own | history->passed[copied_value(self->flow, step)]);
}

static bool join_history(struct propagation *self, uint32_t value, uint32_t input)
{
    struct history *history = (struct history *)self;
    return add_history(history, value, history->passed[input]);
}

static void values_propagate_as_in_the_model(void)
{
    uint64_t seed = 3, before[STEPS + 1][REGISTERS];
    unsigned wrong = 0;
    for (unsigned trial = 0; trial < FUNCTIONS; trial++) {
        struct line lines[STEPS];
        struct flow *flow = random_function(lines, &seed);
        solve_model(lines, true, before);
        struct history history = {
            {.transfer = transfer_history, .join = join_history, .flow = flow},
            ARENA_ARRAY(&flow->arena, uint64_t, flow->values.count)};
        history.passed[UNSET] = UINT64_C(1) << UNSET_BIT;
        propagate(&history.propagation);
        for (unsigned i = 0; i < STEPS; i++)
            wrong += lines[i].kind == COPY && before[i][0] &&
                     history.passed[copied_value(flow, &flow->steps.items[i])] !=
                         before[i][lines[i].read];
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static uint64_t add_block(struct block_problem *self, uint32_t block, uint64_t facts)
{
    (void)self;
    return facts | UINT64_C(1) << block;
}

static const char branchy[] = "@%p bra B3;\n"            /* block 1 */
                              "B2: @%p bra B2;\n"        /* 2 */
                              "B3: @%p bra B5;\n"        /* 3 */
                              "B4: membar.gl; bra B4;\n" /* 4, which never ends */
                              "B5: ret;\n";              /* 5 */

static void facts_flow_round_loops(void)
{
    struct flow *flow = flow_of(branchy);
    const uint64_t *before = solve_forward(flow, &(struct block_problem){add_block}, 0);
    static const uint64_t expected[] = {0, 0x01, 0x07, 0x07, 0x1f, 0x0f, 0x2f};
    CU_ASSERT_EQUAL_FATAL(flow->blocks.count, COUNT_OF(expected));
    CU_ASSERT_EQUAL(memcmp(before, expected, sizeof expected), 0);
}

static void branches_decide_the_blocks_before_their_join(void)
{
    struct flow *flow = flow_of(branchy);
    struct control control = find_control(flow);
    struct buffer text = {.job = test_job()};
    for (uint32_t block = 1; block < flow->exit_block; block++) {
        struct list deciders = list_at(control.deciders, block);
        for (uint32_t i = 0; i < deciders.count; i++)
            buffer_printf(&text, "%u by %u, ", block, deciders.items[i]);
    }
    ASSERT_TEXT(buffer_string(&text), "2 by 1, 2 by 2, 4 by 3, 4 by 4, 5 by 3, ");
    CU_ASSERT_EQUAL(control.post_dominators.parent[1], 3);
}

/* Each block of the first half has every later label of the second in its frontier. */
static void quadratic_functions_are_given_up_on(void)
{
    enum { RUNGS = 2000 };
    struct buffer text = {.job = test_job()};
    for (unsigned i = 0; i < RUNGS; i++)
        buffer_printf(&text, "mov.b32 %%r0, %u;\n@%%p bra L%u;\n", i, i);
    for (unsigned i = 0; i < RUNGS; i++)
        buffer_printf(&text, "L%u: mov.b32 %%r1, %%r0;\n", i);
    const struct flow *flow = flow_of(buffer_string(&text));
    CU_ASSERT_EQUAL(copied_value(flow, &flow->steps.items[2 * RUNGS]), UNKNOWN);
}

static void the_drawing_shows_guards_and_keeps_text_as_text(void)
{
    struct unit *unit = test_unit(HEADER ".func other() { ret; }\n"
                                         ".func f(.reg .b32 %n)\n{\n"
                                         ".reg .pred %p, %q;\n"
                                         "setp.eq.u32 %p, /* \"\\N &lt; \xff */\n  %n, 0;\n"
                                         "@!%p bra DONE;\n"
                                         "@%q membar.gl;\n"
                                         "DONE:\nret;\n}\n");
    struct buffer out = {.job = test_job()};
    CU_ASSERT_EQUAL(draw_control_flow(unit, &(struct check_options){0}, "f", &out), 1);
#define SETP "8: setp.eq.u32 %p, /* \\\"\\\\N &amp;lt; ? */ %n, 0;\\l"
    ASSERT_TEXT(buffer_string(&out),
                "digraph ptx {\n"
                "    node [shape=box, fontname=monospace];\n"
                "    edge [fontname=monospace];\n"
                "    subgraph cluster_0 {\n"
                "        label=\"f\";\n"
                "        f0_0 [label=\"entry\", shape=oval];\n"
                "        f0_1 [label=\"" SETP "10: @!%p bra DONE;\\l\"];\n"
                "        f0_2 [label=\"11: @%q membar.gl;\\l      guard never set\\l\"];\n"
                "        f0_3 [label=\"DONE:\\l13: ret;\\l\"];\n"
                "        f0_4 [label=\"exit\", shape=oval];\n"
                "        f0_0 -> f0_1;\n"
                "        f0_1 -> f0_3 [label=\"@!%p\\lset at " SETP "\"];\n"
                "        f0_1 -> f0_2 [label=\"@%p\\l\"];\n"
                "        f0_2 -> f0_3;\n"
                "        f0_3 -> f0_4;\n"
                "    }\n"
                "}\n");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(definitions_reach_as_in_the_model),
        TEST(values_propagate_as_in_the_model),
        TEST(facts_flow_round_loops),
        TEST(branches_decide_the_blocks_before_their_join),
        TEST(quadratic_functions_are_given_up_on),
        TEST(the_drawing_shows_guards_and_keeps_text_as_text),
    };
    return RUN_TESTS("flow", tests);
}
