/* Threads and blocks, in words. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"

enum { MOST_RANGES_SHOWN = 6 };

static const char *position_text(struct worker *worker, struct extent extent, uint32_t index)
{
    struct extent at = position_in(extent, index);
    if (extent.y == 1 && extent.z == 1)
        return arena_printf(&worker->arena, "%u", index);
    return arena_printf(&worker->arena, "(%u,%u,%u)", at.x, at.y, at.z);
}

const char *block_text(struct worker *worker, uint32_t block)
{
    return arena_printf(&worker->arena, "block %s",
                        position_text(worker, worker->launch->grid, block));
}

const char *thread_text(struct worker *worker, uint32_t block, uint32_t thread)
{
    return arena_printf(&worker->arena, "thread %s of %s",
                        position_text(worker, worker->launch->block, thread),
                        block_text(worker, block));
}

const char *lane_text(const struct issue *issue, unsigned lane)
{
    return thread_text(issue->worker, issue->warp->block->id, thread_of(issue->warp, lane));
}

static bool has_thread(const uint32_t *masks, uint32_t thread)
{
    return masks[thread / WARP_SIZE] & lane_bit(thread % WARP_SIZE);
}

const char *threads_text(struct worker *worker, const uint32_t *masks, uint32_t warps)
{
    const char *text = "";
    uint32_t ranges = 0, threads = 0;
    for (uint32_t thread = 0; thread < warps * WARP_SIZE; thread++) {
        if (!has_thread(masks, thread))
            continue;
        uint32_t first = thread;
        while (thread + 1 < warps * WARP_SIZE && has_thread(masks, thread + 1))
            thread++;
        threads += thread - first + 1;
        if (ranges++ >= MOST_RANGES_SHOWN)
            continue;
        text = arena_printf(&worker->arena, "%s%s%u", text, *text ? ", " : "", first);
        if (thread > first)
            text = arena_printf(&worker->arena, "%s-%u", text, thread);
    }
    return arena_printf(&worker->arena, "thread%s %s%s", threads == 1 ? "" : "s", text,
                        ranges > MOST_RANGES_SHOWN ? " and more" : "");
}

const char *lanes_text(struct worker *worker, const struct warp *warp, uint32_t lanes)
{
    uint32_t masks[MAX_WARPS] = {0};
    masks[warp->index] = lanes;
    return threads_text(worker, masks, warp->index + 1);
}
