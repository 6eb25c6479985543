/* PTX in words, for explain and hover. Each function gives false if it does not know the name. */
#ifndef PTXKIT_ISA_EXPLAIN_EXPLAIN_H
#define PTXKIT_ISA_EXPLAIN_EXPLAIN_H

#include "base/buffer.h"
#include "isa/match.h"

enum { EXPLAIN_WIDTH = 100 };

/* The one form that a whole mnemonic names, or else the forms that its words leave open. */
bool explain_instruction(const char *name, struct buffer *out);

/* "%laneid", "%tid.x" or "%pm3", with or without the '%'. */
bool explain_special_register(const char *name, struct buffer *out);

/* ".reqntid", with or without the dot. */
bool explain_directive(const char *name, struct buffer *out);

struct directive_entry {
    const char *name, *arguments, *summary;
    uint8_t version, sm;
    const char *example; /* what follows a module's header, or with .version a whole module */
};

extern const struct directive_entry directive_entries[];
extern const size_t directive_entry_count;

/* Fills the form's open slots so that it is an instruction of the newest ISA and GPUs. Seed 0 takes
 * the first words that will do and no optional one that is not needed; others give other mnemonics.
 */
bool find_witness(struct match *match, uint32_t seed);

/* The first of these signatures that is part of the ISA, or null. */
const struct signature *first_documented(const struct signature *signatures);

#endif
