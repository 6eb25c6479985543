/* What the program has allocated or registered. */
#ifndef PTXKIT_DRIVER_MEMORY_H
#define PTXKIT_DRIVER_MEMORY_H

#include "driver/driver.h"

/* Kernels see all but the first at the host's own address. */
enum allocation_kind {
    ALLOCATION_DEVICE,
    ALLOCATION_MANAGED,
    ALLOCATION_PINNED,
    ALLOCATION_REGISTERED
};

struct allocation {
    struct resource resource;
    enum allocation_kind kind;
    unsigned flags;
    struct object *object; /* whose tag is this one's handle */
};

/* The live object that holds all of these bytes, or null. */
struct object *object_holding(uint64_t address, uint64_t size);

/* Null also for a module's variable, and for what a kernel's malloc gave. */
struct allocation *allocation_holding(uint64_t address);

static inline void *host_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): the API mixes them */
}

#endif
