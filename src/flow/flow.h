/* One function as a control-flow graph in static single assignment form. Every analysis reads this.
 *
 * Instructions are `steps`, grouped into `blocks`. Each write of a register makes a `value`, and
 * each read is a `use` of exactly one value. All four are numbered, so an analysis keeps what it
 * learns in plain arrays from flow->arena.
 *
 * A `reg` is the binding of whatever holds values: a register, the carry flag (flow->carry), or a
 * .param variable that is a result of this function or is declared in its body for a call. */
#ifndef PTXKIT_FLOW_FLOW_H
#define PTXKIT_FLOW_FLOW_H

#include "ast/ast.h"
#include "flow/graph.h"

/* Steps are in source order. Where control can run off the end of the body there is one more: a
 * `ret` at the closing brace. */
struct step {
    const struct instruction *instruction;
    const struct signature *signature; /* the instruction's, here so that a search is quick */
    uint32_t block;
    uint32_t first_use;   /* up to the next step's; the guard, if there is one, comes first */
    uint32_t first_write; /* its values of kind VALUE_WRITE */
    unsigned write_count : 31;
    /* It has no guard, writes at most its first operand, and each other is a literal or one use of
     * a scalar register. */
    bool is_plain : 1;
};

/* Blocks are in source order too. The first and the last, entry and exit, are empty; no other is.
 * A guard on anything but a branch or a stop does not end a block. */
struct block {
    uint32_t first_step, end_step;
};

enum { ENTRY_BLOCK = 0 };

struct use {
    const struct operand *operand; /* null for the carry flag, and for the results that ret reads */
    uint32_t reg;
    uint32_t value;
};

enum __attribute__((packed)) value_kind {
    VALUE_UNSET,     /* nothing was written; only the value UNSET */
    VALUE_UNKNOWN,   /* in unreachable code, or past the limit on work; only the value UNKNOWN */
    VALUE_PARAMETER, /* what a .reg parameter holds on entry */
    VALUE_WRITE,     /* what a step computes, if it runs. A call writes (spoils) the carry flag. */
    /* The rest merge their inputs. */
    VALUE_GUARDED, /* after a guarded write: the write, then what the register held before */
    VALUE_PARTIAL, /* likewise, after an unguarded write to part of a vector or .param variable */
    VALUE_PHI,     /* on entering a block: one input for each predecessor, in their order */
};

enum { UNSET = 0, UNKNOWN = 1 };

struct value {
    const struct operand *operand; /* the destination; null for the carry flag and without a step */
    enum value_kind kind;
    uint32_t reg, block;
    uint32_t step;        /* NO_INDEX for a phi or a parameter */
    uint32_t first_input; /* see value_inputs() */
    uint32_t earlier;     /* see struct track */
};

/* A literal, or an address with a base and an offset of more than 32 bits. */
struct constant {
    const struct operand *operand;
    uint32_t step;
};

enum __attribute__((packed)) holding { HOLDS_NOTHING, HOLDS_SCALAR, HOLDS_VECTOR, HOLDS_PARAM };

/* What is known of one binding. */
struct track {
    /* Its last definition in source order, or 0. Their `earlier` fields chain all the others. A
     * definition is a parameter, or what a step leaves in the register. */
    uint32_t last;
    uint32_t block;   /* of a label */
    uint32_t exposed; /* private to the builder */
    enum holding holding;
    bool is_read;
};

/* A read with no write before it in its block. Private to the builder. */
struct exposed_read {
    uint32_t reg, block;
    uint32_t slot; /* in uses, or in inputs */
    uint32_t next;
    bool is_input;
};

/* Start one with flow_new(), and use it for one function after another. */
struct flow {
    struct job *job;
    struct arena arena; /* emptied for each function */
    const struct function *function;

    VECTOR(struct step) steps; /* one more, past the count, ends the last step's uses */
    VECTOR(struct block) blocks;
    VECTOR(struct use) uses;
    VECTOR(struct value) values;
    VECTOR(uint32_t) inputs;
    VECTOR(struct constant) constants;
    VECTOR(const struct operand *) specials; /* that name a special register */
    /* In source order: the steps that do more than compute in each lane, and those that compute
     * with predicates. */
    VECTOR(uint32_t) machine_steps, predicate_steps;
    VECTOR(struct track) tracks; /* by reg */
    uint32_t carry, exit_block;
    uint32_t first_phi; /* phis are the last values */

