/* What the files that make a trace share. */
#ifndef PTXKIT_VALUE_WALK_H
#define PTXKIT_VALUE_WALK_H

#include "sem/compute.h"
#include "value/slice.h"

/* One way out of a block. It is waiting to be used if it is newer than its target's entry. */
struct departure {
    struct presence who;
    uint32_t time;
};

struct block_state {
    struct presence who; /* before its last step */
    struct departure taken, onward;
    uint32_t entry_time;
};

struct walk {
    struct tracer *tracer;
    struct pool *pool;
    struct flow *flow;
    struct arena *arena;
    const struct loops *loops;
    struct trace *trace;
    struct slice slice;
    const struct quantity **values;      /* null if not followed */
    const struct quantity *literals[64]; /* recent ones, by a hash */
    struct block_state *blocks;
    struct presence *loop_entries;
    const struct presence *present; /* who is at this step, for visits to share; or null */
    uint32_t clock;
    uint64_t symbols;
    size_t work, budget;
    uint32_t loop_guards; /* how many were decided by what a loop changes */
    /* A trip that is walked only as far as its first wait is cut there. */
    bool cuts_at_barrier, cuts_at_meeting, is_cut;
};

/* operands.c */
const struct decoded *step_decoded(struct walk *walk, const struct step *step);
const struct quantity *anything(struct walk *walk);
const struct quantity *term_quantity(struct walk *walk, const struct step *step,
                                     const struct term *term);
/* Null unless it is an integer, or a scalar register or a symbol with or without an offset. */
const struct quantity *plain_quantity(struct walk *walk, const struct step *step,
                                      const struct operand *operand);
const struct quantity *moved_quantity(struct walk *walk, const struct quantity *from,
                                      int64_t offset, unsigned bits);
const struct quantity *operand_quantity(struct walk *walk, const struct step *step, uint32_t index);

/* special.c */
struct quantity special_quantity(struct walk *walk, const struct step *step,
                                 const struct term *term);

/* evaluate.c */
void evaluate_step(struct walk *walk, const struct step *step, const struct presence *who);
void evaluate_parameters(struct walk *walk);
/* `b` where `chooser` is true, and otherwise `a`. Either may be null, for nothing written. */
const struct quantity *choose_quantity(struct walk *walk, const struct quantity *chooser,
                                       const struct quantity *a, const struct quantity *b,
                                       unsigned bits);

/* One output of a step, and what it is made from. */
struct computation {
    const struct step *step;
    const struct quantity *in[MAX_INPUTS];
    uint32_t count, output;
    uint32_t variant; /* tells apart its output, and the signs on its inputs */
    enum type from;   /* of the first input */
    unsigned bits;    /* of the register written */
    bool
        is_plain; /* one input for each operand, no signs, and one output that fills its register */
};

/* arithmetic.c. False if the step is not one that computes. */
bool compute_step(struct walk *walk, const struct step *step, const struct presence *who);

/* known.c: what sem makes of the known parts of the inputs. False if it cannot. */
bool compute_known(struct walk *walk, const struct computation *at, struct pattern *result);

/* partly_known.c. False unless the result is a sum of multiples of the inputs. */
bool compute_linear(struct walk *walk, const struct computation *at, struct quantity *result);
/* `result` comes as an unknown that varies as the inputs do, and gets whatever else is known. */
void compute_partly_known(struct walk *walk, const struct computation *at, struct quantity *result);

/* predicate.c */
struct quantity predicate_not(struct walk *walk, const struct quantity *predicate);
/* Turns an unknown number into a predicate. */
void make_condition(struct walk *walk, struct quantity *result);
/* For setp and the logic of predicates; `result` comes as for compute_partly_known(). */
void compute_predicate(struct walk *walk, const struct computation *at, struct quantity *result);

/* presence.c */
const struct quantity *guard_quantity(struct walk *walk, const struct step *step);
/* Leaves those for whom a step's guard is `truth`. `others_stop` says what becomes of the rest. */
void narrow(struct walk *walk, struct presence *who, const struct quantity *guard,
            const struct step *step, bool truth, bool others_stop);
void join_presence(struct walk *walk, struct presence *into, const struct presence *other);

/* visit.c */
struct visit *add_visit(struct walk *walk);
void visit_step(struct walk *walk, const struct step *step, struct presence *who);

/* trips.c */
void walk_loop(struct walk *walk, uint32_t loop);

/* walk.c */
enum way_in { FROM_BEFORE, FROM_LOOP };
/* False if nobody comes. Otherwise it also gives the block's phis their values. */
bool enter_block(struct walk *walk, uint32_t block, enum way_in way, struct presence *who);
/* Walks each block of a loop once. Its header has been entered. */
void walk_trip(struct walk *walk, uint32_t loop, const struct presence *at_header);

static inline uint64_t fresh_symbol(struct walk *walk)
{
    return mix(0x5eed, ++walk->symbols);
}

static inline struct quantity *new_quantity(struct walk *walk)
{
    return arena_alloc(walk->arena, sizeof(struct quantity));
}

static inline struct quantity *keep(struct walk *walk, const struct quantity *quantity)
{
    struct quantity *kept = new_quantity(walk);
    *kept = *quantity;
    return kept;
}

static inline const struct quantity *value_quantity(struct walk *walk, uint32_t value)
{
    return walk->values[value] ? walk->values[value] : anything(walk);
}

/* `*use` is that of the step's operands so far, and moves past this one's. */
static inline const struct quantity *next_quantity(struct walk *walk, const struct step *step,
                                                   const struct operand *operand,
                                                   const struct use **use)
{
    if (step->is_plain && operand->kind == OPERAND_NAME && !operand->flags && !operand->selector)
        return value_quantity(walk, (*use)++->value);
    *use += step->is_plain && !operand_is_literal(operand);
    return plain_quantity(walk, step, operand);
}

/* How many bits the value's register has. */
static inline unsigned value_bits(const struct flow *flow, uint32_t value)
{
    uint32_t reg = flow->values.items[value].reg;
    return reg == flow->carry ? 32 : type_bits(flow->function->bindings[reg].type);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): this declares `phi` */
#define EACH_PHI(phi, walk, block)                                                                 \
    for (uint32_t phi = (walk)->slice.first_phi[block]; phi;                                       \
         phi = (walk)->slice.next_phi[phi - (walk)->flow->first_phi])
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
