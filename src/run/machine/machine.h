/* The state of a launch, from its host threads down to the lanes of a warp. */
#ifndef PTXKIT_RUN_MACHINE_MACHINE_H
#define PTXKIT_RUN_MACHINE_MACHINE_H

#include "base/map.h"
#include "run/observe/clock.h"
#include "run/program/program.h"

#include <stdatomic.h>

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE,
    WARPGROUP_WARPS = 4,
    MAX_CLUSTER_BLOCKS = 16,
    NAMED_BARRIERS = 16,
    WATCHED_LOOPS = 8,
};

/* Where an unset value came from. */
struct unset_origin {
    const struct step *step; /* a load or a shuffle; null for a register that nothing wrote */
    const char *object;      /* the name of what was loaded from, or null */
    const struct routine *routine;
    uint32_t slot;       /* that register */
    bool may_be_padding; /* it was loaded from beside a value, in something like a struct */
    bool is_computed;    /* it has been through more than copies since */
};

/* One call of a routine, by lanes that made it together. */
struct frame {
    struct lanes *slots;
    const struct routine *routine;
    struct frame *caller;           /* null for the kernel; in a pool, the next free frame */
    const struct step *call;        /* in the caller */
    uint32_t depth, lanes;          /* those that have not returned */
    uint32_t local_base, local_end; /* with all that alloca gave */
    struct object *locals;          /* as in routine->locals */
    uint8_t *local_bytes, *local_set;
    struct allocation *allocations; /* by alloca, the newest first */

    /* The rest is the sanitizer's, and has an entry for each slot. */
    uint32_t *unset;          /* the lanes with an unset bit */
    uint32_t *partly_unset;   /* those of them for which unset_bits says which */
    struct lanes *unset_bits; /* null until needed */
    struct unset_origin *origins;
};

enum __attribute__((packed)) strand_state {
    STRAND_READY,
    STRAND_MEETING,  /* its step waits for other lanes or warps */
    STRAND_RETRYING, /* its step's handler called retry_later */
    STRAND_AT_BARRIER,
};

/* Lanes of a warp that stand at one step of one frame. */
struct strand {
    struct frame *frame;
    const struct step *step;
    uint32_t lanes;
    uint32_t awaited; /* the member mask of a meeting, or a barrier's number */
    uint32_t absent;  /* lanes of that mask that were on their way elsewhere when it came */
    enum strand_state state;
    const char *reason; /* what a retrying one waits for */
};

/* What the last trips round a loop read, to tell a spin from work. */
struct loop_watch {
    const struct step *branch;
    const struct frame *frame;
    uint32_t depth, lanes;
    uint32_t trips, last_trip; /* in a row that read the same; and the warp's count at the last */
    uint64_t polled, last_polls, state; /* hashes */
    uint32_t strong_polls, timer_reads;
    bool has_state, is_endless;
};

/* What a lane knew at its last release fence. */
struct fence_snapshot {
    const struct clock *clock;
    uint32_t time, block_floor, warp_floor; /* time is 0 if there was no fence */
};

enum sync_level { LEVEL_BLOCK, LEVEL_CLUSTER, LEVEL_GRID, SYNC_LEVELS };

struct fence_state {
    struct fence_snapshot released[SYNC_LEVELS][WARP_SIZE];
    const struct clock *observed[SYNC_LEVELS][WARP_SIZE]; /* for the next acquire fence */
};

enum { KEPT_GROUPS = 64 };

/* When each lane closed its last groups of cp.async. A lane knows its own copies that it has waited
 * for, which is kept here and not in its clock, where each lane would need another. */
struct copy_groups {
    uint32_t counts[WARP_SIZE], times[KEPT_GROUPS][WARP_SIZE];
    struct lanes done_before;
};

struct warp {
    struct block *block;
    uint32_t index;        /* in the block */
    uint32_t lanes, alive; /* those that exist, and those that have not exited */
    uint32_t tired;        /* they have had their turn in this round */
    uint32_t trips;        /* round any loop */
    bool has_yielded;      /* its turn is over */
    bool is_meeting;       /* some strand may be */
    uint32_t strand_count;
    /* Lanes that have arrived at the cluster's barrier: in this phase, and in one that is over. */
    uint32_t cluster_arrived, cluster_passed;

