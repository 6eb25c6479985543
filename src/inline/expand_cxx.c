/* What nvcc and clang do with '%'. nvcc touches the template only if the statement has operands,
 * and clang only if it has a ':'. */
#include "inline/constraints.h"
#include "inline/expander.h"
#include "inline/recognize.h"

static uint32_t name_end(const char *text, uint32_t at)
{
    while (is_ptx_name_byte(text[at]))
        at++;
    return at;
}

static struct diagnostic *report_portability(struct expander *expander, struct span span,
                                             const char *what)
{
    bool is_first = !expander->has_warned;
    expander->has_warned = true;
    return is_first ? report_clang_only(expander->draft, expander->statement,
                                        user_span(expander, span), what)
                    : NULL;
}

static uint32_t expand_label(struct expander *expander, uint32_t at)
{
    struct span name = {at + 2, name_end(expander->text, at + 2)};
    bool is_closed = expander->text[name.end] == ']';
    struct span span = {at, name.end + is_closed};
    uint32_t number = is_closed ? find_operand_label(expander, name) : NO_INDEX;
    if (number != NO_INDEX)
        add_help(expander->draft, report_portability(expander, span, "named operands"),
                 "both take the operand's number: %%%u", number);
    return expand_to_operand(expander, number, span);
}

/* Only the first is reported, and an edit of that one alone would mend nothing. */
static bool has_single_percent(const char *text)
{
    for (; (text = strchr(text, '%')); text += text[1] ? 2 : 1)
        if (is_letter(text[1]))
            return true;
    return false;
}

/* nvcc lets "%tid" stand, but takes "%p1" for operand 1 with a modifier. clang has the modifiers
 * c and n for constants. */
static uint32_t expand_name(struct expander *expander, uint32_t at)
{
    const struct asm_statement *statement = expander->statement;
    struct unit *draft = expander->draft;
    const char *name = expander->text + at;
    struct span span = {at, name_end(expander->text, at + 1)}, modified = {at, at + 2};
    uint64_t number = read_operand_number(expander, &modified.end);
    int length = (int)(span.end - at);
    struct diagnostic *diagnostic = NULL;
    if (is_digit(name[2]) && strchr("cn", name[1]) && number < statement->operand_count &&
        statement->operands[number].letter == 'n') {
        report_portability(expander, modified, "a modifier on an operand");
        expander->expansion.is_named[number] = true;
        return name[1] == 'c' ? expand_to_operand(expander, number, modified)
                              : expand_to_untyped(expander, modified);
    }
    if (is_digit(name[2]) && !draft->diagnostics.errors) {
        diagnostic =
            report(draft, RULE_ASM_PERCENT, user_span(expander, span),
                   "nvcc reads '%.*s' as an operand with a modifier, and has none", length, name);
    } else if (!is_digit(name[2]) && !expander->has_warned) {
        diagnostic = report(draft, RULE_ASM_UNESCAPED_PERCENT, user_span(expander, span),
                            "'%.*s' has a single '%%', which nvcc lets pass and clang does not",
                            length, name);
        expander->has_warned = true;
    }
    add_help(draft, diagnostic, "write '%%%.*s' in a statement that has operands", length, name);
    if (diagnostic && !has_single_percent(name + length))
        offer_template_fix(expander, diagnostic, (struct span){at, at + 1}, "%%", FIX_GUESS);
    return copy_byte(expander, at);
}

static uint32_t expand_with_operands(struct expander *expander, uint32_t at)
{
    struct unit *draft = expander->draft;
    char next = expander->text[at + 1];
    if (is_digit(next)) {
        uint32_t end = at + 1;
        uint64_t number = read_operand_number(expander, &end);
        return expand_to_operand(expander, number, (struct span){at, end});
    }
    if (is_letter(next))
        return expand_name(expander, at);
    if (next == '[')
        return expand_label(expander, at);
    if (next == '%' || next == '=') /* "%=" is a number unique to the copy */
        return expand_to_text(expander, next == '=' ? "0" : "%", (struct span){at, at + 2});
    if (!expander->has_warned && at >= expander->trivia_end) {
        add_help(draft,
                 report(draft, RULE_ASM_UNESCAPED_PERCENT,
                        user_span(expander, (struct span){at, at + 1}),
                        "nvcc drops this '%%' and the character after it"),
                 "write '%%%%' for a percent sign");
        expander->has_warned = true;
    }
    return at + 2;
}

static uint32_t expand_without_operands(struct expander *expander, uint32_t at)
{
    struct span span = {at, at + 2};
    char next = expander->text[at + 1];
    if (at < expander->trivia_end || (next != '%' && next != '='))
        return copy_byte(expander, at);
    if (expander->statement->colon_count) {
        add_help(expander->draft,
                 report_portability(expander, span,
                                    next == '%' ? "'%%' in a statement without operands"
                                                : "'%=' in a statement without operands"),
                 "both take it once the statement has an operand, such as \"n\"(0)");
        return expand_to_text(expander, next == '%' ? "%" : "0", span);
    }
    if (next == '%') {
        struct diagnostic *diagnostic = report_first(
            expander, RULE_ASM_PERCENT, span, "stays doubled in a statement that has no operands");
        add_help(expander->draft, diagnostic, "write a single '%%'");
        offer_template_fix(expander, diagnostic, span, "%", FIX_CERTAIN);
    }
    return copy_byte(expander, at);
}

uint32_t expand_cxx(struct expander *expander, uint32_t at)
{
    if (expander->text[at] != '%')
        return copy_byte(expander, at);
    const struct asm_statement *statement = expander->statement;
    return statement->operand_count || statement->has_unknown_operands
               ? expand_with_operands(expander, at)
               : expand_without_operands(expander, at);
}
