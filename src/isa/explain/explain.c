#include "isa/explain/parts.h"

#include "base/wrap.h"
#include "isa/resolve.h"

#include <stdio.h>

void put_text(struct buffer *out, size_t indent, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append_wrapped(out, text, indent, EXPLAIN_WIDTH);
}

const char *needs_text(struct arena *arena, struct gate gate)
{
    if (gate.version <= 10 && !gate.excluded && !gate.refusing)
        return NULL;
    struct buffer text = {.job = arena->job};
    gate_describe(gate, &text);
    return buffer_string(&text);
}

void put_needs(struct arena *arena, struct gate gate, struct buffer *out)
{
    const char *needs = needs_text(arena, gate);
    if (needs)
        put_text(out, 0, "It needs %s.", needs);
    else
        buffer_puts(out, "Every version and target has it.\n");
}

void put_example(const char *code, struct buffer *out)
{
    buffer_puts(out, "\nExample:\n");
    while (*code) {
        int length = (int)strcspn(code, "\n");
        buffer_printf(out, "    %.*s\n", length, code);
        code += length + (code[length] == '\n');
    }
}

const struct signature *first_documented(const struct signature *signatures)
{
    while (signatures && (signatures->tolerated || signatures->accident || signatures->modern_hint))
        signatures = signatures->next;
    return signatures;
}

bool explain_instruction(const char *name, struct buffer *out)
{
    struct arena arena = {.job = out->job};
    struct mnemonic mnemonic;
    if (!mnemonic_split(name, strlen(name), &mnemonic, NULL) || !mnemonic.opcode)
        return false;
    const struct signature *all =
        resolve_mnemonic(&arena, &mnemonic, &(struct platform){.version = NEWEST_VERSION});
    if (!first_documented(all) && explain_family(&arena, &mnemonic, out))
        return true;
    if (!all)
        all = resolve_mnemonic(&arena, &mnemonic, &(struct platform){0});
    if (first_documented(all))
        explain_form(&arena, &mnemonic, all, out);
    else if (all && all->modern_hint)
        put_text(out, 0, "%s is not PTX: %s.", all->mnemonic, all->modern_hint);
    else if (all)
        put_text(out, 0, "ptxas takes %s, but %s.", all->mnemonic,
                 all->accident ? all->accident : all->tolerated);
    return all;
}
