/* What the files of this folder share. */
#ifndef PTXKIT_ISA_EXPLAIN_PARTS_H
#define PTXKIT_ISA_EXPLAIN_PARTS_H

#include "base/arena.h"
#include "isa/explain/explain.h"

/* Ends the buffer's last line with the text, wrapped. */
void put_text(struct buffer *out, size_t indent, const char *format, ...) PRINTF_LIKE(3, 4);

/* "sm_80 or newer and .version 7.0", or null if it needs nothing. */
const char *needs_text(struct arena *arena, struct gate gate);
void put_needs(struct arena *arena, struct gate gate, struct buffer *out);

/* Lines of code under the heading "Example:". */
void put_example(const char *code, struct buffer *out);

void explain_form(struct arena *arena, const struct mnemonic *mnemonic,
                  const struct signature *signatures, struct buffer *out);
bool explain_family(struct arena *arena, const struct mnemonic *mnemonic, struct buffer *out);

/* "result|predicate, [address], {value}" */
const char *operand_names(struct arena *arena, const struct signature *signature);

/* What the operand must be, such as "4 .f32 registers in braces". Not for a pair or a tuple. */
const char *operand_in_words(struct arena *arena, const struct signature *signature,
                             const struct operand_spec *checked);

/* Ends the last line with a mnemonic and its operands, either of which may need more lines. */
void put_mnemonic(const char *mnemonic, const char *operands, size_t indent, struct buffer *out);

/* Declarations, and a statement that uses the signature. */
void put_instance(struct arena *arena, const struct signature *signature, struct buffer *out);

/* Whether some legal mnemonic has the given words and this one, or with MOD_NONE none, there. */
bool slot_can_hold(const struct match *given, unsigned index, enum modifier word);

/* The rules that the mnemonic breaks; being no part of the ISA counts as one. */
unsigned count_faults(const struct match *match);

/* The type to declare a register with for this operand. */
enum type holder_of(const struct operand_spec *spec);

#endif
