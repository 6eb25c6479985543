/* A kernel of a loaded module: both a CUfunction and a CUkernel. */
#ifndef PTXKIT_DRIVER_FUNCTION_H
#define PTXKIT_DRIVER_FUNCTION_H

#include "driver/gpu.h"

struct loaded_kernel {
    struct resource resource;
    handle owner;
    ptxkit_module *module;
    const struct kernel *kernel;
    int static_shared, max_dynamic_shared;
    int carveout, cluster_policy;
    struct extent cluster; /* required by the kernel's text or by an attribute; or zeros */
    bool allows_large_clusters;
};

CUresult new_loaded_kernel(const struct resource *owner, ptxkit_module *module,
                           const struct kernel *kernel, handle *out);

static inline uint64_t volume_of(struct extent extent)
{
    uint64_t area = (uint64_t)extent.x * extent.y;
    return area > UINT32_MAX ? area : area * extent.z; /* too large either way */
}

int most_threads_of(const struct loaded_kernel *function);
int largest_cluster_of(const struct loaded_kernel *function);

/* occupancy.c: how many such blocks one multiprocessor holds at once. */
int resident_blocks(const struct loaded_kernel *function, uint64_t threads,
                    uint64_t dynamic_shared);

#endif
