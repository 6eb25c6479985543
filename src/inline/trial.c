#include "inline/trial.h"

#include "inline/constraints.h"
#include "lint/lint.h"

static void add_leaves(struct trial *trial, const struct instruction *instruction,
                       const struct operand *operands, uint32_t count)
{
    for (const struct operand *operand = operands; count--; operand++) {
        if (operand_has_items(operand))
            add_leaves(trial, instruction, operand->items, operand->count);
        else if (operand_has_name(operand))
            *VECTOR_PUSH(trial->ptx->job, trial->leaves) = (struct leaf){operand, instruction};
    }
}

static void find_leaves(struct trial *trial)
{
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct statement *statement = &trial->function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION ||
            !is_in_template(&trial->fragment, statement->span))
            continue;
        const struct instruction *instruction = &statement->instruction;
        add_leaves(trial, instruction, instruction->guard, instruction->guard != NULL);
        add_leaves(trial, instruction, instruction->operands, instruction->operand_count);
    }
}

static void check_braces(struct trial *trial)
{
    const struct neighbours *neighbours = trial->neighbours;
    const struct expansion *expansion = &trial->expansion;
    struct diagnostic *diagnostic = NULL;
    if (neighbours->file->may_hide_braces || trial->draft->diagnostics.errors)
        return;
    if (expansion->unclosed && !neighbours->any_closes)
        diagnostic = report(trial->draft, RULE_ASM_BRACES, expansion->first_unclosed,
                            "no statement of this file closes this '{'");
    else if (expansion->unopened && !neighbours->any_opens)
        diagnostic = report(trial->draft, RULE_ASM_BRACES, expansion->first_unopened,
                            "no statement of this file opens a '{' for this '}'");
    add_help(
        trial->draft, diagnostic, "%s",
        strstr(expansion->text.bytes.text, "//")
            ? "balance the braces; a // comment runs on into the next string unless \\n ends it"
            : "balance the braces");
}

/* The user's switches apply when the draft is copied. */
static struct unit *new_draft(struct job *job, const struct unit *unit)
{
    struct rule_settings *settings = job_zalloc(job, 1, sizeof *settings);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        settings->switches[rule] = SWITCH_ON;
    settings->max_shown = UINT32_MAX;
    return unit_new(job, unit->source.path, settings);
}

void run_trial(struct trial *trial, struct job *job, const struct check_options *options,
               const unsigned *guesses)
{
    const struct asm_statement *statement = trial->statement;
    const struct unit *unit = trial->neighbours->file->unit;
    trial->draft = new_draft(job, unit);
    trial->expansion = expand_template(trial->draft, statement, guesses);
    check_constraints(trial->draft, statement);
    if (trial->draft->diagnostics.errors || trial->expansion.is_unknown)
        return;

    struct rule_settings *lints = job_zalloc(job, 1, sizeof *lints);
    choose_lints(trial, unit->diagnostics.settings, lints);
    trial->ptx = unit_new(job, unit->source.path, lints);
    trial->fragment = build_fragment(trial->ptx, statement, &trial->expansion,
                                     &trial->neighbours->shared, options->arch);
    struct check_options as_fragment = {
        .arch = statement->surroundings.is_conditional ? NULL : options->arch,
        .release = statement->surroundings.is_conditional ? NULL : options->release,
        .keep_bodies = true,
        .is_fragment = true};
    struct function_catcher catcher = {.listener = {catch_function}};
    lint_source(trial->ptx, &as_fragment, &catcher.listener);
    trial->function = catcher.function;

    if (trial->function)
        find_leaves(trial);
    translate_findings(trial);
    check_braces(trial);
    if (trial->function) {
        check_declarations(trial);
        check_effects(trial);
        check_generic_addresses(trial);
    }
}
