/* Instructions that threads must run together, under control flow that parts them. */
#include "base/map.h"
#include "lint/hazard/lanes.h"
#include "lint/hazard/variance.h"

enum { MAX_SEARCHED = 256 }; /* steps, for a partner on the other path */

/* An instruction that needs company. It outlives the function's body. */
struct meeting {
    const struct signature *signature;
    struct span span;
    enum variance tolerates_less; /* than this */
    uint32_t mask;                /* the lanes that must come */
};

/* The first meeting that every call of a function comes to. */
struct summaries {
    struct map by_name; /* from 1 */
    VECTOR(struct meeting) meetings;
};

static void *new_summaries(struct linter *linter)
{
    struct summaries *summaries = ARENA_NEW(&linter->unit->arena, struct summaries);
    summaries->by_name.job = linter->unit->job;
    return summaries;
}

static const struct operand *member_mask(const struct step *step)
{
    uint32_t count = step->instruction->operand_count;
    return count && count == step->signature->operand_count &&
                   has_trait(&step->signature->operands[count - 1], TRAIT_mask)
               ? step_operand(step, count - 1)
               : NULL;
}

static bool constant_value(struct linter *linter, const struct step *step,
                           const struct operand *operand, uint32_t *constant)
{
    uint32_t values[WARP_SIZE];
    if (!lane_values(linter, step, operand, values))
        return false;
    *constant = values[0];
    return memcmp(values, values + 1, sizeof values - sizeof *values) == 0;
}

/* The operand that says how many threads a barrier waits for, or null if it waits for all. */
static const struct operand *thread_count(const struct step *step)
{
    uint32_t reduces = step->write_count != 0;
    return step->instruction->operand_count == 2 + 2 * reduces ? step_operand(step, 1 + reduces)
                                                               : NULL;
}

static bool can_meet(const struct step *a, const struct step *b)
{
    if (!has_effect(a->signature, EFFECT_barrier) || !has_effect(b->signature, EFFECT_barrier))
        return a->signature->form == b->signature->form;
    if (a->instruction->operand_count <= a->write_count ||
        b->instruction->operand_count <= b->write_count)
        return true;
    const struct operand *one = step_operand(a, a->write_count),
                         *other = step_operand(b, b->write_count);
    return one->kind != OPERAND_INTEGER || other->kind != OPERAND_INTEGER ||
           one->bits == other->bits;
}

/* Whether the threads that go the other way run the same instruction there. */
static bool has_partner(const struct flow *flow, const struct step *step, uint32_t detour)
{
    bool is_guard = detour == NO_INDEX;
    if (!is_guard && list_at(flow->graph.predecessors, detour).count != 1)
        return false;
    uint32_t first = flow->blocks.items[is_guard ? step->block : detour].first_step;
    for (uint32_t i = first; i < flow->steps.count && i - first < MAX_SEARCHED; i++) {
        const struct step *other = &flow->steps.items[i];
        if (other != step && can_meet(other, step) &&
            (is_guard ? other->instruction->guard != NULL
                      : dominates(&flow->dominators, detour, other->block)))
            return true;
    }
    return false;
}

static void explain_split(struct linter *linter, struct diagnostic *diagnostic,
                          const struct step *step, const struct step *split)
{
    if (!diagnostic)
        return;
    struct unit *unit = linter->unit;
    if (step->signature->opcode == OP_call)
        add_note(unit, diagnostic, step_span(step), "its function is called here");
    add_note(unit, diagnostic, split == step ? step->instruction->guard->span : step_span(split),
             "the threads part here");
    const struct step *source = guard_source(linter, split);
    if (source)
        add_note(unit, diagnostic, step_span(source),
                 "the condition comes from this, which differs between threads");
}

static const char *remedy(const struct signature *signature)
{
    if (has_effect(signature, EFFECT_barrier))
        return "move the barrier to where the paths have joined, and guard only the work";
    if (has_effect(signature, EFFECT_aligned))
        return "run it in the whole warp, and guard only the use of its result";
    return "take the mask from vote.sync.ballot before the branch, or run this in all its lanes";
}

static void *find_last_meeting(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    uint32_t *last = ARENA_NEW(&linter->flow->arena, uint32_t);
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        if (step->signature->effects & (1 << EFFECT_barrier | 1 << EFFECT_aligned) ||
            member_mask(step))
            *last = i;
    }
    return last;
}

/* Whether something later in the text makes threads wait for each other. */
static bool meets_again(struct linter *linter, const struct step *step)
{
    const uint32_t *last = function_fact(linter, find_last_meeting);
    return step < &linter->flow->steps.items[*last];
}

