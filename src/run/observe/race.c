/* Passes each access through the history of its bytes. Nearly all that it meets there is plainly
 * ordered before it; conflict.c looks at the rest. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/stripe.h"
#include "run/observe/order.h"
#include "run/observe/visit.h"

static stamp bit_range(unsigned from, unsigned to)
{
    return (UINT64_C(1) << to) - (UINT64_C(1) << from);
}

static void begin_visit(struct visit *visit, const struct issue *issue, struct object *object,
                        struct block *owner, enum access access)
{
    const struct launch *launch = issue->worker->launch;
    const struct stamp_format *format = &launch->stamps;
    const struct warp *warp = issue->warp;
    stamp above = ~bit_range(0, format->block_shift);
    memset(visit, 0, offsetof(struct visit, known));
    visit->issue = issue;
    visit->use = (struct page_use){issue, object, owner != NULL, NULL};
    visit->owner = owner;
    visit->history = history_of(issue, object, owner);
    visit->takes_locks = !owner && launch->worker_count > 1;
    visit->access = access;
    visit->has_clocks = warp->has_clocks || warp->block->clock;
    visit->block_base = (stamp)warp->block->id << format->block_shift;
    visit->block_span = (stamp)warp->block->floor << format->time_shift;
    visit->copy_span = (stamp)warp->block->copy_floor << format->time_shift;
    visit->thread_mask = above | bit_range(format->thread_shift, format->time_shift);
    visit->warp_mask = above | bit_range(format->thread_shift + 5, format->time_shift);
    visit->warp_span = (stamp)warp->floor << format->time_shift;
}

static void choose_plane(struct visit *visit, enum thread_scope scope)
{
    visit->scope = scope;
    visit->plane = !(visit->access & ACCESS_WRITE) ? PLANE_READ
                   : scope                         ? PLANE_STRONG_WRITE
                                                   : PLANE_WRITE;
}

/* `own` is a stamp of the visiting thread in CHANNEL_THREAD. */
static ALWAYS_INLINE bool is_plainly_before(const struct visit *visit, stamp earlier, stamp own)
{
    stamp age = earlier - visit->block_base, difference = earlier ^ own;
    return !earlier | (age < visit->block_span) |
           (age - ((stamp)CHANNEL_COPY << CHANNEL_SHIFT) < visit->copy_span) |
           !(difference & visit->thread_mask) |
           (!(difference & visit->warp_mask) & (age < visit->warp_span));
}

static void end_visit(struct visit *visit)
{
    if (visit->takes_locks && visit->use.page)
        unlock_briefly(&visit->use.page->is_locked);
}

/* The page that holds the offset, with cells that the access covers whole. */
static ALWAYS_INLINE struct page *enter_page(struct visit *visit, uint64_t offset, uint64_t size)
{
    struct page *page = &visit->history->pages[offset >> PAGE_SHIFT];
    if (page != visit->use.page) {
        end_visit(visit);
        visit->use.page = page;
        if (visit->takes_locks)
            lock_briefly(visit->issue->worker, &page->is_locked);
    }
    unsigned shift = (unsigned)__builtin_ctzll(offset | size | 1U << WIDEST_CELL_SHIFT);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array's element is never null */
    if (shift < page->shift || !page->is_used)
        narrow_cells(&visit->use, shift);
    return page;
}

static ALWAYS_INLINE stamp *plane_of(const struct visit *visit, enum plane plane)
{
    stamp *cells = visit->use.page->planes[plane];
    return cells ? cells : add_plane(&visit->use, plane);
}

/* 0 for one thread, then for one warp, one block and all the rest. */
static ALWAYS_INLINE unsigned distance(const struct visit *visit, stamp a, stamp b)
{
    stamp difference = a ^ b;
    unsigned block_shift = visit->issue->worker->launch->stamps.block_shift;
    return (unsigned)!!(difference & visit->thread_mask) + !!(difference & visit->warp_mask) +
           !!(difference >> block_shift);
}

