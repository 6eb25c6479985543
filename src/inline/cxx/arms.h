/* A statement with #if inside it is several statements, one for each way through the arms. */
#ifndef PTXKIT_INLINE_CXX_ARMS_H
#define PTXKIT_INLINE_CXX_ARMS_H

#include "inline/cxx/conditions.h"

enum { MAX_FORKS = 6, NO_ARM = UINT8_MAX };

/* One #if with its arms. Those with the same tests are one fork, and go the same way. */
struct fork {
    const struct lexeme *directive;
    uint8_t arm_count; /* as written; without #else, one more way leads past them all */
    uint8_t way_count, way;
};

/* What one way through the statement came to. */
struct path {
    uint8_t arms[MAX_FORKS];     /* by fork; NO_ARM if it was not reached */
    unsigned compilers;          /* 0 if none can go this way */
    const struct lexeme *closer; /* the statement's last parenthesis, or null if there is none */
    bool has_too_many_forks;
};

struct walk {
    struct host_file *file;
    const struct lexeme *first; /* of the file */
    const struct map *next_arms;
    struct fork forks[MAX_FORKS];
    uint32_t fork_count;
};

/* Maps the place of each #if, #elif and #else among the lexemes to the next of its group. */
void link_arms(const struct lexemes *lexemes, struct map *next_arms);

/* Makes `out` the lexemes within a statement's parentheses, on the way that the forks are set to.
 */
struct path take_path(struct walk *walk, const struct lexeme *opener, struct lexemes *out);

/* Sets the forks to another way. False after the last. */
bool next_path(struct walk *walk);

#endif
