#include "base/map.h"

struct map_entry {
    uint64_t key;
    uint32_t value;
    uint32_t generation;
};

static struct map_entry *probe(const struct map *map, uint64_t key)
{
    uint64_t hash = key * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->generation != map->generation || entry->key == key)
            return entry;
    }
}

static void grow(struct map *map)
{
    if (map->capacity > INT32_MAX)
        job_abort(map->job, JOB_OUT_OF_MEMORY, "out of memory");
    struct map old = *map;
    uint32_t capacity = old.capacity ? 2 * old.capacity : 64;
    map->entries = job_zalloc(map->job, capacity, sizeof *map->entries);
    map->capacity = capacity;
    map->generation = old.generation ? old.generation : 1;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].generation == old.generation)
            *probe(map, old.entries[i].key) = old.entries[i];
    job_free(map->job, old.entries);
}

uint32_t map_get(const struct map *map, uint64_t key)
{
    if (!map->count)
        return 0;
    const struct map_entry *entry = probe(map, key);
    return entry->generation == map->generation ? entry->value : 0;
}

uint32_t *map_slot(struct map *map, uint64_t key)
{
    if (map->count >= map->capacity / 2)
        grow(map);
    struct map_entry *entry = probe(map, key);
    if (entry->generation != map->generation) {
        *entry = (struct map_entry){key, 0, map->generation};
        map->count++;
    }
    return &entry->value;
}

void map_clear(struct map *map)
{
    if (map->count)
        map->generation++;
    map->count = 0;
}
