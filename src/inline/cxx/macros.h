/* The macros that a file has defined so far, and their expansion. */
#ifndef PTXKIT_INLINE_CXX_MACROS_H
#define PTXKIT_INLINE_CXX_MACROS_H

#include "inline/cxx/cxx.h"

enum { MAX_DEFINITIONS = 4 };

struct definition {
    struct lexeme_range parameters; /* null for a macro without parentheses */
    struct lexeme_range body;
    unsigned compilers;  /* that may see it, by the #if around it */
    bool is_conditional; /* there is such an #if */
};

/* What a name may stand for. A file can hold several, under conditions that we cannot evaluate. */
struct definitions {
    struct definition all[MAX_DEFINITIONS];
    uint32_t count;      /* may pass the limit, which makes the name unreadable */
    unsigned attributes; /* the finder's: what the words of the bodies say of a function */
    bool holds_asm;      /* directly, or through another macro */
    bool is_expanding;
};

struct dictionary {
    struct host_file *file;
    struct map macros, strings; /* from an atom to its place in `entries`, from 1 */
    struct map parameters;      /* of the macro being defined */
    VECTOR(struct definitions) entries;
};

/* Null if the name is not in that table. */
struct definitions *look_up(struct dictionary *dictionary, const struct map *table,
                            const struct lexeme *name);
struct definitions *define(struct dictionary *dictionary, struct map *table,
                           const struct lexeme *name, struct definition definition);

/* Which of several definitions a reading takes. */
struct choice {
    uint32_t taken;
    uint32_t count;       /* grows to the most that a name has had */
    bool is_for_asm_only; /* other macros with several definitions wait for the statement's turn */
};

const struct definition *choose_definition(const struct definitions *definitions,
                                           struct choice *choice);

/* Makes `out` the expansion, with margins. False if that passes a limit. The caller frees `out`. */
bool expand_macros(struct dictionary *dictionary, struct lexeme_range range, struct choice *choice,
                   struct lexemes *out);

#endif
