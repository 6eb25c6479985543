/* One access on its way through the history of an object. */
#ifndef PTXKIT_RUN_OBSERVE_VISIT_H
#define PTXKIT_RUN_OBSERVE_VISIT_H

#include "run/observe/history.h"

enum { CACHED_WARPS = 8 };

struct visit {
    const struct issue *issue;
    const struct async *async; /* null for the lanes' own, and for cp.async */
    struct page_use use;
    struct block *owner;
    struct history *history;
    bool takes_locks, has_clocks;
    bool is_logged, only_records; /* a read that is to be recorded later, and one that now is */
    enum plane plane;             /* the first of those that record it */
    enum access access;
    enum thread_scope scope; /* SCOPE_NONE if it is weak */
    bool is_noncoherent;

    /* These change from lane to lane. */
    unsigned lane;
    stamp stamp;
    const uint8_t *data; /* what a weak write stores, from `offset` on; or null */
    uint64_t offset, size;

    /* To see without a clock that an access is ordered before this one. */
    stamp block_base, block_span, copy_span, thread_mask, warp_mask, warp_span;

    /* What the clocks know of some warps. */
    uint32_t cached;
    const struct clock *cached_for;
    struct {
        stamp key;
        uint32_t bounds[WARP_SIZE];
    } known[CACHED_WARPS];
};

/* conflict.c: looks at an earlier access to the cell at `offset` that is not plainly ordered. */
void examine(struct visit *visit, stamp earlier, enum plane plane, uint64_t offset);
bool is_known(struct visit *visit, stamp earlier);

/* Whether the new access races with all that the earlier one would, so that it may replace it. */
bool covers(const struct visit *visit, stamp earlier, enum plane plane);

/* Reports a write and an ld.global.nc of the same bytes, in whichever order. */
void check_noncoherent(const struct visit *visit, stamp earlier, enum plane plane, uint64_t offset);

#endif
