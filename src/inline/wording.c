#include "inline/wording.h"

#include <stdlib.h>

const char *asm_operand_name(struct unit *draft, const struct asm_statement *statement,
                             uint32_t number)
{
    const char *label = statement->operands[number].label;
    if (statement->form != FORM_RUST)
        return arena_printf(&draft->arena, "%c%u", sigil_of(statement), number);
    return label ? arena_printf(&draft->arena, "{%s}", label)
                 : arena_printf(&draft->arena, "{%u}", number);
}

const char *with_operand_names(struct unit *draft, const struct asm_statement *statement,
                               const char *message)
{
    if (statement->form != FORM_RUST || !message)
        return message;
    struct buffer text = {.job = draft->job};
    for (const char *at = message; *at;) {
        char *end = NULL;
        unsigned long number = *at == '$' && is_digit(at[1]) ? strtoul(at + 1, &end, 10) : 0;
        if (end && number < statement->operand_count) {
            buffer_puts(&text, asm_operand_name(draft, statement, (uint32_t)number));
            at = end;
        } else {
            buffer_putc(&text, *at++);
        }
    }
    return buffer_string(&text);
}

static const char *register_class(char letter)
{
    return letter == 'h' ? "reg16" : letter == 'l' || letter == 'd' ? "reg64" : "reg32";
}

const char *spelt_constraint(struct unit *draft, const struct asm_statement *statement,
                             const struct asm_operand *operand, char letter)
{
    const char *text = operand->constraint;
    if (statement->form == FORM_RUST)
        return letter ? arena_printf(&draft->arena, "%.*s(%s)", (int)strcspn(text, "("), text,
                                     register_class(letter))
                      : text;
    return letter
               ? arena_printf(&draft->arena, "\"%.*s%c\"", (int)strspn(text, "=+&"), text, letter)
               : arena_printf(&draft->arena, "\"%s\"", text);
}

const char *advice_to_read_output(struct unit *draft, const struct asm_statement *statement,
                                  uint32_t number)
{
    char letter = statement->operands[number].letter;
    if (statement->form == FORM_CXX)
        return arena_printf(&draft->arena, "write \"+%c\"", letter);
    if (statement->form == FORM_RUST)
        return arena_printf(&draft->arena, "write inout(%s)", register_class(letter));
    return arena_printf(&draft->arena, "add an input with the constraint \"%u\"", number);
}

const char *advice_to_be_volatile(const struct asm_statement *statement)
{
    static const char *const advice[] = {
        [FORM_CXX] = "write 'asm volatile'",       [FORM_LLVM] = "write 'asm sideeffect'",
        [FORM_TRITON] = "pass is_pure=False",      [FORM_MLIR] = "pass has_side_effects=True",
        [FORM_LLVMLITE] = "pass side_effect=True", [FORM_NVVM] = "give it side effects",
        [FORM_RUST] = "remove the option 'pure'",
    };
    return advice[statement->form];
}
