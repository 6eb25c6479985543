/* Numbers and sets that are known for every thread of a block. Equal ones are one object, and an
 * operation on them is worked out once for the module: its kernels mostly index alike. */
#ifndef PTXKIT_VALUE_PATTERN_H
#define PTXKIT_VALUE_PATTERN_H

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"
#include "sem/lanes.h"

enum { MAX_THREADS = 1024, MAX_WARPS = MAX_THREADS / WARP_SIZE };

enum __attribute__((packed)) variance { VARIES_NOT, VARIES_BY_WARP, VARIES_BY_LANE };

/* Threads are numbered as warps hold them: x counts fastest. */
struct threads {
    uint64_t hash;
    uint32_t count;
    uint32_t first, last; /* if there is any */
    uint32_t warps[MAX_WARPS];
};

/* How far each thread's number is from that of thread 0. Not all are 0. */
struct table {
    uint64_t hash;
    int32_t low, high;
    uint32_t gap;  /* the least distance between two threads, if they ascend; otherwise 0 */
    uint8_t zeros; /* low bits that are 0 in all */
    enum variance variance;
    const struct threads *nonzero;
    int32_t at[];
};

/* offset + table->at[thread], in as many bits as its register has. */
struct pattern {
    int64_t offset;
    const struct table *table; /* null if all threads have the same */
};

/* Start one with pool_new(). What it hands out lasts until the next pool_begin(). */
struct pool {
    struct arena arena;
    struct map index; /* from a hash to a place in `entries`, from 1 */
    VECTOR(struct pool_entry) entries;
    size_t bytes;
    size_t work, budget; /* threads looked at since pool_begin() */
    uint32_t thread_count, warp_count;
    const struct threads *all, *none;
};

struct pool *pool_new(struct job *job);
void pool_begin(struct pool *pool, uint32_t thread_count, size_t budget);

/* No more tables are made then: one for each of a million instructions would be gigabytes. */
static inline bool pool_is_spent(const struct pool *pool)
{
    enum { MAX_BYTES = 64 << 20 };
    return pool->work > pool->budget || pool->bytes > MAX_BYTES;
}

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U + 0x2545f4914f6cdd1dU;
    return (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9U;
}

static inline uint64_t mix_pattern(uint64_t hash, struct pattern pattern)
{
    return mix(hash + (pattern.table ? pattern.table->hash : 0), (uint64_t)pattern.offset);
}

/* The pool's memory of results. A key must stand for everything but the block's size. */
bool pool_recall(const struct pool *pool, uint64_t key, struct pattern *result);
void pool_remember(struct pool *pool, uint64_t key, struct pattern result);

static inline bool threads_have(const struct threads *threads, uint32_t thread)
{
    return threads->warps[thread / WARP_SIZE] >> thread % WARP_SIZE & 1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): this declares `thread` */
#define EACH_THREAD(thread, threads)                                                               \
    for (uint32_t thread = (threads)->first; (threads)->count && thread <= (threads)->last;        \
         thread++)                                                                                 \
        if (threads_have(threads, thread))
/* NOLINTEND(bugprone-macro-parentheses) */

const struct threads *threads_of(struct pool *pool, const uint32_t warps[MAX_WARPS]);
const struct threads *threads_both(struct pool *pool, const struct threads *a,
                                   const struct threads *b);
const struct threads *threads_either(struct pool *pool, const struct threads *a,
                                     const struct threads *b);
const struct threads *threads_without(struct pool *pool, const struct threads *a,
                                      const struct threads *b);
bool threads_meet(const struct threads *a, const struct threads *b);

/* Those in which a predicate is true. */
const struct threads *threads_where(struct pool *pool, struct pattern predicate);

static inline int64_t pattern_at(struct pattern pattern, uint32_t thread)
{
    return (int64_t)((uint64_t)pattern.offset +
                     (uint64_t)(pattern.table ? pattern.table->at[thread] : 0));
}

/* From one number for each thread. These fail if 64-bit numbers lie too far apart, and the last two
 * if the pool is spent, unless they make a predicate. */
bool pattern_of(struct pool *pool, const uint64_t *numbers, unsigned bits, struct pattern *result);
bool pattern_sum(struct pool *pool, struct pattern a, struct pattern b, int64_t factor_of_b,
                 unsigned bits, struct pattern *result);
bool pattern_blend(struct pool *pool, struct pattern a, struct pattern b,
                   const struct threads *take_b, unsigned bits, struct pattern *result);

struct pattern pattern_not(struct pool *pool, struct pattern predicate);

#endif
