/* From the tokens of one asm statement to its template, operands and clobbers. */
#ifndef PTXKIT_INLINE_READ_H
#define PTXKIT_INLINE_READ_H

#include "inline/statement.h"

enum { MAX_DEFINITIONS = 4 };

/* What a name may stand for. A file can hold several, under conditions that we do not evaluate. */
struct definitions {
    struct cxx_range bodies[MAX_DEFINITIONS];
    uint32_t count; /* may pass the limit, which makes the name unreadable */
};

/* What the file has defined so far. */
struct dictionary {
    const struct cxx_file *file;
    struct map macros, strings; /* from an atom to its place in `entries`, from 1 */
    struct map parameters;      /* of the macro being defined */
    VECTOR(struct definitions) entries;
    size_t work_left; /* macros that use macros could otherwise grow without bound */
};

/* Null if the name is not in that table. */
struct definitions *look_up(struct dictionary *dictionary, const struct map *table,
                            const struct cxx_token *name);
void define(struct dictionary *dictionary, struct map *table, const struct cxx_token *name,
            struct cxx_range body);

/* `start` has what is known from outside the parentheses. Null if the statement is unreadable. */
struct asm_statement *read_statement(struct dictionary *dictionary,
                                     const struct asm_statement *start,
                                     const struct cxx_token *keyword, struct cxx_range inside);

#endif
