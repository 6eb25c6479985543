/* The numbers and layouts of the CUDA driver API that the stand-in needs. Names are ours, but for
 * the results. */
#ifndef PTXKIT_DRIVER_ABI_H
#define PTXKIT_DRIVER_ABI_H

#include "run/run.h"

enum { DRIVER_VERSION = 13000 };

typedef enum {
#define RESULT(name, number, text) name = (number),
#include "driver/results.def"
#undef RESULT
} CUresult;

/* A context, a module, a stream and so on: a pointer to the program, and a number to us. */
typedef uintptr_t handle;

/* Defines a function of the API. Those of entries.def that nothing defines are not supported. */
#define EXPORTED __attribute__((visibility("default")))
#define API(name, ...)                                                                             \
    EXPORTED CUresult name(__VA_ARGS__);                                                           \
    CUresult name(__VA_ARGS__)

/* A second symbol for a function of this file. Only ELF has aliases. */
#ifdef __ELF__
#define ALIAS(other, name) EXPORTED __typeof__(name)(other) __attribute__((alias(#name)))
#else
#define ALIAS(other, name) struct other
#endif
#define ALIAS_PTSZ(name) ALIAS(name##_ptsz, name)
#define ALIAS_PTDS(name) ALIAS(name##_ptds, name)

enum memory_type { MEMORY_HOST = 1, MEMORY_DEVICE, MEMORY_ARRAY, MEMORY_UNIFIED };

struct copy_side {
    size_t x, y, z, level;
    enum memory_type type;
    const void *host;
    uint64_t device;
    handle array, context;
    size_t pitch, height;
};

/* CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER */
struct copy_3d {
    struct copy_side from, to;
    size_t width, height, depth;
};

/* CUDA_MEMCPY2D */
struct copy_2d {
    struct copy_side_2d {
        size_t x, y;
        enum memory_type type;
        const void *host;
        uint64_t device;
        handle array;
        size_t pitch;
    } from, to;
    size_t width, height;
};

/* CUDA_MEMSET_NODE_PARAMS */
struct fill_2d {
    uint64_t address;
    size_t pitch;
    unsigned value, element_size;
    size_t width, height;
};

/* CUDA_HOST_NODE_PARAMS */
struct host_call {
    void (*function)(void *data);
    void *data;
};

/* CUDA_KERNEL_NODE_PARAMS_v1 */
struct kernel_call {
    handle function;
    struct extent grid, block;
    unsigned shared;
    void **parameters, **extra;
};

struct kernel_call_v2 {
    struct kernel_call call;
    handle kernel, context;
};

enum launch_attribute_id {
    LAUNCH_COOPERATIVE = 2,
    LAUNCH_CLUSTER = 4,
    LAUNCH_PROGRAMMATIC_EVENT = 7,
    LAUNCH_COMPLETION_EVENT = 12,
    LAUNCH_LAST_ATTRIBUTE = 16,
};

/* CUlaunchAttribute */
struct launch_attribute {
    enum launch_attribute_id id;
    union {
        uint64_t padding[8];
        int is_cooperative;
        struct extent cluster;
        handle event;
    } value;
};

/* CUlaunchConfig */
struct launch_config {
    struct extent grid, block;
    unsigned shared;
    handle stream;
    const struct launch_attribute *attributes;
    unsigned attribute_count;
};

/* The three arguments in which the options of a load come. */
struct jit_options {
    unsigned count;
    const int *names;
    void **values;
};

#endif
