/* From an address to its bytes. Nothing else may touch a kernel's memory. */
#ifndef PTXKIT_RUN_MACHINE_REACH_H
#define PTXKIT_RUN_MACHINE_REACH_H

#include "run/machine/machine.h"

/* What some lanes reach in one object. */
struct reach {
    struct object *object;
    struct block *owner; /* of shared memory; else null */
    uint8_t *bytes;      /* lane i's are at bytes + offsets.lane[i] */
    uint8_t *set;        /* likewise, as in struct object; null with -w */
    uint64_t start;      /* of `bytes` in the object */
    uint32_t lanes, size;
    bool is_dense;        /* each lane's bytes follow those of the lane before */
    struct lanes offsets; /* 0 in the other lanes */
};

/* An address in each lane. */
struct addresses {
    const struct lanes *low, *high; /* `high` may be null */
    int64_t offset;
    enum space space;
    bool is_cluster_wide;
    enum access access;
    uint32_t size, align;
    uint32_t rest; /* the lanes still to be reached */
};

void report_unset_address(const struct issue *issue, const struct slots *slots);

/* Those of an address argument in the issue's lanes. The sanitizer reports unset ones. */
static inline struct addresses addresses_of(const struct issue *issue,
                                            const struct argument *argument)
{
    const struct slots *slots = slots_of(issue->step, argument);
    uint32_t slot = slots->terms[0];
    const uint32_t *unset = issue->frame->unset;
    if (unset && (unset[slot] | unset[slot + !slots->is_narrow]) & issue->lanes)
        report_unset_address(issue, slots);
    return (struct addresses){.low = slot_at(issue, slot),
                              .high = slots->is_narrow ? NULL : slot_at(issue, slot + 1),
                              .offset = slots->offset,
                              .space = argument->space,
                              .is_cluster_wide = argument->is_cluster_wide,
                              .access = argument->access,
                              .size = argument->size,
                              .align = argument->align,
                              .rest = issue->lanes};
}

/* The next group of lanes that are in one object; false once there are no more. Lanes that are out
 * of bounds, in the wrong space or writing to what is read-only fault, and are left out. */
bool next_reach(struct issue *issue, struct addresses *addresses, struct reach *reach);

/* One range of bytes, reached by one lane. */
struct range {
    struct object *object;
    struct block *owner;
    uint8_t *bytes, *set;
    uint64_t start, size; /* in the object */
};

struct range_request {
    uint64_t address, size;
    enum space space;
    bool is_cluster_wide;
    enum access access;
    uint32_t align; /* a fault if it is not met; 0 for none */
    unsigned lane;
};

/* False if the lane faulted. */
bool reach_range(struct issue *issue, const struct range_request *request, struct range *range);

/* "'tile'+16" */
const char *place_text(struct worker *worker, const struct object *object, uint64_t offset);

#endif
