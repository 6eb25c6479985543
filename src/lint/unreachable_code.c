/* Instructions that no path reaches. */
#include "lint/linter.h"

/* Compilers put a ret, an exit or a bra after a trap, to be safe. */
static bool does_work(const struct step *step)
{
    return !has_effect(step->signature, EFFECT_stop) && !has_effect(step->signature, EFFECT_branch);
}

void lint_unreachable_code(struct linter *linter)
{
    const struct flow *flow = linter->flow;
    const struct step *last_reached = NULL;
    for (uint32_t block = ENTRY_BLOCK + 1; block < flow->exit_block; block++) {
        const struct step *first = &flow->steps.items[flow->blocks.items[block].first_step];
        if (block_is_reachable(flow, block)) {
            last_reached = &flow->steps.items[flow->blocks.items[block].end_step - 1];
            continue;
        }
        if (!last_reached || !does_work(first))
            continue;
        struct diagnostic *diagnostic =
            report(linter->unit, RULE_UNREACHABLE_CODE, step_span(first),
                   "no path leads to this instruction");
        add_note(linter->unit, diagnostic, step_span(last_reached),
                 "control does not go on past this %s", last_reached->signature->name);
        add_help(linter->unit, diagnostic, "guard that %s, branch to here, or delete the dead code",
                 last_reached->signature->name);
        last_reached = NULL;
    }
}
