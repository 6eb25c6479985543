/* What handlers tell the sanitizer. Call these only if worker->sanitizes. */
#ifndef PTXKIT_RUN_OBSERVE_OBSERVE_H
#define PTXKIT_RUN_OBSERVE_OBSERVE_H

#include "run/machine/reach.h"

/* ---- Unset values ---- */

/* The lanes in which any word of an argument has an unset bit. If there are any, *origin gets
 * where one came from. */
uint32_t unset_lanes(const struct issue *issue, const struct argument *argument,
                     struct unset_origin *origin);

/* After write_slot: the whole word is unset in these lanes. */
void mark_unset(const struct issue *issue, uint32_t slot, uint32_t lanes,
                struct unset_origin origin);

/* The same for the bits that are 1 in `bits`. */
void mark_unset_bits(const struct issue *issue, uint32_t slot, const struct lanes *bits,
                     struct unset_origin origin);

/* The unset bits of a word in one lane. */
uint32_t unset_bits_of(const struct frame *frame, uint32_t slot, unsigned lane);

/* The origin of a value that this step read from memory that held none. */
static inline struct unset_origin loaded_here(const struct issue *issue)
{
    return (struct unset_origin){.step = issue->step};
}

/* Reports that an unset value is put to a use such as "is stored to global memory". */
void report_unset(const struct issue *issue, uint32_t lanes, struct unset_origin origin,
                  const char *use);

/* ---- Races ---- */

/* An access by the lanes themselves, as strong as the step's order and scope say. For a weak write
 * `data` may hold what each lane stores, reach->size bytes a lane, so that equal stores pass. Call
 * it before writing. */
void observe_lanes(const struct issue *issue, const struct reach *reach, enum access access,
                   const uint8_t *data);

/* An operation that goes on after its instruction. Its bytes move at once, and whatever touches
 * them without knowing its moment races with it. */
struct async {
    const struct issue *issue;
    struct moment moment;
    const struct clock *knows; /* valid during the step */
    /* Of a warpgroup, whose warps are not ordered among themselves: what its last warp knows. */
    const struct clock *one_warp_knows;
    bool is_async_proxy; /* it reads what threads wrote only after a proxy fence */
};

/* One that the lane starts, after all that the lane knows; for MEET_WARP and MEET_WARPGROUP, after
 * all that any of the lanes knows. Copy it with another moment.channel for a second line. In
 * CHANNEL_TCGEN and CHANNEL_WGMMA it is ordered after the same thread's earlier ones. */
struct async begin_async(const struct issue *issue, enum channel channel, unsigned lane);

/* The object may also be one of your own that lasts as long as the cluster, with range->owner set:
 * tensor memory. Updates are atomic among themselves. */
void observe_range(const struct async *async, const struct range *range, enum access access);

/* The lanes now know the line of events up to and including this one. */
void learn(struct warp *warp, uint32_t lanes, struct moment moment);

/* The lane's present, and whether a lane is ordered after some moment. */
struct moment moment_now(const struct issue *issue, unsigned lane);
bool knows(const struct warp *warp, unsigned lane, struct moment moment);

#endif
