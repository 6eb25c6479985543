#include "lint/unset_path.h"

static void *make_search(struct linter *linter)
{
    struct unset_search search = unset_search_for(linter->flow, &linter->unit->names);
    return arena_copy(&linter->flow->arena, &search, sizeof search);
}

struct unset_search *shared_unset_search(struct linter *linter)
{
    return function_fact(linter, make_search);
}

void note_unset_path(struct linter *linter, struct diagnostic *diagnostic,
                     const struct unset_path *path)
{
    for (uint32_t i = 0; diagnostic && i < path->turn_count; i++) {
        const struct turn *turn = &path->turns[i];
        const struct operand *guard = turn->step->instruction->guard;
        bool is_negated = guard->flags & OPERAND_NOT;
        const char *outcome = turn->runs ? "runs" : "is skipped";
        if (has_effect(turn->step->signature, EFFECT_branch))
            outcome = turn->runs ? "is taken" : "is not taken";
        add_note(linter->unit, diagnostic, step_span(turn->step), "%s '%s' is %s, so this %s %s",
                 i ? "then" : "on that path", reg_text(linter, guard->binding),
                 turn->runs != is_negated ? "true" : "false", turn->step->signature->name, outcome);
    }
}
