/* The texts that a Python expression may stand for. What takes running the program is a GAP. */
#ifndef PTXKIT_INLINE_HOSTS_PYTHON_VALUES_H
#define PTXKIT_INLINE_HOSTS_PYTHON_VALUES_H

#include "inline/hosts/python_names.h"

struct python_text {
    struct mapped_text text;
    uint32_t block; /* where a name was given it, from 1; otherwise 0 */
};

/* Never empty. */
struct python_values {
    struct python_text all[MAX_VALUES];
    uint32_t count;
    bool is_shared; /* it comes from a name that is also read elsewhere */
    bool is_mixed;  /* it combines the values of several pieces, and some may never meet */
};

struct python_values evaluate_python(struct python_names *names, struct lexeme_range expression);
void free_python_values(struct python_values *values);

#endif
