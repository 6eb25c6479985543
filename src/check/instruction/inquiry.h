/* The search for what is wrong with a mnemonic, which tries single edits against the table. */
#ifndef PTXKIT_CHECK_INSTRUCTION_INQUIRY_H
#define PTXKIT_CHECK_INSTRUCTION_INQUIRY_H

#include "check/instruction/complaints.h"
#include "isa/evaluate.h"

struct inquiry {
    struct unit *unit;
    struct type_checker *checker;
    const struct instruction *instruction;
    const char *text;
    struct span span;
    struct mnemonic mnemonic;
    struct word_place places[MAX_MODIFIERS];
    bool vocabulary[MOD_COUNT]; /* the modifiers that some form of the opcode has */
    struct buffer scratch;
};

struct choices {
    uint16_t words[MOD_COUNT];
    size_t count;
};

static inline bool is_type(enum modifier word)
{
    return word && (unsigned)word < TYPE_COUNT;
}

/* inquiry.c */

/* The whole mnemonic's span if spaces or comments stand inside it. */
struct span word_span(const struct inquiry *inquiry, unsigned index);
const char *word_text(const struct inquiry *inquiry, unsigned index);
struct span span_of_modifier(const struct inquiry *inquiry, enum modifier word);

const char *take_scratch(struct inquiry *inquiry);
const char *spell_mnemonic(struct inquiry *inquiry, const struct mnemonic *mnemonic);
const char *spell_choices(struct inquiry *inquiry, const struct choices *choices);

struct mnemonic mnemonic_with(struct mnemonic mnemonic, unsigned index, enum modifier word);
bool is_legal(const struct inquiry *inquiry, struct mnemonic mnemonic);

/* Whether it also takes the instruction's operands, on this version and target. */
bool mends(const struct inquiry *inquiry, struct mnemonic mnemonic);

/* The words that would be legal in place of one. */
void find_replacements(const struct inquiry *inquiry, unsigned index, struct choices *found);

/* Adds the edit, if it mends the instruction. */
void offer_mnemonic(struct inquiry *inquiry, struct diagnostic *diagnostic, struct mnemonic better,
                    enum fix_certainty certainty);

/* spelling_complaints.c */

void complain_about_opcode(struct inquiry *inquiry);
bool complain_about_unknown_word(struct inquiry *inquiry);

/* False unless PTX has another spelling for the same thing, which is legal here. */
bool advise_synonym(struct inquiry *inquiry, struct diagnostic *diagnostic, unsigned index);

/* aspects.c */

/* What a modifier decides about a program. No advice may drop or change such a word. */
enum aspect {
    ASPECT_NONE,
    ASPECT_ORDERING,
    ASPECT_SCOPE,
    ASPECT_ROUNDING,
    ASPECT_SPACE,
    ASPECT_COPY,
    ASPECT_RESULT,
};

enum aspect aspect_of(enum modifier word);

/* Whether the instruction, which is legal without the word, might then do something else. */
bool matters(const struct inquiry *inquiry, unsigned index);

/* The help for a word that matters and cannot stand here. */
void say_what_is_lacking(struct inquiry *inquiry, struct diagnostic *diagnostic, unsigned index);

/* The help for a choice that only the author can make; false if any of the words will serve. */
bool say_how_to_choose(struct inquiry *inquiry, struct diagnostic *diagnostic, enum modifier word);

/* mnemonic_slips.c */

/* What to do in place of a combination that people expect and PTX lacks, or null. */
const char *advice_on_slip(const struct mnemonic *mnemonic);

#endif
