/* What Rust's asm! does with braces. */
#include "inline/expander.h"
#include "inline/recognize.h"

static uint32_t report_brace(struct expander *expander, uint32_t at)
{
    struct diagnostic *diagnostic =
        report_first(expander, RULE_ASM_PERCENT, (struct span){at, at + 1},
                     "is single, but does not belong to an operand such as {} or {name}");
    add_help(expander->draft, diagnostic, "a brace of PTX is written twice, as in {{ and }}");
    return at + 1;
}

static uint32_t skip_spaces(const char *text, uint32_t at)
{
    return at + (uint32_t)strspn(text + at, " \t\r\n");
}

uint32_t expand_rust(struct expander *expander, uint32_t at)
{
    const char *text = expander->text;
    if (text[at] != '{' && text[at] != '}')
        return copy_byte(expander, at);
    if (text[at + 1] == text[at])
        return expand_to_text(expander, text[at] == '{' ? "{" : "}", (struct span){at, at + 2});
    struct span name = {skip_spaces(text, at + 1), 0};
    for (name.end = name.begin; is_ptx_name_byte(text[name.end]) || text[name.end] & 0x80;)
        name.end++;
    uint32_t end = skip_spaces(text, name.end), digits = name.begin;
    if (text[end] == ':')
        end = skip_spaces(text, end + 1 + is_letter(text[end + 1]));
    if (text[at] == '}' || text[end] != '}')
        return report_brace(expander, at);
    uint64_t number = name.begin == name.end       ? expander->next_operand++
                      : is_digit(text[name.begin]) ? read_operand_number(expander, &digits)
                                                   : find_operand_label(expander, name);
    return expand_to_operand(expander, number, (struct span){at, end + 1});
}
