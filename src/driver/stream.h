/* Streams hold no work, which is done at once, but they may be capturing it. */
#ifndef PTXKIT_DRIVER_STREAM_H
#define PTXKIT_DRIVER_STREAM_H

#include "driver/graph.h"

/* A place in a capture: what the next node there will depend on. */
struct capture_point {
    handle graph;
    struct handles nodes;
};

struct stream {
    struct resource resource;
    unsigned flags;
    struct capture_point point;
};

/* capture.c: the graph that is still being captured there, or null. */
struct work_graph *captured_graph(const struct capture_point *point);
CUresult capture_work(struct capture_point *point, const struct work *work);

/* Makes the stream's later work depend on that before `other` too. */
CUresult join_capture(struct stream *stream, const struct capture_point *other);

/* event.c */
CUresult record_event(handle self, handle where);

#endif
