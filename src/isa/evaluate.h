/* The table's expressions and clauses, for one matched mnemonic. */
#ifndef PTXKIT_ISA_EVALUATE_H
#define PTXKIT_ISA_EVALUATE_H

#include "isa/match.h"

struct setting {
    const struct match *match;
    const struct platform *platform;
};

bool evaluate_condition(const struct setting *setting, uint16_t expression);
int64_t evaluate_number(const struct setting *setting, uint16_t expression);
enum modifier evaluate_modifier(const struct setting *setting, uint16_t expression);

/* The first modifier of the mnemonic that the expression mentions, or MOD_NONE. */
enum modifier mentioned_modifier(const struct setting *setting, uint16_t expression);

/* Start at zero. */
struct clause_cursor {
    unsigned scope, index;
};

/* The form's own clauses, then its group's, then the table's; null at the end. */
const struct clause *next_clause(const struct form *form, struct clause_cursor *cursor);

/* The same, but only those whose condition holds. */
const struct clause *next_applying_clause(const struct setting *setting,
                                          struct clause_cursor *cursor);

/* The first require or forbid clause that the mnemonic breaks, or null. */
const struct clause *broken_clause(const struct setting *setting);

/* The hint of a form that only the 2011 dialect has, or null. */
const char *dialect_hint(const struct setting *setting);

/* Whether some form of the platform's dialect takes these modifiers, gates aside. */
bool mnemonic_is_legal(const struct mnemonic *mnemonic, const struct platform *platform);

#endif
