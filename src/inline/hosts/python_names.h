/* Where a Python file gives each name a value. */
#ifndef PTXKIT_INLINE_HOSTS_PYTHON_NAMES_H
#define PTXKIT_INLINE_HOSTS_PYTHON_NAMES_H

#include "inline/statement.h"

enum { MAX_VALUES = 16 };

/* Lines of one indentation. The first is the module. */
struct python_block {
    const struct lexeme *end;
    uint32_t indent;
    uint32_t outer;
    uint32_t scope; /* the block that is the body of its function, its class or the module */
    bool is_class;
};

struct python_binding {
    const struct lexeme *name;
    struct lexeme_range value; /* null unless it is a plain assignment */
    uint32_t block;
    uint32_t previous; /* of that name in that scope, from 1 */
};

struct python_names {
    struct host_file *file;
    const struct lexemes *lexemes;
    VECTOR(struct python_block) blocks;
    VECTOR(struct python_binding) bindings;
    uint32_t *block_of; /* by lexeme */
    struct map latest;  /* from a scope and an atom to a binding, from 1 */
    struct map reads;   /* by the same key */
};

void find_python_names(struct python_names *names);

/* The assignments that may give a name its value where it is read. */
struct reaching {
    const struct python_binding *all[MAX_VALUES];
    uint32_t count; /* 0 if it may come from anything else */
    bool is_read_elsewhere;
};

/* `read` is the name itself, or the f-string that holds it. */
struct reaching find_reaching(struct python_names *names, const struct lexeme *name,
                              const struct lexeme *read);

/* Whether a lexeme stands under an if, a loop or the like within its function. */
bool is_in_inner_block(const struct python_names *names, const struct lexeme *lexeme);

#endif
