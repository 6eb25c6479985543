/* Tensor memory: 128 lanes of 512 cells in each block. */
#ifndef PTXKIT_RUN_TENSOR_TMEM_H
#define PTXKIT_RUN_TENSOR_TMEM_H

#include "run/observe/observe.h"
#include "sem/matrix/descriptor.h"
#include "sem/matrix/tmem_layout.h"

/* A rectangle of cells. Its lanes lie TMEM_COLUMNS cells apart, and `set` is null with -w. */
struct tmem_area {
    uint32_t *cells, *set;
};

struct tmem_request {
    struct block *owner;
    struct tmem_place place;
    uint32_t lanes, columns;
    enum access access;
    unsigned lane;             /* that asks */
    const struct async *async; /* null with -w */
};

/* False if the lane faulted. */
bool reach_tmem(struct issue *issue, const struct tmem_request *request, struct tmem_area *area);

/* The blocks that the step works on: its own, or for .cta_group::2 the even and the odd one of its
 * pair. Gives their number, which is 0 if the lanes faulted. */
unsigned working_blocks(struct issue *issue, uint32_t lanes, struct block *blocks[2]);

/* begin_async for tcgen05.mma and tcgen05.cp. */
struct async begin_tmem_operation(const struct issue *issue, unsigned lane);

/* A lane's descriptor of shared memory. False if it faulted. */
bool read_tmem_descriptor(struct issue *issue, enum role role, unsigned lane,
                          struct descriptor *descriptor);

/* Ends the lane at an address whose lane is not one of `allowed`. */
void report_tmem_lane(struct issue *issue, unsigned lane, enum role role, uint32_t tmem_lane,
                      const char *allowed);

#endif
