/* From what the checker and the lints say of a fragment to what is true of the asm statement. */
#include "inline/constraints.h"
#include "inline/recognize.h"
#include "inline/trial.h"
#include "inline/wording.h"

enum lint_use {
    NEVER,     /* it needs the whole kernel */
    AS_ASKED,  /* it holds as it is */
    ALWAYS,    /* its findings about operands become the statement's own rules */
    IF_SEALED, /* no name is left for other statements to use or jump to */
    IF_EXACT,  /* also, no "n" operand makes constants of what looks variable */
};

static const enum lint_use lint_uses[RULE_COUNT] = {
    [RULE_UNDEFINED_PREDICATE] = AS_ASKED, [RULE_MAYBE_UNDEFINED_PREDICATE] = AS_ASKED,
    [RULE_UNDEFINED_REGISTER] = ALWAYS,    [RULE_MAYBE_UNDEFINED_REGISTER] = ALWAYS,
    [RULE_UNDEFINED_READ] = ALWAYS,        [RULE_UNDEFINED_CARRY] = ALWAYS,
    [RULE_STALE_CARRY] = AS_ASKED,         [RULE_UNUSED_PREDICATE] = IF_SEALED,
    [RULE_UNUSED_REGISTER] = IF_SEALED,    [RULE_UNREACHABLE_CODE] = IF_EXACT,
    [RULE_CONSTANT_PREDICATE] = IF_EXACT,  [RULE_CONSTANT_GUARD] = IF_EXACT,
    [RULE_IMMEDIATE_OVERFLOW] = AS_ASKED,  [RULE_OFFSET_OVERFLOW] = AS_ASKED,
    [RULE_SHIFT_OVERFLOW] = AS_ASKED,      [RULE_FLOAT_LITERAL_WIDTH] = AS_ASKED,
    [RULE_PADDED_FLOAT] = AS_ASKED,        [RULE_B8_STRICT] = AS_ASKED,
    [RULE_OUT_OF_BOUNDS] = IF_EXACT,       [RULE_MISALIGNED_ADDRESS] = IF_EXACT,
    [RULE_ADDRESS_SPACE] = IF_EXACT,
};

void choose_lints(const struct trial *trial, const struct rule_settings *user,
                  struct rule_settings *chosen)
{
    bool is_sealed = !leaves_names_in_scope(&trial->neighbours->shared);
    chosen->max_shown = user->max_shown;
    bool is_exact = is_sealed && !trial->expansion.has_constant && !trial->expansion.has_untyped;
    chosen->no_warnings = user->no_warnings;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        enum lint_use use = lint_uses[rule];
        bool holds = use == AS_ASKED || (use == IF_SEALED && is_sealed) ||
                     (use == IF_EXACT && is_exact) ||
                     rule_info(rule)->level == LEVEL_OPTIONAL_ERROR;
        bool is_on = use == ALWAYS || (holds && rule_severity(user, rule) != SEVERITY_OFF);
        chosen->switches[rule] = is_on ? SWITCH_ON : SWITCH_OFF;
    }
}

/* A diagnostic about the fragment. */
struct finding {
    struct trial *trial;
    const struct diagnostic *original;
    struct span span;              /* in the host file */
    const struct operand *operand; /* the named one that it points at, or null */
    bool is_in_call;
    uint32_t number; /* of the asm operand that it is about, or NO_INDEX */
};

static const struct asm_operand *asm_operand_of(const struct finding *finding)
{
    return &finding->trial->statement->operands[finding->number];
}

static void copy_notes(const struct finding *finding, struct diagnostic *copy)
{
    const struct trial *trial = finding->trial;
    for (const struct note *note = finding->original->notes; note; note = note->next) {
        const struct place *place = place_at(&trial->fragment, note->span.begin);
        if (place->kind < PLACE_FRAME)
            add_note(trial->draft, copy, trial_span(trial, note->span), "%s",
                     with_operand_names(trial->draft, trial->statement, note->message));
        else if (place->kind == PLACE_BINDING && finding->original->severity == SEVERITY_ERROR)
            add_note(trial->draft, copy, place->span, "'%s' has the constraint %s",
                     asm_operand_name(trial->draft, trial->statement, place->operand),
                     spelt_constraint(trial->draft, trial->statement,
                                      &trial->statement->operands[place->operand], 0));
        else if (place->kind == PLACE_FRAME && (place->span.end < trial->statement->keyword.begin ||
                                                place->span.begin > trial->statement->closer.end))
            add_note(trial->draft, copy, place->span, "%s", note->message);
    }
}

