/* Whether two threads' accesses share a byte. */
#include "lint/hazard/sites.h"

enum {
    SLOTS = 2 * MAX_THREADS,
    FEW_THREADS = 8,
    INDEPENDENT_LANES = 70, /* the first target whose lanes do not keep in step */
    SURE_CORNER = 4,        /* of a block of several rows, in threads each way */
};

struct search {
    const struct site *first, *second;
    enum pairing pairing;
    struct overlap *overlap;
};

static int64_t offset_at(const struct site *site, uint32_t thread)
{
    return pattern_at(site->address->known, thread);
}

static bool pair_overlaps(const struct search *search, uint32_t first, uint32_t second)
{
    if (search->pairing == OTHER_THREAD
            ? first == second
            : search->pairing && first / WARP_SIZE == second / WARP_SIZE)
        return false;
    int64_t a = offset_at(search->first, first), b = offset_at(search->second, second);
    if (a <= b ? (uint64_t)b - (uint64_t)a >= search->first->least
               : (uint64_t)a - (uint64_t)b >= search->second->least)
        return false;
    *search->overlap = (struct overlap){first, second, a > b ? a : b};
    return true;
}

static bool search_pairs(const struct search *search, uint32_t most)
{
    EACH_THREAD (first, search->first->threads) {
        EACH_THREAD (second, search->second->threads)
            if (pair_overlaps(search, first, second))
                return true;
        if (!--most)
            break;
    }
    return false;
}

/* The first and the last thread to touch a grain. One of them differs from any other. */
struct slot {
    uint32_t grain;
    uint16_t first, last; /* from 1 */
};

static struct slot *slot_for(struct slot *slots, uint32_t mask, uint32_t grain)
{
    uint32_t at = grain * 0x9e3779b1U >> 16;
    while (slots[at & mask].first && slots[at & mask].grain != grain)
        at++;
    return &slots[at & mask];
}

/* Aligned accesses meet only within a grain of the wider one's size. */
static bool search_grains(const struct search *search)
{
    bool is_turned = search->second->least > search->first->least;
    const struct site *wide = is_turned ? search->second : search->first;
    const struct site *narrow = is_turned ? search->first : search->second;
    unsigned shift = low_zeros(wide->least);
    uint32_t mask = WARP_SIZE - 1;
    while (mask < 2 * wide->threads->count - 1)
        mask = 2 * mask + 1;
    struct slot slots[SLOTS];
    memset(slots, 0, (mask + 1) * sizeof *slots);
    EACH_THREAD (thread, wide->threads) {
        uint32_t grain = (uint32_t)(offset_at(wide, thread) >> shift);
        struct slot *slot = slot_for(slots, mask, grain);
        *slot = (struct slot){grain, slot->first ? slot->first : (uint16_t)(thread + 1),
                              (uint16_t)(thread + 1)};
    }
    EACH_THREAD (thread, narrow->threads) {
        const struct slot *slot =
            slot_for(slots, mask, (uint32_t)(offset_at(narrow, thread) >> shift));
        for (unsigned i = 0; slot->first && i < 2; i++) {
            uint32_t other = (i ? slot->last : slot->first) - 1U;
            if (pair_overlaps(search, is_turned ? thread : other, is_turned ? other : thread))
                return true;
        }
    }
    return false;
}

static uint64_t mix_site(uint64_t hash, const struct site *site, int64_t origin)
{
    struct pattern known = site->address->known;
    known.offset = (int64_t)((uint64_t)known.offset - (uint64_t)origin);
    return mix_pattern(hash + site->threads->hash + site->least, known);
}

bool find_overlap(struct pool *pool, const struct site *first, const struct site *second,
                  enum pairing pairing, struct overlap *overlap)
{
    if (!are_comparable(first->address, second->address) ||
        are_plainly_apart(first, second, pairing))
        return false;
    int64_t origin = first->address->known.offset & ~INT64_C(15);
    uint64_t key = mix_site(mix_site(pairing, first, origin), second, origin);
    struct pattern apart = {0};
    if (pool_recall(pool, key, &apart) || pool_is_spent(pool))
        return false;
    struct search search = {first, second, pairing, overlap};
    uint32_t wider = first->least > second->least ? first->least : second->least;
    bool is_found = wider <= 32 && !(wider & (wider - 1)) ? search_grains(&search)
                                                          : search_pairs(&search, FEW_THREADS);
    pool->work += first->threads->count + second->threads->count;
    if (!is_found)
        pool_remember(pool, key, apart);
    return is_found;
}

/* The first thread whose access leaves the variable, or whose store lands on another's. A kernel
 * that states no size is not meant for so many. */
static uint32_t first_misfit(struct linter *linter, const struct site *site)
{
    const struct quantity *address = site->address;
    const struct symbol *variable = site->variable;
    uint32_t limit = MAX_THREADS;
    struct overlap overlap;
    if (!site_is_shared(site) || !address->known.table)
        return limit;
    if (site->access == ACCESS_WRITE &&
        find_overlap(function_trace(linter)->pool, site, site, OTHER_WARP, &overlap))
        limit = overlap.first > overlap.second ? overlap.first : overlap.second;
    if (variable && variable->size && !address->term && !address->is_passed)
        EACH_THREAD (thread, site->threads)
            if (thread < limit && (uint64_t)offset_at(site, thread) >= variable->size)
                return thread;
    return limit;
}

