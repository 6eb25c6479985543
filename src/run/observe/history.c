#include "run/observe/history.h"

#include "run/machine/worker.h"

enum { LEAST_THREAD_BITS = 7, LEAST_TIME_BITS = 8, MOST_TIME_BITS = 31 };

static unsigned bits_to_count(uint64_t count)
{
    return count > 1 ? 64 - (unsigned)__builtin_clzll(count - 1) : 0;
}

void choose_stamp_format(struct launch *launch, struct job *job)
{
    struct stamp_format *format = &launch->stamps;
    unsigned thread_bits = bits_to_count(launch->threads);
    format->thread_shift = 1 + bits_to_count(launch->layout->site_count);
    format->time_shift =
        format->thread_shift + (thread_bits > LEAST_THREAD_BITS ? thread_bits : LEAST_THREAD_BITS);
    format->block_shift = CHANNEL_SHIFT - bits_to_count(launch->blocks);
    if (format->block_shift < format->time_shift + LEAST_TIME_BITS)
        job_abort(job, JOB_LIMIT,
                  "the grid is too large for the sanitizer; use a smaller one, or -w");
    if (format->block_shift > format->time_shift + MOST_TIME_BITS)
        format->block_shift = format->time_shift + MOST_TIME_BITS;
    format->max_time = (UINT32_C(1) << (format->block_shift - format->time_shift)) - 1;
}

struct history *history_of(const struct issue *issue, struct object *object,
                           const struct block *owner)
{
    struct history *history = atomic_load_explicit(&object->history, memory_order_acquire);
    if (history)
        return history;
    struct worker *worker = issue->worker;
    size_t size = sizeof *history + ((object->size >> PAGE_SHIFT) + 1) * sizeof(struct page);
    if (owner) {
        history = cluster_alloc(issue, size);
        atomic_store_explicit(&object->history, history, memory_order_release);
        return history;
    }
    *VECTOR_PUSH(&worker->job, worker->watched_objects) = object;
    struct history *made = worker_alloc(worker, size);
    return atomic_compare_exchange_strong(&object->history, &history, made) ? made : history;
}

/* Small objects, and the ends of large ones, fill only a part of a page. */
static size_t cell_count(const struct page_use *use, unsigned shift)
{
    uint64_t first = (uint64_t)(use->page - use->object->history->pages) << PAGE_SHIFT;
    uint64_t bytes = use->object->size - first;
    return (size_t)(((bytes < PAGE_BYTES ? bytes : PAGE_BYTES) - 1) >> shift) + 1;
}

static stamp *new_cells(const struct page_use *use, size_t count)
{
    size_t size = count * sizeof(stamp);
    return use->is_of_cluster ? cluster_alloc(use->issue, size)
                              : worker_alloc(use->issue->worker, size);
}

stamp *add_plane(const struct page_use *use, enum plane plane)
{
    return use->page->planes[plane] = new_cells(use, cell_count(use, use->page->shift));
}

void narrow_cells(const struct page_use *use, unsigned shift)
{
    struct page *page = use->page;
    size_t count = cell_count(use, shift);
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
        const stamp *wide = page->planes[plane];
        if (!wide)
            continue;
        stamp *narrow = new_cells(use, count);
        for (size_t i = 0; i < count; i++)
            narrow[i] = wide[i >> (page->shift - shift)];
        page->planes[plane] = narrow;
    }
    page->shift = (uint8_t)shift;
    page->is_used = true;
}