/* Only text that stands in one string, as it was written, can be replaced. */
static void copy_fix(const struct finding *finding, struct diagnostic *copy)
{
    const struct trial *trial = finding->trial;
    const struct fix *fix = &finding->original->fix;
    bool is_cxx = trial->statement->form == FORM_CXX;
    if (!fix->replacement || strpbrk(fix->replacement, is_cxx ? "\"\\\n" : "\"\\\n'${}") ||
        !is_editable(&trial->fragment, fix->span))
        return;
    struct buffer text = {.job = trial->draft->job};
    for (const char *at = fix->replacement; *at; at++) {
        if (*at == '%' && is_cxx && trial->statement->operand_count && !is_digit(at[1]))
            buffer_putc(&text, '%');
        buffer_putc(&text, *at);
    }
    add_fix(trial->draft, copy, trial_span(trial, fix->span), buffer_string(&text), fix->certainty);
}

static struct diagnostic *copy_as(const struct finding *finding, enum rule rule)
{
    struct unit *draft = finding->trial->draft;
    const struct asm_statement *statement = finding->trial->statement;
    struct diagnostic *copy =
        report(draft, rule, finding->span, "%s",
               with_operand_names(draft, statement, finding->original->message));
    copy->help = with_operand_names(draft, statement, finding->original->help);
    copy_notes(finding, copy);
    copy_fix(finding, copy);
    return copy;
}

/* An operand has no declaration to change, only a constraint. */
static void advise_constraint(const struct finding *finding, struct diagnostic *copy)
{
    const struct asm_operand *operand = asm_operand_of(finding);
    enum rule rule = finding->original->rule;
    char letter = constraint_for(rule == RULE_ADDRESS_WIDTH ? TYPE_b64 : finding->operand->type);
    bool is_about_type =
        rule == RULE_REGISTER_WIDTH || rule == RULE_REGISTER_TYPE || rule == RULE_ADDRESS_WIDTH;
    struct unit *draft = finding->trial->draft;
    const struct asm_statement *statement = finding->trial->statement;
    if (is_about_type && letter && letter != operand->letter)
        add_help(draft, copy, "give '%s' the constraint %s and a value of that type, or %s",
                 asm_operand_name(draft, statement, finding->number),
                 spelt_constraint(draft, statement, operand, letter),
                 rule == RULE_ADDRESS_WIDTH ? "add .shared if it is an offset in shared memory"
                                            : "change the instruction's type");
    else if (rule == RULE_PREDICATE_TYPE && operand->letter != 'b')
        add_help(draft, copy, "%s: declare a .reg .pred in { }, and %s",
                 statement->form == FORM_CXX || statement->form == FORM_RUST
                     ? "no constraint gives a predicate"
                     : "only \"b\" with an i1 gives a predicate",
                 operand->is_output ? "turn it into the output with selp" : "set it with setp.ne");
}

/* Triton wants an output even of a statement that has no result. */
static bool is_dummy_output(const struct trial *trial, uint32_t number)
{
    return trial->statement->form == FORM_TRITON && trial->statement->output_count == 1 &&
           !trial->expansion.is_named[number];
}

static void translate_unset_output(const struct finding *finding, bool is_at_end)
{
    struct unit *draft = finding->trial->draft;
    const struct asm_statement *statement = finding->trial->statement;
    const struct asm_operand *operand = asm_operand_of(finding);
    const char *name = asm_operand_name(draft, statement, finding->number);
    const char *constraint = spelt_constraint(draft, statement, operand, 0);
    struct diagnostic *copy;
    if (is_dummy_output(finding->trial, finding->number))
        return;
    if (finding->original->rule == RULE_MAYBE_UNDEFINED_REGISTER ||
        finding->original->rule == RULE_MAYBE_UNDEFINED_PREDICATE) {
        copy = report(draft, RULE_ASM_PARTIAL_OUTPUT, finding->span,
                      "the output '%s' is not written on every path, and %s discards its old value",
                      name, constraint);
        copy_notes(finding, copy);
    } else if (is_at_end) {
        copy = report(draft, RULE_ASM_OUTPUT_UNWRITTEN, finding->span,
                      "the template never writes the output '%s'", name);
        add_help(draft, copy, "write it, or look for a wrong operand number");
        return;
    } else {
        copy =
            report(draft, RULE_ASM_OUTPUT_READ, finding->span,
                   "'%s' is read before it is written, but %s gives it no value", name, constraint);
        add_note(draft, copy, operand->constraint_span, "'%s' is write-only", name);
    }
    add_help(draft, copy, "%s if the statement needs the variable's value%s",
             advice_to_read_output(draft, statement, finding->number),
             copy->rule == RULE_ASM_OUTPUT_READ ? ", or look for a wrong operand number" : "");
    const char *source = finding->trial->neighbours->file->unit->source.text;
    uint32_t sign = operand->constraint_span.begin + 1;
    if (statement->form == FORM_CXX && source[sign] == '=')
        add_fix(draft, copy, (struct span){sign, sign + 1}, "+", FIX_GUESS);
}

