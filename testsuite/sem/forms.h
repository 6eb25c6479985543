/* Every way to write an instruction that sem computes, found by walking the table. */
#ifndef PTXKIT_TESTSUITE_SEM_FORMS_H
#define PTXKIT_TESTSUITE_SEM_FORMS_H

#include "base/buffer.h"
#include "sem/decode.h"

/* Output N of a statement is the register %bW_N of its width W, and input N is %bW_(N + 4). A
 * predicate has the width 1. */
enum { FIRST_INPUT_REGISTER = 4, REGISTER_COUNT = 10 };

struct statement_case {
    const char *text;
    struct decoded decoded;
};

struct case_list {
    VECTOR(struct statement_case) cases;
};

struct case_request {
    struct platform platform;
    bool (*wants)(enum action action);
    bool is_plain; /* no random selectors, minus signs or !p */
};

/* One for each legal mnemonic and each of its ways to give operands, but for those that the table
 * calls accidents. A member mask is all lanes. It fails the test if the checker refuses one. */
struct case_list list_cases(const struct case_request *request);

void declare_case_registers(struct buffer *text);

bool has_check(const struct signature *signature, enum named_check check);

#endif
