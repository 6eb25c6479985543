#include "isa/describe.h"

#include "isa/evaluate.h"

static bool is_dialect_only(const struct form *form)
{
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_clause(form, &cursor));)
        if (clause->kind == CLAUSE_DIALECT && !clause->condition)
            return true;
    return false;
}

static void describe_specs(const struct operand_spec *specs, unsigned count, const char *separator,
                           struct buffer *out)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        buffer_puts(out, spec > specs ? separator : "");
        if (spec->kind == SPEC_PAIR) {
            describe_specs(spec->items, spec->count, "|", out);
        } else if (spec->kind == SPEC_TUPLE) {
            buffer_putc(out, '[');
            describe_specs(spec->items, spec->count, ", ", out);
            buffer_putc(out, ']');
        } else if (spec->kind == SPEC_ADDRESS) {
            buffer_puts(out, "[address]");
        } else if (spec->kind >= SPEC_LABEL) {
            buffer_puts(out, spec->kind == SPEC_LABEL ? "label" : "...");
        } else {
            const char *role = spec->access & ACCESS_WRITE    ? "dst"
                               : spec->kind == SPEC_IMMEDIATE ? "imm"
                                                              : "src";
            if (spec->count)
                buffer_printf(out, "{%u x %s%s}", spec->count, role, type_name(spec->type));
            else
                buffer_printf(out, "%s%s", role, type_name(spec->type));
        }
    }
}

void describe_signature(const struct signature *signature, struct buffer *out)
{
    buffer_puts(out, signature->mnemonic);
    buffer_puts(out, signature->operand_count ? " " : "");
    describe_specs(signature->operands, signature->operand_count, ", ", out);
}

static void describe_value(const struct operand_spec *spec, struct buffer *out)
{
    unsigned bits = type_bits(spec->type);
    if (spec->count)
        buffer_printf(out, "a vector of %u %s value%s", spec->count, type_name(spec->type),
                      spec->count > 1 ? "s" : "");
    else if (spec->kind == SPEC_IMMEDIATE)
        buffer_puts(out, "an immediate");
    else if (spec->type == TYPE_pred)
        buffer_puts(out, "a .pred register");
    else
        buffer_printf(out, "%s %u-bit register%s", bits == 8 ? "an" : "a", bits,
                      spec->kind == SPEC_VALUE ? " or an immediate" : "");
}

void describe_operand(const struct operand_spec *spec, struct buffer *out)
{
    switch (spec->kind) {
    case SPEC_ADDRESS:
        buffer_puts(out, "an address in brackets");
        break;
    case SPEC_HANDLE:
        buffer_printf(out, "a %s variable or a 64-bit register", type_name(spec->type));
        break;
    case SPEC_LABEL:
        buffer_puts(out, "a label");
        break;
    case SPEC_TUPLE:
    case SPEC_PAIR:
    case SPEC_ANY:
        describe_specs(spec, 1, "", out);
        break;
    default:
        describe_value(spec, out);
    }
}

const char *instruction_summary(const struct signature *signature)
{
    return table_text + signature->form->summary;
}

static void mark_open_slots(const struct match *match, bool next[MOD_COUNT])
{
    const struct form *form = match->form;
    unsigned last_filled = 0;
    for (unsigned i = 0; i < form->slots.count; i++)
        last_filled = match->filled[i] ? i : last_filled;
    for (unsigned i = 0; i < form->slots.count; i++) {
        const struct slot *slot = form_slot(form, i);
        if (match->filled[i])
            continue;
        for (unsigned j = 0; (!slot->glued || i >= last_filled) && j < slot->words.count; j++)
            next[table_lists[slot->words.first + j]] = true;
        if (slot->glued && !slot->optional)
            return;
    }
}

void complete_modifiers(const char *text, size_t length, bool next[MOD_COUNT])
{
    struct mnemonic mnemonic;
    struct match match;
    if (!mnemonic_split(text, length, &mnemonic, NULL))
        return;
    for (const struct form *form = forms_begin(mnemonic.opcode); form < forms_end(mnemonic.opcode);
         form++)
        if (!is_dialect_only(form) && !match_loosely(form, &mnemonic, &match))
            mark_open_slots(&match, next);
}
