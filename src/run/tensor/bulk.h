/* What bulk copies and tensor copies share: where they go, and how they end. */
#ifndef PTXKIT_RUN_TENSOR_BULK_H
#define PTXKIT_RUN_TENSOR_BULK_H

#include "run/observe/observe.h"

struct mbarrier;

/* One copy to one place. The two operations are the sanitizer's, and are one if it ends on an
 * mbarrier. */
struct transfer {
    struct issue *issue;
    unsigned lane;
    struct mbarrier *mbarrier; /* null for a copy in a bulk group */
    struct range shared;       /* the destination of a copy that has one */
    struct async reading, writing;
};

/* The ranks of the blocks that the lane's copy to shared memory goes to. None if it faulted. */
uint32_t destination_ranks(struct issue *issue, unsigned lane);

/* For one of those. False if the lane faulted. */
bool begin_to_shared(struct transfer *transfer, uint32_t rank, uint64_t size, uint32_t align);
void end_to_shared(const struct transfer *transfer, uint32_t bytes);

void begin_to_global(struct transfer *transfer);

/* How elements arrive. With COMBINE_NONE they replace what was there. */
struct reduction {
    enum combiner combiner;
    enum type type;
    bool flushes;
};

/* Writes or combines the bytes, and tells the sanitizer. `set` may be null. */
void deliver(const struct transfer *transfer, const struct range *to, const uint8_t *bytes,
             const uint8_t *set, const struct reduction *reduction);

/* The ranks in a multicast mask, or none after a fault. */
uint32_t masked_ranks(struct issue *issue, unsigned lane);

#endif
