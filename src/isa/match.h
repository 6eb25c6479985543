/* Mnemonics as words, and fitting them into the slots of a form. */
#ifndef PTXKIT_ISA_MATCH_H
#define PTXKIT_ISA_MATCH_H

#include "isa/signature.h"
#include "isa/table.h"

struct mnemonic {
    enum opcode opcode;
    unsigned count;
    unsigned glued; /* how many modifiers follow the opcode with no space before them */
    enum modifier words[MAX_MODIFIERS]; /* MOD_NONE for an unknown one */
    bool has_bank;                      /* .const is written .const[bank], as before ISA 2.2 */
    unsigned bank;
};

/* Where a word stands in a mnemonic's text. */
struct word_place {
    size_t offset, length;
};

/* False if there are too many modifiers. `places` may be null. */
bool mnemonic_split(const char *text, size_t length, struct mnemonic *mnemonic,
                    struct word_place places[MAX_MODIFIERS]);

struct mnemonic mnemonic_without(struct mnemonic mnemonic, unsigned index);

struct buffer;
void mnemonic_append(const struct mnemonic *mnemonic, struct buffer *out);

struct match {
    const struct form *form;
    enum modifier filled[MAX_SLOTS];
};

static inline const struct form *forms_begin(enum opcode opcode)
{
    return table_forms + table_opcodes[opcode].forms.first;
}

static inline const struct form *forms_end(enum opcode opcode)
{
    return forms_begin(opcode) + table_opcodes[opcode].forms.count;
}

static inline const struct slot *form_slot(const struct form *form, unsigned index)
{
    return &table_slots[form->slots.first + index];
}

bool list_has(struct rows list, enum modifier word);

/* Whether every modifier finds a slot and every required slot a modifier. */
bool match_form(const struct form *form, const struct mnemonic *mnemonic, struct match *match);

/* Places what it can, and gives a bit for each modifier that is left over. */
uint32_t match_loosely(const struct form *form, const struct mnemonic *mnemonic,
                       struct match *match);

/* How many of the modifiers are part of the instruction's name. */
unsigned match_name_length(const struct match *match);

/* The mnemonic in the table's order. */
struct mnemonic match_mnemonic(const struct match *match);

#endif
