/* Vector clocks: what a thread knows to have happened. They are immutable and share their parts,
 * so that passing one along a chain of a million threads stays linear. Null knows nothing. */
#ifndef PTXKIT_RUN_OBSERVE_CLOCK_H
#define PTXKIT_RUN_OBSERVE_CLOCK_H

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

/* Each thread has a line of events in each channel. To know an event is to know those before it in
 * its line. */
enum __attribute__((packed)) channel {
    CHANNEL_THREAD,     /* its own accesses */
    CHANNEL_FENCED,     /* the same, where a proxy fence has passed them on */
    CHANNEL_COPY,       /* cp.async */
    CHANNEL_BULK_READ,  /* the sources of copies in bulk groups */
    CHANNEL_BULK_WRITE, /* their destinations */
    CHANNEL_MBARRIER,   /* copies that end on an mbarrier, which stands in for the thread */
    CHANNEL_WGMMA,
    CHANNEL_TCGEN, /* tcgen05.mma, .cp and .shift */
    CHANNEL_TMEM_LOAD,
    CHANNEL_TMEM_STORE,
    CHANNEL_COUNT
};

/* A place in a line of events. Time is counted by the block. */
struct moment {
    enum channel channel;
    uint32_t block, thread; /* in the grid, and in the block */
    uint32_t time;
};

struct clock;

/* Those that one host thread has made, and that any may read until the launch ends. */
struct lasting_clocks {
    struct arena arena;
    struct map join_index;
    VECTOR(struct lasting_join) joins;
    size_t new_bytes; /* since someone last cleared this */
};

/* Where one cluster makes clocks. Young ones die with it. */
struct clocks {
    struct arena young, older; /* `older` is for collecting */
    struct lasting_clocks *lasting;
    unsigned block_levels;
    size_t made;                   /* young nodes since the last collection */
    const struct clock *joined[3]; /* the last join: two operands and the result */
};

void clocks_init(struct clocks *clocks, struct job *job, struct lasting_clocks *lasting,
                 uint64_t blocks);

bool clock_knows(const struct clocks *clocks, const struct clock *clock, struct moment moment);

/* Raises a bound for each lane of the moment's warp to the time before which the clock knows its
 * events. */
void clock_raise_bounds(const struct clocks *clocks, const struct clock *clock,
                        struct moment moment, uint32_t *bounds);

const struct clock *clock_join(struct clocks *clocks, const struct clock *a, const struct clock *b);

/* With the events up to and including `last`, of these lanes of last.thread's warp. */
const struct clock *clock_with_lanes(struct clocks *clocks, const struct clock *clock,
                                     struct moment last, uint32_t lanes);

/* The same for every thread of its block. */
const struct clock *clock_with_block(struct clocks *clocks, const struct clock *clock,
                                     struct moment last);

/* One that knows in CHANNEL_FENCED what this knows in CHANNEL_THREAD, and nothing else. */
const struct clock *clock_fenced(struct clocks *clocks, const struct clock *clock);

/* The same clock, lasting. */
const struct clock *clock_lasting(struct clocks *clocks, const struct clock *clock);

/* Between these two, pass every young clock that is still needed to clock_keep. */
void clocks_begin_collection(struct clocks *clocks);
void clock_keep(struct clocks *clocks, const struct clock **clock);
void clocks_end_collection(struct clocks *clocks);

#endif