    uint64_t polled; /* a sum of hashes of all that its polls have read */
    uint32_t strong_polls, timer_reads;
    const struct mbarrier *failed_wait; /* the last wait that gave false: on what, where, when */
    const struct step *failed_step;
    uint32_t failed_trip;
    uint32_t watched_loops, idle_loops; /* how many of `loops`, and a bit for each idle one */

    struct tensor_warp *tensor; /* null at the start */
    /* If set, the sanitizer calls it before each step of the warp but a branch. */
    void (*watch)(const struct issue *issue);

    /* The sanitizer's. All its lanes know what they all did before `floor`. */
    uint32_t floor;
    bool has_clocks;                 /* else `clocks` means nothing */
    struct fence_state *fences;      /* null until needed */
    struct copy_groups *copy_groups; /* null until needed */
    uint32_t *stores; /* for each site, the lanes that have stored there; null until needed */

    /* These are not cleared when the warp starts. */
    struct strand strands[WARP_SIZE]; /* but for the one that is running */
    struct loop_watch loops[WATCHED_LOOPS];
    const struct clock *clocks[WARP_SIZE];
};

struct named_barrier {
    uint32_t expected, count;  /* threads, by whole warps; 0 expects all that have not exited */
    uint32_t arrived, waiting; /* a bit for each warp */
    uint32_t ayes, noes;
    const struct step *first; /* the first arrival's */
    const struct clock *clock;
    uint32_t lanes[MAX_WARPS]; /* those that are there, of a warp that has not yet arrived */
    uint32_t times[MAX_WARPS]; /* of each warp's arrival */
    /* The same of its last completion. */
    uint32_t last_arrived, last_waiting, last_times[MAX_WARPS];
    const struct step *last_first;
};

struct block {
    struct cluster *cluster;
    uint32_t rank;
    struct warp *warps;
    uint8_t *shared, *shared_set; /* by offset, gaps and all, to the end of the last variable */
    struct object *variables;     /* as in launch->shared */
    struct read_log *log;         /* the sanitizer's; null until needed */

    /* From here to the barriers, all is cleared when the block starts. */
    uint32_t id; /* in the grid */
    struct extent position;
    uint32_t live_warps;    /* a bit for each */
    uint32_t used_barriers; /* a bit for each; the others hold nothing */
    uint32_t mbarrier_count;
    const struct step *last_exit; /* once it has ended */
    struct tensor_block *tensor;

    /* The sanitizer's. Every thread knows `clock`, and what all did before `floor`. */
    uint32_t time, floor, copy_floor; /* the last is the same for cp.async */
    const struct clock *clock;
    const struct clock *with_floor; /* both in one; null until needed */
    const struct clock *exited;     /* what its threads knew when they exited */
    const struct step *early_exit;  /* the first */
    uint32_t waited_phases;         /* of the cluster's barrier */
    struct remote_use *remote_uses; /* the peers' last accesses to its memory, for each warp */

    struct named_barrier barriers[NAMED_BARRIERS];
};

/* From the least to the most. */
enum activity {
    ACTIVITY_BLOCKED,
    ACTIVITY_ENDLESS, /* loops that only another thread's write can end */
    ACTIVITY_POLLING, /* loops that keep reading the same, but might give up */
    ACTIVITY_WORKING,
};

struct cluster {
    struct block *blocks;
    struct arena arena; /* is reset when it ends */
    size_t allocated, charged;
    uint32_t live_blocks;
    uint32_t barrier_phase, barrier_missing, live_threads;
    const struct clock *barrier_clock, *barrier_passed;
    struct signal *spare_signals;
    struct signal *signals, **last_signal; /* completions that no wait has needed yet */
    struct map mbarrier_index;
    VECTOR(struct mbarrier *) mbarriers;
    struct clocks clocks;
    struct map release_index; /* by location and level */
    VECTOR(const struct clock *) releases;
    size_t collect_at;
    bool polls_global;
    enum activity activity; /* in the round at hand */
    uint32_t stalls;        /* rounds in a row in which nothing got any further */
    struct cluster *next;
};

/* The object that a step reached last, as it most likely will again. */
struct reach_hint {
    const struct step *step;
    const struct block *block; /* whose step it was, if that matters */
    struct object *object;
    struct block *owner;
    uint64_t address, start; /* of a place in the object, as the step names it and as an offset */
    uint32_t length;         /* from there */
};

