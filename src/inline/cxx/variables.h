/* Looks back from a statement for the declaration of a name, within its function. */
#ifndef PTXKIT_INLINE_CXX_VARIABLES_H
#define PTXKIT_INLINE_CXX_VARIABLES_H

#include "inline/cxx/types.h"

/* Where a statement stands. */
struct neighbourhood {
    const struct lexeme *first; /* of the file or of a macro's expansion, with the margin */
    const struct lexeme *at;
    const struct neighbourhood *outer; /* where that macro is used, or null */
    const struct own_types *own_types;
};

struct cxx_variable {
    const struct lexeme *name;  /* in the declaration; null if none is found for certain */
    const struct lexeme *after; /* what follows the name and any array bounds */
    const struct lexeme *use;   /* the statement, or the use of the macro that holds it */
    struct spelt_type type;     /* where each array bound is a star */
    bool is_parameter;
};

/* It takes bounded time. */
struct cxx_variable find_cxx_variable(const struct neighbourhood *around,
                                      const struct lexeme *name);

#endif
