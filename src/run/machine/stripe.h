/* Locks that are held for a few nanoseconds. */
#ifndef PTXKIT_RUN_MACHINE_STRIPE_H
#define PTXKIT_RUN_MACHINE_STRIPE_H

#include "run/machine/worker.h"

#include <sched.h>

/* Its holder may have stopped the launch, so a waiter looks for that. */
static inline void lock_briefly(struct worker *worker, _Atomic bool *lock)
{
    for (unsigned tries = 1; atomic_exchange_explicit(lock, true, memory_order_acquire); tries++) {
        if (tries % 64)
            continue;
        if (worker->launch->is_stopping)
            stop_launch(worker);
        sched_yield();
    }
}

static inline void unlock_briefly(_Atomic bool *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

enum { STRIPES = 64, STRIPE_SHIFT = 10 };

struct stripe {
    _Atomic bool is_locked;
    char rest_of_cache_line[63];
};

/* Trades `held`, which may be null, for the lock over a byte of an object, and gives that. Null if
 * no other host thread can see the object. */
static inline struct stripe *hold_stripe(struct worker *worker, struct stripe *held,
                                         const struct object *object, uint64_t offset)
{
    struct stripe *stripes = worker->launch->stripes, *wanted = NULL;
    if (stripes && object && object->space == SPACE_global)
        wanted = &stripes[((object->base + offset) >> STRIPE_SHIFT) % STRIPES];
    if (held && held != wanted)
        unlock_briefly(&held->is_locked);
    if (wanted && held != wanted)
        lock_briefly(worker, &wanted->is_locked);
    return wanted;
}

static inline void release_stripe(struct stripe *held)
{
    if (held)
        unlock_briefly(&held->is_locked);
}

#endif
