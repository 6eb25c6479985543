/* Building a graph from what is given to streams. */
#include "driver/stream.h"

enum capture_status { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_FAILED };
enum { LAST_CAPTURE_MODE = 2 };

struct work_graph *captured_graph(const struct capture_point *point)
{
    struct work_graph *graph = find_resource(point->graph, RESOURCE_GRAPH);
    return graph && graph->capturer ? graph : NULL;
}

CUresult capture_work(struct capture_point *point, const struct work *work)
{
    handle node;
    REQUIRE(!captured_graph(point)->has_failed, STREAM_CAPTURE_INVALIDATED);
    TRY(check_work(work));
    TRY(add_node(&node, point->graph, point->nodes.items, point->nodes.count, work));
    point->nodes.count = 0;
    return add_handle(&point->nodes, node);
}

CUresult join_capture(struct stream *stream, const struct capture_point *other)
{
    struct work_graph *own = captured_graph(&stream->point);
    if (own && own != captured_graph(other)) {
        own->has_failed = true;
        return captured_graph(other) ? CUDA_ERROR_STREAM_CAPTURE_MERGE
                                     : CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
    }
    if (!own)
        stream->point.nodes.count = 0;
    stream->point.graph = other->graph;
    return add_handles(&stream->point.nodes, &other->nodes);
}

/* The mode says which calls elsewhere are unsafe meanwhile. Here none is. */
API(cuStreamBeginCapture_v2, handle self, unsigned mode)
{
    ENTER(NEEDS_CONTEXT);
    struct stream *stream = find_resource(self, RESOURCE_STREAM);
    REQUIRE(is_stream(self), INVALID_HANDLE);
    REQUIRE(mode <= LAST_CAPTURE_MODE, INVALID_VALUE);
    REQUIRE(stream, STREAM_CAPTURE_UNSUPPORTED);
    REQUIRE(!captured_graph(&stream->point), ILLEGAL_STATE);
    struct work_graph *graph = new_graph();
    REQUIRE(graph, OUT_OF_MEMORY);
    graph->capturer = self;
    stream->point.graph = graph->resource.self;
    stream->point.nodes.count = 0;
    return CUDA_SUCCESS;
}

API(cuStreamBeginCapture, handle stream)
{
    return cuStreamBeginCapture_v2(stream, 0);
}

static CUresult check_capture(const struct work_graph *graph, const struct handles *last)
{
    REQUIRE(!graph->has_failed, STREAM_CAPTURE_INVALIDATED);
    for (size_t i = 0; i < graph->nodes.count; i++)
        REQUIRE(has_handle(last, graph->nodes.items[i]) ||
                    has_dependents(graph, graph->nodes.items[i]),
                STREAM_CAPTURE_UNJOINED);
    return CUDA_SUCCESS;
}

API(cuStreamEndCapture, handle self, handle *out)
{
    ENTER(NEEDS_INIT);
    const struct stream *stream = find_resource(self, RESOURCE_STREAM);
    struct work_graph *graph = stream ? captured_graph(&stream->point) : NULL;
    REQUIRE(is_stream(self), INVALID_HANDLE);
    TRY(GIVE(out, 0));
    REQUIRE(graph, ILLEGAL_STATE);
    REQUIRE(graph->capturer == self, STREAM_CAPTURE_UNMATCHED);
    CUresult result = check_capture(graph, &stream->point.nodes);
    graph->capturer = 0;
    if (result)
        free_resource(&graph->resource);
    else
        *out = graph->resource.self;
    return result;
}

API(cuStreamGetCaptureInfo_v3, handle self, enum capture_status *status, uint64_t *id, handle *out,
    const handle **nodes, const void **edge_data, size_t *count)
{
    ENTER(NEEDS_INIT);
    const struct stream *stream = find_resource(self, RESOURCE_STREAM);
    const struct work_graph *graph = stream ? captured_graph(&stream->point) : NULL;
    REQUIRE(is_stream(self), INVALID_HANDLE);
    if (graph) {
        GIVE_IF_WANTED(id, graph->resource.self);
        GIVE_IF_WANTED(out, graph->resource.self);
        GIVE_IF_WANTED(nodes, stream->point.nodes.items);
        GIVE_IF_WANTED(edge_data, NULL);
        GIVE_IF_WANTED(count, stream->point.nodes.count);
    }
    return GIVE(status, !graph              ? CAPTURE_NONE
                        : graph->has_failed ? CAPTURE_FAILED
                                            : CAPTURE_ACTIVE);
}

API(cuStreamGetCaptureInfo_v2, handle stream, enum capture_status *status, uint64_t *id,
    handle *graph, const handle **nodes, size_t *count)
{
    return cuStreamGetCaptureInfo_v3(stream, status, id, graph, nodes, NULL, count);
}

API(cuStreamGetCaptureInfo, handle stream, enum capture_status *status, uint64_t *id)
{
    return cuStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}

API(cuStreamIsCapturing, handle stream, enum capture_status *status)
{
    return cuStreamGetCaptureInfo(stream, status, NULL);
}

API(cuThreadExchangeStreamCaptureMode, unsigned *mode)
{
    static _Thread_local unsigned held;
    REQUIRE(mode && *mode <= LAST_CAPTURE_MODE, INVALID_VALUE);
    unsigned given = *mode;
    *mode = held;
    held = given;
    return CUDA_SUCCESS;
}

ALIAS_PTSZ(cuStreamBeginCapture);
ALIAS_PTSZ(cuStreamBeginCapture_v2);
ALIAS_PTSZ(cuStreamEndCapture);
ALIAS_PTSZ(cuStreamGetCaptureInfo);
ALIAS_PTSZ(cuStreamGetCaptureInfo_v2);
ALIAS_PTSZ(cuStreamGetCaptureInfo_v3);
ALIAS_PTSZ(cuStreamIsCapturing);
