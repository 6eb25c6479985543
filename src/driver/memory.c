#include "driver/memory.h"

#include "driver/gpu.h"
#include "driver/work.h"

#include <stdio.h>
#include <sys/mman.h>

enum {
    HOST_GAP =
        64 << 10, /* after each of the host's allocations, so that an overrun meets no other */
    HOST_ALLOC_FLAGS = 7,
    REGISTER_FLAGS = 15,
    REGISTER_READ_ONLY = 8,
    ATTACH_GLOBAL = 1,
    ATTACH_HOST = 2,
};

struct object *object_holding(uint64_t address, uint64_t size)
{
    struct object *object = device_nearest(driver.device, address);
    return object && object_holds(object, address, size) ? object : NULL;
}

struct allocation *allocation_holding(uint64_t address)
{
    const struct object *object = object_holding(address, 1);
    return object ? find_resource(object->tag, RESOURCE_ALLOCATION) : NULL;
}

static void release_allocation(struct resource *resource)
{
    struct allocation *allocation = (struct allocation *)resource;
    struct object *object = allocation->object;
    void *bytes = object->bytes;
    size_t size = object->size;
    device_free(driver.device, object);
    if (allocation->kind == ALLOCATION_DEVICE)
        driver.allocated -= size;
    else if (allocation->kind != ALLOCATION_REGISTERED)
        munmap(bytes, size + HOST_GAP);
}

static struct object *map_host_memory(size_t size, const char *name)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    void *bytes =
        mmap(NULL, size + HOST_GAP, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    struct object *object = device_adopt(driver.device, bytes, size, true, name);
    if (!object)
        munmap(bytes, size + HOST_GAP);
    return object;
}

static struct object *new_object(enum allocation_kind kind, void *registered, size_t size)
{
    static const char *const kinds[] = {"", "managed ", "pinned ", "registered "};
    static unsigned long long count;
    char name[64];
    snprintf(name, sizeof name, "%sallocation %llu", kinds[kind], ++count);
    if (kind == ALLOCATION_REGISTERED)
        return device_adopt(driver.device, registered, size, true, name);
    if (kind != ALLOCATION_DEVICE)
        return map_host_memory(size, name);
    if (size > TOTAL_MEMORY - driver.allocated)
        return NULL;
    bool sanitizes = !driver.settings.common.rules.no_warnings;
    return device_allocate(driver.device, size, sanitizes ? CONTENTS_UNSET : CONTENTS_SET, name);
}

/* Null when memory runs out. */
static struct allocation *allocate(enum allocation_kind kind, void *registered, size_t size,
                                   unsigned flags)
{
    struct allocation *allocation =
        new_resource(RESOURCE_ALLOCATION, sizeof *allocation, current_handle());
    struct object *object = allocation ? new_object(kind, registered, size) : NULL;
    if (!object) {
        if (allocation)
            free_resource(&allocation->resource);
        return NULL;
    }
    *allocation = (struct allocation){allocation->resource, kind, flags, object};
    allocation->resource.release = release_allocation;
    object->tag = allocation->resource.self;
    driver.allocated += kind == ALLOCATION_DEVICE ? size : 0;
    return allocation;
}

static CUresult allocate_address(uint64_t *address, enum allocation_kind kind, size_t size,
                                 unsigned flags)
{
    REQUIRE(address && size, INVALID_VALUE);
    const struct allocation *allocation = allocate(kind, NULL, size, flags);
    REQUIRE(allocation, OUT_OF_MEMORY);
    *address = allocation->object->base;
    return CUDA_SUCCESS;
}

/* False unless an allocation of this kind starts there. */
static bool free_at(uint64_t address, enum allocation_kind kind)
{
    struct allocation *allocation = allocation_holding(address);
    if (!allocation || allocation->object->base != address || allocation->kind != kind)
        return false;
    free_resource(&allocation->resource);
    return true;
}

