/* A hash map from 64-bit keys to 32-bit values, where an absent key reads as 0. */
#ifndef PTXKIT_BASE_MAP_H
#define PTXKIT_BASE_MAP_H

#include "base/job.h"

#include <stdint.h>

/* Start one as (struct map){.job = job}. */
struct map {
    struct job *job;
    struct map_entry *entries;
    uint32_t count, capacity;
    uint32_t generation; /* entries of another generation are empty */
};

uint32_t map_get(const struct map *map, uint64_t key);

/* The key's value, added as 0 if absent. Valid until the next call. */
uint32_t *map_slot(struct map *map, uint64_t key);

/* Takes constant time, so one huge function does not slow the small ones after it. */
void map_clear(struct map *map);

#endif
