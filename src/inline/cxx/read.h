/* From the lexemes of one asm statement to its template, operands and clobbers. */
#ifndef PTXKIT_INLINE_CXX_READ_H
#define PTXKIT_INLINE_CXX_READ_H

#include "inline/cxx/macros.h"

/* `start` has what is known from outside the parentheses, and `inside` has no directive. The
 * result's alternatives are for macros with several definitions. */
struct asm_statement *read_statement(struct dictionary *dictionary,
                                     const struct asm_statement *start,
                                     const struct neighbourhood *around, struct lexeme_range inside,
                                     enum skip_reason *reason);

/* In variants.c: adds the statement that starts at a parenthesis, once for each arm of any #if. */
void read_variants(struct dictionary *dictionary, const struct asm_statement *start,
                   const struct neighbourhood *around, const struct lexeme *opener,
                   const struct map *next_arms);

#endif
