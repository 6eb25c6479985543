/* The types of LLVM IR, and how nvptx64 lays them out. */
#ifndef PTXKIT_GEN_LLVM_IR_TYPE_H
#define PTXKIT_GEN_LLVM_IR_TYPE_H

#include "gen/context.h"
#include "isa/types.h"

enum ir_type_kind {
    IR_OPAQUE, /* also a named type that is not defined yet */
    IR_VOID,
    IR_FUNCTION,
    IR_INTEGER,
    IR_REAL,
    IR_POINTER,
    IR_VECTOR,
    IR_ARRAY,
    IR_STRUCT,
};

struct ir_field {
    struct ir_type *type;
    uint64_t offset, first_part;
};

struct ir_type {
    enum ir_type_kind kind;
    uint32_t name; /* equal for equal types; "i8*" has the name "ptr" */
    unsigned bits, depth;
    enum type real;
    enum space space;
    bool is_packed;
    uint64_t count;
    struct ir_type *element; /* also a function's result, and what "i8*" points to */
    struct ir_field *fields;
    uint64_t size, align, part_count; /* from lay_out */
};

/* One scalar of a value, and where it lies in memory. */
struct part {
    uint64_t offset;
    unsigned bits;
    enum type real; /* TYPE_NONE for an integer or a pointer */
};

struct ir_type *integer_type(struct context *context, uint64_t bits);
struct ir_type *real_type(struct context *context, enum type real);
struct ir_type *pointer_type(struct context *context, enum space space, struct ir_type *pointee);
struct ir_type *vector_type(struct context *context, uint64_t count, struct ir_type *element);
struct ir_type *array_type(struct context *context, uint64_t count, struct ir_type *element);
struct ir_type *struct_type(struct context *context, struct ir_field *fields, uint32_t count,
                            bool is_packed);
struct ir_type *sizeless_type(struct context *context, enum ir_type_kind kind, const char *name);

enum space address_space(struct context *context, uint64_t number);

/* Fills in the size, the alignment and the fields' places, and gives the type back. */
struct ir_type *lay_out(struct context *context, struct ir_type *type);

/* What a variable or an alloca gets if it names no alignment. */
uint64_t preferred_align(struct context *context, struct ir_type *type);

/* The scalars of a value of the type, in order. There are part_count of them. */
const struct part *parts_of(struct context *context, struct ir_type *type);

/* One member of a vector, an array or a struct. */
struct ir_field member_of(struct context *context, struct ir_type *type, uint64_t index);

/* Refuses a type whose elements do not start at whole bytes. */
void require_addressable(struct context *context, struct ir_type *type);

void require_type(struct context *context, const struct ir_type *found,
                  const struct ir_type *expected);

static inline struct ir_type *lane_type(struct ir_type *type)
{
    return type->kind == IR_VECTOR ? type->element : type;
}

static inline uint32_t lane_count(const struct ir_type *type)
{
    return type->kind == IR_VECTOR ? (uint32_t)type->count : 1;
}

/* `lane`, or a vector of it as long as `shape`. */
struct ir_type *shaped_like(struct context *context, const struct ir_type *shape,
                            struct ir_type *lane);

#endif
