#include "driver/stream.h"

enum { LAST_DEFAULT_STREAM = 2, NON_BLOCKING = 1 };

bool is_stream(handle self)
{
    return self <= LAST_DEFAULT_STREAM || find_resource(self, RESOURCE_STREAM);
}

CUresult submit_work(handle self, const struct work *work)
{
    struct stream *stream = find_resource(self, RESOURCE_STREAM);
    REQUIRE(is_stream(self), INVALID_HANDLE);
    return stream && captured_graph(&stream->point) ? capture_work(&stream->point, work)
                                                    : do_work(work);
}

CUresult use_stream_at_once(handle self)
{
    const struct stream *stream = find_resource(self, RESOURCE_STREAM);
    struct work_graph *graph = stream ? captured_graph(&stream->point) : NULL;
    REQUIRE(is_stream(self), INVALID_HANDLE);
    if (!graph)
        return CUDA_SUCCESS;
    graph->has_failed = true;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

static void release_stream(struct resource *resource)
{
    struct stream *stream = (struct stream *)resource;
    struct work_graph *graph = captured_graph(&stream->point);
    if (graph && graph->capturer == resource->self)
        free_resource(&graph->resource);
    clear_handles(&stream->point.nodes);
}

API(cuStreamCreate, handle *out, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && flags <= NON_BLOCKING, INVALID_VALUE);
    struct stream *stream = new_resource(RESOURCE_STREAM, sizeof *stream, current_handle());
    REQUIRE(stream, OUT_OF_MEMORY);
    stream->resource.release = release_stream;
    stream->flags = flags;
    *out = stream->resource.self;
    return CUDA_SUCCESS;
}

/* A priority is clamped to the range, which holds only 0. */
API(cuStreamCreateWithPriority, handle *out, unsigned flags, int priority)
{
    (void)priority;
    return cuStreamCreate(out, flags);
}

API(cuStreamDestroy_v2, handle stream)
{
    ENTER(NEEDS_INIT);
    return free_handle(stream, RESOURCE_STREAM) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

/* A default stream is the current context's. */
static CUresult context_of(handle self, const struct context **context)
{
    const struct stream *stream = find_resource(self, RESOURCE_STREAM);
    REQUIRE(is_stream(self), INVALID_HANDLE);
    *context =
        stream ? find_resource(stream->resource.context, RESOURCE_CONTEXT) : current_context();
    return *context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

API(cuStreamSynchronize, handle stream)
{
    ENTER(NEEDS_INIT);
    const struct context *context;
    TRY(context_of(stream, &context));
    return context->fault ? context->fault : use_stream_at_once(stream);
}

API(cuStreamQuery, handle stream)
{
    return cuStreamSynchronize(stream);
}

API(cuStreamGetCtx, handle stream, handle *out)
{
    ENTER(NEEDS_INIT);
    const struct context *context;
    TRY(context_of(stream, &context));
    return GIVE(out, context->resource.self);
}

API(cuStreamGetCtx_v2, handle stream, handle *out, handle *green_context)
{
    GIVE_IF_WANTED(green_context, 0);
    return cuStreamGetCtx(stream, out);
}

API(cuStreamGetDevice, handle stream, int *device)
{
    TRY(cuStreamGetCtx(stream, &(handle){0}));
    return GIVE(device, 0);
}

API(cuStreamGetPriority, handle stream, int *priority)
{
    TRY(cuStreamGetCtx(stream, &(handle){0}));
    return GIVE(priority, 0);
}

API(cuStreamGetId, handle stream, unsigned long long *id)
{
    TRY(cuStreamGetCtx(stream, &(handle){0}));
    return GIVE(id, stream ? stream : 1);
}

API(cuStreamGetFlags, handle self, unsigned *flags)
{
    ENTER(NEEDS_INIT);
    const struct stream *stream = find_resource(self, RESOURCE_STREAM);
    REQUIRE(is_stream(self), INVALID_HANDLE);
    return GIVE(flags, stream ? stream->flags : 0);
}

API(cuLaunchHostFunc, handle stream, void (*function)(void *data), void *data)
{
    ENTER(NEEDS_CONTEXT);
    return submit_work(stream, &(struct work){WORK_HOST, .host = {function, data}});
}

/* It is called without the lock. */
API(cuStreamAddCallback, handle stream,
    void (*callback)(handle stream, CUresult status, void *data), void *data, unsigned flags)
{
    CUresult status;
    {
        ENTER(NEEDS_INIT);
        const struct context *context;
        REQUIRE(callback && !flags, INVALID_VALUE);
        TRY(context_of(stream, &context));
        TRY(use_stream_at_once(stream));
        status = context->fault;
    }
    callback(stream, status, data);
    return CUDA_SUCCESS;
}

ALIAS(cuStreamDestroy, cuStreamDestroy_v2);
ALIAS_PTSZ(cuStreamSynchronize);
ALIAS_PTSZ(cuStreamQuery);
ALIAS_PTSZ(cuStreamGetCtx);
ALIAS_PTSZ(cuStreamGetCtx_v2);
ALIAS_PTSZ(cuStreamGetDevice);
ALIAS_PTSZ(cuStreamGetPriority);
ALIAS_PTSZ(cuStreamGetId);
ALIAS_PTSZ(cuStreamGetFlags);
ALIAS_PTSZ(cuLaunchHostFunc);
ALIAS_PTSZ(cuStreamAddCallback);
