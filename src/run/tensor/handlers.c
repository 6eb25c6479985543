#include "run/tensor/handlers.h"

#include "run/steps/behaviours.h"
#include "run/tensor/state.h"

static void do_nothing(struct issue *issue)
{
    (void)issue;
}

static const char *refuse_shift(struct arena *arena, struct step *step)
{
    (void)arena;
    (void)step;
    return "the shifts of convolutions are not modelled";
}

#define BY_WARP(handler) .perform = (handler), .meeting = MEET_WARP

static const struct behaviour behaviours[ACTION_COUNT] = {
    [ACTION_mma] = {BY_WARP(perform_mma), .prepare = prepare_mma},
    [ACTION_wmma_mma] = {BY_WARP(perform_mma), .prepare = prepare_mma},
    [ACTION_movmatrix] = {BY_WARP(perform_movmatrix)},
    [ACTION_ldmatrix] = {BY_WARP(perform_ldmatrix), .prepare = prepare_matrix_move},
    [ACTION_stmatrix] = {BY_WARP(perform_stmatrix), .prepare = prepare_matrix_move},
    [ACTION_wmma_load] = {BY_WARP(perform_wmma_load), .prepare = prepare_wmma_move},
    [ACTION_wmma_store] = {BY_WARP(perform_wmma_store), .prepare = prepare_wmma_move},

    [ACTION_bulk_copy] = {.perform = perform_bulk_copy},
    [ACTION_bulk_reduce] = {.perform = perform_bulk_copy},
    [ACTION_tensor_copy] = {.perform = perform_tensor_copy, .prepare = prepare_tensor_copy},
    [ACTION_tensor_reduce] = {.perform = perform_tensor_copy, .prepare = prepare_tensor_copy},
    [ACTION_bulk_commit] = {.perform = perform_bulk_commit},
    [ACTION_bulk_wait] = {.perform = perform_bulk_wait},
    [ACTION_tensor_map_replace] = {.perform = perform_map_replace},
    [ACTION_tensor_map_publish] = {BY_WARP(perform_map_publish)},
    [ACTION_fence_tensor_map] = {.perform = perform_map_fence},

    [ACTION_wgmma] = {.perform = perform_wgmma,
                      .meeting = MEET_WARPGROUP,
                      .prepare = prepare_wgmma},
    [ACTION_wgmma_fence] = {BY_WARP(perform_wgmma_fence)},
    [ACTION_wgmma_commit] = {BY_WARP(perform_wgmma_commit)},
    [ACTION_wgmma_wait] = {BY_WARP(perform_wgmma_wait)},
    [ACTION_set_registers] = {BY_WARP(perform_set_registers), .may_wait = true},

    [ACTION_tmem_allocate] = {BY_WARP(perform_tmem_allocate), .may_wait = true},
    [ACTION_tmem_free] = {BY_WARP(perform_tmem_free), .may_wait = true},
    [ACTION_tmem_relinquish] = {BY_WARP(perform_tmem_relinquish)},
    [ACTION_tmem_load] = {BY_WARP(perform_tmem_load), .prepare = prepare_tmem_access},
    [ACTION_tmem_store] = {BY_WARP(perform_tmem_store), .prepare = prepare_tmem_access},
    [ACTION_tmem_wait_load] = {BY_WARP(perform_tmem_wait)},
    [ACTION_tmem_wait_store] = {BY_WARP(perform_tmem_wait)},
    [ACTION_tmem_copy] = {.perform = perform_tmem_copy, .prepare = prepare_tmem_copy},
    [ACTION_tmem_mma] = {.perform = perform_tmem_mma, .prepare = prepare_tmem_mma},
    [ACTION_tmem_commit] = {.perform = perform_tmem_commit},
    [ACTION_tmem_shift] = {.perform = do_nothing, .prepare = refuse_shift},
    /* Compilers leave these out, so any synchronization is taken to order as they would. */
    [ACTION_tmem_fence] = {.perform = do_nothing},
};

struct behaviour tensor_behaviour(const struct decoded *decoded)
{
    return behaviours[decoded->action];
}

void tensor_block_ends(const struct issue *issue)
{
    if (!issue->worker->sanitizes)
        return;
    check_columns_at_exit(issue);
    check_bulk_groups_at_exit(issue);
}

struct tensor_block *state_of_block(const struct issue *issue, struct block *block)
{
    if (!block->tensor)
        block->tensor = cluster_alloc(issue, sizeof *block->tensor);
    return block->tensor;
}

struct tensor_warp *state_of_warp(const struct issue *issue)
{
    if (!issue->warp->tensor)
        issue->warp->tensor = cluster_alloc(issue, sizeof *issue->warp->tensor);
    return issue->warp->tensor;
}
