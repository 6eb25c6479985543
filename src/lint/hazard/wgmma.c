/* The order of wgmma's fence, commit and wait, and registers that are touched in between. */
#include "flow/solve.h"
#include "lint/hazard/groups.h"
#include "lint/linter.h"

#define NEVER_FENCED USER_FACT(0)
#define EVER_COMMITTED USER_FACT(1)
#define UNFENCED (UNCOMMITTED << 7) /* a register of the stream was used since the fence */

/* A stream is the operations that have the same registers. */
struct products {
    struct block_problem problem;
    struct linter *linter;
    uint64_t *accumulates,
        *supplies; /* by reg: the stream_facts() of those that have it as D, or A */
    const struct step *first[MAX_STREAMS], *user[MAX_STREAMS];
    uint32_t count;
    bool reports;
};

static bool is_product(const struct step *step)
{
    return step->signature->action == ACTION_wgmma;
}

/* Null if it has none with that role. */
static const struct operand *role_operand(const struct step *step, enum role role)
{
    uint32_t index = operand_with_role(step->signature, role);
    return index < step->instruction->operand_count ? &step->instruction->operands[index] : NULL;
}

static uint32_t first_register(const struct operand *operand)
{
    return operand && operand->kind == OPERAND_VECTOR ? operand->items[0].binding : 0;
}

/* MAX_STREAMS if it has none. */
static uint32_t stream_of(const struct products *products, const struct step *step)
{
    for (uint32_t i = 0; i < products->count; i++)
        if (first_register(role_operand(products->first[i], ROLE_accumulator)) ==
                first_register(role_operand(step, ROLE_accumulator)) &&
            first_register(role_operand(products->first[i], ROLE_a)) ==
                first_register(role_operand(step, ROLE_a)))
            return i;
    return MAX_STREAMS;
}

static void mark_registers(uint64_t *marks, const struct operand *vector, uint32_t stream)
{
    for (uint32_t i = 0; vector && vector->kind == OPERAND_VECTOR && i < vector->count; i++)
        marks[vector->items[i].binding] |= stream_facts(stream);
}

static uint32_t first_stream(uint64_t facts)
{
    return (uint32_t)__builtin_ctzll(facts) / 8;
}

static void report_touch(const struct products *products, const struct operand *operand,
                         uint64_t pending, const char *verb)
{
    struct unit *unit = products->linter->unit;
    struct diagnostic *diagnostic =
        report(unit, RULE_WGMMA_IN_FLIGHT, operand->span,
               "'%s' is %s while a wgmma.mma_async may still be using it",
               reg_text(products->linter, operand->binding), verb);
    add_note(unit, diagnostic, products->first[first_stream(pending)]->instruction->mnemonic_span,
             "the operation starts here");
    add_help(
        unit, diagnostic, "%s",
        pending & UNCOMMITTED
            ? "put wgmma.commit_group and then wgmma.wait_group 0 before this"
            : "put a wgmma.wait_group before this, with a count that leaves only later groups");
}

/* An operation that was reported is forgotten, so that one missing wait gives one warning. */
static uint64_t touch(const struct products *products, const struct operand *operand,
                      uint64_t facts, uint64_t streams, const char *verb)
{
    if (!products->reports || !(facts & streams))
        return facts;
    report_touch(products, operand, facts & streams, verb);
    return facts & ~streams;
}

static uint64_t unfence(struct products *products, const struct step *step, uint64_t facts,
                        uint64_t streams)
{
    for (uint64_t rest = streams & UNCOMMITTED; rest; rest &= rest - 1)
        products->user[first_stream(rest)] = step;
    return facts | (streams << 1 & UNFENCED);
}

static uint64_t after_other(struct products *products, const struct step *step, uint64_t facts)
{
    const struct flow *flow = products->linter->flow;
    const struct use *uses = step_uses(flow, step);
    for (uint32_t i = 0; i < step_use_count(step); i++)
        if (uses[i].operand) {
            uint64_t streams = products->accumulates[uses[i].reg];
            facts = unfence(products, step,
                            touch(products, uses[i].operand, facts, streams, "read"), streams);
        }
    for (uint32_t i = 0; i < step->write_count; i++) {
        const struct value *write = &flow->values.items[step->first_write + i];
        uint64_t streams = products->accumulates[write->reg] | products->supplies[write->reg];
        facts = unfence(products, step, touch(products, write->operand, facts, streams, "written"),
                        streams);
    }
    return facts;
}

