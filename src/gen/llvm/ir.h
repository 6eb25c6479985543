/* LLVM IR as it was read. Names are atoms, which lowering resolves. */
#ifndef PTXKIT_GEN_LLVM_IR_H
#define PTXKIT_GEN_LLVM_IR_H

#include "base/map.h"
#include "gen/llvm/ir_type.h"
#include "gen/operation.h"

/* The attributes and flags that matter. The others only promise or permit something. */
enum ir_flag {
    IR_ZEROEXT = 1 << 0,
    IR_SIGNEXT = 1 << 1,
    IR_NOALIAS = 1 << 2,
    IR_READONLY = 1 << 3,
    IR_BYVAL = 1 << 4,
    IR_APPROXIMATE = 1 << 5,
    IR_VOLATILE = 1 << 6,
    IR_ATOMIC = 1 << 7,
    IR_ACQUIRE = 1 << 8,
    IR_RELEASE = 1 << 9,
    IR_SEQUENTIAL = 1 << 10,
    IR_KERNEL = 1 << 11,
    IR_INTERNAL = 1 << 12,
    IR_WEAK = 1 << 13,
    IR_CONSTANT = 1 << 14,
    IR_BUNDLES = 1 << 15,
    IR_COMMON = 1 << 16,
    IR_APPENDING = 1 << 17,
};

/* "key"="value", or a reference to a group of them, whose key is "#0". */
struct ir_setting {
    uint32_t key, value;
    struct span span;
    struct ir_setting *next;
};

struct ir_attributes {
    unsigned flags;
    enum space space;
    uint32_t scope; /* the atom in syncscope, or 0 */
    uint64_t align; /* 0: not given */
    struct ir_type *byval;
    struct ir_setting *settings;
};

enum ir_value_kind {
    IR_LOCAL,      /* name; a label has no type */
    IR_GLOBAL,     /* name */
    IR_NUMBER,     /* bits: an integer in two's complement, low word first */
    IR_FLOAT,      /* bits[0], in the format of the type that bits[1] gives */
    IR_ZERO,       /* null, zeroinitializer */
    IR_UNDEFINED,  /* undef, poison */
    IR_AGGREGATE,  /* list */
    IR_SPLAT,      /* list of one */
    IR_STRING,     /* name */
    IR_EXPRESSION, /* expression */
    IR_NODE,       /* name: !0 */
    IR_TUPLE,      /* list: !{...} */
};

struct ir_list {
    struct ir_value *items;
    uint32_t count;
};

struct ir_value {
    enum ir_value_kind kind;
    struct span span;
    struct ir_type *type;
    const struct ir_attributes *attributes; /* of a parameter or an argument */
    union {
        uint32_t name;
        uint64_t bits[2];
        struct ir_list list;
        const struct ir_instruction *expression;
    };
};

/* The operands are in the order of the text. */
enum ir_opcode {
    IR_ARITHMETIC,
    IR_CAST,
    IR_ICMP,
    IR_FCMP,
    IR_SELECT,
    IR_FREEZE,
    IR_PHI,
    IR_CALL,
    IR_ALLOCA,
    IR_LOAD,
    IR_STORE,
    IR_GETELEMENTPTR,
    IR_ATOMICRMW,
    IR_CMPXCHG,
    IR_FENCE,
    IR_EXTRACTELEMENT,
    IR_INSERTELEMENT,
    IR_SHUFFLEVECTOR,
    IR_EXTRACTVALUE,
    IR_INSERTVALUE,
    /* The rest end a block. */
    IR_BR,
    IR_SWITCH,
    IR_RET,
    IR_UNREACHABLE,
};

struct ir_instruction {
    enum ir_opcode opcode;
    enum operation operation;
    unsigned comparison;
    const char *spelling; /* of the opcode */
    struct span span;
    uint32_t result;      /* a name, or 0 */
    struct ir_type *type; /* what is cast to, loaded, indexed, allocated or returned */
    struct ir_attributes attributes;
    struct ir_list operands;
};

struct ir_block {
    uint32_t name;
    struct span span;
    uint32_t first, count; /* among the function's instructions; the last one ends the block */
};

/* A function or a variable. */
struct ir_global {
    uint32_t name;
    struct span span;
    bool is_function, is_defined;
    struct ir_type *type; /* of the variable, or of the result */
    struct ir_attributes attributes, result_attributes;
    struct ir_value initializer;
    struct ir_list parameters;
    const struct ir_instruction *instructions;
    const struct ir_block *blocks;
    uint32_t instruction_count, block_count;
};

struct ir_module {
    VECTOR(struct ir_global) globals;
    VECTOR(struct ir_attributes) groups;
    VECTOR(struct ir_value) nodes;
    struct map global_index, group_index, node_index; /* from a name to its place, plus 1 */
};

/* Reads the unit's source. The first error leaves through the context. */
struct ir_module *read_llvm(struct context *context);

/* The bits of a floating-point literal in the format of its type. */
uint64_t ir_float_bits(struct context *context, const struct ir_value *value);

#endif
