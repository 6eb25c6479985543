/* The system calls of the PTX ABI. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/worker.h"
#include "run/steps/call.h"

enum { HEAP_SHARE = 8, OBJECT_OVERHEAD = 256 }; /* malloc gives an eighth of the memory limit */

static uint64_t argument(const struct issue *issue, uint32_t index, unsigned lane)
{
    const struct call_plan *plan = issue->step->plan;
    return read_passed(issue, &plan->arguments.items[index], lane);
}

static void give(const struct issue *issue, unsigned lane, uint64_t bits)
{
    const struct call_plan *plan = issue->step->plan;
    if (plan->results.count)
        write_passed(issue, plan->results.items, lane, bits);
    add_polled_value(issue, bits);
}

static void print(struct issue *issue, unsigned lane)
{
    struct worker *worker = issue->worker;
    struct launch_listener *listener = worker->launch->request->listener;
    struct buffer format = {.job = &worker->job}, text = format;
    uint32_t count = UINT32_MAX;
    if (argument(issue, 0, lane) && read_string(issue, lane, argument(issue, 0, lane), &format) &&
        format_text(issue, lane, buffer_string(&format), argument(issue, 1, lane), &text, &count) &&
        text.length && listener && listener->print) {
        lock_launch(worker);
        listener->print(listener, text.text, text.length);
        unlock_launch(worker);
    }
    give(issue, lane, count);
    worker->steps_left -= (int64_t)(format.length + text.length);
    job_free(&worker->job, format.text);
    job_free(&worker->job, text.text);
}

static void allocate(struct issue *issue, unsigned lane)
{
    struct launch *launch = issue->worker->launch;
    struct device *device = launch->device;
    uint64_t size = argument(issue, 0, lane), heap = launch->limits.memory / HEAP_SHARE;
    struct object *object = NULL;
    pthread_rwlock_wrlock(&device->lock);
    if (device->heap_used <= heap && size <= heap - device->heap_used)
        object =
            device_allocate(device, size, issue->worker->sanitizes ? CONTENTS_UNSET : CONTENTS_SET,
                            "a block from malloc");
    if (object) {
        object->is_from_malloc = true;
        device->heap_used += size;
    }
    pthread_rwlock_unlock(&device->lock);
    give(issue, lane, object ? object->base : 0);
    charge(issue->worker, object ? size + OBJECT_OVERHEAD : 0);
}

static void release(struct issue *issue, unsigned lane)
{
    struct worker *worker = issue->worker;
    struct device *device = worker->launch->device;
    uint64_t address = argument(issue, 0, lane);
    if (!address)
        return;
    VECTOR_RESERVE(&worker->job, worker->freed_objects, worker->freed_objects.count + 1);
    pthread_rwlock_wrlock(&device->lock);
    struct object *object = device_nearest(device, address);
    bool is_start = object && object->is_from_malloc && object->base == address;
    bool is_live = is_start && !atomic_exchange(&object->is_freed, true);
    if (is_live) {
        device->heap_used -= object->size;
        *VECTOR_PUSH(&worker->job, worker->freed_objects) = object;
    }
    pthread_rwlock_unlock(&device->lock);
    struct finding *finding =
        is_live ? NULL : fault_lanes(issue, RULE_DEAD_MEMORY, lane_bit(lane), LAUNCH_STRAY_ACCESS);
    if (finding)
        say(finding, "%s frees 0x%llx, which %s", lane_text(issue, lane),
            (unsigned long long)address,
            is_start ? "has been freed before" : "malloc did not give");
}

static void fail_assertion(struct issue *issue, unsigned lane)
{
    struct job *job = &issue->worker->job;
    struct buffer condition = {.job = job}, file = {.job = job};
    if (read_string(issue, lane, argument(issue, 0, lane), &condition) &&
        read_string(issue, lane, argument(issue, 1, lane), &file)) {
        struct finding *finding = fault_lanes(issue, RULE_TRAP, lane_bit(lane), LAUNCH_ASSERTION);
        if (finding)
            say(finding, "in %s, the assertion '%s' at %s:%u fails", lane_text(issue, lane),
                buffer_string(&condition), buffer_string(&file),
                (uint32_t)argument(issue, 2, lane));
    }
    job_free(job, condition.text);
    job_free(job, file.text);
}

void call_builtin(struct issue *issue, const struct routine *callee)
{
    static const struct {
        void (*call)(struct issue *issue, unsigned lane);
        uint32_t arguments;
    } builtins[] = {[BUILTIN_VPRINTF] = {print, 2},
                    [BUILTIN_MALLOC] = {allocate, 1},
                    [BUILTIN_FREE] = {release, 1},
                    [BUILTIN_ASSERTFAIL] = {fail_assertion, 5}};
    const struct call_plan *plan = issue->step->plan;
    if (plan->arguments.count != builtins[callee->builtin].arguments)
        refuse(issue, arena_printf(&issue->worker->arena, "the system's '%s' takes %u arguments",
                                   callee->name, builtins[callee->builtin].arguments));
    EACH_LANE_OF (lane, issue->lanes)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): only a builtin comes here */
        builtins[callee->builtin].call(issue, lane);
}