enum { REACH_HINTS = 1 << 9, SLAB_BYTES = 8 << 20 };

/* One host thread. */
struct worker {
    struct launch *launch;
    struct job job;
    struct arena arena; /* lasts as long as the launch */
    bool sanitizes;
    struct cluster *resident, *spare;
    struct frame **frame_pools; /* for each routine */
    struct lasting_clocks lasting_clocks;
    struct reach_hint *hints;
    VECTOR(uint8_t *) slabs; /* of SLAB_BYTES each */
    size_t allocated, slab_left;
    int64_t steps_left; /* of those that it has drawn from the launch's limit */
    uint64_t steps;     /* all that it has drawn */
    uint64_t random;
    uint64_t time;
    uint32_t highest_local;
    uint32_t next_local; /* so that a frame does not lie where the last one did */
    struct map finding_index;
    VECTOR(struct finding *) findings;
    VECTOR(struct object *) watched_objects; /* those that it gave a history */
    _Atomic uint64_t progress, quiet_at;
    _Atomic uint32_t quiet_rounds;
    VECTOR(struct object *) freed_objects;
    bool holds_lock; /* the launch's, so that an abort can release it */
    pthread_t thread;
};

/* How the race observer packs an access into 64 bits. */
struct stamp_format {
    unsigned thread_shift, time_shift, block_shift;
    uint32_t max_time;
};

struct launch {
    struct program *program;
    struct device *device;
    const struct launch_request *request;
    const struct kernel_layout *layout;
    struct extent grid, block, cluster;
    uint32_t threads, warps, cluster_blocks; /* of a block, and of a cluster */
    uint64_t blocks, clusters;
    bool is_explicit_cluster;
    struct run_limits limits;
    struct object *parameters;
    uint8_t *parameter_bytes;
    struct object *shared;         /* the pattern of each block's variables, by address */
    uint32_t shared_count;         /* the last is the dynamic part */
    bool has_dynamic;              /* some variable names that */
    uint32_t *shared_addresses;    /* for each of the program's variables */
    struct lanes (*thread_ids)[3]; /* for each warp of a block */
    struct object *grid_workspace;
    struct stamp_format stamps;
    struct release_table *releases; /* of locations in global memory */

    struct worker *workers;
    unsigned worker_count;
    _Atomic uint64_t next_cluster, finished_clusters;
    _Atomic uint64_t steps_drawn, memory_used;
    _Atomic enum launch_end end; /* the first fault */
    _Atomic bool is_stopping;
    pthread_mutex_t lock; /* over the listener, `reason` and `releases` */
    char reason[REASON_SIZE];
    struct stripe *stripes; /* locks that make strong accesses to global memory atomic */
};

/* One step, for some lanes of a warp. */
struct issue {
    struct worker *worker;
    struct warp *warp;
    struct frame *frame;
    const struct step *step;
    uint32_t lanes;      /* never none. A fault takes its lanes out, and then it may be */
    uint32_t faulted;    /* they end after this step */
    struct issue *group; /* for MEET_WARPGROUP, the four warps' issues; this is the first */
    const char *retry;   /* see retry_later */
};

static inline struct lanes *slot_at(const struct issue *issue, uint32_t slot)
{
    return &issue->frame->slots[slot];
}

/* The value of an argument's term, to read or to write. */
static inline struct lanes *term_at(const struct issue *issue, const struct argument *argument,
                                    uint32_t term)
{
    return slot_at(issue, slots_of(issue->step, argument)->terms[term]);
}

static inline const struct argument *role_at(const struct issue *issue, enum role role)
{
    return argument_of(issue->step->decoded, role);
}

/* Of the index'th thing, where x counts fastest. */
static inline struct extent position_in(struct extent extent, uint32_t index)
{
    return (struct extent){index % extent.x, index / extent.x % extent.y,
                           index / extent.x / extent.y};
}

static inline uint32_t thread_of(const struct warp *warp, unsigned lane)
{
    return warp->index * WARP_SIZE + lane;
}

/* In place of carrying out the step: the lanes stay at it, and it is issued again later. The text
 * ends "... waits here " in the report of a hang, and must last. */
static inline void retry_later(struct issue *issue, const char *reason)
{
    issue->retry = reason;
}

/* Zeroed memory that lasts as long as the cluster. */
void *cluster_alloc(const struct issue *issue, size_t size);

#endif
