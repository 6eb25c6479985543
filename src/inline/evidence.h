/* What the tokens nearby show for certain about an operand's expression. */
#ifndef PTXKIT_INLINE_EVIDENCE_H
#define PTXKIT_INLINE_EVIDENCE_H

#include "inline/cxx_token.h"

enum cxx_class { CXX_UNKNOWN, CXX_INTEGER, CXX_FLOATING, CXX_POINTER };

struct cxx_type {
    enum cxx_class class;
    unsigned bits;
};

struct evidence {
    struct cxx_type type;
    struct span declaration;       /* of the variable that the type comes from, or empty */
    const struct cxx_token *value; /* the number that a constant is, or null */
    bool is_variable;              /* certainly not a constant expression */
};

/* `keyword` starts the statement that holds the expression. It takes bounded time. */
struct evidence find_evidence(const struct cxx_file *file, const struct cxx_token *keyword,
                              struct cxx_range expression);

#endif