static void translate_carry(const struct finding *finding)
{
    const struct trial *trial = finding->trial;
    struct diagnostic *copy = report(
        trial->draft, acts_volatile(trial->statement) ? RULE_ASM_VOLATILE_CARRY : RULE_ASM_CARRY,
        finding->span, "this reads a carry flag that its own statement does not set");
    if (trial->neighbours->carry_setter.end)
        add_note(trial->draft, copy, trial->neighbours->carry_setter,
                 "the compiler does not know that it depends on this");
    add_help(trial->draft, copy, "put the whole chain in one statement");
}

static bool is_declared_elsewhere(const struct trial *trial, const char *name, size_t length)
{
    struct host_file *file = trial->neighbours->file;
    struct names *names = &file->unit->names;
    size_t sign = *name == '%';
    const struct shared_name *shared = find_shared_name(&trial->neighbours->shared, name, length);
    return (shared && !shared->declaration) || !strncmp(name, "_Z", 2) ||
           memmem(name, length, "_param_", strlen("_param_")) ||
           is_listed(name, length, "vprintf malloc free __assertfail") ||
           map_get(&file->outside_names, name_from_text(names, name + sign, length - sign).stem);
}

static void translate_undeclared(const struct finding *finding)
{
    const struct trial *trial = finding->trial;
    const struct diagnostic *original = finding->original;
    struct unit *draft = trial->draft;
    const char *name = trial->ptx->source.text + original->span.begin;
    size_t length = original->span.end - original->span.begin;
    if (*name == '%' && strspn(name + 1, "0123456789") + 1 == length) {
        bool is_cxx = trial->statement->form == FORM_CXX;
        bool has_operands = is_cxx && trial->statement->operand_count;
        add_help(draft,
                 report(draft, RULE_ASM_OPERAND_NUMBER, finding->span, "'%s%.*s' names no operand",
                        has_operands ? "%" : "", (int)length, name),
                 has_operands                          ? "an operand takes a single '%%'"
                 : is_cxx                              ? "list the operands after a ':'"
                 : trial->statement->form == FORM_RUST ? "an operand is written like {0}"
                                                       : "an operand is written like $0");
    } else if (is_declared_elsewhere(trial, name, length) ||
               (finding->is_in_call && *name != '%')) {
        return; /* any header can declare a function, and OptiX declares its own */
    } else if (is_compilers_register(trial->ptx,
                                     name_from_text(&trial->ptx->names, name, length))) {
        add_help(draft,
                 report(draft, RULE_ASM_NAME_CAPTURE, finding->span,
                        "'%.*s' is not declared, so it is whichever register the compiler calls so",
                        (int)length, name),
                 "declare a register in { }, or pass the value as an operand");
    } else {
        struct diagnostic *copy = copy_as(finding, RULE_ASM_UNDECLARED_NAME);
        const char *offer = original->fix.replacement;
        if (offer ? offer[0] != sigil_of(trial->statement) || !is_digit(offer[1])
                  : original->notes != NULL)
            return;
        copy->fix = (struct fix){0};
        add_help(draft, copy, "declare it in this statement, or pass the value as an operand");
    }
}

static bool names_shared_register(const struct finding *finding)
{
    const struct trial *trial = finding->trial;
    const struct symbol *symbol =
        finding->operand ? trial->function->bindings[finding->operand->binding].symbol : NULL;
    return symbol && symbol->kind == SYMBOL_REGISTER &&
           place_at(&trial->fragment, symbol->span.begin)->kind == PLACE_FRAME;
}

static const struct place *guess_within(const struct trial *trial, struct span span)
{
    for (uint32_t at = span.begin; trial->expansion.has_guess && at < span.end; at++)
        if (place_at(&trial->fragment, at)->kind == PLACE_GUESSED)
            return place_at(&trial->fragment, at);
    return NULL;
}

