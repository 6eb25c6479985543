#include "driver/gpu.h"

#include <limits.h>
#include <stdio.h>

enum { KIB = 1024, ATTRIBUTE_COUNT = 148, UUID_BYTES = 16 };
static const char bus_id[] = "0000:00:00.0";

struct capacity gpu_capacity(void)
{
    static const struct {
        unsigned from;
        struct capacity capacity;
    } generations[] = {
        {120, {1536, 24, 100 * KIB, KIB}}, {110, {1536, 24, 228 * KIB, KIB}},
        {90, {2048, 32, 228 * KIB, KIB}},  {89, {1536, 24, 100 * KIB, KIB}},
        {87, {1536, 16, 164 * KIB, KIB}},  {86, {1536, 16, 100 * KIB, KIB}},
        {80, {2048, 32, 164 * KIB, KIB}},  {75, {1024, 16, 64 * KIB, 0}},
        {70, {2048, 32, 96 * KIB, 0}},     {0, {2048, 16, 48 * KIB, 0}},
    };
    size_t i = 0;
    while (generations[i].from > driver.gpu->number)
        i++;
    return generations[i].capacity;
}

/* By the numbers of CUdevice_attribute. What is left out is something that this GPU lacks. */
static int attribute_value(int attribute)
{
    struct capacity capacity = gpu_capacity();
    const int values[ATTRIBUTE_COUNT] = {
        [1] = BLOCK_THREADS,
        [2] = BLOCK_THREADS, /* a block's x, y and z */
        [3] = BLOCK_THREADS,
        [4] = 64,
        [5] = INT_MAX, /* a grid's */
        [6] = 65535,
        [7] = 65535,
        [8] = PLAIN_SHARED,
        [9] = 64 * KIB, /* constant memory */
        [10] = WARP_THREADS,
        [11] = INT_MAX, /* the widest pitch */
        [12] = REGISTERS,
        [13] = 1000000, /* the clock in kHz: %clock and %globaltimer count alike */
        [14] = PITCH_ALIGN,
        [16] = MULTIPROCESSORS,
        [19] = true,    /* maps host memory */
        [36] = 1000000, /* the memory's clock, bus and cache, which programs divide by */
        [37] = 256,
        [38] = 4 * KIB * KIB,
        [39] = capacity.threads,
        [40] = 1,    /* copy engines */
        [41] = true, /* unified addressing */
        [51] = 32,   /* the alignment of a texture's pitch */
        [75] = driver.gpu->number / 10,
        [76] = driver.gpu->number % 10,
        [81] = capacity.shared,
        [82] = REGISTERS,
        [83] = true, /* managed memory */
        [87] = 1,    /* the speed of f32 over that of f64 */
        [89] = true, /* concurrent managed access */
        [91] = true, /* registered memory keeps its address */
        [95] = true, /* cooperative launches */
        [97] = most_shared_per_block(),
        [99] = true, /* cuMemHostRegister */
        [106] = capacity.blocks,
        [111] = capacity.reserved,
        [113] = true, /* read-only cuMemHostRegister */
        [120] = has_clusters(),
        [126] = 1,              /* memory synchronization domains */
        [127] = has_clusters(), /* tensor maps */
        [134] = -1,             /* the host's NUMA node */
    };
    return values[attribute];
}

API(cuDeviceGetAttribute, int *value, int attribute, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(attribute > 0 && attribute < ATTRIBUTE_COUNT, INVALID_VALUE);
    return GIVE(value, attribute_value(attribute));
}

/* CUdevprop is these attributes in a row. */
API(cuDeviceGetProperties, int *properties, int device)
{
    static const int attributes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    REQUIRE(properties, INVALID_VALUE);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        TRY(cuDeviceGetAttribute(&properties[i], attributes[i], device));
    return CUDA_SUCCESS;
}

API(cuDeviceComputeCapability, int *major, int *minor, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    TRY(GIVE(major, driver.gpu->number / 10));
    return GIVE(minor, driver.gpu->number % 10);
}

API(cuDeviceGetCount, int *count)
{
    ENTER(NEEDS_INIT);
    return GIVE(count, 1);
}

API(cuDeviceGet, int *device, int ordinal)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!ordinal, INVALID_DEVICE);
    return GIVE(device, 0);
}

API(cuDeviceGetName, char *name, int size, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(name && size > 0, INVALID_VALUE);
    snprintf(name, (size_t)size, "ptxkit sm_%u", driver.gpu->number);
    return CUDA_SUCCESS;
}

API(cuDeviceGetUuid_v2, char *uuid, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(uuid, INVALID_VALUE);
    REQUIRE(!device, INVALID_DEVICE);
    memset(uuid, 0, UUID_BYTES);
    return cuDeviceGetName(uuid, UUID_BYTES, device);
}

API(cuDeviceTotalMem_v2, size_t *bytes, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    return GIVE(bytes, TOTAL_MEMORY);
}

API(cuDeviceGetPCIBusId, char *id, int size, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(id && size > 0, INVALID_VALUE);
    snprintf(id, (size_t)size, "%s", bus_id);
    return CUDA_SUCCESS;
}

API(cuDeviceGetByPCIBusId, int *device, const char *id)
{
    ENTER(NEEDS_INIT);
    REQUIRE(id && *id, INVALID_VALUE);
    REQUIRE(!id[strspn(id, "0:.")], INVALID_DEVICE);
    return GIVE(device, 0);
}

/* A device is not its own peer. */
API(cuDeviceCanAccessPeer, int *can_access, int device, int peer)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device && !peer, INVALID_DEVICE);
    return GIVE(can_access, false);
}

ALIAS(cuDeviceGetUuid, cuDeviceGetUuid_v2);