static ALWAYS_INLINE bool may_replace(struct visit *visit, stamp earlier, stamp own)
{
    if (!earlier)
        return true;
    bool is_before = is_plainly_before(visit, earlier, own) ||
                     !((earlier ^ visit->stamp) & visit->thread_mask) ||
                     (visit->has_clocks && is_known(visit, earlier));
    return is_before && (!visit->scope || covers(visit, earlier, visit->plane));
}

static ALWAYS_INLINE void record_among_others(struct visit *visit, size_t cell, size_t end,
                                              stamp own)
{
    stamp *first = plane_of(visit, visit->plane);
    for (; cell < end; cell++) {
        if (may_replace(visit, first[cell], own)) {
            first[cell] = visit->stamp;
            continue;
        }
        stamp *second = &plane_of(visit, visit->plane + 1)[cell];
        unsigned apart = *second ? distance(visit, first[cell], *second) : 0;
        /* Leaving those of two blocks alone spares the host's threads a fight over the line. */
        if ((distance(visit, first[cell], visit->stamp) >= apart && (apart < 3 || visit->owner)) ||
            may_replace(visit, *second, own))
            *second = visit->stamp;
    }
}

static ALWAYS_INLINE void check_cells(struct visit *visit, size_t first, size_t end, stamp own)
{
    const struct page *page = visit->use.page;
    uint64_t base = (uint64_t)(page - visit->history->pages) << PAGE_SHIFT;
    unsigned unfenced_channels = 0; /* whose writes it needs a fence after */
    if (visit->async && visit->async->is_async_proxy && visit->plane == PLANE_READ)
        unfenced_channels =
            1 + (is_looked_for(visit->issue->worker, RULE_UNFENCED_COPY) ? CHANNEL_COPY
                                                                         : CHANNEL_THREAD);
    bool may_be_noncoherent =
        page->has_noncoherent_read && (visit->is_noncoherent || visit->plane < PLANE_READ);
    for (unsigned plane = 0; plane < (visit->plane < PLANE_READ ? PLANE_COUNT : PLANE_READ);
         plane++) {
        const stamp *cells = page->planes[plane];
        stamp last = 0;
        for (size_t cell = first; cells && cell < end; cell++) {
            stamp earlier = cells[cell];
            if (earlier == last || !earlier)
                continue;
            if (may_be_noncoherent)
                check_noncoherent(visit, earlier, (enum plane)plane, base + (cell << page->shift));
            if (earlier >> CHANNEL_SHIFT < unfenced_channels || earlier & STAMP_REPEATS ||
                !is_plainly_before(visit, earlier, own))
                examine(visit, earlier, (enum plane)plane, base + (cell << page->shift));
            last = earlier;
        }
    }
}

static ALWAYS_INLINE void visit_bytes(struct visit *visit, uint64_t offset, uint64_t size,
                                      stamp own)
{
    visit->offset = offset;
    visit->size = size;
    while (size) {
        uint64_t within = offset % PAGE_BYTES;
        uint64_t part = size < PAGE_BYTES - within ? size : PAGE_BYTES - within;
        struct page *page = enter_page(visit, offset, part);
        size_t first = within >> page->shift, end = (within + part) >> page->shift;
        page->has_noncoherent_read |= visit->is_noncoherent;
        if (!visit->only_records)
            check_cells(visit, first, end, own);
        if (visit->plane == PLANE_WRITE) {
            stamp *cells = plane_of(visit, PLANE_WRITE);
            for (size_t cell = first; cell < end; cell++)
                cells[cell] = visit->stamp;
        } else if (!visit->is_logged) {
            record_among_others(visit, first, end, own);
        }
        offset += part;
        size -= part;
    }
}

