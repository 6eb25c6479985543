/* How a launch is carried out, from the top down. */
#ifndef PTXKIT_RUN_MACHINE_WORKER_H
#define PTXKIT_RUN_MACHINE_WORKER_H

#include "run/machine/machine.h"

/* shape.c: the request with its defaults filled in, and where shared memory lies. */
void shape_launch(struct launch *launch, struct arena *arena);

#define WORKER_DONE UINT32_MAX /* as its quiet_rounds */

/* worker.c: runs clusters until there are none left or the launch stops. */
void work(struct worker *worker);
void draw_steps(struct worker *worker);

/* Counts memory against the launch's limit. */
void charge(struct worker *worker, uint64_t bytes);

/* Zeroed, aligned for vectors and charged. It lasts as long as the launch. */
void *worker_alloc(struct worker *worker, size_t size);

/* Records how the launch ends, unless something has before. */
void end_launch(struct launch *launch, enum launch_end end);
_Noreturn void stop_launch(struct worker *worker);

void lock_launch(struct worker *worker);
void unlock_launch(struct worker *worker);

/* cluster.c */
struct cluster *start_cluster(struct worker *worker, uint64_t index);
struct extent first_block_of(const struct launch *launch, uint64_t cluster);
void end_cluster(struct worker *worker, struct cluster *cluster);

/* The issue's lanes exit. */
void end_lanes(struct issue *issue);

/* frame.c */
struct frame *new_frame(struct worker *worker, const struct routine *routine, struct frame *caller,
                        uint32_t lanes);

/* The lanes leave the frame, which is freed with the last. */
void leave_frame(struct worker *worker, struct frame *frame, uint32_t lanes);

/* A place in .local above all that the frame and its callers hold. */
uint32_t take_local_addresses(struct worker *worker, const struct frame *frame, uint64_t span);

/* What alloca gave. */
struct allocation {
    struct object object;
    uint32_t lanes;
    size_t charged;
    struct allocation *older;
};

void free_allocation(struct worker *worker, struct allocation *allocation);

/* strand.c: lanes that are not running stand in their warp's strands. */
struct strand *park(struct warp *warp, struct frame *frame, const struct step *step, uint32_t lanes,
                    enum strand_state state);
struct strand take_strand(struct warp *warp, uint32_t index);

/* Whether lanes that can run are still on their way to the step. Before sm_70 they ran together
 * again without being told to, and code of that time needs it. */
bool has_laggards(const struct warp *warp, const struct frame *frame, const struct step *step);

/* Gives each warp of the cluster a turn. */
enum activity run_round(struct worker *worker, struct cluster *cluster);

/* execute.c: runs the lanes until they wait, part or yield, or reach `limit`. */
void run_strand(struct worker *worker, struct warp *warp, const struct strand *strand,
                const struct step *limit);

/* Calls the step's handler and ends the lanes that fault. False if the others are not simply to go
 * on at the next step, in which case they are parked or gone. */
bool carry_out(struct issue *issue);

void end_faulted(struct issue *issue);

/* meet.c: true if all that the step waits for are in the issue. If not, it parks the lanes. */
bool is_met(struct issue *issue);

/* Carries out the meetings to which all have come. False if there was none. */
bool hold_meetings(struct worker *worker, struct warp *warp);

/* The lanes that wait at the same meeting as the strand. */
uint32_t lanes_meeting(const struct warp *warp, const struct strand *strand);

/* The lanes that stand somewhere with more to do than to return. */
uint32_t busy_lanes(const struct warp *warp);

enum { TRIPS_IN_A_TURN = 1 << 10 };

/* spin.c: called when lanes branch back. True if they should let others run. */
bool watch_loop(const struct issue *issue);
bool is_in_loop(const struct loop_watch *loop, const struct frame *frame, const struct step *step);
enum activity activity_at(const struct warp *warp, const struct frame *frame,
                          const struct step *step, uint32_t lanes);

/* These add what a poll read, and where, to the warp's account. */
struct reach;
void add_loaded_poll(const struct issue *issue, const struct reach *reach,
                     const struct argument *result, bool is_strong);
void add_polled_value(const struct issue *issue, uint64_t value);

/* hang.c */
void report_hang(struct worker *worker, struct cluster *cluster);

static inline void raise_activity(struct cluster *cluster, enum activity activity)
{
    if (activity > cluster->activity)
        cluster->activity = activity;
}

static inline struct issue issue_of(struct worker *worker, struct warp *warp,
                                    const struct strand *strand)
{
    return (struct issue){.worker = worker,
                          .warp = warp,
                          .frame = strand->frame,
                          .step = strand->step,
                          .lanes = strand->lanes};
}

#endif
