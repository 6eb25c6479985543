#include "isa/match.h"

#include "base/buffer.h"

#include <string.h>

static size_t word_end(const char *text, size_t at, size_t length)
{
    while (at < length && text[at] != '.' && text[at] != ' ')
        at++;
    return at;
}

static enum modifier read_word(const char *text, size_t length, struct mnemonic *mnemonic)
{
    static const char banked[] = ".const[";
    size_t at = sizeof banked - 1;
    if (length <= at + 1 || memcmp(text, banked, at) != 0 || text[length - 1] != ']')
        return modifier_find(text, length);
    mnemonic->has_bank = true;
    for (mnemonic->bank = 0; at < length - 1 && mnemonic->bank <= UINT16_MAX; at++)
        mnemonic->bank = mnemonic->bank * 10 + (unsigned)(text[at] - '0');
    return MOD_const;
}

bool mnemonic_split(const char *text, size_t length, struct mnemonic *mnemonic,
                    struct word_place places[MAX_MODIFIERS])
{
    size_t at = word_end(text, 0, length);
    *mnemonic = (struct mnemonic){.opcode = opcode_find(text, at)};
    for (bool glued = true; at < length;) {
        if (text[at] == ' ') {
            glued = false;
            at++;
            continue;
        }
        if (mnemonic->count == MAX_MODIFIERS)
            return false;
        size_t end = word_end(text, at + 1, length);
        if (places)
            places[mnemonic->count] = (struct word_place){at, end - at};
        mnemonic->words[mnemonic->count++] = read_word(text + at, end - at, mnemonic);
        mnemonic->glued += glued;
        at = end;
    }
    return true;
}

struct mnemonic mnemonic_without(struct mnemonic mnemonic, unsigned index)
{
    mnemonic.glued -= index < mnemonic.glued;
    mnemonic.count--;
    for (unsigned i = index; i < mnemonic.count; i++)
        mnemonic.words[i] = mnemonic.words[i + 1];
    return mnemonic;
}

void mnemonic_append(const struct mnemonic *mnemonic, struct buffer *out)
{
    buffer_puts(out, opcode_name(mnemonic->opcode));
    for (unsigned i = 0; i < mnemonic->count; i++)
        buffer_puts(out, modifier_name(mnemonic->words[i]));
}

bool list_has(struct rows list, enum modifier word)
{
    for (unsigned i = 0; i < list.count; i++)
        if (table_lists[list.first + i] == word)
            return true;
    return false;
}

/* Fills the slots of the instruction's name, and gives how many modifiers that took. */
static unsigned fill_name(const struct form *form, const struct mnemonic *mnemonic,
                          struct match *match, bool *complete)
{
    *match = (struct match){.form = form};
    *complete = true;
    unsigned taken = 0;
    for (unsigned i = 0; i < form->slots.count && form_slot(form, i)->glued; i++) {
        const struct slot *slot = form_slot(form, i);
        if (taken < mnemonic->glued && list_has(slot->words, mnemonic->words[taken]))
            match->filled[i] = mnemonic->words[taken++];
        else if (!slot->optional)
            *complete = false;
    }
    return taken;
}

/* The first slot from `start` on that can take the word, or the slot count. */
static unsigned free_slot(const struct match *match, enum modifier word, unsigned start)
{
    const struct form *form = match->form;
    uint8_t class = table_modifiers[word].order_class;
    for (unsigned i = start; class && i < form->slots.count; i++)
        if (table_modifiers[match->filled[i]].order_class == class)
            start = i + 1;
    for (; start < form->slots.count; start++) {
        const struct slot *slot = form_slot(form, start);
        if (!match->filled[start] && !slot->glued && list_has(slot->words, word))
            break;
    }
    return start;
}

static bool is_legal_repeat(const struct match *match, enum modifier word)
{
    for (unsigned i = 0; table_modifiers[word].repeatable && i < match->form->slots.count; i++)
        if (match->filled[i] == word && !form_slot(match->form, i)->glued)
            return true;
    return false;
}

static bool fill_rest(const struct mnemonic *mnemonic, unsigned next, struct match *match)
{
    unsigned slots = match->form->slots.count;
    if (next == mnemonic->count) {
        for (unsigned i = 0; i < slots; i++)
            if (!match->filled[i] && !form_slot(match->form, i)->optional)
                return false;
        return true;
    }
    enum modifier word = mnemonic->words[next];
    for (unsigned i = free_slot(match, word, 0); i < slots; i = free_slot(match, word, i + 1)) {
        match->filled[i] = word;
        if (fill_rest(mnemonic, next + 1, match))
            return true;
        match->filled[i] = MOD_NONE;
    }
    return is_legal_repeat(match, word) && fill_rest(mnemonic, next + 1, match);
}

bool match_form(const struct form *form, const struct mnemonic *mnemonic, struct match *match)
{
    bool named;
    unsigned taken = fill_name(form, mnemonic, match, &named);
    return named && fill_rest(mnemonic, taken, match);
}

uint32_t match_loosely(const struct form *form, const struct mnemonic *mnemonic,
                       struct match *match)
{
    bool named;
    uint32_t left_over = 0;
    for (unsigned i = fill_name(form, mnemonic, match, &named); i < mnemonic->count; i++) {
        unsigned slot = free_slot(match, mnemonic->words[i], 0);
        if (slot < form->slots.count)
            match->filled[slot] = mnemonic->words[i];
        else if (!is_legal_repeat(match, mnemonic->words[i]))
            left_over |= UINT32_C(1) << i;
    }
    return left_over;
}

unsigned match_name_length(const struct match *match)
{
    unsigned length = 0;
    for (unsigned i = 0; i < match->form->slots.count; i++)
        length += match->filled[i] && form_slot(match->form, i)->glued;
    return length;
}

struct mnemonic match_mnemonic(const struct match *match)
{
    struct mnemonic mnemonic = {.opcode = (enum opcode)match->form->opcode};
    for (unsigned i = 0; i < match->form->slots.count; i++)
        if (match->filled[i])
            mnemonic.words[mnemonic.count++] = match->filled[i];
    mnemonic.glued = mnemonic.count;
    return mnemonic;
}
