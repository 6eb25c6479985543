/* The block that a function is taken to run in. */
#ifndef PTXKIT_VALUE_SHAPE_H
#define PTXKIT_VALUE_SHAPE_H

#include "flow/flow.h"

enum __attribute__((packed)) shape_source {
    SHAPE_GUESSED,  /* nothing bounds it, or nothing says how its threads form rows */
    SHAPE_LARGEST,  /* one row of as many threads as .maxntid allows */
    SHAPE_REQUIRED, /* .reqntid */
};

struct shape {
    uint32_t extents[3], threads;
    uint32_t limit; /* the most threads that a launch may have; 0 if nothing says */
    enum shape_source source;
    bool reads_size;  /* %ntid, so it is meant for blocks of many sizes */
    bool reads_index; /* the function tells threads apart */
};

struct shape find_shape(const struct flow *flow, const struct names *names);

/* Whether the function reads %tid.y or %tid.z, and the rows' length is a guess. */
static inline bool shape_has_guessed_rows(const struct shape *shape)
{
    return shape->source == SHAPE_GUESSED && shape->extents[0] != shape->threads;
}

static inline uint32_t thread_coordinate(const struct shape *shape, uint32_t thread, unsigned axis)
{
    for (unsigned i = 0; i < axis; i++)
        thread /= shape->extents[i];
    return thread % shape->extents[axis];
}

/* "5", or "(5, 1)" in a block of several rows. */
const char *shape_thread_text(struct arena *arena, const struct shape *shape, uint32_t thread);

#endif
