/* A module is a sequence of items, and a function's body a flat array of statements. */
#ifndef PTXKIT_AST_AST_H
#define PTXKIT_AST_AST_H

#include "ast/symbol.h"

struct instruction {
    /* The atom of "ld.global.f32". Where space or a comment came between modifiers it holds one
     * space, because "mul .lo" is not "mul.lo". */
    uint32_t mnemonic;
    struct span mnemonic_span;
    uint32_t operand_count;
    struct operand *operands;
    struct operand *guard;             /* or null */
    const struct signature *signature; /* from check; null if the instruction is wrong */
};

enum statement_kind {
    STATEMENT_INSTRUCTION,
    STATEMENT_LABEL,
    STATEMENT_DECLARATION,
    STATEMENT_DIRECTIVE,
    STATEMENT_OPEN, /* an inner scope; the body's own braces have no statement */
    STATEMENT_CLOSE,
    STATEMENT_BROKEN, /* text skipped after a syntax error */
};

struct label {
    struct name name;
    uint32_t binding; /* from check; every label has one */
};

struct statement {
    enum statement_kind kind;
    struct span span;
    union {
        struct instruction instruction;
        struct label label;
        struct declaration *declaration;
        struct directive *directive;
    };
};

struct function {
    struct name name;
    struct span span, name_span;
    enum linkage linkage;
    bool is_kernel, has_body;
    bool is_local;   /* a prototype inside a body: its item comes before that function's */
    bool has_errors; /* in its syntax or types, so analyses must leave it alone */
    struct attribute *attributes;
    struct prototype prototype;

    /* Unless the module is kept, these are reused once the next function starts. */
    struct statement *statements;
    uint32_t statement_count;
    uint32_t binding_count;         /* with the unused entry 0 */
    const struct binding *bindings; /* from check; parameters and results come first, in order */
};

enum item_kind { ITEM_DIRECTIVE, ITEM_DECLARATION, ITEM_FUNCTION, ITEM_BROKEN };

struct item {
    enum item_kind kind;
    struct span span;
    union {
        struct directive *directive;
        struct declaration *declaration;
        struct function *function;
    };
};

/* Gets each item as soon as it is complete. Put it first in a struct that holds your state.
 * The `struct item` itself is only lent. */
struct item_listener {
    void (*item)(struct item_listener *listener, struct item *item);
};

struct module {
    VECTOR(struct item) items;
};

#endif
