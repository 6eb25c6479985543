/* Guards that the branches before them have already decided. */
#include "flow/condition.h"
#include "lint/linter.h"

static bool is_impossible(const struct flow *flow, const struct step *step, bool runs,
                          const struct clue *branches)
{
    struct clue guard = guard_clue(flow, step, runs, branches);
    return clues_can_hold(flow, &guard) == IMPOSSIBLE;
}

static void note_deciding_branch(struct linter *linter, struct diagnostic *diagnostic,
                                 const struct step *step, bool always, const struct clue *branches)
{
    for (; diagnostic && branches; branches = branches->later) {
        struct clue alone = *branches;
        alone.later = NULL;
        if (is_impossible(linter->flow, step, !always, &alone)) {
            add_note(linter->unit, diagnostic, step_span(alone.step),
                     "control gets there only if this %s is %s", alone.step->signature->name,
                     alone.runs ? "taken" : "not taken");
            return;
        }
    }
}

/* Compilers leave branches behind that they have not threaded. */
static enum rule rule_for(const struct step *step)
{
    return step->signature->action == ACTION_branch ? RULE_CONSTANT_BRANCH : RULE_CONSTANT_GUARD;
}

static void check_guard(struct linter *linter, const struct step *step, const struct clue *branches)
{
    const struct flow *flow = linter->flow;
    bool always = is_impossible(flow, step, false, branches);
    /* If it can neither run nor not run, an earlier guard is to blame. */
    if (always == is_impossible(flow, step, true, branches) ||
        is_impossible(flow, step, !always, NULL))
        return;
    const struct operand *guard = step->instruction->guard;
    bool is_negated = guard->flags & OPERAND_NOT;
    struct diagnostic *diagnostic = report(
        linter->unit, rule_for(step), guard->span, "'%s' is always %s here, so this %s %s runs",
        reg_text(linter, guard->binding), always != is_negated ? "true" : "false",
        step->signature->name, always ? "always" : "never");
    note_deciding_branch(linter, diagnostic, step, always, branches);
    add_help(linter->unit, diagnostic, "%s",
             always ? "remove the guard, unless another predicate was meant"
                    : "check whether the guard lacks a '!' or has one too many");
}

void lint_constant_guards(struct linter *linter)
{
    struct flow *flow = linter->flow;
    const uint32_t *guarded_blocks = find_guarded_blocks(flow);
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        if (!step->instruction->guard || guarded_blocks[step->block] == ENTRY_BLOCK ||
            !rule_enabled(linter->unit, rule_for(step)))
            continue;
        struct clue room[MAX_CLUES];
        check_guard(linter, step,
                    branch_clues(flow, guarded_blocks, step->block, ENTRY_BLOCK, room, NULL));
    }
}
