/* The symbol table. It is indexed by a name's stem, so finding %r123 takes no hashing. */
#ifndef PTXKIT_CHECK_NAMES_SCOPE_H
#define PTXKIT_CHECK_NAMES_SCOPE_H

#include "ast/symbol.h"
#include "base/map.h"

enum { DEPTH_MODULE, DEPTH_FUNCTION };

/* A symbol with what only the checker knows of it. */
struct entry {
    struct symbol symbol;
    bool is_range;
    bool is_defined, is_used;
    enum linkage linkage; /* of a function, as first declared */
    uint32_t range;
    uint32_t depth;
    uint32_t place;         /* in `visible`, from 1 */
    uint32_t lowest;        /* the least index among this scope's variables of the same stem */
    struct entry *shadowed; /* what had this name before */
    struct entry *sibling;  /* the numbered name of the same stem that came before */

    uint32_t bound_in; /* the serial of the function that `binding` belongs to */
    uint32_t binding;
    uint32_t *members; /* the binding of each member of a range, or null if they are in a map */
    uint32_t node;     /* a function's or a shared variable's place in the use graph, from 1 */
    uint64_t length;   /* of an array's first dimension, perhaps from its initializer; or 0 */
    const struct word *alias; /* the other name, if .alias defines this function */
    const struct function
        *first_callee; /* of an array's initializer, or of a list of like targets */
};

struct stem {
    struct entry *plain;    /* x */
    struct entry *range;    /* x<4> */
    struct entry *numbered; /* x7: the latest one; the maps find them all */
    bool is_numbered_in_module;
};

struct scopes {
    struct job *job;
    struct names *names;
    VECTOR(struct stem) stems; /* by atom */
    VECTOR(struct entry *) visible;
    /* From a name to its place. The function's names are apart, so that their map stays small. */
    struct map module_numbered, function_numbered;
    uint32_t depth;
};

void scopes_init(struct scopes *scopes, struct job *job, struct names *names);

/* Makes `stems` cover every atom that exists now. */
void scopes_cover_atoms(struct scopes *scopes);

void scope_open(struct scopes *scopes);
void scope_close(struct scopes *scopes);

/* What the name means here, or null. A range stands for each of its members. */
struct entry *scope_find(struct scopes *scopes, struct name name);

/* The entry of the innermost scope that this one cannot stand beside, or null. */
struct entry *scope_conflict(struct scopes *scopes, const struct entry *entry);

void scope_add(struct scopes *scopes, struct entry *entry);

/* The range whose member this name would be: %x01 counts as %x1. 0 if it has no number. */
uint32_t range_stem_of_member(struct scopes *scopes, struct name name);

static inline struct entry *entry_of(const struct symbol *symbol)
{
    return (struct entry *)symbol;
}

#endif
