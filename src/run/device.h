/* Global memory: objects with a gap round each, in an address space that is not the host's. */
#ifndef PTXKIT_RUN_DEVICE_H
#define PTXKIT_RUN_DEVICE_H

#include "isa/types.h"

#include <pthread.h>
#include <stdint.h>

/* A buffer or a variable. */
struct object {
    uint64_t base, size; /* in its space; a local one's base counts from its frame's */
    uint8_t *bytes;      /* null once it is freed */
    uint8_t *set;        /* a bit for each bit that holds a value; null if all do */
    uint32_t stride;     /* between the copies of a warp's lanes, where each has its own */
    uint32_t align;      /* as declared; 0 where nothing is */
    enum space space;
    bool is_read_only, owns_bytes, is_from_malloc;
    _Atomic bool is_freed;           /* by a kernel; its bytes last until the launch ends */
    const char *name;                /* for messages: "argument 2", "'tile'" */
    struct history *_Atomic history; /* the race observer's, during a launch */
    uintptr_t tag;                   /* for whoever made it */
};

/* One launch at a time may use a device, and nothing else meanwhile. */
struct device {
    struct object **objects; /* by address; freed ones stay a while, to be named */
    size_t count, capacity, freed;
    uint64_t next_address, allocations;
    uint64_t heap_used;    /* by the kernels' malloc */
    pthread_rwlock_t lock; /* over the above, in a launch that can call malloc */
    uint64_t launches;
    uint64_t time; /* %globaltimer, which does not follow the host's */
};

enum object_contents { CONTENTS_SET, CONTENTS_UNSET };

/* These give null when memory runs out. */
struct device *device_new(void);

/* Zero bytes. The name is copied. */
struct object *device_allocate(struct device *device, uint64_t size, enum object_contents contents,
                               const char *name);

/* The caller's memory, which kernels see at the caller's address if `at_host_address`. Null also
 * if that overlaps another object. */
struct object *device_adopt(struct device *device, void *bytes, uint64_t size, bool at_host_address,
                            const char *name);

void device_free(struct device *device, struct object *object);
void device_destroy(struct device *device);

/* The object, live or freed, that holds the address or else is nearest to it. Null if none. */
struct object *device_nearest(const struct device *device, uint64_t address);

static inline bool object_holds(const struct object *object, uint64_t address, uint64_t size)
{
    uint64_t offset = address - object->base;
    return object->bytes && offset <= object->size && size <= object->size - offset;
}

/* Call it after writing to an object's bytes. */
void object_mark_set(struct object *object, uint64_t offset, uint64_t size);

/* Call it after copying bytes between objects. False when memory runs out. */
bool object_copy_set(struct object *to, uint64_t to_offset, const struct object *from,
                     uint64_t from_offset, uint64_t size);

#endif
