/* Predicates and registers that nothing reads. */
#include "flow/solve.h"
#include "lint/observed.h"

/* Whether there is a reason to run it other than its results. */
static bool has_side_effect(const struct signature *signature)
{
    return writes_memory(signature) ||
           signature->effects & ~(1U << EFFECT_varying | 1U << EFFECT_carry_in) ||
           signature->options.order == ORDER_VOLATILE;
}

static void report_unused(struct linter *linter, const struct value *write)
{
    struct unit *unit = linter->unit;
    bool is_read_elsewhere = linter->flow->tracks.items[write->reg].is_read;
    const char *name = reg_text(linter, write->reg);
    if (linter->flow->function->bindings[write->reg].type == TYPE_pred) {
        struct diagnostic *diagnostic =
            report(unit, RULE_UNUSED_PREDICATE, write->operand->span,
                   is_read_elsewhere ? "'%s' is set here, but nothing uses this value"
                                     : "'%s' is set, but never used",
                   name);
        add_help(unit, diagnostic, "look for an instruction that lacks its guard, or has another");
    } else if (!is_read_elsewhere) {
        struct diagnostic *diagnostic = report(unit, RULE_UNUSED_REGISTER, write->operand->span,
                                               "'%s' is written, but never read", name);
        add_help(unit, diagnostic,
                 "delete the instruction, unless its result was meant to be used");
    }
}

void lint_unused_writes(struct linter *linter)
{
    struct flow *flow = linter->flow;
    const bool *is_read = find_read_values(flow);
    for (uint32_t i = 0; i < flow->steps.count; i++) {
        const struct step *step = &flow->steps.items[i];
        const struct value *write = &flow->values.items[step->first_write];
        if (!step->write_count || memchr(is_read + step->first_write, true, step->write_count) ||
            has_side_effect(step->signature) || !block_is_reachable(flow, step->block))
            continue;
        /* A read that was not followed may be of this value. */
        if (!is_read[UNKNOWN] || !flow->tracks.items[write->reg].is_read)
            report_unused(linter, write);
    }
}

void lint_unused_declarations(struct linter *linter)
{
    const struct function *function = linter->flow->function;
    struct map named = {.job = linter->unit->job};
    for (uint32_t reg = 1; reg < function->binding_count; reg++)
        if (function->bindings[reg].kind == SYMBOL_REGISTER)
            *map_slot(&named, (uintptr_t)function->bindings[reg].symbol->variable) = 1;

    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_DECLARATION || statement->declaration->space != SPACE_reg)
            continue;
        for (const struct variable *at = statement->declaration->variables; at; at = at->next)
            if (!map_get(&named, (uintptr_t)at))
                report(linter->unit, RULE_UNUSED_REGISTER, at->span,
                       at->is_range ? "no register of the range '%s' is used"
                                    : "'%s' is declared, but never used",
                       name_text(&linter->unit->names, at->name));
    }
    job_free(named.job, named.entries);
}