static void translate_warning(const struct finding *finding)
{
    const struct diagnostic *original = finding->original;
    bool is_own = is_in_template(&finding->trial->fragment, original->span);
    bool is_about_predicate = original->rule == RULE_UNDEFINED_PREDICATE ||
                              original->rule == RULE_MAYBE_UNDEFINED_PREDICATE;
    if (original->rule == RULE_UNDEFINED_CARRY && !original->notes)
        translate_carry(finding);
    else if ((lint_uses[original->rule] == ALWAYS || is_about_predicate) &&
             finding->number != NO_INDEX)
        translate_unset_output(finding, !is_own);
    else if (is_own && !names_shared_register(finding) &&
             !guess_within(finding->trial, original->span))
        copy_as(finding, original->rule);
}

static void reword(struct unit *draft, struct diagnostic *copy, const char *old, const char *new)
{
    const char *cut = strstr(copy->message, old);
    if (cut)
        copy->message = arena_printf(&draft->arena, "%.*s%s%s", (int)(cut - copy->message),
                                     copy->message, new, cut + strlen(old));
}

static void copy_error(const struct finding *finding, enum place_kind place, bool has_guess)
{
    struct unit *draft = finding->trial->draft;
    struct diagnostic *copy = copy_as(finding, finding->original->rule);
    if (place == PLACE_FRAME) {
        reword(draft, copy, "found '}'", "found the end of the template");
    } else if (copy->rule == RULE_NEEDS_TARGET) {
        reword(draft, copy, "this file has",
               finding->trial->neighbours->has_several_archs ? "no GPU of --arch suits it, such as"
                                                             : "--arch is");
        copy->help = "put the statement under #if __CUDA_ARCH__, or change --arch";
    } else if (copy->rule == RULE_NEEDS_VERSION) {
        reword(draft, copy, "this file has", "the release of --cuda has");
        copy->help = "put the statement under a test of the release, or change --cuda";
    } else if (has_guess) {
        copy->help = "an \"n\" operand is pasted as an integer literal";
    } else if (finding->number != NO_INDEX && finding->operand) {
        advise_constraint(finding, copy);
    }
}

static bool is_about_untyped(const struct diagnostic *error, enum place_kind place)
{
    return place == PLACE_UNTYPED && error->rule != RULE_SYNTAX &&
           error->rule != RULE_OPERAND_COUNT && error->rule != RULE_MISSING_SEMICOLON;
}

static void translate_error(const struct finding *finding)
{
    struct trial *trial = finding->trial;
    const struct diagnostic *original = finding->original;
    const struct place *guess = guess_within(trial, original->span);
    enum place_kind place = place_at(&trial->fragment, original->span.begin)->kind;
    /* An error outside the template is either the echo of one within, or marks where it ends. */
    bool is_echo =
        place == PLACE_BINDING || (place == PLACE_FRAME && trial->draft->diagnostics.errors);
    if (is_echo || is_about_untyped(original, place) ||
        (original->rule == RULE_ADDRESS_WIDTH && trial->statement->surroundings.may_be_32_bit))
        return;
    if (guess && !trial->blamed)
        trial->blamed = guess->operand + 1;
    if (guess && original->rule == RULE_IMMEDIATE_RANGE)
        trial->doubtful_errors++;
    else if (original->rule == RULE_UNDECLARED_NAME)
        translate_undeclared(finding);
    else
        copy_error(finding, place, guess);
}

void translate_findings(struct trial *trial)
{
    struct map leaves = {.job = trial->ptx->job};
    for (uint32_t i = 0; i < trial->leaves.count; i++)
        *map_slot(&leaves, trial->leaves.items[i].operand->span.begin) = i + 1;
    const struct diagnostics *all = &trial->ptx->diagnostics;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct diagnostic *original = all->shown.items[i];
        const struct place *place = place_at(&trial->fragment, original->span.begin);
        struct finding finding = {.trial = trial,
                                  .original = original,
                                  .span = trial_span(trial, original->span),
                                  .number =
                                      place->kind == PLACE_BINDING ? place->operand : NO_INDEX};
        uint32_t leaf = map_get(&leaves, original->span.begin);
        if (leaf) {
            finding.operand = trial->leaves.items[leaf - 1].operand;
            uint32_t mnemonic = trial->leaves.items[leaf - 1].instruction->mnemonic;
            finding.is_in_call = !strncmp(atom_at(&trial->ptx->names, mnemonic)->text, "call", 4);
            finding.number = operand_number(trial, finding.operand);
        }
        if (original->severity == SEVERITY_ERROR)
            translate_error(&finding);
        else
            translate_warning(&finding);
    }
}