    /* No edge is there twice. ret, exit, trap and a call that cannot return go to the exit block.
     */
    struct graph graph;
    struct dominators dominators;

    /* These let a rule skip a function that has nothing for it. */
    uint16_t effects; /* of all steps, as in a signature */
    bool has_action[ACTION_COUNT];
    bool has_back_edge; /* in the order of the text; without one there is no loop */
    bool reads_unset;   /* UNSET is some use's value or some value's input */

    /* Private. */
    VECTOR(struct edge) edges;
    VECTOR(struct exposed_read) exposed;
    struct lists users;
    const struct loops *loops;
};

struct flow *flow_new(struct job *job);

/* The function must have a body and no errors. False if its jump tables make a graph too large to
 * analyse in linear time. */
bool flow_build(struct flow *flow, const struct function *function);

/* How much work an analysis that could be quadratic may do on this function before it gives up. */
static inline size_t flow_budget(const struct flow *flow)
{
    return 65536 + 8 * ((size_t)flow->function->statement_count + flow->uses.count);
}

static inline bool block_is_reachable(const struct flow *flow, uint32_t block)
{
    return flow->dominators.rank[block] != NO_INDEX;
}

/* Whether the edge closes a loop. */
static inline bool edge_goes_back(const struct flow *flow, uint32_t from, uint32_t to)
{
    return flow->dominators.rank[from] >= flow->dominators.rank[to];
}

/* The branch or stop that ends the block, or null if it just runs into the next. */
const struct step *block_terminator(const struct flow *flow, uint32_t block);

/* That step if a guard decides whether this edge is taken, or else null. `taken` is set to whether
 * the step runs on the edge. */
const struct step *edge_guard(const struct flow *flow, uint32_t from, uint32_t to, bool *taken);

/* Whether every path to step `below` passes step `above` first. */
static inline bool step_dominates(const struct flow *flow, uint32_t above, uint32_t below)
{
    uint32_t first = flow->steps.items[above].block, second = flow->steps.items[below].block;
    return first == second ? above < below : dominates(&flow->dominators, first, second);
}

static inline struct span step_span(const struct step *step)
{
    const char *inside = (const char *)step->instruction;
    return ((const struct statement *)(inside - offsetof(struct statement, instruction)))->span;
}

/* It seldom has to fetch the instruction. */
static inline bool step_has_guard(const struct step *step)
{
    return !step->is_plain && step->instruction->guard;
}

static inline const struct use *step_uses(const struct flow *flow, const struct step *step)
{
    return flow->uses.items + step->first_use;
}

static inline uint32_t step_use_count(const struct step *step)
{
    return step[1].first_use - step->first_use;
}

/* The value in the register that an operand of this step names (the base, for an address), or
 * UNKNOWN if it names none. It searches the step's uses. */
static inline uint32_t value_read(const struct flow *flow, const struct step *step,
                                  const struct operand *operand)
{
    for (uint32_t i = step->first_use; i < step[1].first_use; i++)
        if (flow->uses.items[i].operand == operand)
            return flow->uses.items[i].value;
    return UNKNOWN;
}

/* Empty unless the value is a merge. The input from an unreachable predecessor is the phi itself.
 */
static inline struct list value_inputs(const struct flow *flow, const struct value *value)
{
    uint32_t count = value->kind < VALUE_GUARDED ? 0 : 2;
    if (value->kind == VALUE_PHI)
        count = list_at(flow->graph.predecessors, value->block).count;
    return (struct list){flow->inputs.items + value->first_input, count};
}

static inline const struct operand *callee_operand(const struct instruction *call)
{
    return &call->operands[call->operands[0].kind == OPERAND_LIST];
}

/* The function that a step calls by name, or null. */
const struct symbol *step_callee(const struct flow *flow, const struct step *step);

/* The spelling of a binding's name, for messages. */
const char *binding_text(struct names *names, const struct binding *binding);

#endif