/* False if it reported the step. */
static bool check_certain(struct linter *linter, const struct step *step,
                          const struct meeting *meeting)
{
    struct arrivals arrivals = step_arrivals(linter, step);
    const struct signature *signature = meeting->signature;
    bool is_aligned = has_effect(signature, EFFECT_aligned);
    uint32_t missing = arrivals.absent & meeting->mask;
    if (!arrivals.lanes || !missing ||
        (!is_aligned && has_partner(linter->flow, step, arrivals.detour)))
        return true;
    bool is_barrier = has_effect(signature, EFFECT_barrier);
    /* Lanes that go on only to exit do no harm to a mask. */
    if (!is_barrier && !is_aligned && !meets_again(linter, step))
        return true;
    struct diagnostic *diagnostic =
        report(linter->unit,
               is_barrier   ? RULE_DIVERGENT_BARRIER
               : is_aligned ? RULE_DIVERGENT_ALIGNED
                            : RULE_MEMBER_MASK,
               meeting->span, "%s needs %s, but lane %d takes another path", signature->mnemonic,
               is_barrier || is_aligned ? "every thread of the warp" : "every lane in its mask",
               __builtin_ctz(missing));
    explain_split(linter, diagnostic, step, arrivals.split);
    add_help(linter->unit, diagnostic, "%s", remedy(signature));
    return false;
}

static bool names_absent_lane(struct linter *linter, const struct step *step, uint32_t mask)
{
    struct arrivals arrivals = step_arrivals(linter, step);
    return arrivals.lanes && mask & block_shape(linter)->lanes & ~arrivals.lanes;
}

static void check_possible(struct linter *linter, const struct step *step,
                           const struct meeting *meeting)
{
    struct unit *unit = linter->unit;
    if (!rule_enabled(unit, RULE_MAYBE_DIVERGENT) && !rule_enabled(unit, RULE_EXIT_BEFORE_SYNC))
        return;
    const struct signature *signature = meeting->signature;
    bool is_aligned = has_effect(signature, EFFECT_aligned);
    struct divergence found = step_divergence(linter, step, meeting->tolerates_less);
    if (!found.split ||
        (meeting->mask != UINT32_MAX && !names_absent_lane(linter, step, meeting->mask)))
        return;
    bool may_have_partner = !is_aligned || !step_divergence(linter, step, VARIES_BY_LANE).split;
    if (may_have_partner && has_partner(linter->flow, step, found.detour))
        return;
    struct diagnostic *diagnostic =
        report(unit, found.only_stops ? RULE_EXIT_BEFORE_SYNC : RULE_MAYBE_DIVERGENT, meeting->span,
               "%s needs every thread of the %s, but some may %s", signature->mnemonic,
               meeting->tolerates_less == VARIES_BY_WARP ? "block" : "warp",
               found.only_stops ? "have left already" : "take another path");
    explain_split(linter, diagnostic, step, found.split);
    add_help(unit, diagnostic, "%s", remedy(signature));
}

/* False if it reported the mask. */
static bool check_mask(struct linter *linter, const struct step *step, uint32_t mask)
{
    struct unit *unit = linter->unit;
    struct span span = member_mask(step)->span;
    struct arrivals arrivals = step_arrivals(linter, step);
    uint32_t unnamed = arrivals.lanes & ~mask, source, clamp;
    struct diagnostic *diagnostic;
    if (!mask) {
        diagnostic = report(unit, RULE_MEMBER_MASK, span, "the member mask names no lane");
    } else if (unnamed) {
        bool is_certain = arrivals.is_exact && block_shape(linter)->threads;
        if (!is_certain &&
            (!rule_enabled(unit, RULE_PARTIAL_MASK) ||
             (!arrivals.is_exact && step_divergence(linter, step, VARIES_BY_LANE).split)))
            return true;
        diagnostic = report(unit, is_certain ? RULE_MEMBER_MASK : RULE_PARTIAL_MASK, span,
                            "lane %d %s this, but is not in the member mask 0x%x",
                            __builtin_ctz(unnamed), is_certain ? "runs" : "may run", mask);
    } else if (step->signature->opcode == OP_shfl && has_modifier(step->signature, MOD_idx) &&
               constant_value(linter, step, step_operand(step, 2), &source) &&
               constant_value(linter, step, step_operand(step, 3), &clamp) &&
               clamp == WARP_SIZE - 1 && !(mask >> source % WARP_SIZE & 1)) {
        diagnostic = report(unit, RULE_MEMBER_MASK, span,
                            "this reads lane %u, which is not in the member mask 0x%x",
                            source % WARP_SIZE, mask);
    } else {
        return true;
    }
    add_help(unit, diagnostic,
             "give the mask one bit for each lane that takes part: 0xffffffff for the whole warp");
    return false;
}

