/* Handles, and sets of them. */
#include "driver/driver.h"

#include <stdlib.h>

/* Handles look like pointers, and leave room below for those of the default streams. */
enum { FIRST_HANDLE = 0x1000, HANDLE_STEP = 16 };

static struct {
    struct resource **items; /* null where one has been freed */
    size_t count, capacity;
} table;

void *new_resource(enum resource_kind kind, size_t size, handle context)
{
    if (table.count == table.capacity) {
        size_t capacity = 2 * table.capacity + 64;
        struct resource **items = realloc(table.items, capacity * sizeof(struct resource *));
        if (!items)
            return NULL;
        table.items = items;
        table.capacity = capacity;
    }
    struct resource *resource = calloc(1, size);
    if (!resource)
        return NULL;
    *resource = (struct resource){kind, FIRST_HANDLE + table.count * HANDLE_STEP, context, NULL};
    return table.items[table.count++] = resource;
}

static size_t index_of(handle self)
{
    return (self - FIRST_HANDLE) / HANDLE_STEP;
}

void *find_resource(handle self, enum resource_kind kind)
{
    struct resource *resource = index_of(self) < table.count ? table.items[index_of(self)] : NULL;
    return resource && resource->self == self && resource->kind == kind ? resource : NULL;
}

void free_resource(struct resource *resource)
{
    table.items[index_of(resource->self)] = NULL;
    if (resource->release)
        resource->release(resource);
    free(resource);
}

bool free_handle(handle self, enum resource_kind kind)
{
    struct resource *resource = find_resource(self, kind);
    if (!resource)
        return false;
    free_resource(resource);
    return true;
}

void free_resources_of(handle context)
{
    for (size_t i = index_of(context); i < table.count; i++)
        if (table.items[i] && table.items[i]->context == context)
            free_resource(table.items[i]);
}

bool has_handle(const struct handles *set, handle item)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == item)
            return true;
    return false;
}

CUresult add_handle(struct handles *set, handle item)
{
    if (has_handle(set, item))
        return CUDA_SUCCESS;
    handle *items = realloc(set->items, (set->count + 1) * sizeof item);
    REQUIRE(items, OUT_OF_MEMORY);
    set->items = items;
    items[set->count++] = item;
    return CUDA_SUCCESS;
}

CUresult add_handles(struct handles *set, const struct handles *others)
{
    for (size_t i = 0; i < others->count; i++)
        TRY(add_handle(set, others->items[i]));
    return CUDA_SUCCESS;
}

bool remove_handle(struct handles *set, handle item)
{
    size_t kept = 0, count = set->count;
    for (size_t i = 0; i < count; i++)
        if (set->items[i] != item)
            set->items[kept++] = set->items[i];
    set->count = kept;
    return kept < count;
}

void clear_handles(struct handles *set)
{
    free(set->items);
    *set = (struct handles){0};
}

CUresult give_handles(const struct handles *set, handle *out, size_t *count)
{
    REQUIRE(count, INVALID_VALUE);
    for (size_t i = 0; out && i < *count; i++)
        out[i] = i < set->count ? set->items[i] : 0;
    if (!out || *count > set->count)
        *count = set->count;
    return CUDA_SUCCESS;
}
