/* What the code nearby shows for certain about an operand's expression. */
#ifndef PTXKIT_INLINE_CXX_EVIDENCE_H
#define PTXKIT_INLINE_CXX_EVIDENCE_H

#include "inline/cxx/variables.h"

/* Some code keeps an offset of .shared in a pointer, which a parameter could be. */
enum pointer_origin { POINTER_UNKNOWN, POINTER_PARAMETER, POINTER_TO_OBJECT };

struct evidence {
    struct cxx_type type;
    struct span declaration;    /* of the variable that the type comes from, or empty */
    struct span access;         /* where C++ uses the memory that it points to, or empty */
    const struct lexeme *value; /* the number that a constant is, or null */
    bool is_variable;           /* certainly not a constant expression */
    enum pointer_origin origin;
};

/* It takes bounded time. `access` is looked for only in what may be an address. */
struct evidence find_evidence(const struct neighbourhood *around, struct lexeme_range expression,
                              bool may_be_address);

#endif
