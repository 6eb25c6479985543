/* One block of threads, taken through a function with no launch.
 *
 * What follows from a thread's index and constants is computed for each thread, and decides who
 * goes where. At any other branch both ways are taken, one after the other, each under its premise.
 * A loop is walked for its first trips, its last if they can be counted, and otherwise once more
 * with values that stand for any trip. The result is a list of visits to the instructions that
 * touch memory of a known object or make threads wait, in an order that they could run in.
 *
 * A wait for an mbarrier is taken to succeed, and a check that leads only to a trap to pass. */
#ifndef PTXKIT_VALUE_TRACE_H
#define PTXKIT_VALUE_TRACE_H

#include "value/quantity.h"
#include "value/shape.h"

/* Who is at a place: each of `threads` for which the premise holds. */
struct presence {
    const struct threads *threads;
    const struct premise *premise;
    /* Those that their index sent another way, on which they do more than stop, and the guard that
     * last did so. */
    const struct threads *absent;
    const struct step *split;
    const struct step *stop; /* the last guard at which some ended for their index; or null */
    /* Between two places with the same epoch there is a path on which no thread waits for another
     * warp. If they differ in `bypass`, it takes that branch round a barrier. With the same
     * warp_epoch too, no thread waits for its own warp either. */
    const struct step *bypass;
    uint32_t epoch, warp_epoch;
    bool is_signalled;    /* since the last barrier, by a flag or a lock, which may order threads */
    bool depends_on_size; /* a guard was decided by a value with TAINT_SIZE */
    bool is_speculative;  /* on a later trip of a loop that may have ended */
};

struct visit {
    enum action action;
    bool is_sample : 1;   /* of a loop, some of whose trips are not in the trace */
    bool is_dead_end : 1; /* on a trip that is cut short: nothing later in the trace follows it */
    bool is_gap : 1;      /* no instruction: some trips of a loop are missing here */
    uint16_t effects;     /* as in its signature */
    uint32_t next_epoch;  /* of the threads that go on from it */
    const struct step *step;
    const struct presence *who; /* those that pass its guard */
    union {
        const struct threads *unguarded; /* those that come to the guard */
        struct {
            uint32_t loop, loop_start; /* of a gap: its loop, and the first visit of that */
        };
    };
    /* See visit_operand(). Of a call or a return they are by use. */
    const struct quantity **operands;
};

struct trace {
    struct pool *pool;
    struct shape shape;
    const struct visit *visits;
    uint32_t count;
    uint32_t last_epoch, last_warp_epoch; /* of those who return */
    bool has_action[ACTION_COUNT];        /* among the visits */
    bool has_blind_write;                 /* through a generic address that was not followed */
    bool is_incomplete;                   /* some step of a cycle was never visited */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): this declares `visit` */
#define EACH_VISIT(visit, trace)                                                                   \
    for (const struct visit *visit = (trace)->visits, *visit##_end = visit + (trace)->count;       \
         visit < visit##_end; visit++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What to follow beyond what every trace has. */
struct trace_wishes {
    bool every_address;
    bool every_guard; /* even one that cannot be known, to learn how it varies */
    bool every_stored_value;
    struct list steps; /* to be visited, whatever they do */
};

/* Keeps what one function of a module has in common with the next. */
struct tracer *tracer_new(struct job *job, const struct names *names);

/* Give it each function in turn. The trace lasts until the next. */
const struct trace *trace_function(struct tracer *tracer, struct flow *flow,
                                   const struct trace_wishes *wishes);

/* Whether a function that was traced earlier never makes a thread wait or orders memory. */
bool function_is_quiet(const struct tracer *tracer, const struct symbol *function);

/* Of a tuple, that of its first item. */
static inline const struct operand_spec *operand_spec_at(const struct signature *signature,
                                                         uint32_t index)
{
    const struct operand_spec *spec = &signature->operands[index];
    return spec->kind == SPEC_TUPLE ? spec->items : spec;
}

/* These are most of the visits. Each has one address, and nothing else that is followed. */
static inline bool is_load_or_store(enum action action)
{
    return action == ACTION_load || action == ACTION_store;
}

/* Which operand of a load or a store is its address. */
static inline uint32_t address_place(enum action action)
{
    return action == ACTION_load;
}

/* Which operand has the role, or NO_INDEX. */
uint32_t visit_place(const struct visit *visit, enum role role);

static inline bool visit_has(const struct visit *visit, enum role role)
{
    return visit_place(visit, role) != NO_INDEX;
}

static inline struct span operand_span(const struct visit *visit, enum role role)
{
    return visit->step->instruction->operands[visit_place(visit, role)].span;
}

/* With its offset, if it is an address. Unknown if it was not followed, and null if there is none.
 */
const struct quantity *visit_operand(const struct visit *visit, enum role role);

/* False unless the operand is there, and the same known number in all that run it. */
bool visit_constant(const struct visit *visit, enum role role, uint32_t *constant);

static inline bool is_noncoherent(const struct signature *signature)
{
    return signature->action == ACTION_load && signature->spaces[0] != SPACE_shared &&
           (signature->opcode == OP_ldu || has_modifier(signature, MOD_nc));
}

/* Whether the block does nothing but end the thread. */
bool block_only_stops(const struct flow *flow, uint32_t block);

#endif
