/* The instruction table in words, for messages and completion. */
#ifndef PTXKIT_ISA_DESCRIBE_H
#define PTXKIT_ISA_DESCRIBE_H

#include "base/buffer.h"
#include "isa/signature.h"

/* One line: the mnemonic and its operands. */
void describe_signature(const struct signature *signature, struct buffer *out);

/* "a 32-bit register", "a vector of 4 .f32 registers" */
void describe_operand(const struct operand_spec *spec, struct buffer *out);

const char *instruction_summary(const struct signature *signature);

/* Marks the modifiers that can follow an unfinished mnemonic such as "ld.global". */
void complete_modifiers(const char *text, size_t length, bool next[MOD_COUNT]);

#endif
