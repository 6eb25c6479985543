/* Who touched each byte last. It is kept in pages, whose cells are as wide as the narrowest access
 * so far, and in planes that exist only once they are needed. */
#ifndef PTXKIT_RUN_OBSERVE_HISTORY_H
#define PTXKIT_RUN_OBSERVE_HISTORY_H

#include "run/observe/observe.h"

/* Reads, and strong writes, need no order among themselves, so two of each are kept: those that
 * are furthest apart, since an access that is ordered after both is nearly always after all. */
enum plane {
    PLANE_WRITE,
    PLANE_STRONG_WRITE,
    PLANE_OTHER_STRONG_WRITE,
    PLANE_READ,
    PLANE_OTHER_READ,
    PLANE_COUNT
};

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, WIDEST_CELL_SHIFT = 4 };

/* From the top: channel, block, time, thread, site and this flag. Zero is no access. */
typedef uint64_t stamp;
enum { STAMP_REPEATS = 1, CHANNEL_SHIFT = 60 }; /* a write of what another had just written */

struct page {
    _Atomic bool is_locked;
    bool is_used, has_noncoherent_read;
    uint8_t shift; /* of a cell's width */
    stamp *planes[PLANE_COUNT];
};

struct history {
    /* Of shared memory: a time after all writes, unless some were asynchronous or remote. */
    uint32_t written_before;
    bool has_foreign_write, has_logged_read;
    struct page pages[];
};

/* Aborts the job if an access does not fit in a stamp. */
void choose_stamp_format(struct launch *launch, struct job *job);

static inline stamp stamp_of(const struct stamp_format *format, struct moment moment, uint32_t site)
{
    return (uint64_t)moment.channel << CHANNEL_SHIFT |
           (uint64_t)moment.block << format->block_shift |
           (uint64_t)moment.time << format->time_shift |
           (uint64_t)moment.thread << format->thread_shift | site << 1;
}

static inline uint32_t stamp_bits(stamp access, unsigned from, unsigned to)
{
    return (uint32_t)((access & ((UINT64_C(1) << to) - 1)) >> from);
}

static inline struct moment moment_in(const struct stamp_format *format, stamp access)
{
    return (struct moment){(enum channel)(access >> CHANNEL_SHIFT),
                           stamp_bits(access, format->block_shift, CHANNEL_SHIFT),
                           stamp_bits(access, format->thread_shift, format->time_shift),
                           stamp_bits(access, format->time_shift, format->block_shift)};
}

static inline uint32_t site_in(const struct stamp_format *format, stamp access)
{
    return stamp_bits(access, 1, format->thread_shift);
}

static inline uint32_t site_of(const struct launch *launch, const struct step *step)
{
    return launch->layout->first_sites[step->routine->index] + step->site;
}

/* `owner` is the block whose memory the object is, or null. */
struct history *history_of(const struct issue *issue, struct object *object,
                           const struct block *owner);

struct page_use {
    const struct issue *issue;
    const struct object *object;
    bool is_of_cluster;
    struct page *page;
};

/* Makes the cells at most 1 << shift bytes wide. */
void narrow_cells(const struct page_use *use, unsigned shift);
stamp *add_plane(const struct page_use *use, enum plane plane);

/* Scattered reads of shared memory wait in a log, which the next barrier usually makes needless. */
enum { LOGGED_READS = 512 };

struct read_log {
    uint32_t count;
    struct logged_read {
        const struct step *step;
        struct warp *warp;
        struct object *object;
        uint32_t time, lanes, size;
        struct lanes offsets;
    } reads[LOGGED_READS];
};

static inline void forget_logged_reads(struct block *block)
{
    if (block->log)
        block->log->count = 0;
}

#endif