API(cuMemAlloc_v2, uint64_t *address, size_t size)
{
    ENTER(NEEDS_CONTEXT);
    return allocate_address(address, ALLOCATION_DEVICE, size, 0);
}

API(cuMemAllocPitch_v2, uint64_t *address, size_t *pitch, size_t width, size_t height,
    unsigned element_size)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(element_size == 4 || element_size == 8 || element_size == 16, INVALID_VALUE);
    REQUIRE(width <= TOTAL_MEMORY && (!width || height <= TOTAL_MEMORY / width), OUT_OF_MEMORY);
    TRY(GIVE(pitch, (width + PITCH_ALIGN - 1) / PITCH_ALIGN * PITCH_ALIGN));
    return cuMemAlloc_v2(address, *pitch * height);
}

API(cuMemAllocManaged, uint64_t *address, size_t size, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(flags == ATTACH_GLOBAL || flags == ATTACH_HOST, INVALID_VALUE);
    return allocate_address(address, ALLOCATION_MANAGED, size, flags);
}

API(cuMemFree_v2, uint64_t address)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(!address || free_at(address, ALLOCATION_DEVICE) || free_at(address, ALLOCATION_MANAGED),
            INVALID_VALUE);
    return CUDA_SUCCESS;
}

API(cuMemAllocAsync, uint64_t *address, size_t size, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    TRY(use_stream_at_once(stream));
    if (!size)
        return GIVE(address, 0);
    TRY(cuMemAlloc_v2(address, size));
    allocation_holding(*address)->resource.context = 0; /* it outlives the context */
    return CUDA_SUCCESS;
}

API(cuMemFreeAsync, uint64_t address, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    TRY(use_stream_at_once(stream));
    return cuMemFree_v2(address);
}

API(cuMemHostAlloc, void **pointer, size_t size, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(pointer && flags <= HOST_ALLOC_FLAGS, INVALID_VALUE);
    uint64_t address = 0;
    if (size)
        TRY(allocate_address(&address, ALLOCATION_PINNED, size, flags));
    *pointer = host_pointer(address);
    return CUDA_SUCCESS;
}

API(cuMemAllocHost_v2, void **pointer, size_t size)
{
    return cuMemHostAlloc(pointer, size, 0);
}

API(cuMemFreeHost, void *pointer)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(!pointer || free_at((uintptr_t)pointer, ALLOCATION_PINNED), INVALID_VALUE);
    return CUDA_SUCCESS;
}

API(cuMemHostRegister_v2, void *pointer, size_t size, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(pointer && size && size <= UINTPTR_MAX - (uintptr_t)pointer && flags <= REGISTER_FLAGS,
            INVALID_VALUE);
    const struct allocation *held = allocation_holding((uintptr_t)pointer);
    REQUIRE(!held || held->kind == ALLOCATION_REGISTERED, INVALID_VALUE);
    const struct allocation *allocation = allocate(ALLOCATION_REGISTERED, pointer, size, flags);
    REQUIRE(allocation, HOST_MEMORY_ALREADY_REGISTERED);
    allocation->object->is_read_only = flags & REGISTER_READ_ONLY;
    return CUDA_SUCCESS;
}

API(cuMemHostUnregister, void *pointer)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(allocation_holding((uintptr_t)pointer), HOST_MEMORY_NOT_REGISTERED);
    REQUIRE(free_at((uintptr_t)pointer, ALLOCATION_REGISTERED), INVALID_VALUE);
    return CUDA_SUCCESS;
}

API(cuMemGetInfo_v2, size_t *available, size_t *total)
{
    ENTER(NEEDS_CONTEXT);
    GIVE_IF_WANTED(available, TOTAL_MEMORY - driver.allocated);
    GIVE_IF_WANTED(total, TOTAL_MEMORY);
    return CUDA_SUCCESS;
}

ALIAS(cuMemHostRegister, cuMemHostRegister_v2);
ALIAS_PTSZ(cuMemAllocAsync);
ALIAS_PTSZ(cuMemFreeAsync);
