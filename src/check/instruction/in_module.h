/* The rules of an instruction that depend on the module around it. */
#ifndef PTXKIT_CHECK_INSTRUCTION_IN_MODULE_H
#define PTXKIT_CHECK_INSTRUCTION_IN_MODULE_H

#include "check/checker.h"

/* addresses.c */
void check_addresses(struct checker *checker, const struct instruction *instruction);

/* call.c */
void check_call(struct checker *checker, struct instruction *instruction);

#endif
