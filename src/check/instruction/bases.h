/* What the table asks of the registers that addresses are in. */
#ifndef PTXKIT_CHECK_INSTRUCTION_BASES_H
#define PTXKIT_CHECK_INSTRUCTION_BASES_H

#include "check/instruction/instruction.h"

/* The operands must fit the instruction's signature. False after a report. */
bool check_bases(struct type_checker *checker, const struct instruction *instruction);

#endif
