/* What nvcc does with '%'. It touches the template only if the statement has operands. */
#include "inline/fragment.h"
#include "inline/recognize.h"

#include <stdio.h>

struct expander {
    struct unit *draft;
    const struct asm_statement *statement;
    const struct mapped_text *template;
    const unsigned *guesses;
    struct expansion expansion;
    uint32_t trivia_end;
    bool has_warned;
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

static struct span span_of(const struct expander *expander, uint32_t begin, uint32_t end)
{
    return original_span(expander->template, (struct span){begin, end});
}

static void emit(struct expander *expander, char byte, uint32_t begin, uint32_t end)
{
    struct place place = {span_of(expander, begin, end), place_at(expander->template, begin)->kind,
                          0};
    mapped_append(&expander->expansion.text, &byte, 1, place);
}

static void fix(struct expander *expander, struct diagnostic *diagnostic, struct span span,
                const char *replacement, enum fix_certainty certainty)
{
    if (place_at(expander->template, span.begin)->kind == PLACE_WRITTEN)
        add_fix(expander->draft, diagnostic, original_span(expander->template, span), replacement,
                certainty);
}

static void report_number(struct expander *expander, uint32_t begin, uint32_t end)
{
    uint32_t count = expander->statement->operand_count;
    struct diagnostic *diagnostic =
        report(expander->draft, RULE_ASM_OPERAND_NUMBER, span_of(expander, begin, end),
               "'%.*s' names no operand: the last is %%%u", (int)(end - begin),
               expander->template->bytes.text + begin, count - 1);
    add_note(expander->draft, diagnostic, expander->statement->operands[count - 1].constraint_span,
             "this is %%%u", count - 1);
    add_help(expander->draft, diagnostic, "operands are numbered from 0, outputs first%s",
             begin < expander->trivia_end ? ", and are replaced even in comments" : "");
}

/* Part of a word, as in "m64n%3k16" or ".x%1", and not an operand of its own. */
static bool is_glued(const char *text, uint32_t begin, uint32_t end)
{
    return (begin && (is_ptx_name_byte(text[begin - 1]) || strchr(".:<", text[begin - 1]))) ||
           is_ptx_name_byte(text[end]) || text[end] == '.';
}

static uint32_t expand_operand(struct expander *expander, uint32_t begin)
{
    const char *text = expander->template->bytes.text;
    struct expansion *expansion = &expander->expansion;
    uint32_t end = begin + 1;
    uint64_t number = 0;
    for (; is_digit(text[end]); end++)
        number = number > UINT32_MAX ? number : 10 * number + (uint64_t)(text[end] - '0');
    if (number >= expander->statement->operand_count) {
        if (!expander->draft->diagnostics.errors)
            report_number(expander, begin, end);
        return end;
    }
    const struct asm_operand *operand = &expander->statement->operands[number];
    struct place place = {span_of(expander, begin, end), PLACE_PASTED, (uint32_t)number};
    char spelling[16] = "";
    expansion->is_named[number] = true;
    expansion->has_constant |= operand->letter == 'n';
    if (operand->letter == 'C') {
        expansion->is_unknown |= !operand->pasted;
    } else if (operand->letter != 'n') {
        place.kind = place_at(expander->template, begin)->kind;
        snprintf(spelling, sizeof spelling, "%%%u", place.operand);
    } else if (!operand->pasted) {
        place.kind = PLACE_GUESSED;
        expansion->has_guess = true;
        expansion->has_glued_guess |= is_glued(text, begin, end);
        snprintf(spelling, sizeof spelling, "%u",
                 expander->guesses ? expander->guesses[number] : 1);
    }
    mapped_puts(&expansion->text, operand->pasted ? operand->pasted : spelling, place);
    return end;
}

static uint32_t name_end(const char *text, uint32_t at)
{
    while (is_ptx_name_byte(text[at]))
        at++;
    return at;
}

/* Only the first is reported, and an edit of that one alone would mend nothing. */
static bool has_single_percent(const char *text)
{
    for (; (text = strchr(text, '%')); text += text[1] ? 2 : 1)
        if (is_letter(text[1]))
            return true;
    return false;
}

/* nvcc lets "%tid" stand, but takes "%p1" for operand 1 with a modifier. */
static uint32_t expand_name(struct expander *expander, uint32_t at)
{
    struct unit *draft = expander->draft;
    const char *name = expander->template->bytes.text + at;
    uint32_t end = name_end(expander->template->bytes.text, at + 1);
    struct span span = span_of(expander, at, end);
    int length = (int)(end - at);
    struct diagnostic *diagnostic = NULL;
    if (is_digit(name[2]) && !draft->diagnostics.errors) {
        diagnostic =
            report(draft, RULE_ASM_PERCENT, span,
                   "nvcc reads '%.*s' as an operand with a modifier, and has none", length, name);
    } else if (!is_digit(name[2]) && !expander->has_warned) {
        diagnostic = report(draft, RULE_ASM_UNESCAPED_PERCENT, span,
                            "'%.*s' has a single '%%', which nvcc lets pass and clang does not",
                            length, name);
        expander->has_warned = true;
    }
    add_help(draft, diagnostic, "write '%%%.*s' in a statement that has operands", length, name);
    if (diagnostic && !has_single_percent(name + length))
        fix(expander, diagnostic, (struct span){at, at + 1}, "%%", FIX_GUESS);
    emit(expander, '%', at, at + 1);
    return at + 1;
}

static uint32_t expand_percent(struct expander *expander, uint32_t at)
{
    struct unit *draft = expander->draft;
    char next = expander->template->bytes.text[at + 1];
    if (is_digit(next))
        return expand_operand(expander, at);
    if (is_letter(next))
        return expand_name(expander, at);
    struct span span = span_of(expander, at, at + 1);
    if (next == '%' || next == '=') {
        emit(expander, next == '=' ? '0' : '%', at,
             at + 2); /* "%=" is a number unique to the copy */
    } else if (next == '[' && !draft->diagnostics.errors) {
        add_help(draft, report(draft, RULE_ASM_PERCENT, span, "nvcc has no named operands"),
                 "use the operand's number, as in %%0");
    } else if (!expander->has_warned && at >= expander->trivia_end) {
        struct diagnostic *diagnostic = report(draft, RULE_ASM_UNESCAPED_PERCENT, span,
                                               "nvcc drops this '%%' and the character after it");
        add_help(draft, diagnostic, "write '%%%%' for a percent sign");
        expander->has_warned = true;
    }
    return at + 2;
}

static uint32_t copy_plain(struct expander *expander, uint32_t at)
{
    const char *text = expander->template->bytes.text;
    if (text[at] == '%' && text[at + 1] == '%' && at >= expander->trivia_end &&
        !expander->draft->diagnostics.errors) {
        struct diagnostic *diagnostic =
            report(expander->draft, RULE_ASM_PERCENT, span_of(expander, at, at + 2),
                   "'%%%%' stays doubled in a statement that has no operands");
        /* After a ':', clang wants the '%%' that nvcc rejects. */
        add_help(expander->draft, diagnostic, "write a single '%%'%s",
                 expander->statement->colon_count ? " for nvcc; clang needs both here" : "");
        fix(expander, diagnostic, (struct span){at, at + 2}, "%",
            expander->statement->colon_count ? FIX_GUESS : FIX_CERTAIN);
    }
    emit(expander, text[at], at, at + 1);
    return at + 1;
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
        .template = &statement->template,
        .guesses = guesses,
        .expansion = {.text.bytes.job = draft->job,
                      .is_named = ARENA_ARRAY(&draft->arena, bool, statement->operand_count)}};
    const char *text = statement->template.bytes.text;
    for (uint32_t at = 0; at < statement->template.places.count;) {
        if (at >= expander.trivia_end)
            expander.trivia_end = at + (uint32_t)ptx_trivia_length(text + at);
        at = text[at] == '%' && statement->operand_count ? expand_percent(&expander, at)
                                                         : copy_plain(&expander, at);
    }
    count_braces(&expander.expansion);
    return expander.expansion;
}