/* Stores one after the other, a stride apart, are those of a block of that many threads. */
static uint32_t stride_between(const struct site *before, const struct site *site)
{
    const struct table *table = site->address->known.table;
    if (!before || !table || table != before->address->known.table || !site->size ||
        table->gap != site->size || !are_comparable(before->address, site->address) ||
        before->visit->who->epoch != site->visit->who->epoch)
        return MAX_THREADS;
    uint64_t stride =
        ((uint64_t)site->address->known.offset - (uint64_t)before->address->known.offset) /
        site->size;
    return stride >= WARP_SIZE && stride < MAX_THREADS ? (uint32_t)stride : MAX_THREADS;
}

static void *find_thread_limit(struct linter *linter)
{
    uint32_t *limit = ARENA_NEW(&linter->flow->arena, uint32_t);
    /* One that only ever waits for its warp is meant for one. */
    const struct trace *trace = function_trace(linter);
    bool is_one_warp = trace->shape.source == SHAPE_GUESSED &&
                       trace->has_action[ACTION_warp_sync] &&
                       !(linter->flow->effects >> EFFECT_barrier & 1);
    *limit = is_one_warp ? WARP_SIZE : MAX_THREADS;
    const struct site *store = NULL;
    EACH_SITE (site, function_sites(linter)) {
        if (trace->shape.source == SHAPE_GUESSED && site_is_shared(site) &&
            site->access == ACCESS_WRITE) {
            uint32_t stride = stride_between(store, site);
            *limit = stride < *limit ? stride : *limit;
            store = site;
        }
        uint32_t misfit =
            premise_variance(site->visit->who->premise) ? *limit : first_misfit(linter, site);
        *limit = misfit < *limit ? misfit : *limit;
    }
    return limit;
}

/* Dynamic shared memory has no size to judge by, so it takes a guard or %ntid to show a second
 * warp. */
static uint32_t sure_threads(struct linter *linter, const struct site *first,
                             const struct site *second)
{
    const struct trace *trace = function_trace(linter);
    const struct symbol *variable = first->variable;
    uint32_t limit = *(const uint32_t *)function_fact(linter, find_thread_limit);
    bool scales = (first->address->taints | second->address->taints) & TAINT_SIZE ||
                  first->visit->who->depends_on_size || second->visit->who->depends_on_size;
    if (scales && limit < trace->shape.threads)
        return 0;
    if (!scales && !trace->shape.reads_size && trace->shape.source == SHAPE_GUESSED &&
        (!variable || !variable->size)) {
        uint32_t last = first->threads->last < second->threads->last ? first->threads->last
                                                                     : second->threads->last;
        uint32_t shown = last + 1 < trace->shape.threads ? 2 * (last + 1) : WARP_SIZE;
        limit = shown < limit ? shown : limit;
    }
    return limit > WARP_SIZE ? limit : WARP_SIZE;
}

bool find_sure_overlap(struct linter *linter, const struct site *first, const struct site *second,
                       enum pairing pairing, struct overlap *overlap)
{
    const struct trace *trace = function_trace(linter);
    const struct shape *shape = &trace->shape;
    if (!find_overlap(trace->pool, first, second, pairing, overlap))
        return false;
    if (shape->source == SHAPE_REQUIRED)
        return true;
    uint32_t warps[MAX_WARPS] = {0};
    if (shape_has_guessed_rows(shape)) {
        if (pairing == OTHER_WARP)
            return false;
        for (uint32_t i = 0; i < shape->threads; i++)
            warps[i / WARP_SIZE] |=
                (uint32_t)(i % shape->extents[0] < SURE_CORNER && i / shape->extents[0] < 2)
                << i % WARP_SIZE;
    } else {
        uint32_t count = shape->reads_index || first->address->known.table ||
                                 second->address->known.table || !pairing
                             ? sure_threads(linter, first, second)
                             : 0;
        for (uint32_t i = 0; i < count && i < shape->threads; i++)
            warps[i / WARP_SIZE] |= 1U << i % WARP_SIZE;
    }
    const struct threads *sure = threads_of(trace->pool, warps);
    struct site a = *first, b = *second;
    a.threads = threads_both(trace->pool, a.threads, sure);
    b.threads = threads_both(trace->pool, b.threads, sure);
    return a.threads->count && b.threads->count &&
           find_overlap(trace->pool, &a, &b, pairing, overlap);
}

enum pairing unordered_threads(const struct linter *linter, const struct presence *first,
                               const struct presence *second)
{
    bool keeps_step = linter->target && linter->target->number < INDEPENDENT_LANES;
    return keeps_step || first->warp_epoch != second->warp_epoch ? OTHER_WARP : OTHER_THREAD;
}

bool reads_own_copy(const struct site *store, const struct site *load, uint32_t reader)
{
    return store->access == ACCESS_WRITE && load->access == ACCESS_READ &&
           threads_have(store->threads, reader) &&
           (uint64_t)(pattern_at(load->address->known, reader) -
                      pattern_at(store->address->known, reader)) < store->least;
}
