#include "value/pattern.h"

#include <string.h>

enum { MAX_POOL_BYTES = 2 << 20 }; /* that one function leaves to the next */

enum key_kind { KEY_SET = 1, KEY_TABLE, KEY_BOTH, KEY_EITHER, KEY_WITHOUT, KEY_SUM, KEY_BLEND };

struct pool_entry {
    union {
        struct pattern pattern;
        const struct threads *threads;
    };
};

static const struct pool_entry *find_entry(const struct pool *pool, uint64_t key)
{
    uint32_t place = map_get(&pool->index, key + pool->thread_count);
    return place ? &pool->entries.items[place - 1] : NULL;
}

static struct pool_entry *add_entry(struct pool *pool, uint64_t key)
{
    struct pool_entry *entry = VECTOR_PUSH(pool->arena.job, pool->entries);
    *map_slot(&pool->index, key + pool->thread_count) = pool->entries.count;
    pool->bytes += 4 * sizeof *entry;
    return entry;
}

bool pool_recall(const struct pool *pool, uint64_t key, struct pattern *result)
{
    const struct pool_entry *entry = find_entry(pool, key);
    if (entry)
        *result = entry->pattern;
    return entry;
}

void pool_remember(struct pool *pool, uint64_t key, struct pattern result)
{
    add_entry(pool, key)->pattern = result;
}

struct pool *pool_new(struct job *job)
{
    struct pool *pool = job_zalloc(job, 1, sizeof *pool);
    pool->arena.job = pool->index.job = job;
    return pool;
}

void pool_begin(struct pool *pool, uint32_t thread_count, size_t budget)
{
    pool->budget = budget;
    pool->work = 0;
    if (pool->bytes > MAX_POOL_BYTES) {
        arena_reset(&pool->arena);
        map_clear(&pool->index);
        pool->entries.count = pool->thread_count = 0;
        pool->bytes = 0;
    }
    if (pool->thread_count == thread_count)
        return;
    pool->thread_count = thread_count;
    pool->warp_count = (thread_count + WARP_SIZE - 1) / WARP_SIZE;
    uint32_t warps[MAX_WARPS] = {0};
    pool->none = threads_of(pool, warps);
    memset(warps, 0xff, pool->warp_count * sizeof *warps);
    warps[pool->warp_count - 1] >>= pool->warp_count * WARP_SIZE - thread_count;
    pool->all = threads_of(pool, warps);
}

const struct threads *threads_of(struct pool *pool, const uint32_t warps[MAX_WARPS])
{
    uint64_t hash = KEY_SET;
    for (uint32_t i = 0; i < pool->warp_count; i++)
        hash = mix(hash, warps[i]);
    const struct pool_entry *known = find_entry(pool, hash);
    if (known)
        return known->threads;
    struct threads *threads = ARENA_NEW(&pool->arena, struct threads);
    pool->bytes += sizeof *threads;
    threads->hash = hash;
    for (uint32_t i = 0; i < pool->warp_count; i++) {
        if (!warps[i])
            continue;
        if (!threads->count)
            threads->first = i * WARP_SIZE + first_lane(warps[i]);
        threads->last = i * WARP_SIZE + WARP_SIZE - 1 - (uint32_t)__builtin_clz(warps[i]);
        threads->count += (uint32_t)__builtin_popcount(warps[i]);
        threads->warps[i] = warps[i];
    }
    return add_entry(pool, hash)->threads = threads;
}

static const struct threads *combined(struct pool *pool, enum key_kind kind,
                                      const struct threads *a, const struct threads *b)
{
    uint32_t warps[MAX_WARPS];
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        warps[i] = kind == KEY_BOTH     ? a->warps[i] & b->warps[i]
                   : kind == KEY_EITHER ? a->warps[i] | b->warps[i]
                                        : a->warps[i] & ~b->warps[i];
    return threads_of(pool, warps);
}

const struct threads *threads_both(struct pool *pool, const struct threads *a,
                                   const struct threads *b)
{
    if (a == b || b == pool->all || !a->count)
        return a;
    return a == pool->all || !b->count ? b : combined(pool, KEY_BOTH, a, b);
}

const struct threads *threads_either(struct pool *pool, const struct threads *a,
                                     const struct threads *b)
{
    if (a == b || a == pool->all || !b->count)
        return a;
    return b == pool->all || !a->count ? b : combined(pool, KEY_EITHER, a, b);
}

const struct threads *threads_without(struct pool *pool, const struct threads *a,
                                      const struct threads *b)
{
    if (a == b || b == pool->all)
        return pool->none;
    return !a->count || !b->count ? a : combined(pool, KEY_WITHOUT, a, b);
}

bool threads_meet(const struct threads *a, const struct threads *b)
{
    uint32_t common = 0;
    for (uint32_t i = 0; i < MAX_WARPS; i++)
        common |= a->warps[i] & b->warps[i];
    return common;
}

