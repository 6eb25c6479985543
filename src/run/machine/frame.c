/* Frames are kept for the next call of their routine, with its constants in place. */
#include "run/machine/masks.h"
#include "run/machine/worker.h"

static void allocate_locals(struct worker *worker, struct frame *frame)
{
    const struct routine *routine = frame->routine;
    size_t size = (size_t)routine->local_bytes * WARP_SIZE;
    frame->local_bytes = worker_alloc(worker, size);
    frame->local_set = worker->sanitizes ? worker_alloc(worker, size) : NULL;
    frame->locals = worker_alloc(worker, routine->local_count * sizeof *frame->locals);
    for (uint32_t i = 0; i < routine->local_count; i++) {
        const struct local_variable *local = &routine->locals[i];
        frame->locals[i] =
            (struct object){.base = local->address,
                            .size = local->size,
                            .bytes = frame->local_bytes + local->offset,
                            .set = frame->local_set ? frame->local_set + local->offset : NULL,
                            .stride = routine->local_bytes,
                            .align = local->align,
                            .space = SPACE_local,
                            .name = local->name};
    }
}

static struct frame *allocate_frame(struct worker *worker, const struct routine *routine)
{
    struct frame *frame = ARENA_NEW(&worker->arena, struct frame);
    frame->routine = routine;
    frame->slots = worker_alloc(worker, routine->slot_count * sizeof *frame->slots);
    for (uint32_t i = 0; i < routine->constant_count; i++)
        fill_lanes(&frame->slots[routine->constants[i].slot], routine->constants[i].value);
    if (routine->local_count)
        allocate_locals(worker, frame);
    if (worker->sanitizes) {
        frame->unset = worker_alloc(worker, 2 * sizeof *frame->unset * routine->slot_count);
        frame->partly_unset = frame->unset + routine->slot_count;
        frame->origins = worker_alloc(worker, routine->slot_count * sizeof *frame->origins);
    }
    return frame;
}

uint32_t take_local_addresses(struct worker *worker, const struct frame *frame, uint64_t span)
{
    uint64_t above = frame ? frame->local_end : LOCAL_FIRST;
    uint64_t base = worker->next_local;
    if (base < above || base - above > (LOCAL_END - above) / 2 || base + span > LOCAL_END)
        base = above;
    if (base + span > LOCAL_END)
        job_abort(&worker->job, JOB_LIMIT, "a thread's stack is too large");
    worker->next_local = (uint32_t)(base + span);
    if (worker->next_local > worker->highest_local)
        worker->highest_local = worker->next_local;
    return (uint32_t)base;
}

/* Whatever may be read unwritten starts as zero, so that no result depends on an earlier block. */
static void clear(struct worker *worker, struct frame *frame)
{
    const struct routine *routine = frame->routine;
    size_t local_size = (size_t)routine->local_bytes * WARP_SIZE;
    memset(frame->slots, 0, routine->register_slots * sizeof *frame->slots);
    if (local_size)
        memset(frame->local_bytes, 0, local_size);
    if (!worker->sanitizes)
        return;
    memset(frame->unset, 0xff, routine->register_slots * sizeof *frame->unset);
    memset(frame->partly_unset, 0, routine->register_slots * sizeof *frame->unset);
    memset(frame->origins, 0, routine->register_slots * sizeof *frame->origins);
    if (frame->local_set)
        memset(frame->local_set, 0, local_size);
}

struct frame *new_frame(struct worker *worker, const struct routine *routine, struct frame *caller,
                        uint32_t lanes)
{
    struct frame **pool = &worker->frame_pools[routine->index];
    struct frame *frame = *pool ? *pool : allocate_frame(worker, routine);
    *pool = frame->caller;
    frame->caller = caller;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->lanes = lanes;
    frame->local_base = caller ? caller->local_end : LOCAL_FIRST;
    if (caller && routine->local_span)
        frame->local_base = take_local_addresses(worker, caller, routine->local_span);
    frame->local_end = frame->local_base + routine->local_span;
    clear(worker, frame);
    return frame;
}

void free_allocation(struct worker *worker, struct allocation *allocation)
{
    worker->launch->memory_used -= allocation->charged;
    job_free(&worker->job, allocation);
}

void leave_frame(struct worker *worker, struct frame *frame, uint32_t lanes)
{
    frame->lanes &= ~lanes;
    if (frame->lanes)
        return;
    while (frame->allocations) {
        struct allocation *newest = frame->allocations;
        frame->allocations = newest->older;
        free_allocation(worker, newest);
    }
    struct frame **pool = &worker->frame_pools[frame->routine->index];
    frame->caller = *pool;
    *pool = frame;
}
