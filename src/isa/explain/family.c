/* The forms that a part of a mnemonic leaves open: the choices of each, and one instance. */
#include "isa/explain/parts.h"

#include "isa/resolve.h"

enum { MOST_LISTED = 20 };

/* Whether the form's name begins with the mnemonic's words. */
static bool name_starts_with(const struct form *form, const struct mnemonic *mnemonic)
{
    unsigned taken = 0;
    for (unsigned i = 0; i < form->slots.count && taken < mnemonic->count; i++) {
        const struct slot *slot = form_slot(form, i);
        if (slot->glued && list_has(slot->words, mnemonic->words[taken]))
            taken++;
        else if (!slot->glued || !slot->optional)
            break;
    }
    return taken == mnemonic->count;
}

static void write_choices(const struct match *given, unsigned index, struct buffer *out)
{
    const struct slot *slot = form_slot(given->form, index);
    enum modifier words[MOD_COUNT];
    unsigned count = 0;
    for (unsigned i = 0; i < slot->words.count; i++)
        if (slot_can_hold(given, index, table_lists[slot->words.first + i]))
            words[count++] = table_lists[slot->words.first + i];
    if (!count)
        return;
    const char *brackets = slot->optional && slot_can_hold(given, index, MOD_NONE) ? "{}"
                           : count > 1                                             ? "()"
                                                                                   : "";
    buffer_printf(out, "%s%.1s", slot->glued ? "" : " ", brackets);
    bool is_cut = count > MOST_LISTED && (unsigned)words[0] >= TYPE_COUNT;
    for (unsigned i = 0; i < count; i++)
        if (!is_cut || i < 3 || i == count - 1)
            buffer_printf(out, "%s%s",
                          !i                 ? ""
                          : is_cut && i >= 3 ? " ... "
                                             : " ",
                          modifier_name(words[i]));
    buffer_puts(out, *brackets ? brackets + 1 : "");
}

static void put_form(struct arena *arena, const struct match *given, const struct match *witness,
                     struct buffer *out)
{
    const struct form *form = given->form;
    struct buffer pattern = {.job = arena->job};
    buffer_puts(&pattern, opcode_name((enum opcode)form->opcode));
    for (unsigned i = 0; i < form->slots.count; i++) {
        if (given->filled[i])
            buffer_printf(&pattern, "%s%s", form_slot(form, i)->glued ? "" : " ",
                          modifier_name(given->filled[i]));
        else
            write_choices(given, i, &pattern);
    }
    buffer_puts(out, "\n  ");
    put_text(out, 4, "%s", buffer_string(&pattern));

    struct mnemonic mnemonic = match_mnemonic(witness);
    const struct signature *signature = first_documented(
        resolve_mnemonic(arena, &mnemonic, &(struct platform){.version = NEWEST_VERSION}));
    if (!signature)
        return;
    const char *needs = needs_text(arena, signature->gate);
    buffer_puts(out, "      as in ");
    put_mnemonic(signature->mnemonic, operand_names(arena, signature), 10, out);
    if (needs) {
        buffer_puts(out, "      ");
        put_text(out, 10, "which needs %s", needs);
    }
}

static bool put_forms(struct arena *arena, const struct mnemonic *mnemonic, bool by_name,
                      struct buffer *out)
{
    uint32_t summary = 0;
    for (const struct form *form = forms_begin(mnemonic->opcode);
         form < forms_end(mnemonic->opcode); form++) {
        struct match given, witness;
        if (match_loosely(form, mnemonic, &given) || (by_name && !name_starts_with(form, mnemonic)))
            continue;
        witness = given;
        if (!find_witness(&witness, 0))
            continue;
        if (form->summary != summary) {
            buffer_puts(out, summary ? "\n" : "");
            put_text(out, 0, "%s", table_text + form->summary);
        }
        summary = form->summary;
        put_form(arena, &given, &witness, out);
    }
    return summary;
}

bool explain_family(struct arena *arena, const struct mnemonic *mnemonic, struct buffer *out)
{
    if (!put_forms(arena, mnemonic, true, out) && !put_forms(arena, mnemonic, false, out))
        return false;
    buffer_putc(out, '\n');
    put_text(out, 0,
             "(a b) is one of these and {a b} at most one. Not every combination is legal, and "
             "some need "
             "more. Ask about a whole mnemonic to see its operands and just what it needs.");
    return true;
}
