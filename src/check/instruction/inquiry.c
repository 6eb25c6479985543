#include "check/instruction/inquiry.h"

#include "isa/notation.h"

enum { MAX_LISTED = 24 };

struct span word_span(const struct inquiry *inquiry, unsigned index)
{
    if (inquiry->span.end - inquiry->span.begin != strlen(inquiry->text))
        return inquiry->span;
    uint32_t begin = inquiry->span.begin + (uint32_t)inquiry->places[index].offset;
    return (struct span){begin, begin + (uint32_t)inquiry->places[index].length};
}

const char *word_text(const struct inquiry *inquiry, unsigned index)
{
    struct word_place place = inquiry->places[index];
    return arena_string(&inquiry->unit->arena, inquiry->text + place.offset, place.length);
}

const char *take_scratch(struct inquiry *inquiry)
{
    size_t length = inquiry->scratch.length;
    inquiry->scratch.length = 0;
    return arena_string(&inquiry->unit->arena, inquiry->scratch.text, length);
}

const char *spell_mnemonic(struct inquiry *inquiry, const struct mnemonic *mnemonic)
{
    mnemonic_append(mnemonic, &inquiry->scratch);
    return take_scratch(inquiry);
}

const char *spell_choices(struct inquiry *inquiry, const struct choices *choices)
{
    if (choices->count <= MAX_LISTED) {
        write_alternatives(choices->words, choices->count, &inquiry->scratch);
    } else {
        for (size_t i = 0; i < MAX_LISTED / 4; i++)
            buffer_printf(&inquiry->scratch, "%s, ", modifier_name(choices->words[i]));
        buffer_printf(&inquiry->scratch, "or one of %zu others", choices->count - MAX_LISTED / 4);
    }
    return take_scratch(inquiry);
}

struct mnemonic mnemonic_with(struct mnemonic mnemonic, unsigned index, enum modifier word)
{
    for (unsigned i = mnemonic.count++; i > index; i--)
        mnemonic.words[i] = mnemonic.words[i - 1];
    mnemonic.words[index] = word;
    mnemonic.glued = mnemonic.count;
    return mnemonic;
}

bool is_legal(const struct inquiry *inquiry, struct mnemonic mnemonic)
{
    return mnemonic_is_legal(&mnemonic, &inquiry->checker->platform);
}

void find_replacements(const struct inquiry *inquiry, unsigned index, struct choices *found)
{
    struct mnemonic candidate = inquiry->mnemonic;
    enum modifier old = candidate.words[index];
    found->count = 0;
    for (enum modifier word = 1; word < MOD_COUNT; word++) {
        candidate.words[index] = word;
        if (inquiry->vocabulary[word] && (!old || is_type(old) == is_type(word)) &&
            is_legal(inquiry, candidate))
            found->words[found->count++] = word;
    }
}

struct span span_of_modifier(const struct inquiry *inquiry, enum modifier word)
{
    for (unsigned i = 0; i < inquiry->mnemonic.count; i++)
        if (inquiry->mnemonic.words[i] == word)
            return word_span(inquiry, i);
    return inquiry->span;
}

struct span modifier_span(struct unit *unit, const struct instruction *instruction,
                          enum modifier word)
{
    const struct atom *atom = atom_at(&unit->names, instruction->mnemonic);
    struct inquiry inquiry = {.text = atom->text, .span = instruction->mnemonic_span};
    mnemonic_split(atom->text, atom->length, &inquiry.mnemonic, inquiry.places);
    return span_of_modifier(&inquiry, word);
}

bool mends(const struct inquiry *inquiry, struct mnemonic mnemonic)
{
    return is_legal(inquiry, mnemonic) &&
           signature_taking(inquiry->checker, &mnemonic, inquiry->instruction);
}

void offer_mnemonic(struct inquiry *inquiry, struct diagnostic *diagnostic, struct mnemonic better,
                    enum fix_certainty certainty)
{
    /* The new text would lose a comment, or the bank of .const[2]. */
    const char *written = inquiry->unit->source.text + inquiry->span.begin;
    if (!diagnostic || better.has_bank ||
        memchr(written, '/', inquiry->span.end - inquiry->span.begin))
        return;
    if (mends(inquiry, better))
        add_fix(inquiry->unit, diagnostic, inquiry->span, spell_mnemonic(inquiry, &better),
                certainty);
}
