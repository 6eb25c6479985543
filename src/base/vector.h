/* Growable arrays owned by a job. Zero is empty; set count to 0 to reuse one. */
#ifndef PTXKIT_BASE_VECTOR_H
#define PTXKIT_BASE_VECTOR_H

#include "base/job.h"

#include <stdint.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes room for `wanted` items in all. */
#define VECTOR_RESERVE(job, vector, wanted)                                                        \
    ((size_t)(wanted) > (vector).capacity                                                          \
         ? (void)((vector).items = vector_grow(job, (vector).items, &(vector).capacity,            \
                                               (size_t)(wanted), sizeof *(vector).items))          \
         : (void)0)

/* Appends an uninitialized item and gives its address. */
#define VECTOR_PUSH(job, vector)                                                                   \
    (VECTOR_RESERVE(job, vector, (size_t)(vector).count + 1), &(vector).items[(vector).count++])

void *vector_grow(struct job *job, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

#endif