static void visit_each_lane(struct visit *visit, const struct reach *reach, stamp first,
                            const uint8_t *data)
{
    unsigned thread_shift = visit->issue->worker->launch->stamps.thread_shift;
    EACH_LANE_OF (lane, reach->lanes) {
        visit->lane = lane;
        visit->stamp = first + ((stamp)lane << thread_shift);
        visit->data = data ? data + lane * reach->size : NULL;
        visit_bytes(visit, reach->start + reach->offsets.lane[lane], reach->size,
                    visit->stamp & bit_range(0, CHANNEL_SHIFT));
        if (data) /* for the next lane, or host thread, to compare with */
            memcpy(reach->bytes + reach->offsets.lane[lane], visit->data, reach->size);
    }
}

/* A whole warp on 32 cells in a row. It records the access only if nothing needs a closer look. */
VECTORIZED(visit_row, (struct visit * visit, size_t cell, stamp first, bool *is_done),
           (visit, cell, first, is_done))
{
    const struct page *page = visit->use.page;
    unsigned thread_shift = visit->issue->worker->launch->stamps.thread_shift;
    stamp stamps[WARP_SIZE], doubts = 0;
    EACH_LANE (i)
        stamps[i] = first + ((stamp)i << thread_shift);
    for (unsigned plane = 0; plane < (visit->plane == PLANE_READ ? PLANE_OTHER_READ : PLANE_COUNT);
         plane++) {
        const stamp *cells = page->planes[plane] ? page->planes[plane] + cell : NULL;
        if (cells)
            EACH_LANE (i)
                doubts |= (stamp)!is_plainly_before(visit, cells[i], stamps[i]);
    }
    *is_done = !doubts;
    if (doubts)
        return;
    stamp *cells = plane_of(visit, visit->plane) + cell;
    EACH_LANE (i)
        cells[i] = stamps[i];
}

static bool visit_at_once(struct visit *visit, const struct reach *reach, stamp first,
                          const uint8_t *data)
{
    uint64_t offset = reach->start + reach->offsets.lane[0], bytes = WARP_SIZE * reach->size;
    if (!reach->is_dense || reach->lanes != ALL_LANES || visit->scope || first >> CHANNEL_SHIFT ||
        offset % PAGE_BYTES + bytes > PAGE_BYTES)
        return false;
    struct page *page = enter_page(visit, offset, reach->size);
    page->has_noncoherent_read |= visit->is_noncoherent;
    if (1U << page->shift != reach->size ||
        (page->has_noncoherent_read && (visit->plane != PLANE_READ || page->planes[PLANE_WRITE] ||
                                        page->planes[PLANE_STRONG_WRITE])))
        return false;
    bool is_done;
    BEST(visit_row)(visit, offset % PAGE_BYTES >> page->shift, first, &is_done);
    if (is_done && data && visit->takes_locks)
        memcpy(reach->bytes + reach->offsets.lane[0], data, bytes);
    return is_done;
}

static stamp first_stamp(const struct issue *issue, enum channel channel, uint32_t time)
{
    const struct launch *launch = issue->worker->launch;
    struct moment moment = {channel, issue->warp->block->id, thread_of(issue->warp, 0), time};
    return stamp_of(&launch->stamps, moment, site_of(launch, issue->step));
}

static void replay_log(const struct issue *cause, struct block *block)
{
    for (uint32_t i = 0; i < block->log->count; i++) {
        const struct logged_read *read = &block->log->reads[i];
        struct issue issue = {.worker = cause->worker, .warp = read->warp, .step = read->step};
        struct reach reach = {.lanes = read->lanes, .size = read->size, .offsets = read->offsets};
        struct visit visit;
        begin_visit(&visit, &issue, read->object, block, ACCESS_READ);
        choose_plane(&visit, SCOPE_NONE);
        visit.only_records = true;
        visit.has_clocks = false;
        visit.warp_span = 0; /* the warp may have met since */
        visit_each_lane(&visit, &reach, first_stamp(&issue, CHANNEL_THREAD, read->time), NULL);
        visit.history->has_logged_read = false;
    }
    block->log->count = 0;
}

