/* The handlers of this folder, and what prepares their steps. */
#ifndef PTXKIT_RUN_TENSOR_HANDLERS_H
#define PTXKIT_RUN_TENSOR_HANDLERS_H

#include "run/machine/finding.h"
#include "run/machine/registers.h"
#include "run/observe/observe.h"

typedef const char *preparer(struct arena *arena, struct step *step);

handler perform_mma, perform_movmatrix, perform_ldmatrix, perform_stmatrix;
handler perform_wmma_load, perform_wmma_store;
preparer prepare_mma, prepare_matrix_move, prepare_wmma_move;

handler perform_bulk_copy, perform_tensor_copy, perform_bulk_commit, perform_bulk_wait;
handler perform_map_replace, perform_map_publish, perform_map_fence;
preparer prepare_tensor_copy;

handler perform_wgmma, perform_wgmma_fence, perform_wgmma_commit, perform_wgmma_wait;
handler perform_set_registers;
preparer prepare_wgmma;

handler perform_tmem_allocate, perform_tmem_free, perform_tmem_relinquish;
handler perform_tmem_load, perform_tmem_store, perform_tmem_wait, perform_tmem_copy;
handler perform_tmem_mma, perform_tmem_commit;
preparer prepare_tmem_access, prepare_tmem_copy, prepare_tmem_mma;

static inline bool step_has(const struct issue *issue, enum modifier modifier)
{
    return has_modifier(issue->step->decoded->signature, modifier);
}

/* A lane's value of an operand that steers, or `absent` if the form has none. */
static inline uint64_t role_value(const struct issue *issue, enum role role, unsigned lane,
                                  uint64_t absent)
{
    const struct argument *argument = role_at(issue, role);
    return argument ? steering_value(issue, argument, 0, lane) : absent;
}

static inline uint64_t role_address(const struct issue *issue, enum role role, unsigned lane)
{
    return address_in(issue, role_at(issue, role), lane);
}

/* In .shared::cluster. */
static inline uint32_t address_in_rank(uint64_t address, uint32_t rank)
{
    return rank << RANK_SHIFT | ((uint32_t)address & SHARED_OFFSET_MASK);
}

static inline struct range part_of(const struct range *range, uint64_t offset, uint64_t size)
{
    struct range part = *range;
    part.bytes += offset;
    part.set = part.set ? part.set + offset : NULL;
    part.start += offset;
    part.size = size;
    return part;
}

/* False, after a fault, in a block's last warp if that has fewer than 32 threads. */
bool has_all_lanes(struct issue *issue);

/* What the lanes must agree on: reports those that differ from the first, and gives its value. */
uint64_t uniform_value(const struct issue *issue, enum role role);

/* The bytes at an address argument in one lane. False if that faulted. */
bool reach_role(struct issue *issue, enum role role, unsigned lane, uint64_t size, uint32_t align,
                struct range *range);

/* Round accesses that the issue's lanes make as one, and that are over when the step is. */
struct async begin_together(const struct issue *issue);
void end_together(const struct async *async);

/* The same with one range. */
void observe_together(const struct issue *issue, const struct range *range, enum access access);

/* The same for one lane. */
void observe_in_lane(const struct issue *issue, unsigned lane, const struct range *range,
                     enum access access);

bool is_all_set(const uint8_t *set, uint64_t size);

/* Ends the lanes at an operand that no hardware would take. */
struct finding *illegal(struct issue *issue, enum rule rule, uint32_t lanes);

#endif
