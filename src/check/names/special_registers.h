/* The predefined, read-only registers. */
#ifndef PTXKIT_CHECK_NAMES_SPECIAL_REGISTERS_H
#define PTXKIT_CHECK_NAMES_SPECIAL_REGISTERS_H

#include "ast/symbol.h"

struct special_register {
    const char *name;
    enum type type;
    uint8_t vector;
    enum spread spread;
    uint8_t version, sm;
    bool reads_narrow;
    uint8_t first, count; /* a numbered family, such as %pm4 to %pm7; count is otherwise 0 */
};

extern const struct special_register special_registers[];
extern const size_t special_register_count;

/* Null if there is none of that name. */
const struct special_register *special_register_find(const struct names *names, struct name name);

#endif
