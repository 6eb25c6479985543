/* What names refer to. check makes these; later layers read them. */
#ifndef PTXKIT_AST_SYMBOL_H
#define PTXKIT_AST_SYMBOL_H

#include "ast/directive.h"
#include "isa/special.h"

enum __attribute__((packed)) symbol_kind {
    SYMBOL_UNKNOWN,  /* undeclared, and already reported */
    SYMBOL_REGISTER, /* in .reg, parameters and results included */
    SYMBOL_SPECIAL,  /* %tid */
    SYMBOL_VARIABLE, /* in any other space */
    SYMBOL_FUNCTION,
    SYMBOL_LABEL,
    SYMBOL_BRANCH_TARGETS,
    SYMBOL_CALL_TARGETS,
    SYMBOL_PROTOTYPE,
};

enum __attribute__((packed)) symbol_origin {
    ORIGIN_BUILTIN,
    ORIGIN_MODULE,
    ORIGIN_PARAMETER,
    ORIGIN_RESULT,
    ORIGIN_BODY,
};

/* A symbol of the module lasts as long as the unit; any other, as long as its function's body. */
struct symbol {
    enum symbol_kind kind;
    enum symbol_origin origin;
    enum type type;
    enum space space;
    uint8_t vector;
    enum special special;
    enum spread spread;
    bool reads_narrow; /* a special register that mov also reads at its old, smaller width */
    struct name name;
    struct span span;
    uint64_t size;                         /* of a variable, in bytes; 0 if unknown */
    uint64_t align;                        /* as declared, or else natural */
    const struct declaration *declaration; /* a register or a variable has these two */
    const struct variable *variable;
    const struct function *function;   /* its definition if one was seen; the body may be gone */
    const struct directive *directive; /* a target list or a prototype */
    uint32_t statement;                /* a label's place in the body */
};

/* One distinct thing that a function names: each used member of %r<N> has its own. They are
 * numbered from 1 in order of first use, so analyses can index arrays by them. The symbol's
 * hot fields are repeated here. */
struct binding {
    const struct symbol *symbol; /* null if unknown */
    uint32_t member;             /* 5 for %r5 of %r<8> and for %pm5, otherwise NO_INDEX */
    enum symbol_kind kind;
    enum type type;
    enum space space;
    uint8_t vector;
};

#endif
