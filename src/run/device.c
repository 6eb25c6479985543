#include "run/device.h"

#include "run/pages.h"
#include "run/program/addresses.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_ALIGN = 256,
    WIDELY_SPACED = 4096, /* the first objects are a gigabyte apart, to catch wild offsets */
    FREED_KEPT = 4096,
};

struct device *device_new(void)
{
    struct device *device = calloc(1, sizeof *device);
    if (device) {
        device->next_address = BUFFERS_FIRST;
        pthread_rwlock_init(&device->lock, NULL);
    }
    return device;
}

/* The index of the first object that starts above the address. */
static size_t first_above(const struct device *device, uint64_t address)
{
    size_t low = 0, high = device->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (device->objects[middle]->base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct object *device_nearest(const struct device *device, uint64_t address)
{
    size_t index = first_above(device, address);
    struct object *below = index ? device->objects[index - 1] : NULL;
    struct object *above = index < device->count ? device->objects[index] : NULL;
    if (!below || !above)
        return below ? below : above;
    uint64_t offset = address - below->base;
    return offset < below->size || offset - below->size <= above->base - address ? below : above;
}

static struct object *insert(struct device *device, uint64_t base, uint64_t size, const char *name)
{
    if (device->count == device->capacity) {
        size_t capacity = 2 * device->capacity + 16;
        struct object **objects = realloc(device->objects, capacity * sizeof(struct object *));
        if (!objects)
            return NULL;
        device->objects = objects;
        device->capacity = capacity;
    }
    size_t name_size = strlen(name) + 1;
    struct object *object = calloc(1, sizeof *object + name_size);
    if (!object)
        return NULL;
    object->base = base;
    object->size = size;
    object->space = SPACE_global;
    object->name = memcpy(object + 1, name, name_size);
    size_t index = first_above(device, base);
    memmove(device->objects + index + 1, device->objects + index,
            (device->count++ - index) * sizeof(struct object *));
    device->objects[index] = object;
    return object;
}

/* No gap is a power of two, so that an offset that lost or gained a bit meets no other object. */
static uint64_t next_base(struct device *device, uint64_t size)
{
    uint64_t number = device->allocations++;
    uint64_t gap = number < WIDELY_SPACED ? (UINT64_C(1) << 30) + (number * 7919 % 4093 << 17) : 0;
    uint64_t base = device->next_address + gap + (UINT64_C(67) << 10);
    device->next_address = (base + size + BUFFER_ALIGN - 1) / BUFFER_ALIGN * BUFFER_ALIGN;
    return base;
}

struct object *device_allocate(struct device *device, uint64_t size, enum object_contents contents,
                               const char *name)
{
    uint8_t *bytes = zero_bytes(size), *set = contents == CONTENTS_UNSET ? zero_bytes(size) : NULL;
    struct object *object = bytes && (set || contents == CONTENTS_SET)
                                ? insert(device, next_base(device, size), size, name)
                                : NULL;
    if (!object) {
        release_bytes(bytes, size);
        release_bytes(set, size);
        return NULL;
    }
    object->bytes = bytes;
    object->set = set;
    object->owns_bytes = true;
    return object;
}

static bool overlaps_any(const struct device *device, uint64_t base, uint64_t size)
{
    size_t index = first_above(device, base + (size ? size - 1 : 0));
    const struct object *last = index ? device->objects[index - 1] : NULL;
    return last && (last->base >= base || base - last->base < last->size);
}

struct object *device_adopt(struct device *device, void *bytes, uint64_t size, bool at_host_address,
                            const char *name)
{
    uint64_t base = at_host_address ? (uintptr_t)bytes : next_base(device, size);
    struct object *object =
        overlaps_any(device, base, size) ? NULL : insert(device, base, size, name);
    if (object)
        object->bytes = bytes;
    return object;
}

static void release(struct object *object)
{
    if (object->owns_bytes) {
        release_bytes(object->bytes, object->size);
        release_bytes(object->set, object->size);
    }
    object->bytes = object->set = NULL;
}

static void forget_freed(struct device *device)
{
    size_t kept = 0;
    for (size_t i = 0; i < device->count; i++) {
        if (device->objects[i]->bytes)
            device->objects[kept++] = device->objects[i];
        else
            free(device->objects[i]);
    }
    device->count = kept;
    device->freed = 0;
}

void device_free(struct device *device, struct object *object)
{
    /* The host may hand out its own address again. */
    if (object->base == (uintptr_t)object->bytes) {
        size_t index = first_above(device, object->base) - 1;
        memmove(device->objects + index, device->objects + index + 1,
                (--device->count - index) * sizeof(struct object *));
        free(object);
        return;
    }
    if (device->freed > FREED_KEPT && device->freed > device->count / 2)
        forget_freed(device);
    release(object);
    device->freed++;
}

void device_destroy(struct device *device)
{
    if (!device)
        return;
    for (size_t i = 0; i < device->count; i++) {
        release(device->objects[i]);
        free(device->objects[i]);
    }
    free(device->objects);
    pthread_rwlock_destroy(&device->lock);
    free(device);
}

void object_mark_set(struct object *object, uint64_t offset, uint64_t size)
{
    if (object->set && size == object->size) {
        release_bytes(object->set, object->size);
        object->set = NULL;
    } else if (object->set) {
        memset(object->set + offset, 0xff, size);
    }
}

static bool is_all_set(const struct object *object, uint64_t offset, uint64_t size)
{
    const uint8_t *set = object->set;
    return !set || !size ||
           (set[offset] == 0xff && !memcmp(set + offset, set + offset + 1, size - 1));
}

bool object_copy_set(struct object *to, uint64_t to_offset, const struct object *from,
                     uint64_t from_offset, uint64_t size)
{
    /* The host may write its own memory unseen, so all of that counts as set. */
    if (!to->owns_bytes || is_all_set(from, from_offset, size)) {
        object_mark_set(to, to_offset, size);
        return true;
    }
    if (!to->set) {
        to->set = zero_bytes(to->size);
        if (!to->set)
            return false;
        memset(to->set, 0xff, to->size);
    }
    memmove(to->set + to_offset, from->set + from_offset, size);
    return true;
}
