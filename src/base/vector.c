#include "base/vector.h"

void *vector_grow(struct job *job, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > INT32_MAX || wanted > SIZE_MAX / 2 / item_size)
        job_abort(job, JOB_OUT_OF_MEMORY, "out of memory");
    size_t grown = *capacity ? 2 * (size_t)*capacity : 16;
    grown = grown > wanted ? grown : wanted;
    items = job_resize(job, items, grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}
