/* Names that one statement declares and leaves in scope for others. Which statements end up in one
 * function is the inliner's choice, so any statement of the file may use them. */
#ifndef PTXKIT_INLINE_SHARED_NAMES_H
#define PTXKIT_INLINE_SHARED_NAMES_H

#include "inline/fragment.h"

struct shared_name {
    uint64_t key;
    uint32_t owner;          /* the statement's place in the file */
    const char *declaration; /* of a register, in PTX; otherwise null */
    struct span span;        /* in the host file */
};

struct shared_names {
    struct unit *unit;
    VECTOR(struct shared_name) all; /* in the file's order */
    struct map nearest;             /* from a key to its place in `all`, from 1 */
    uint32_t statement, passed;     /* the one at hand, and how many of `all` come before it */
};

/* Adds what the statement at hand leaves in scope. */
void collect_shared_names(struct shared_names *shared, struct unit *ptx,
                          const struct mapped_text *fragment, const struct function *function);

/* After all are collected, call this for each statement in order. */
void move_to_statement(struct shared_names *shared, uint32_t statement);

/* Another statement's declaration: the latest before this one, or else the first. May be null. */
const struct shared_name *find_shared_name(struct shared_names *shared, const char *text,
                                           size_t length);

static inline bool leaves_names_in_scope(const struct shared_names *shared)
{
    return shared->passed < shared->all.count &&
           shared->all.items[shared->passed].owner == shared->statement;
}

#endif