const struct threads *threads_where(struct pool *pool, struct pattern predicate)
{
    const struct threads *unlike_first = predicate.table ? predicate.table->nonzero : pool->none;
    return predicate.offset ? threads_without(pool, pool->all, unlike_first) : unlike_first;
}

static void describe_table(struct pool *pool, struct table *table)
{
    uint32_t warps[MAX_WARPS] = {0}, bits = 0;
    table->variance = VARIES_BY_WARP;
    table->gap = UINT32_MAX;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        int32_t at = table->at[i];
        table->low = at < table->low ? at : table->low;
        table->high = at > table->high ? at : table->high;
        bits |= (uint32_t)at;
        int64_t rise = i ? (int64_t)at - table->at[i - 1] : UINT32_MAX;
        table->gap = rise < 0 ? 0 : rise < table->gap ? (uint32_t)rise : table->gap;
        warps[i / WARP_SIZE] |= (uint32_t)(at != 0) << i % WARP_SIZE;
        if (at != table->at[i - i % WARP_SIZE])
            table->variance = VARIES_BY_LANE;
    }
    table->zeros = (uint8_t)__builtin_ctz(bits);
    table->nonzero = threads_of(pool, warps);
}

static const struct table *table_of(struct pool *pool, const int32_t *at)
{
    uint64_t hash = KEY_TABLE;
    int32_t bits = 0;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        hash = ((hash << 23 | hash >> 41) + (uint32_t)at[i]) * 0x9e3779b97f4a7c15U;
        bits |= at[i];
    }
    struct pattern known = {0};
    if (!bits || pool_recall(pool, hash, &known))
        return known.table;
    size_t size = pool->thread_count * sizeof *at;
    struct table *table = arena_alloc(&pool->arena, sizeof *table + size);
    pool->bytes += size;
    *table = (struct table){.hash = hash};
    memcpy(table->at, at, size);
    describe_table(pool, table);
    pool_remember(pool, hash, (struct pattern){0, table});
    return table;
}

bool pattern_of(struct pool *pool, const uint64_t *numbers, unsigned bits, struct pattern *result)
{
    int32_t at[MAX_THREADS];
    uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX, first = numbers[0] & mask;
    bool fits = true;
    pool->work += pool->thread_count;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        uint64_t distance = (numbers[i] & mask) - first;
        at[i] = (int32_t)distance;
        fits &= (uint64_t)at[i] == distance;
    }
    if (!fits && bits > 32)
        return false;
    *result = (struct pattern){bits == 32 ? (int32_t)first : (int64_t)first, table_of(pool, at)};
    return true;
}

bool pattern_sum(struct pool *pool, struct pattern a, struct pattern b, int64_t factor_of_b,
                 unsigned bits, struct pattern *result)
{
    uint64_t factor = (uint64_t)factor_of_b;
    uint64_t offset = (uint64_t)a.offset + (uint64_t)b.offset * factor;
    struct pattern sum = {0, b.table ? b.table : a.table};
    a.offset = b.offset = 0;
    if (b.table && (a.table || factor != 1)) {
        uint64_t key = mix_pattern(mix_pattern(mix(KEY_SUM + 8 * bits, factor), a), b);
        if (!pool_recall(pool, key, &sum)) {
            if (pool_is_spent(pool))
                return false;
            uint64_t numbers[MAX_THREADS];
            numbers[0] = 0;
            for (uint32_t i = 1; i < pool->thread_count; i++)
                numbers[i] = (uint64_t)pattern_at(a, i) + (uint64_t)pattern_at(b, i) * factor;
            if (!pattern_of(pool, numbers, bits, &sum))
                return false;
            pool_remember(pool, key, sum);
        }
    }
    *result = (struct pattern){bits == 32 ? (int32_t)offset : (int64_t)offset, sum.table};
    return true;
}

bool pattern_blend(struct pool *pool, struct pattern a, struct pattern b,
                   const struct threads *take_b, unsigned bits, struct pattern *result)
{
    uint64_t key = mix_pattern(mix_pattern(mix(KEY_BLEND + 8 * bits, take_b->hash), a), b);
    if (pool_recall(pool, key, result))
        return true;
    if (bits > 1 && pool_is_spent(pool))
        return false;
    uint64_t numbers[MAX_THREADS];
    numbers[0] = (uint64_t)pattern_at(threads_have(take_b, 0) ? b : a, 0);
    for (uint32_t i = 1; i < pool->thread_count; i++)
        numbers[i] = (uint64_t)pattern_at(threads_have(take_b, i) ? b : a, i);
    if (!pattern_of(pool, numbers, bits, result))
        return false;
    pool_remember(pool, key, *result);
    return true;
}

struct pattern pattern_not(struct pool *pool, struct pattern predicate)
{
    struct pattern opposite = {!predicate.offset, NULL};
    if (predicate.table)
        pattern_blend(pool, (struct pattern){1, NULL}, (struct pattern){0},
                      threads_where(pool, predicate), 1, &opposite);
    return opposite;
}
