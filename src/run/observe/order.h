/* Happens-before: what barriers, fences and strong accesses tell each thread. For the sanitizer
 * only, like observe.h. */
#ifndef PTXKIT_RUN_OBSERVE_ORDER_H
#define PTXKIT_RUN_OBSERVE_ORDER_H

#include "run/observe/observe.h"

/* The block's present, which then is past. */
uint32_t tick(struct worker *worker, struct block *block);

/* All that any of the lanes knows, and has done. */
const struct clock *knowledge(struct worker *worker, struct warp *warp, uint32_t lanes);
const struct clock *with_own_copies(const struct warp *warp, uint32_t lanes,
                                    const struct clock *clock);
void acquire(struct warp *warp, uint32_t lanes, const struct clock *clock);

/* Each then knows what any did. */
void synchronize_block(struct worker *worker, struct block *block);
void synchronize_lanes(struct worker *worker, struct warp *warp, uint32_t lanes);

/* Each then knows what any has acquired, but not what the others did themselves. */
void share_acquired(struct warp *warp, uint32_t lanes);

void observe_proxy_fence(const struct issue *issue);
void observe_exit(const struct issue *issue);

void collect_clocks(struct worker *worker, struct cluster *cluster);
void forget_order(struct cluster *cluster);

static inline struct clocks *clocks_of(const struct warp *warp)
{
    return &warp->block->cluster->clocks;
}

static inline bool is_releasing(enum access_order order)
{
    return order >= ORDER_RELEASE;
}

static inline bool is_acquiring(enum access_order order)
{
    return order >= ORDER_ACQUIRE && order != ORDER_RELEASE;
}

/* ---- release.c: the patterns of the memory model ---- */

void observe_fence(const struct issue *issue, enum access_order order, enum thread_scope scope);

/* What a strong write by the lanes passes on, at a level, given the step's order. May be null. */
const struct clock *released_by(const struct issue *issue, uint32_t lanes, enum sync_level level);

/* A strong read found this. The step's order says whether the lanes know it now or after a fence.
 */
void receive(const struct issue *issue, uint32_t lanes, enum sync_level level,
             const struct clock *clock);

/* These stand round the strong accesses of a reach. `writers` and `readers` are lanes. */
void begin_strong(const struct issue *issue, const struct reach *reach, bool may_write);
void end_strong(const struct issue *issue, const struct reach *reach, uint32_t writers,
                uint32_t readers);

/* The readers' part of end_strong alone, which must still follow. */
void collect_releases(const struct issue *issue, const struct reach *reach, uint32_t readers);

struct release_table *new_release_table(struct arena *arena);

/* ---- peers.c: a block must outlive the accesses to its memory ---- */

void observe_remote_use(const struct issue *issue, struct block *owner, uint32_t lanes);
void check_peer_is_alive(const struct issue *issue, const struct block *owner, uint32_t lanes);
void check_remote_uses(const struct issue *issue);

#endif
