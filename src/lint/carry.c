/* The carry flag, which passes unseen from one instruction to the next. */
#include "flow/solve.h"
#include "lint/unset_path.h"

static const char *const advice = "start the chain with add.cc, sub.cc or mad.cc";

static const struct step *spoiling_call(const struct flow *flow, uint32_t value)
{
    struct reaching reaching = reaching_definitions(flow, value);
    for (uint32_t i = 0; i < reaching.count; i++)
        if (flow->steps.items[reaching.steps[i]].signature->action == ACTION_call)
            return &flow->steps.items[reaching.steps[i]];
    return NULL;
}

/* False if it reported the step. */
static bool check_is_set(struct linter *linter, const struct step *step, const struct use *use)
{
    struct unit *unit = linter->unit;
    struct span span = step->instruction->mnemonic_span;
    const struct step *call = spoiling_call(linter->flow, use->value);
    struct unset_path path;
    if (call && linter->flow->values.items[use->value].kind != VALUE_GUARDED) {
        struct diagnostic *diagnostic = report(
            unit, RULE_UNDEFINED_CARRY, span,
            "%s reads the carry flag, but a call does not preserve it", step->signature->name);
        add_note(unit, diagnostic, step_span(call), "the flag is lost here");
        add_help(unit, diagnostic, "%s after the call", advice);
        return false;
    }
    if (!linter->flow->reads_unset ||
        !find_unset_path(shared_unset_search(linter), step, use, NULL, &path))
        return true;
    struct diagnostic *diagnostic = report(
        unit, RULE_UNDEFINED_CARRY, span, "%s reads the carry flag, but %s", step->signature->name,
        use->value == UNSET ? "nothing before it sets it" : "it is not set on every path to here");
    note_unset_path(linter, diagnostic, &path);
    add_help(unit, diagnostic, "%s", advice);
    return false;
}

/* `addc r, 0, 0` only copies the flag, and the chain goes on past it. */
static bool adds_registers(const struct step *step)
{
    return step_use_count(step) > (step->instruction->guard ? 2U : 1U);
}

static void report_stale(struct linter *linter, const struct step *step, const struct step *before)
{
    struct unit *unit = linter->unit;
    struct diagnostic *diagnostic =
        report(unit, RULE_STALE_CARRY, step->instruction->mnemonic_span,
               "%s reads a carry that was already added in", step->signature->name);
    add_note(unit, diagnostic, before->instruction->mnemonic_span,
             "this reads the same carry, and does not pass its own on");
    add_help(unit, diagnostic, "give .cc to every instruction of the chain but the last");
}

void lint_carry(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    if (!(flow->effects >> EFFECT_carry_in & 1))
        return;
    const struct step *before = NULL;
    uint32_t value_before = UNKNOWN;
    bool was_set = true;
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!has_effect(step->signature, EFFECT_carry_in))
            continue;
        const struct use *use = step_uses(flow, step) + step_use_count(step) - 1;
        bool is_same = before && before->block == step->block && value_before == use->value;
        if (!is_same || was_set)
            was_set = check_is_set(linter, step, use);
        if (is_same && was_set && use->value != UNKNOWN && !step->instruction->guard &&
            !before->instruction->guard && adds_registers(before) && adds_registers(step))
            report_stale(linter, step, before);
        before = step;
        value_before = use->value;
    }
}

/* Long sums often end with a needless .cc, so only the start of a chain is reported. */
void lint_lost_carries(struct linter *linter)
{
    struct flow *flow = linter->flow;
    if (!(flow->effects >> EFFECT_carry_out & 1))
        return;
    const bool *is_read = find_read_values(flow);
    for (uint32_t i = 0; i < flow->steps.count && !is_read[UNKNOWN]; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!has_effect(step->signature, EFFECT_carry_out) ||
            has_effect(step->signature, EFFECT_carry_in) ||
            is_read[step->first_write + step->write_count - 1])
            continue;
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_UNUSED_CARRY, step->instruction->mnemonic_span,
                   "%s sets the carry flag, but nothing reads it", step->signature->mnemonic);
        add_help(
            linter->unit, diagnostic,
            "take it into the next word with addc, subc or madc, before anything sets it again");
    }
}
