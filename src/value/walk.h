/* What the files that make a trace share. */
#ifndef PTXKIT_VALUE_WALK_H
#define PTXKIT_VALUE_WALK_H

#include "flow/loops.h"
#include "flow/solve.h"
#include "value/trace.h"

struct tracer {
    const struct names *names;
    struct pool *pool;
    struct map quiet; /* by a function's name */
    /* From a function's name to twice the space of its result, plus one if that is generic. */
    struct map results;
    VECTOR(struct visit) visits;
};

enum duty { DUTY_EVALUATE = 1, DUTY_VISIT = 2, DUTY_GUARD = 4 };

/* From less to more: the most that a loop's visits do. */
enum __attribute__((packed)) loop_content {
    CONTENT_NONE,
    CONTENT_MEETING,
    CONTENT_VARIABLE,
    CONTENT_BARRIER,
    CONTENT_MBARRIER,
};

/* The part of a function that the visits depend on. */
struct slice {
    uint8_t *duties;                /* by step */
    bool *is_wanted;                /* by value */
    bool *is_busy;                  /* by block: some step has a duty */
    uint32_t *first_phi, *next_phi; /* a list for each block, by value - flow->first_phi */
    enum loop_content *contents;    /* by loop */
    struct control control;
    uint32_t visit_count;
    bool has_blind_write, is_quiet;
};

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
    const struct quantity **values;  /* null if not followed */
    const struct decoded **decodeds; /* by step, on demand */
    struct block_state *blocks;
    struct presence *loop_entries;
    uint32_t clock;
    uint64_t symbols;
    size_t work, budget;
};

/* slice.c. Unless there is a visit, only the last three fields are set. */
void find_slice(struct walk *walk, const struct trace_wishes *wishes);

/* Whether the value of an argument with this role is worked out for a visit. */
bool is_followed_role(enum role role);

/* lineage.c: a quick guess, from the text alone, at what an address is made of. */
struct lineage {
    uint32_t root; /* the binding of a variable or a parameter, or 0 */
    bool is_known : 1;
    bool is_passed : 1;
    bool has_space : 1; /* it is or may be the address of a variable */
    uint8_t zeros;      /* low bits that the scales of its indexes clear */
};

/* `memo` has an entry for each value, and starts as zeros. */
struct lineage lineage_of(const struct flow *flow, struct lineage *memo, uint32_t value);

/* evaluate.c */
const struct decoded *step_decoded(struct walk *walk, const struct step *step);
const struct quantity *value_quantity(struct walk *walk, uint32_t value);
const struct quantity *term_quantity(struct walk *walk, const struct step *step,
                                     const struct term *term);
void evaluate_step(struct walk *walk, const struct step *step, const struct presence *who);
void evaluate_parameters(struct walk *walk);

/* The value that `chooser` picks: `b` where it is true. Either may be null, for nothing written. */
const struct quantity *choose_quantity(struct walk *walk, const struct quantity *chooser,
                                       const struct quantity *a, const struct quantity *b,
                                       unsigned bits);

/* special.c */
struct quantity special_quantity(struct walk *walk, const struct step *step,
                                 const struct term *term);

/* known.c: what sem computes from the known parts of the inputs. False if it cannot. */
bool compute_known(struct walk *walk, const struct decoded *decoded,
                   const struct quantity *const *inputs, uint32_t output, unsigned bits,
                   struct pattern *result);

/* partly_known.c: the result of an integer operation with an unknown input, if anything can be
 * said of it. `result` comes as an unknown that varies as the inputs do. */
void compute_partly_known(struct walk *walk, const struct decoded *decoded,
                          const struct quantity *const *inputs, struct quantity *result);

/* predicate.c */
struct quantity predicate_not(struct walk *walk, const struct quantity *predicate);
/* Turns an unknown number into a predicate. */
void make_condition(struct walk *walk, struct quantity *result);
/* For setp and the logic of predicates; `result` comes as for compute_partly_known(). */
void compute_predicate(struct walk *walk, const struct decoded *decoded,
                       const struct quantity *const *inputs, struct quantity *result);

/* presence.c */
/* Those for whom a step's guard is `truth`. `others_stop` says what becomes of the rest. */
struct presence narrowed(struct walk *walk, const struct presence *who, const struct step *step,
                         bool truth, bool others_stop);
void join_presence(struct walk *walk, struct presence *into, const struct presence *other);
const struct quantity *guard_quantity(struct walk *walk, const struct step *step);

/* trips.c */
void walk_loop(struct walk *walk, uint32_t loop);

/* walk.c */
enum way_in { FROM_BEFORE, FROM_LOOP };
/* False if nobody comes. Otherwise it also gives the block's phis their values. */
bool enter_block(struct walk *walk, uint32_t block, enum way_in way, struct presence *who);
/* Walks each block of a loop once. Its header has been entered by `who`. */
void walk_trip(struct walk *walk, uint32_t loop, const struct presence *who);
struct visit *add_visit(struct walk *walk);

static inline uint64_t fresh_symbol(struct walk *walk)
{
    return mix(0x5eed, ++walk->symbols);
}

static inline const struct quantity *keep(struct walk *walk, const struct quantity *quantity)
{
    struct quantity *kept = arena_alloc(walk->arena, sizeof *kept);
    *kept = *quantity;
    return kept;
}

/* How many bits the value's register has. */
static inline unsigned value_bits(const struct flow *flow, uint32_t value)
{
    uint32_t reg = flow->values.items[value].reg;
    return reg == flow->carry ? 32 : type_bits(flow->function->bindings[reg].type);
}

#define EACH_PHI(phi, walk, block)                                                                 \
    for (uint32_t phi = (walk)->slice.first_phi[block]; phi;                                       \
         phi = (walk)->slice.next_phi[phi - (walk)->flow->first_phi])

#endif
