/* From LLVM IR to the builder. Blocks are lowered after their dominators, so a value is simply the
 * scalars that its instruction gave, and only a phi needs registers of its own. */
#ifndef PTXKIT_GEN_LOWER_LOWER_H
#define PTXKIT_GEN_LOWER_LOWER_H

#include "flow/graph.h"
#include "gen/build/parameter.h"
#include "gen/llvm/ir.h"

struct value {
    struct ir_type *type;          /* null until it is lowered */
    const struct scalar *parts;    /* null for a pointer that has only an address */
    const struct address *address; /* or null */
};

/* What a local name stands for. */
struct slot {
    bool is_label;
    uint32_t block; /* that it names, or that defines it */
    uint32_t uses;
    const struct ir_instruction *definition, *user; /* the last user */
    struct value value;
};

struct block {
    uint32_t label;
    uint32_t rank; /* its place in the order, from 1; 0 if it is unreachable */
};

enum launch_bound { BOUND_MAXNTID, BOUND_REQNTID, BOUND_MINCTASM, BOUND_MAXNREG, BOUND_COUNT };

struct global {
    const struct ir_global *ir;
    struct name name;
    enum space space;
    bool is_kernel, allows_approximation;
    bool is_declared, is_in_progress;
    const struct global *zeroed_by; /* the last kernel that cleared this .shared variable */
    uint64_t bounds[BOUND_COUNT][3];
};

struct lowering {
    struct context *context;
    struct builder *b;
    const struct ir_module *module;
    struct global *globals;

    /* The function being lowered. */
    struct global *function;
    struct parameter result;
    struct map slot_index;
    struct map incoming;   /* from a phi's slot and a block's name to the operand, plus 1 */
    struct map phi_blocks; /* from a phi's register to its block */
    VECTOR(struct slot) slots;
    struct block *blocks;
    struct dominators dominators;
    uint32_t *order, order_count; /* the reachable blocks in reverse postorder */
    uint32_t block;
};

/* value.c */
struct slot *slot_of(struct lowering *l, const struct ir_value *name);
struct global *global_of(struct lowering *l, const struct ir_value *name);
struct value value_of(struct lowering *l, const struct ir_value *operand);
const struct scalar *scalars_of(struct lowering *l, const struct ir_value *operand);
struct scalar integer_of(struct lowering *l, const struct ir_value *operand);
struct address address_of(struct lowering *l, const struct ir_value *operand);
struct value pointer_value(struct lowering *l, struct ir_type *type, struct address address);
struct scalar *new_parts(struct lowering *l, struct ir_type *type);
void require_kind(struct lowering *l, const struct ir_value *operand, enum ir_type_kind kind);
void require_lanes(struct lowering *l, const struct ir_value *operand, enum ir_type_kind kind);
void require_operand(struct lowering *l, const struct ir_value *operand,
                     const struct ir_type *type);

/* How many members a constant aggregate has, after checking it against its type. */
uint64_t count_members(struct lowering *l, const struct ir_value *constant);
struct ir_value constant_member(struct lowering *l, const struct ir_value *constant,
                                uint64_t index);

/* instruction.c: any but a phi or a terminator */
struct value lower_instruction(struct lowering *l, const struct ir_instruction *instruction);

/* cast.c */
struct value lower_cast(struct lowering *l, const struct ir_instruction *cast);

/* memory.c */
struct value lower_alloca(struct lowering *l, const struct ir_instruction *alloca);
struct value lower_load(struct lowering *l, const struct ir_instruction *load);
void lower_store(struct lowering *l, const struct ir_instruction *store);
struct value lower_indexing(struct lowering *l, const struct ir_instruction *indexing);
struct address apply_indices(struct lowering *l, const struct ir_instruction *indexing,
                             struct address address);
uint64_t align_or_natural(struct lowering *l, const struct ir_instruction *instruction,
                          struct ir_type *type);
struct address new_local(struct lowering *l, uint64_t size, uint64_t align);

/* atomic.c */
struct value lower_atomic(struct lowering *l, const struct ir_instruction *atomic);
void lower_fence(struct lowering *l, const struct ir_instruction *fence);

/* Emits what must come before an atomic access, and gives its modifiers. `possible` says whether
 * such an access can acquire, release or both. */
const char *begin_atomic(struct lowering *l, const struct ir_instruction *instruction,
                         struct ir_type *type, unsigned possible);

/* intrinsic.c */
struct value lower_intrinsic(struct lowering *l, const struct ir_instruction *ir);

/* reflect.c */
bool is_reflection(struct lowering *l, const struct ir_value *callee);
struct value lower_reflection(struct lowering *l, const struct ir_instruction *call);

/* graph.c */
void order_blocks(struct lowering *l);
uint32_t block_named(struct lowering *l, const struct ir_value *label);

/* control.c */
void lower_blocks(struct lowering *l);

/* function.c */
void lower_function(struct lowering *l, struct global *function);
struct value lower_call(struct lowering *l, const struct ir_instruction *call);
void lower_return(struct lowering *l, const struct ir_instruction *ret);

/* variable.c */
void declare_variable(struct lowering *l, struct global *variable);
bool needs_zeroing(const struct global *variable);
uint64_t alignment_of(struct lowering *l, const struct global *variable);

/* annotation.c */
void read_annotations(struct lowering *l);
void read_settings(struct lowering *l, struct global *function);
void check_call_settings(struct lowering *l, const struct ir_instruction *call);
bool is_grid_constant(struct lowering *l, const struct ir_value *parameter);
uint64_t module_flag(struct lowering *l, const char *key); /* 0 if it is not set */
struct directive *launch_directives(struct lowering *l, const struct global *kernel);

/* module.c. It refuses a name that other modules would see and PTX cannot spell. */
enum linkage linkage_of(struct lowering *l, const struct global *global);

#endif
