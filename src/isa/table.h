/* The compiled instruction table. Rows refer to each other by index rather than by pointer, so
 * that loading the program relocates nothing. Index 0 of table_expressions means "none". */
#ifndef PTXKIT_ISA_TABLE_H
#define PTXKIT_ISA_TABLE_H

#include "isa/operand_spec.h"
#include "isa/target.h"

enum { MAX_SLOTS = 24, MAX_ORDER_CLASSES = 32, MAX_OPERANDS = 16 };

struct rows {
    uint16_t first, count;
};

enum __attribute__((packed)) expression_kind {
    EXPR_NONE,
    EXPR_NUMBER, /* value */
    EXPR_WORD,   /* value: a modifier */
    EXPR_LIST,   /* operands: first and count in table_lists */
    EXPR_SLOT,   /* value: the number of its name */
    EXPR_OPCODE, /* value */
    EXPR_CUDA,
    EXPR_PTX,
    EXPR_SM,
    EXPR_ON, /* value: a set of targets */
    EXPR_CHOICE,
    EXPR_OR,
    EXPR_AND,
    EXPR_NOT,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_BITS,
    EXPR_WIDE,
    EXPR_UNTYPED,
    EXPR_M,
    EXPR_N,
    EXPR_K,
    EXPR_MIN,
    EXPR_MAX,
};

struct expression {
    enum expression_kind operation;
    bool uses_platform;
    uint16_t operands[3];
    int64_t value;
};

struct slot {
    struct rows words; /* in table_lists */
    uint8_t name;      /* 0 for none */
    bool optional, glued;
};

struct operand_rule {
    enum spec_kind kind;
    enum access access;
    enum role role;
    bool optional; /* of a pair's second item: the pair may be its first item alone */
    uint32_t traits;
    uint16_t type, count, step, condition; /* expressions; an address's type is its space */
    uint16_t size, align, base_bits;       /* expressions, of an address */
    struct rows ranges;                    /* in table_lists: expressions, low and high in turn */
    struct rows items;
};

enum __attribute__((packed)) clause_kind {
    CLAUSE_OPERANDS,
    CLAUSE_NEEDS,
    CLAUSE_REQUIRE,
    CLAUSE_FORBID,
    CLAUSE_EFFECTS,
    CLAUSE_CHECK,
    CLAUSE_DIALECT,
    CLAUSE_IGNORES,
    CLAUSE_DOES,
    CLAUSE_ACCIDENT,
};

struct clause {
    enum clause_kind kind;
    uint16_t condition;
    uint16_t value;       /* an expression, a set of effects or a named check */
    struct rows operands; /* or in table_lists: ignored modifiers, or an action for each opcode */
    uint32_t text;
    struct gate gate;
};

enum clause_scope { SCOPE_FORM, SCOPE_GROUP, SCOPE_TABLE, SCOPE_COUNT };

struct form {
    uint16_t opcode;
    uint8_t position; /* of the opcode among those of its pattern */
    uint32_t summary;
    struct rows slots;
    struct rows clauses[SCOPE_COUNT];
};

struct modifier_info {
    uint32_t text;
    uint8_t order_class; /* 0 if it may stand anywhere */
    bool repeatable;
};

struct opcode_info {
    uint32_t text;
    struct rows forms;
};

extern const char table_text[]; /* offset 0 is the empty string */
extern const uint16_t table_lists[];
extern const struct expression table_expressions[];
extern const struct slot table_slots[];
extern const uint32_t table_slot_names[];
extern const struct operand_rule table_operands[];
extern const struct clause table_clauses[];
extern const struct form table_forms[];
extern const struct modifier_info table_modifiers[]; /* the types, then the rest by name */
extern const struct opcode_info table_opcodes[];     /* by name */

#endif
