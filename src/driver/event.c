/* An event happens as it is recorded, by the host's clock. */
#include "driver/stream.h"

#include <time.h>

enum { DISABLE_TIMING = 2, INTERPROCESS = 4, EVENT_FLAGS = 7 };

struct event {
    struct resource resource;
    bool is_timed, is_recorded;
    struct timespec time;
    struct capture_point point; /* if it was last recorded in a capture */
};

static void release_event(struct resource *resource)
{
    clear_handles(&((struct event *)resource)->point.nodes);
}

API(cuEventCreate, handle *out, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && flags <= EVENT_FLAGS && (!(flags & INTERPROCESS) || flags & DISABLE_TIMING),
            INVALID_VALUE);
    struct event *event = new_resource(RESOURCE_EVENT, sizeof *event, current_handle());
    REQUIRE(event, OUT_OF_MEMORY);
    event->resource.release = release_event;
    event->is_timed = !(flags & DISABLE_TIMING);
    *out = event->resource.self;
    return CUDA_SUCCESS;
}

API(cuEventDestroy_v2, handle event)
{
    ENTER(NEEDS_INIT);
    return free_handle(event, RESOURCE_EVENT) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult record_event(handle self, handle where)
{
    struct event *event = find_resource(self, RESOURCE_EVENT);
    const struct stream *stream = find_resource(where, RESOURCE_STREAM);
    REQUIRE(event && is_stream(where), INVALID_HANDLE);
    bool is_captured = stream && captured_graph(&stream->point);
    clock_gettime(CLOCK_MONOTONIC, &event->time);
    event->is_recorded = !is_captured;
    event->point.graph = is_captured ? stream->point.graph : 0;
    event->point.nodes.count = 0;
    return is_captured ? add_handles(&event->point.nodes, &stream->point.nodes) : CUDA_SUCCESS;
}

API(cuEventRecord, handle event, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    return record_event(event, stream);
}

/* The one flag asks for a node that records the event. */
API(cuEventRecordWithFlags, handle event, handle stream, unsigned flags)
{
    REQUIRE(flags <= 1, INVALID_VALUE);
    return flags ? CUDA_ERROR_NOT_SUPPORTED : cuEventRecord(event, stream);
}

API(cuEventSynchronize, handle self)
{
    ENTER(NEEDS_INIT);
    const struct event *event = find_resource(self, RESOURCE_EVENT);
    REQUIRE(event, INVALID_HANDLE);
    REQUIRE(!captured_graph(&event->point), CAPTURED_EVENT);
    const struct context *context = find_resource(event->resource.context, RESOURCE_CONTEXT);
    return context->fault;
}

API(cuEventQuery, handle event)
{
    return cuEventSynchronize(event);
}

API(cuEventElapsedTime_v2, float *milliseconds, handle first, handle second)
{
    ENTER(NEEDS_INIT);
    const struct event *start = find_resource(first, RESOURCE_EVENT),
                       *end = find_resource(second, RESOURCE_EVENT);
    REQUIRE(start && start->is_recorded && start->is_timed && end && end->is_recorded &&
                end->is_timed,
            INVALID_HANDLE);
    return GIVE(milliseconds, (float)((double)(end->time.tv_sec - start->time.tv_sec) * 1e3 +
                                      (double)(end->time.tv_nsec - start->time.tv_nsec) / 1e6));
}

API(cuStreamWaitEvent, handle waiter, handle self, unsigned flags)
{
    ENTER(NEEDS_INIT);
    const struct event *event = find_resource(self, RESOURCE_EVENT);
    struct stream *stream = find_resource(waiter, RESOURCE_STREAM);
    REQUIRE(event && is_stream(waiter), INVALID_HANDLE);
    REQUIRE(flags <= 1, INVALID_VALUE);
    if (!captured_graph(&event->point) && (flags || !event->is_recorded || !stream))
        return CUDA_SUCCESS;
    return stream ? join_capture(stream, &event->point) : CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

ALIAS(cuEventDestroy, cuEventDestroy_v2);
ALIAS(cuEventElapsedTime, cuEventElapsedTime_v2);
ALIAS_PTSZ(cuEventRecord);
ALIAS_PTSZ(cuEventRecordWithFlags);
ALIAS_PTSZ(cuStreamWaitEvent);
