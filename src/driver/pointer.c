/* Questions about an address, and hints about managed memory. */
#include "driver/memory.h"
#include "driver/work.h"

enum pointer_attribute {
    POINTER_CONTEXT = 1,
    POINTER_MEMORY_TYPE,
    POINTER_ON_DEVICE,
    POINTER_ON_HOST,
    POINTER_SYNC_MEMOPS = 6,
    POINTER_BUFFER_ID,
    POINTER_IS_MANAGED,
    POINTER_DEVICE_ORDINAL,
    POINTER_IS_IPC_CAPABLE,
    POINTER_RANGE_START,
    POINTER_RANGE_SIZE,
    POINTER_IS_MAPPED,
};

enum { NO_DEVICE = -2 };

/* CUmemLocation */
struct location {
    int type, id;
};

static bool is_hosts(const struct allocation *allocation)
{
    return allocation && allocation->kind >= ALLOCATION_PINNED;
}

API(cuMemGetAddressRange_v2, uint64_t *base, size_t *size, uint64_t address)
{
    ENTER(NEEDS_CONTEXT);
    const struct object *object = object_holding(address, 1);
    REQUIRE(object, NOT_FOUND);
    GIVE_IF_WANTED(base, object->base);
    GIVE_IF_WANTED(size, object->size);
    return CUDA_SUCCESS;
}

API(cuMemHostGetDevicePointer_v2, uint64_t *address, void *pointer, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(!flags && is_hosts(allocation_holding((uintptr_t)pointer)), INVALID_VALUE);
    return GIVE(address, (uintptr_t)pointer);
}

API(cuMemHostGetFlags, unsigned *flags, void *pointer)
{
    ENTER(NEEDS_CONTEXT);
    const struct allocation *allocation = allocation_holding((uintptr_t)pointer);
    REQUIRE(is_hosts(allocation), INVALID_VALUE);
    return GIVE(flags, allocation->flags);
}

/* An address that the driver does not know gets zeros. */
static CUresult give_attribute(void *data, enum pointer_attribute attribute, uint64_t address)
{
    const struct object *object = object_holding(address, 1);
    const struct allocation *allocation = allocation_holding(address);
    uint64_t *wide = data;
    int *narrow = data;
    switch (attribute) {
    case POINTER_CONTEXT:
        return GIVE(wide, allocation ? allocation->resource.context
                          : object   ? current_handle()
                                     : 0);
    case POINTER_MEMORY_TYPE:
        return GIVE(narrow, !object ? 0 : is_hosts(allocation) ? MEMORY_HOST : MEMORY_DEVICE);
    case POINTER_ON_DEVICE:
        return GIVE(wide, object ? address : 0);
    case POINTER_ON_HOST:
        return GIVE(wide, allocation && allocation->kind != ALLOCATION_DEVICE ? address : 0);
    case POINTER_BUFFER_ID:
        return GIVE(wide, !object ? 0 : object->tag ? object->tag : object->base);
    case POINTER_DEVICE_ORDINAL:
        return GIVE(narrow, object ? 0 : NO_DEVICE);
    case POINTER_RANGE_START:
        return GIVE(wide, object ? object->base : 0);
    case POINTER_RANGE_SIZE:
        return GIVE(wide, object ? object->size : 0);
    /* The API says "a boolean" of these. The narrowest store suits a bool and a cleared int. */
    case POINTER_IS_MANAGED:
        return GIVE((bool *)data, allocation && allocation->kind == ALLOCATION_MANAGED);
    case POINTER_IS_IPC_CAPABLE:
        return GIVE((bool *)data, false);
    case POINTER_SYNC_MEMOPS:
    case POINTER_IS_MAPPED:
        return GIVE((bool *)data, object != NULL);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

API(cuPointerGetAttribute, void *data, enum pointer_attribute attribute, uint64_t address)
{
    ENTER(NEEDS_INIT);
    const struct allocation *allocation = allocation_holding(address);
    REQUIRE(object_holding(address, 1), INVALID_VALUE);
    REQUIRE(attribute != POINTER_ON_HOST || (allocation && allocation->kind != ALLOCATION_DEVICE),
            INVALID_VALUE);
    return give_attribute(data, attribute, address);
}

API(cuPointerGetAttributes, unsigned count, const enum pointer_attribute *attributes, void **data,
    uint64_t address)
{
    ENTER(NEEDS_INIT);
    REQUIRE(attributes && data, INVALID_VALUE);
    for (unsigned i = 0; i < count; i++)
        TRY(give_attribute(data[i], attributes[i], address));
    return CUDA_SUCCESS;
}

API(cuPointerSetAttribute, const void *value, enum pointer_attribute attribute, uint64_t address)
{
    ENTER(NEEDS_INIT);
    REQUIRE(value && attribute == POINTER_SYNC_MEMOPS && object_holding(address, 1), INVALID_VALUE);
    return CUDA_SUCCESS;
}

/* There is one memory, so a valid hint changes nothing. */
static CUresult take_hint(uint64_t address, size_t size, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    const struct allocation *allocation = allocation_holding(address);
    REQUIRE(is_stream(stream), INVALID_HANDLE);
    REQUIRE(allocation && allocation->kind == ALLOCATION_MANAGED && object_holding(address, size),
            INVALID_VALUE);
    return CUDA_SUCCESS;
}

static CUresult take_advice(uint64_t address, size_t size, int advice)
{
    enum { LAST_ADVICE = 6 };
    REQUIRE(advice > 0 && advice <= LAST_ADVICE, INVALID_VALUE);
    return take_hint(address, size, 0);
}

static bool is_device_or_host(int device)
{
    return device == 0 || device == -1;
}

static bool is_known_location(struct location location)
{
    enum { LOCATION_DEVICE = 1 };
    return location.type != LOCATION_DEVICE || !location.id;
}

API(cuMemPrefetchAsync, uint64_t address, size_t size, int device, handle stream)
{
    REQUIRE(is_device_or_host(device), INVALID_DEVICE);
    return take_hint(address, size, stream);
}

API(cuMemPrefetchAsync_v2, uint64_t address, size_t size, struct location location, unsigned flags,
    handle stream)
{
    REQUIRE(is_known_location(location), INVALID_DEVICE);
    REQUIRE(!flags, INVALID_VALUE);
    return take_hint(address, size, stream);
}

API(cuMemAdvise, uint64_t address, size_t size, int advice, int device)
{
    REQUIRE(is_device_or_host(device), INVALID_DEVICE);
    return take_advice(address, size, advice);
}

API(cuMemAdvise_v2, uint64_t address, size_t size, int advice, struct location location)
{
    REQUIRE(is_known_location(location), INVALID_DEVICE);
    return take_advice(address, size, advice);
}

API(cuStreamAttachMemAsync, handle stream, uint64_t address, size_t size, unsigned flags)
{
    REQUIRE(flags == 1 || flags == 2 || flags == 4, INVALID_VALUE);
    return take_hint(address, size, stream);
}

ALIAS_PTSZ(cuMemPrefetchAsync);
ALIAS_PTSZ(cuMemPrefetchAsync_v2);
ALIAS_PTSZ(cuStreamAttachMemAsync);
