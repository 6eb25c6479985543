/* What these instructions keep for a warp and for a block. All of it starts as zeros. */
#ifndef PTXKIT_RUN_TENSOR_STATE_H
#define PTXKIT_RUN_TENSOR_STATE_H

#include "run/machine/machine.h"
#include "sem/matrix/tmem_layout.h"

/* A wait for all but more groups than this waits for all but this many. */
enum { REMEMBERED_GROUPS = 64 };

/* Operations that are committed in groups, and end in order. Times count from 1. */
struct groups {
    struct moment last; /* of the newest operation */
    uint64_t committed;
    uint32_t times[REMEMBERED_GROUPS]; /* that of the newest operation at each commit */
};

static inline void commit_group(struct groups *groups)
{
    groups->times[groups->committed++ % REMEMBERED_GROUPS] = groups->last.time;
}

/* How many groups have ended after a wait that leaves `pending`. */
static inline uint64_t ended_groups(const struct groups *groups, uint64_t pending)
{
    pending = pending < REMEMBERED_GROUPS ? pending : REMEMBERED_GROUPS - 1;
    return groups->committed > pending ? groups->committed - pending : 0;
}

/* The last operation in them. Its time is 0 if there is none. */
static inline struct moment end_of_groups(const struct groups *groups, uint64_t ended)
{
    struct moment moment = groups->last;
    moment.time = ended ? groups->times[(ended - 1) % REMEMBERED_GROUPS] : 0;
    return moment;
}

struct bulk_groups {
    struct groups groups;
    const struct step *unread; /* the newest copy, until a wait says that it has read its source */
};

struct tensor_warp {
    uint32_t registers;   /* for each thread, once setmaxnreg has set them */
    uint32_t pair_ticket; /* while it waits for the peer to allocate or free */

    /* The rest is the sanitizer's. */
    struct bulk_groups *bulk[WARP_SIZE];
    struct groups wgmma;
    struct register_watch *watch; /* null before the first wgmma.fence */
    struct moment tmem_load, tmem_store, load_before_store;
};

enum { COLUMN_UNIT = 32, COLUMN_UNITS = TMEM_COLUMNS / COLUMN_UNIT, REMEMBERED_OPERATIONS = 32 };

struct tmem_allocation {
    const struct step *step; /* that made it or, once `columns` is 0, that freed it */
    uint32_t first, columns;
    struct moment freed;
};

/* A tcgen05.mma or .cp, and the present of the thread that started it. */
struct tmem_operation {
    struct moment started, operation;
};

/* A tensor map in global memory that the block has written, and not acquired since. */
struct changed_map {
    const uint8_t *bytes;
    const struct step *step;
    bool is_released;
    struct changed_map *next;
};

struct tensor_block {
    struct object tmem; /* lane by lane; has no bytes until needed */
    struct tmem_allocation units[COLUMN_UNITS];
    const struct step *relinquished;
    uint32_t pair_tickets;
    struct multiplier *multiplier; /* of the last tcgen05.mma, which the next one likely shares */

    /* The rest is the sanitizer's. */
    struct tmem_operation operations[REMEMBERED_OPERATIONS];
    uint64_t operation_count;
    struct changed_map *changed_maps;
};

struct tensor_warp *state_of_warp(const struct issue *issue);
struct tensor_block *state_of_block(const struct issue *issue, struct block *block);

void check_columns_at_exit(const struct issue *issue);
void check_bulk_groups_at_exit(const struct issue *issue);

#endif
