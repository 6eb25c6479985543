/* What LLVM does with '$', with or without operands, and what MLIR's inline_ptx adds. */
#include "inline/expander.h"
#include "inline/recognize.h"

static uint32_t report_dollar(struct expander *expander, uint32_t at)
{
    struct span span = {at, at + 1};
    while (is_ptx_name_byte(expander->text[span.end]))
        span.end++;
    struct diagnostic *diagnostic = report_first(expander, RULE_ASM_PERCENT, span,
                                                 "starts with '$', so LLVM reads it as an operand");
    add_help(expander->draft, diagnostic, "write '$$' for a dollar sign, or $0 for an operand");
    return span.end;
}

uint32_t expand_llvm(struct expander *expander, uint32_t at)
{
    static const struct {
        const char *escape, *meaning;
    } escapes[] = {{"$$", "$"}, {"${:uid}", "0"}, {"${:comment}", "//"}, {"${:private}", ""}};
    const char *text = expander->text;
    if (text[at] != '$')
        return copy_byte(expander, at);
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (starts_with(text + at, escapes[i].escape))
            return expand_to_text(expander, escapes[i].meaning,
                                  (struct span){at, at + (uint32_t)strlen(escapes[i].escape)});
    if (text[at + 1] && strchr("(|)", text[at + 1])) { /* variants for several assemblers */
        expander->expansion.is_unknown = true;
        return at + 2;
    }
    bool is_braced = text[at + 1] == '{';
    uint32_t digits = at + 1 + is_braced, end = digits;
    uint64_t number = read_operand_number(expander, &end);
    if (is_braced && end > digits && text[end] == ':' && is_letter(text[end + 1]))
        end += 2;
    if (end == digits || (is_braced && text[end] != '}'))
        return report_dollar(expander, at);
    return expand_to_operand(expander, number, (struct span){at, end + is_braced});
}

/* The operands are {$r0}, {$w0} and {$rw0}, or plain numbers after '$' or '%'. */
uint32_t expand_nvvm(struct expander *expander, uint32_t at)
{
    const char *text = expander->text;
    bool is_braced = starts_with(text + at, "{$r") || starts_with(text + at, "{$w");
    if (!is_braced && text[at] != '%')
        return expand_llvm(expander, at);
    uint32_t digits = at + 1 + (is_braced ? 2U + starts_with(text + at, "{$rw") : 0), end = digits;
    read_operand_number(expander, &end);
    if (end == digits || (is_braced && text[end] != '}'))
        return copy_byte(expander, at);
    return expand_to_untyped(expander, (struct span){at, end + is_braced});
}
