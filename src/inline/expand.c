/* From a template to the PTX that the compiler emits for it. */
#include "inline/expander.h"
#include "inline/recognize.h"
#include "inline/wording.h"

#include <stdio.h>

static struct place place_of(const struct expander *expander, struct span span)
{
    return (struct place){user_span(expander, span),
                          place_at(&expander->statement->template, span.begin)->kind, 0};
}

uint32_t expand_to_text(struct expander *expander, const char *text, struct span span)
{
    mapped_puts(&expander->expansion.text, text, place_of(expander, span));
    return span.end;
}

uint32_t copy_byte(struct expander *expander, uint32_t at)
{
    mapped_append(&expander->expansion.text, expander->text + at, 1,
                  *place_at(&expander->statement->template, at));
    return at + 1;
}

struct diagnostic *report_first(struct expander *expander, enum rule rule, struct span span,
                                const char *problem)
{
    return expander->draft->diagnostics.errors
               ? NULL
               : report(expander->draft, rule, user_span(expander, span), "'%.*s' %s",
                        (int)(span.end - span.begin), expander->text + span.begin, problem);
}

void offer_template_fix(struct expander *expander, struct diagnostic *diagnostic, struct span span,
                        const char *replacement, enum fix_certainty certainty)
{
    if (is_editable(&expander->statement->template, span))
        add_fix(expander->draft, diagnostic, user_span(expander, span), replacement, certainty);
}

uint64_t read_operand_number(const struct expander *expander, uint32_t *at)
{
    uint64_t number = 0;
    for (; is_digit(expander->text[*at]); ++*at)
        number = number > UINT32_MAX ? number : 10 * number + (uint64_t)(expander->text[*at] - '0');
    return number;
}

uint32_t find_operand_label(struct expander *expander, struct span name)
{
    const struct asm_statement *statement = expander->statement;
    struct names *names = &expander->draft->names;
    if (!expander->labels.job) {
        expander->labels.job = expander->draft->job;
        for (uint32_t i = 0; i < statement->operand_count; i++) {
            const char *label = statement->operands[i].label;
            if (label)
                *map_slot(&expander->labels, intern(names, label, strlen(label))) = i + 1;
        }
    }
    uint32_t atom = intern(names, expander->text + name.begin, name.end - name.begin);
    return map_get(&expander->labels, atom) - 1;
}

static void report_number(struct expander *expander, struct span span)
{
    struct unit *draft = expander->draft;
    const struct asm_statement *statement = expander->statement;
    uint32_t count = statement->operand_count;
    if (draft->diagnostics.errors)
        return;
    const char *last = count ? asm_operand_name(draft, statement, count - 1) : "";
    struct diagnostic *diagnostic =
        report_first(expander, RULE_ASM_OPERAND_NUMBER, span,
                     arena_printf(&draft->arena, "names no operand: %s%s",
                                  count ? "the last is " : "the statement has none", last));
    if (count)
        add_note(draft, diagnostic, statement->operands[count - 1].constraint_span, "this is %s",
                 last);
    add_help(draft, diagnostic, "%s%s",
             statement->form == FORM_RUST ? "a brace of PTX is written twice, as in {{ and }}"
                                          : "operands are numbered from 0, outputs first",
             span.begin < expander->trivia_end ? "; operands are replaced even in comments" : "");
}

/* Part of a word, as in "m64n%3k16" or ".x%1", and not an operand of its own. */
static bool is_glued(const char *text, struct span span)
{
    return (span.begin &&
            (is_ptx_name_byte(text[span.begin - 1]) || strchr(".:<", text[span.begin - 1]))) ||
           is_ptx_name_byte(text[span.end]) || text[span.end] == '.';
}

/* It stays undeclared, which keeps the checker quiet about it. Only a constant can follow a sign.
 */
uint32_t expand_to_untyped(struct expander *expander, struct span span)
{
    struct expansion *expansion = &expander->expansion;
    uint32_t before = span.begin;
    while (before && expander->text[before - 1] == ' ')
        before--;
    bool is_constant = before && strchr("+-*", expander->text[before - 1]);
    expansion->is_unknown |= span.begin >= expander->trivia_end && is_glued(expander->text, span);
    expansion->has_untyped = true;
    mapped_puts(&expansion->text, is_constant ? "16" : "$operand",
                (struct place){user_span(expander, span), PLACE_UNTYPED, 0});
    return span.end;
}

uint32_t expand_to_operand(struct expander *expander, uint64_t number, struct span span)
{
    const struct asm_statement *statement = expander->statement;
    struct expansion *expansion = &expander->expansion;
    if (statement->has_unknown_operands)
        return expand_to_untyped(expander, span);
    if (number >= statement->operand_count) {
        report_number(expander, span);
        return span.end;
    }
    const struct asm_operand *operand = &statement->operands[number];
    uint32_t own = operand->tied ? operand->tied - 1 : (uint32_t)number;
    struct place place = {user_span(expander, span), PLACE_PASTED, own};
    char spelling[16] = "";
    expansion->is_named[own] = true;
    expansion->has_constant |= operand->letter == 'n';
    if (operand->letter == LETTER_UNTYPED)
        return expand_to_untyped(expander, span);
    if (operand->letter == 'C' || operand->letter == LETTER_MEMORY) {
        expansion->is_unknown |= !operand->pasted;
    } else if (operand->letter != 'n') {
        place.kind = place_of(expander, span).kind;
        snprintf(spelling, sizeof spelling, "%c%u", sigil_of(statement), own);
    } else if (!operand->pasted) {
        place.kind = PLACE_GUESSED;
        expansion->has_guess = true;
        expansion->has_glued_guess |= is_glued(expander->text, span);
        snprintf(spelling, sizeof spelling, "%u", expander->guesses ? expander->guesses[own] : 1);
    }
    mapped_puts(&expansion->text, operand->pasted ? operand->pasted : spelling, place);
    return span.end;
}

static void count_braces(struct expansion *expansion)
{
    const char *text = buffer_string(&expansion->text.bytes);
    for (size_t at = 0; text[at];) {
        struct span span = expansion->text.places.items[at].span;
        if (text[at] == '{' && !expansion->unclosed++)
            expansion->first_unclosed = span;
        else if (text[at] == '}' && expansion->unclosed)
            expansion->unclosed--;
        else if (text[at] == '}' && !expansion->unopened++)
            expansion->first_unopened = span;
        size_t trivia = ptx_trivia_length(text + at);
        at += trivia ? trivia : 1;
    }
}

struct expansion expand_template(struct unit *draft, const struct asm_statement *statement,
                                 const unsigned *guesses)
{
    struct expander expander = {
        .draft = draft,
        .statement = statement,
        .text = statement->template.bytes.text,
        .guesses = guesses,
        .expansion = {.text.bytes.job = draft->job,
                      .is_named = ARENA_ARRAY(&draft->arena, bool, statement->operand_count)}};
    uint32_t (*expand_next)(struct expander *, uint32_t) =
        statement->is_raw              ? copy_byte
        : statement->form == FORM_CXX  ? expand_cxx
        : statement->form == FORM_RUST ? expand_rust
        : statement->form == FORM_NVVM ? expand_nvvm
                                       : expand_llvm;
    for (uint32_t at = 0; at < statement->template.places.count;) {
        if (at >= expander.trivia_end)
            expander.trivia_end = at + (uint32_t)ptx_trivia_length(expander.text + at);
        at = expand_next(&expander, at);
    }
    count_braces(&expander.expansion);
    return expander.expansion;
}