static void check_thread_count(struct linter *linter, const struct step *step, uint32_t count)
{
    uint32_t threads = block_shape(linter)->threads;
    if (!threads || count < threads + WARP_SIZE)
        return;
    add_help(linter->unit,
             report(linter->unit, RULE_BARRIER_COUNT, thread_count(step)->span,
                    "the barrier waits for %u threads, but a block has at most %u", count, threads),
             "give the number of threads that arrive, rounded up to whole warps");
}

static void check_uniform_branch(struct linter *linter, const struct step *step)
{
    struct step unguarded = *step;
    struct instruction bare = *step->instruction;
    bare.guard = NULL;
    unguarded.instruction = &bare;
    struct arrivals before = step_arrivals(linter, &unguarded),
                    taking = step_arrivals(linter, step);
    if (!before.is_exact || !taking.lanes || taking.lanes == before.lanes)
        return;
    struct diagnostic *diagnostic =
        report(linter->unit, RULE_DIVERGENT_ALIGNED, step->instruction->mnemonic_span,
               ".uni promises that the whole warp goes one way, but lanes %d and %d do not",
               __builtin_ctz(taking.lanes), __builtin_ctz(before.lanes & ~taking.lanes));
    explain_split(linter, diagnostic, step, step);
    add_help(linter->unit, diagnostic, "remove .uni");
}

/* Whether the mask is of all the lanes that were active before a branch that may have parted them.
 */
static bool is_stale_mask(struct linter *linter, const struct step *step,
                          const struct operand *mask)
{
    const struct step *source = value_step(linter->flow, value_read(linter->flow, step, mask));
    if (!source || source->signature->opcode != OP_activemask ||
        !rule_enabled(linter->unit, RULE_MAYBE_DIVERGENT))
        return false;
    return !step_divergence(linter, source, VARIES_BY_LANE).split &&
           step_divergence(linter, step, VARIES_BY_LANE).split;
}

/* Checks the step's own operands on the way. False if it needs no company that is known. */
static bool find_meeting(struct linter *linter, const struct step *step, struct meeting *meeting)
{
    const struct signature *signature = step->signature;
    const struct symbol *callee = step_callee(linter->flow, step);
    if (callee) {
        const struct summaries *summaries = module_fact(linter, new_summaries);
        uint32_t number = map_get(&summaries->by_name, name_key(callee->name));
        if (number)
            *meeting = summaries->meetings.items[number - 1];
        return number;
    }
    *meeting =
        (struct meeting){signature, step->instruction->mnemonic_span, VARIES_BY_LANE, UINT32_MAX};
    if (has_effect(signature, EFFECT_barrier)) {
        uint32_t count;
        if (!thread_count(step)) {
            meeting->tolerates_less = VARIES_BY_WARP;
        } else if (constant_value(linter, step, thread_count(step), &count)) {
            check_thread_count(linter, step, count);
            if (count == block_shape(linter)->threads)
                meeting->tolerates_less = VARIES_BY_WARP;
        }
        return true;
    }
    const struct operand *mask = member_mask(step);
    if (!mask)
        return has_effect(signature, EFFECT_aligned);
    if (is_stale_mask(linter, step, mask))
        return true;
    return constant_value(linter, step, mask, &meeting->mask) &&
           check_mask(linter, step, meeting->mask);
}

static void remember_meeting(struct linter *linter, const struct step *step,
                             const struct meeting *meeting)
{
    const struct flow *flow = linter->flow;
    if (flow->function->is_kernel || step->instruction->guard ||
        !dominates(&flow->dominators, step->block, flow->exit_block))
        return;
    struct summaries *summaries = module_fact(linter, new_summaries);
    uint32_t *number = map_slot(&summaries->by_name, name_key(flow->function->name));
    if (!*number) {
        *VECTOR_PUSH(flow->job, summaries->meetings) = *meeting;
        *number = summaries->meetings.count;
    }
}

void lint_uniformity(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    const unsigned of_interest =
        1 << EFFECT_barrier | 1 << EFFECT_aligned | 1 << EFFECT_impure | 1 << EFFECT_uniform;
    for (const struct step *step = flow->steps.items; step < flow->steps.items + flow->steps.count;
         step++) {
        const struct signature *signature = step->signature;
        if (!signature->effects || !step_is_reachable(flow, step))
            continue;
        if (signature->opcode == OP_bra && has_modifier(signature, MOD_uni) &&
            step->instruction->guard)
            check_uniform_branch(linter, step);
        struct meeting meeting;
        if (!(signature->effects & of_interest) || !find_meeting(linter, step, &meeting))
            continue;
        remember_meeting(linter, step, &meeting);
        if (check_certain(linter, step, &meeting))
            check_possible(linter, step, &meeting);
    }
}
