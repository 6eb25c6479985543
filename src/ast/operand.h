/* Operands. Constant expressions are already folded. */
#ifndef PTXKIT_AST_OPERAND_H
#define PTXKIT_AST_OPERAND_H

#include "base/names.h"
#include "base/source.h"
#include "isa/signature.h"

enum __attribute__((packed)) operand_kind {
    OPERAND_NAME,    /* %r1, !%p, %tid.x, label:  name, selector */
    OPERAND_OFFSET,  /* table+4:                  name, offset */
    OPERAND_ADDRESS, /* [%rd1+4], [4]:            name or none, offset */
    OPERAND_INTEGER, /*                           bits */
    OPERAND_F32,     /* 0f3F800000:               bits */
    OPERAND_F64,     /* 1.0, 0d3FF0000000000000:  bits */
    OPERAND_SINK,    /* _ */
    /* The rest have count and items. */
    OPERAND_VECTOR,  /* {a, b} */
    OPERAND_PAIR,    /* a|b */
    OPERAND_TUPLE,   /* [a, {x, y}] */
    OPERAND_LIST,    /* (a, b) in a call */
    OPERAND_ELEMENT, /* table[%r1+4]: the name, then a name, an offset or an integer */
};

enum operand_flag {
    OPERAND_NOT = 1,        /* !%p */
    OPERAND_NEGATED = 2,    /* -%r1 */
    OPERAND_UNSIGNED = 4,   /* an integer of type .u64 rather than .s64 */
    OPERAND_UNIFIED = 8,    /* [a].unified */
    OPERAND_HEX_FLOAT = 16, /* written as 0f or 0d */
    OPERAND_SUM = 32,       /* an address written with a +, even if only +0 */
};

struct operand {
    enum operand_kind kind;
    uint8_t flags;
    /* check fills in these three. `access` is what happens to the named register, so the base of
     * an address is read; what happens to the memory is in the operand_spec. */
    enum access access;
    enum type type;   /* the type that the instruction gives it */
    uint32_t binding; /* an index into the function's bindings; 0 for none */
    struct span span;
    union {
        struct name name;
        uint32_t count;
    };
    union {
        uint32_t selector; /* the atom of ".x" or ".b3210", or 0 */
        int64_t offset;
        uint64_t bits;
        struct operand *items;
    };
};

static inline bool operand_has_name(const struct operand *operand)
{
    return operand->kind <= OPERAND_ADDRESS && operand->name.stem;
}

static inline bool operand_is_literal(const struct operand *operand)
{
    return operand->kind >= OPERAND_INTEGER && operand->kind <= OPERAND_F64;
}

static inline bool operand_has_items(const struct operand *operand)
{
    return operand->kind >= OPERAND_VECTOR;
}

#endif
