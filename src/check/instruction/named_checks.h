/* Rules that the table cannot state. A clause "check foo" calls check_foo() once the operands have
 * matched. It reports what is wrong and returns false, or returns true. */
#ifndef PTXKIT_CHECK_INSTRUCTION_NAMED_CHECKS_H
#define PTXKIT_CHECK_INSTRUCTION_NAMED_CHECKS_H

#include "check/instruction/instruction.h"

#define X(name) bool check_##name(struct type_checker *checker, struct instruction *instruction);
NAMED_CHECK_LIST(X)
#undef X

#endif
