/* The GPU that the driver claims to be. */
#ifndef PTXKIT_DRIVER_GPU_H
#define PTXKIT_DRIVER_GPU_H

#include "driver/driver.h"

#define TOTAL_MEMORY (UINT64_C(16) << 30)

enum {
    WARP_THREADS = 32,
    BLOCK_THREADS = 1024,
    PLAIN_SHARED = 48 << 10, /* what a block gets without asking for more */
    REGISTERS = 64 << 10,
    REGISTERS_PER_THREAD = 32, /* nothing allocates any, so they never limit a launch */
    PORTABLE_CLUSTER = 8,
    LARGEST_CLUSTER = 16,
    PITCH_ALIGN = 512,
};

/* What one multiprocessor holds. */
struct capacity {
    int threads, blocks;
    int shared, reserved; /* bytes in all, and those that the system takes from each block */
};

struct capacity gpu_capacity(void);

static inline int most_shared_per_block(void)
{
    return gpu_capacity().shared - gpu_capacity().reserved;
}

static inline bool has_clusters(void)
{
    return driver.gpu->number >= 90;
}

#endif