static void log_read(const struct issue *issue, const struct reach *reach, struct history *history)
{
    struct block *block = issue->warp->block;
    if (!block->log)
        block->log = worker_alloc(issue->worker, sizeof *block->log);
    if (block->log->count == LOGGED_READS)
        replay_log(issue, block);
    struct logged_read *read = &block->log->reads[block->log->count++];
    *read = (struct logged_read){issue->step,  issue->warp, reach->object, block->time,
                                 reach->lanes, reach->size, reach->offsets};
    history->has_logged_read = true;
}

static void note_shared_write(const struct visit *visit, bool is_async)
{
    struct history *history = visit->history;
    if (history->has_logged_read && visit->owner->log)
        replay_log(visit->issue, visit->owner);
    history->has_logged_read = false;
    history->has_foreign_write |= is_async || visit->owner != visit->issue->warp->block;
    history->written_before = visit->owner->time + 1;
}

static void note_store(const struct issue *issue, uint32_t lanes)
{
    struct warp *warp = issue->warp;
    const struct launch *launch = issue->worker->launch;
    if (!warp->stores)
        warp->stores = cluster_alloc(issue, launch->layout->site_count * sizeof *warp->stores);
    warp->stores[site_of(launch, issue->step)] |= lanes;
}

static bool is_watched(const struct object *object)
{
    return !object->stride && !object->is_read_only;
}

void observe_lanes(const struct issue *issue, const struct reach *reach, enum access access,
                   const uint8_t *data)
{
    if (!is_watched(reach->object) || !reach->size)
        return;
    const struct decoded *decoded = issue->step->decoded;
    struct block *block = issue->warp->block;
    bool is_copy = decoded->action == ACTION_copy, is_weak = decoded->options.order == ORDER_WEAK;
    bool is_logged = reach->owner && access == ACCESS_READ && is_weak && !reach->is_dense &&
                     issue->worker->launch->cluster_blocks == 1;
    if (is_logged) {
        struct history *history = history_of(issue, reach->object, block);
        log_read(issue, reach, history);
        if (!history->has_foreign_write && history->written_before <= block->floor)
            return;
    }
    struct visit visit;
    begin_visit(&visit, issue, reach->object, reach->owner, access);
    choose_plane(&visit, is_weak ? SCOPE_NONE : decoded->options.scope);
    visit.is_logged = is_logged;
    visit.is_noncoherent = issue->step->is_noncoherent;
    if (reach->owner && reach->owner != block)
        observe_remote_use(issue, reach->owner, reach->lanes);
    if (reach->owner && access & ACCESS_WRITE)
        note_shared_write(&visit, is_copy);
    if (data)
        note_store(issue, reach->lanes);
    stamp first = first_stamp(issue, is_copy ? CHANNEL_COPY : CHANNEL_THREAD, block->time);
    if (!visit_at_once(&visit, reach, first, data))
        visit_each_lane(&visit, reach, first, data);
    end_visit(&visit);
}

void observe_range(const struct async *async, const struct range *range, enum access access)
{
    const struct issue *issue = async->issue;
    const struct launch *launch = issue->worker->launch;
    if (!is_watched(range->object))
        return;
    struct visit visit;
    begin_visit(&visit, issue, range->object, range->owner, access);
    choose_plane(&visit, access == ACCESS_UPDATE ? SCOPE_SYS : SCOPE_NONE);
    visit.async = async;
    visit.has_clocks = true;
    visit.lane = issue->lanes ? first_lane(issue->lanes) : 0;
    visit.stamp = stamp_of(&launch->stamps, async->moment, site_of(launch, issue->step));
    visit.warp_span = 0;
    if (range->owner && range->owner != issue->warp->block)
        check_peer_is_alive(issue, range->owner, lane_bit(visit.lane));
    if (range->owner && access & ACCESS_WRITE)
        note_shared_write(&visit, true);
    /* Its own line of events is no thread's, so nothing is plainly before it by that. */
    visit_bytes(&visit, range->start, range->size, ~UINT64_C(0));
    end_visit(&visit);
}
