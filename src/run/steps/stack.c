/* alloca, stacksave and stackrestore. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/steps/behaviours.h"

enum { MAX_ALLOCATION = 512 << 10 };

/* Lanes that ask for the same size share an object, and so an address. */
static void allocate_for(const struct issue *issue, uint64_t size)
{
    struct worker *worker = issue->worker;
    struct frame *frame = issue->frame;
    if (size > MAX_ALLOCATION)
        job_abort(&worker->job, JOB_LIMIT,
                  "alloca asks for %llu bytes, and a thread has at most %d KiB",
                  (unsigned long long)size, MAX_ALLOCATION >> 10);
    size_t bytes = (size_t)size * WARP_SIZE, total = sizeof(struct allocation) + 2 * bytes;
    charge(worker, total);
    struct allocation *allocation = job_zalloc(&worker->job, 1, total);
    uint64_t span = round_up(size, FRAME_ALIGN) + 2 * FRAME_ALIGN;
    uint32_t base = take_local_addresses(worker, frame, span);
    frame->local_end = (uint32_t)(base + span);
    uint8_t *memory = (uint8_t *)(allocation + 1);
    allocation->object = (struct object){.base = base + FRAME_ALIGN,
                                         .size = size,
                                         .bytes = memory,
                                         .set = worker->sanitizes ? memory + bytes : NULL,
                                         .stride = size ? (uint32_t)size : 1,
                                         .space = SPACE_local,
                                         .name = "what alloca gave"};
    allocation->lanes = issue->lanes;
    allocation->charged = total;
    allocation->older = frame->allocations;
    frame->allocations = allocation;
    write_uniform(issue, role_at(issue, ROLE_result), 0, allocation->object.base);
}

static void allocate(struct issue *issue)
{
    const struct argument *size = role_at(issue, ROLE_size),
                          *align = role_at(issue, ROLE_alignment);
    if (align && align->terms->bits > FRAME_ALIGN)
        refuse(issue, "the alignment is over 4096");
    for (uint32_t rest = issue->lanes; rest;) {
        uint64_t bytes = steering_value(issue, size, 0, first_lane(rest));
        struct issue part = *issue;
        part.lanes = 0;
        EACH_LANE_OF (lane, rest)
            part.lanes |= steering_value(issue, size, 0, lane) == bytes ? lane_bit(lane) : 0;
        rest &= ~part.lanes;
        allocate_for(&part, bytes);
    }
}

static void save(struct issue *issue)
{
    const struct frame *frame = issue->frame;
    EACH_LANE_OF (lane, issue->lanes) {
        const struct allocation *newest = frame->allocations;
        while (newest && !(newest->lanes & lane_bit(lane)))
            newest = newest->older;
        write_in_lane(issue, role_at(issue, ROLE_result), 0, lane,
                      newest ? newest->object.base + 1 : frame->local_base);
    }
}

static void restore(struct issue *issue)
{
    struct frame *frame = issue->frame;
    uint64_t saved[WARP_SIZE], lowest = UINT64_MAX;
    EACH_LANE_OF (lane, issue->lanes) {
        saved[lane] = steering_value(issue, issue->step->decoded->arguments, 0, lane);
        lowest = saved[lane] < lowest ? saved[lane] : lowest;
    }
    for (struct allocation **link = &frame->allocations, *each;
         (each = *link) && each->object.base >= lowest;) {
        EACH_LANE_OF (lane, issue->lanes)
            if (each->object.base >= saved[lane])
                each->lanes &= ~lane_bit(lane);
        if (each->lanes) {
            link = &each->older;
            continue;
        }
        *link = each->older;
        free_allocation(issue->worker, each);
    }
    const struct allocation *newest = frame->allocations;
    frame->local_end =
        newest ? (uint32_t)(round_up(newest->object.base + newest->object.size, FRAME_ALIGN) +
                            FRAME_ALIGN)
               : frame->local_base + frame->routine->local_span;
}

struct behaviour stack_behaviour(const struct decoded *decoded)
{
    static handler *const handlers[ACTION_COUNT] = {[ACTION_stack_allocate] = allocate,
                                                    [ACTION_stack_save] = save,
                                                    [ACTION_stack_restore] = restore};
    return (struct behaviour){.perform = handlers[decoded->action]};
}
