/* Which object an address is in, or is nearest to. */
#ifndef PTXKIT_RUN_MACHINE_LOCATE_H
#define PTXKIT_RUN_MACHINE_LOCATE_H

#include "run/machine/reach.h"

struct location {
    struct object *object; /* null if the address is of another space, or the space is empty */
    struct block *owner;
    uint64_t offset; /* may be outside the object, and then may be negative */
    enum space space;
};

struct location locate(const struct issue *issue, const struct range_request *request);

static inline bool is_reachable(const struct location *location,
                                const struct range_request *request)
{
    const struct object *object = location->object;
    return object && object->bytes && location->offset <= object->size &&
           request->size <= object->size - location->offset &&
           !atomic_load_explicit(&object->is_freed, memory_order_relaxed) &&
           !(object->is_read_only && request->access & ACCESS_WRITE);
}

/* stray.c: the lane faults, with the reason why the request is not reachable. */
void reject_access(struct issue *issue, const struct range_request *request,
                   const struct location *location);

/* A fault only if `is_fatal`. */
void report_misaligned(struct issue *issue, const struct range_request *request,
                       const struct location *location, uint32_t lanes, bool is_fatal);

static inline bool is_generic_by_mistake(const struct range_request *request)
{
    return request->space && request->space != SPACE_global &&
           space_of_generic(request->address) != SPACE_global;
}

static inline bool is_underaligned(const struct range_request *request, const struct object *object)
{
    return object->align && request->align > object->align;
}

/* For the sanitizer: what is reached, but should not have been in this way. */
void check_reached(const struct issue *issue, const struct range_request *request,
                   const struct location *location, uint32_t lanes);

#endif
