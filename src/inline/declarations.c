/* What a statement declares lands in the middle of the compiler's own function. */
#include "inline/trial.h"
#include "inline/wording.h"

/* The compiler's names for each kind of register, and the constraints that get that kind. Recent
 * clang keeps floats in %r and %rd too. */
static const struct {
    const char *stem, *letters;
} families[] = {
    {"%p", "b"}, {"%rs", "h"}, {"%r", "rf"}, {"%rd", "ld"}, {"%rq", "q"}, {"%f", "f"}, {"%fd", "d"},
};

/* COUNT_OF(families) for a name of none. */
static size_t family_of(struct unit *ptx, struct name name)
{
    size_t family = 0;
    while (family < COUNT_OF(families) &&
           strcmp(atom_at(&ptx->names, name.stem)->text, families[family].stem) != 0)
        family++;
    return family;
}

bool is_compilers_register(struct unit *ptx, struct name name)
{
    return name.index != NO_INDEX && family_of(ptx, name) < COUNT_OF(families);
}

/* The first operand whose register is of each family, or the number of operands. */
static void find_victims(const struct asm_statement *statement, uint32_t *victims)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        while (victims[i] < statement->operand_count &&
               !strchr(families[i].letters, statement->operands[victims[i]].letter))
            victims[i]++;
}

/* Braces that close within the statement hide the compiler's register only from its operands. */
static bool check_capture(struct trial *trial, const struct variable *variable,
                          const uint32_t *victims)
{
    const struct asm_statement *statement = trial->statement;
    size_t family = family_of(trial->ptx, variable->name);
    if (family == COUNT_OF(families) || variable->is_range == (variable->name.index != NO_INDEX))
        return true;
    uint32_t victim = victims[family];
    if (victim == statement->operand_count && !leaves_names_in_scope(&trial->neighbours->shared))
        return true;
    const char *name = name_text(&trial->ptx->names, variable->name);
    struct diagnostic *diagnostic =
        report(trial->draft, RULE_ASM_NAME_CAPTURE, trial_span(trial, variable->span),
               "'%s' can hide one of the compiler's own registers", name);
    if (victim < statement->operand_count)
        add_note(trial->draft, diagnostic, statement->operands[victim].constraint_span,
                 "the register that it picks for %s may have the same name",
                 asm_operand_name(trial->draft, statement, victim));
    add_help(trial->draft, diagnostic, "choose a name without '%%', such as '%s'", name + 1);
    return false;
}

/* "%=" or a constant operand can make the name differ from copy to copy. */
static bool has_pasted_part(const struct trial *trial, struct span span)
{
    const char *source = trial->neighbours->file->unit->source.text;
    for (uint32_t at = span.begin + 1; at < span.end; at++) {
        const struct place *place = place_at(&trial->fragment, at);
        if (place->kind == PLACE_GUESSED || strchr("%${", source[place->span.begin]))
            return true;
    }
    return false;
}

static bool check_is_scoped(struct trial *trial, struct name name, struct span span, bool is_label)
{
    if (has_pasted_part(trial, span))
        return true;
    struct diagnostic *diagnostic =
        report(trial->draft, RULE_ASM_UNSCOPED_NAME, trial_span(trial, span),
               "%s'%s' is declared outside braces, so a second copy of this statement repeats it",
               is_label ? "the label " : "", name_text(&trial->ptx->names, name));
    add_help(trial->draft, diagnostic,
             "put %s around the template: inlining and unrolling both copy statements",
             trial->statement->form == FORM_RUST ? "{{ }}" : "{ }");
    return false;
}

/* A statement that only declares is there for those after it, which is sound where it stays one. */
static bool is_meant_to_be_shared(const struct trial *trial)
{
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct statement *statement = &trial->function->statements[i];
        if (statement->kind == STATEMENT_INSTRUCTION &&
            is_in_template(&trial->fragment, statement->span))
            return false;
    }
    return trial->statement->surroundings.is_never_inlined ||
           trial->statement->surroundings.is_file_scope;
}

/* One finding of each kind is enough, since one pair of braces or one habit mends them all. */
void check_declarations(struct trial *trial)
{
    uint32_t depth = trial->neighbours->open_braces;
    bool checks_scope = !is_meant_to_be_shared(trial), checks_capture = true;
    uint32_t victims[COUNT_OF(families)] = {0};
    find_victims(trial->statement, victims);
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct statement *statement = &trial->function->statements[i];
        if (!is_in_template(&trial->fragment, statement->span))
            continue;
        depth += statement->kind == STATEMENT_OPEN;
        depth -= statement->kind == STATEMENT_CLOSE && depth;
        if (statement->kind == STATEMENT_LABEL && checks_scope && !depth)
            checks_scope = check_is_scoped(trial, statement->label.name, statement->span, true);
        if (statement->kind != STATEMENT_DECLARATION)
            continue;
        for (const struct variable *each = statement->declaration->variables;
             each && each->name.stem; each = each->next) {
            if (checks_scope && !depth)
                checks_scope = check_is_scoped(trial, each->name, each->span, false);
            checks_capture = checks_capture && check_capture(trial, each, victims);
        }
    }
}
