/* How many blocks the claimed GPU would hold, by its threads and shared memory. */
#include "driver/function.h"

enum { OCCUPANCY_FLAGS = 1 };

int resident_blocks(const struct loaded_kernel *function, uint64_t threads, uint64_t dynamic_shared)
{
    struct capacity capacity = gpu_capacity();
    if (!threads || threads > (uint64_t)most_threads_of(function) ||
        dynamic_shared > (uint64_t)function->max_dynamic_shared)
        return 0;
    int warps = ((int)threads + WARP_THREADS - 1) / WARP_THREADS;
    int64_t shared = (int64_t)dynamic_shared + function->static_shared + capacity.reserved;
    int blocks = capacity.threads / WARP_THREADS / warps;
    if (shared && capacity.shared / shared < blocks)
        blocks = (int)(capacity.shared / shared);
    return blocks < capacity.blocks ? blocks : capacity.blocks;
}

API(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks, handle self, int threads,
    size_t shared, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(threads > 0 && flags <= OCCUPANCY_FLAGS, INVALID_VALUE);
    return GIVE(blocks, resident_blocks(function, (uint64_t)threads, shared));
}

API(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, handle self, int threads,
    size_t shared)
{
    return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, self, threads, shared, 0);
}

API(cuOccupancyMaxPotentialBlockSizeWithFlags, int *grid, int *block, handle self,
    size_t (*shared_for)(int threads), size_t shared, int limit, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(grid && block && limit >= 0 && flags <= OCCUPANCY_FLAGS, INVALID_VALUE);
    int threads = limit && limit < most_threads_of(function) ? limit : most_threads_of(function);
    *grid = *block = 0;
    for (; threads; threads = (threads - 1) / WARP_THREADS * WARP_THREADS) {
        int blocks = MULTIPROCESSORS * resident_blocks(function, (uint64_t)threads,
                                                       shared_for ? shared_for(threads) : shared);
        if (blocks * threads > *grid * *block) {
            *grid = blocks;
            *block = threads;
        }
    }
    return CUDA_SUCCESS;
}

API(cuOccupancyMaxPotentialBlockSize, int *grid, int *block, handle self,
    size_t (*shared_for)(int threads), size_t shared, int limit)
{
    return cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, self, shared_for, shared, limit,
                                                     0);
}

API(cuOccupancyAvailableDynamicSMemPerBlock, size_t *shared, handle self, int blocks, int threads)
{
    ENTER(NEEDS_CONTEXT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(blocks > 0 && threads > 0 && resident_blocks(function, (uint64_t)threads, 0) >= blocks,
            INVALID_VALUE);
    int left = gpu_capacity().shared / blocks - gpu_capacity().reserved - function->static_shared;
    return GIVE(
        shared,
        (size_t)(left < function->max_dynamic_shared ? left : function->max_dynamic_shared));
}

API(cuOccupancyMaxPotentialClusterSize, int *size, handle self, const struct launch_config *config)
{
    ENTER(NEEDS_CONTEXT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(config, INVALID_VALUE);
    return GIVE(size, function->cluster.x ? (int)volume_of(function->cluster)
                                          : largest_cluster_of(function));
}

API(cuOccupancyMaxActiveClusters, int *clusters, handle self, const struct launch_config *config)
{
    ENTER(NEEDS_CONTEXT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(config && (config->attributes || !config->attribute_count), INVALID_VALUE);
    uint64_t size = volume_of(function->cluster);
    for (unsigned i = 0; i < config->attribute_count; i++)
        if (config->attributes[i].id == LAUNCH_CLUSTER)
            size = volume_of(config->attributes[i].value.cluster);
    REQUIRE(size && size <= (uint64_t)largest_cluster_of(function), INVALID_CLUSTER_SIZE);
    int blocks =
        MULTIPROCESSORS * resident_blocks(function, volume_of(config->block), config->shared);
    /* The executor runs a cluster whole, however few multiprocessors it claims. */
    return GIVE(clusters, blocks && blocks < (int)size ? 1 : blocks / (int)size);
}