static uint64_t after_product(const struct products *products, const struct step *step,
                              uint64_t facts)
{
    struct unit *unit = products->linter->unit;
    uint32_t stream = stream_of(products, step);
    uint64_t own = stream < MAX_STREAMS ? stream_facts(stream) : 0;
    const struct operand *a = role_operand(step, ROLE_a);
    if (first_register(a))
        facts = touch(products, a->items, facts, products->accumulates[first_register(a)], "read");
    uint64_t unfenced = facts & ((own << 1 & UNFENCED) | NEVER_FENCED);
    if (products->reports && unfenced) {
        struct diagnostic *diagnostic =
            report(unit, RULE_WGMMA_FENCE, step->instruction->mnemonic_span, "no wgmma.fence %s",
                   unfenced & NEVER_FENCED
                       ? "comes before this wgmma.mma_async"
                       : "stands between this wgmma.mma_async and another use of its registers");
        if (unfenced & UNFENCED)
            add_note(unit, diagnostic, step_span(products->user[stream]),
                     "one of its registers is used here");
        add_help(unit, diagnostic,
                 "put wgmma.fence.sync.aligned after the last other use of its registers");
    }
    return (facts & ~unfenced) | (own & UNCOMMITTED);
}

static void check_wait(const struct products *products, const struct step *wait, uint64_t facts)
{
    if (!products->reports || !(facts & UNCOMMITTED) || facts & EVER_COMMITTED)
        return;
    struct unit *unit = products->linter->unit;
    struct diagnostic *diagnostic =
        report(unit, RULE_WAIT_WITHOUT_COMMIT, wait->instruction->mnemonic_span,
               "wgmma.wait_group waits for nothing, because no group was committed");
    add_note(unit, diagnostic,
             products->first[first_stream(facts & UNCOMMITTED)]->instruction->mnemonic_span,
             "this operation is in no group");
    add_help(unit, diagnostic, "put wgmma.commit_group before the wait");
}

static uint64_t after_step(struct products *products, const struct step *step, uint64_t facts)
{
    switch (step->signature->action) {
    case ACTION_call: /* which may do anything */
        return EVER_COMMITTED;
    case ACTION_wgmma:
        return after_product(products, step, facts);
    case ACTION_wgmma_fence:
        return facts & ~(UNFENCED | NEVER_FENCED);
    case ACTION_wgmma_commit:
        return after_commit(facts, IN_FLIGHT) | EVER_COMMITTED;
    case ACTION_wgmma_wait:
        check_wait(products, step, facts);
        return after_wait(facts, IN_FLIGHT, role_operand(step, ROLE_groups)->bits);
    default:
        return after_other(products, step, facts);
    }
}

static uint64_t transfer(struct block_problem *self, uint32_t block, uint64_t facts)
{
    struct products *products = (struct products *)self;
    const struct flow *flow = products->linter->flow;
    for (uint32_t i = flow->blocks.items[block].first_step; i < flow->blocks.items[block].end_step;
         i++)
        facts = after_step(products, &flow->steps.items[i], facts);
    return facts;
}

void lint_wgmma(struct linter *linter)
{
    struct flow *flow = linter->flow;
    if (!flow->has_action[ACTION_wgmma])
        return;
    struct products products = {{transfer},
                                linter,
                                ARENA_ARRAY(&flow->arena, uint64_t, flow->tracks.count),
                                .supplies =
                                    ARENA_ARRAY(&flow->arena, uint64_t, flow->tracks.count)};
    for (uint32_t i = 0; i < flow->steps.count && products.count < MAX_STREAMS; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!is_product(step) || stream_of(&products, step) < MAX_STREAMS)
            continue;
        mark_registers(products.accumulates, role_operand(step, ROLE_accumulator), products.count);
        mark_registers(products.supplies, role_operand(step, ROLE_a), products.count);
        products.first[products.count++] = step;
    }
    const uint64_t *before = solve_forward(
        flow, &products.problem, flow->function->is_kernel ? NEVER_FENCED : EVER_COMMITTED);
    products.reports = true;
    for (uint32_t i = 0; i < flow->dominators.order.count; i++)
        transfer(&products.problem, flow->dominators.order.items[i],
                 before[flow->dominators.order.items[i]]);
}
