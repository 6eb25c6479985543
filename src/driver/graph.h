/* Graphs as they are built. */
#ifndef PTXKIT_DRIVER_GRAPH_H
#define PTXKIT_DRIVER_GRAPH_H

#include "driver/work.h"

struct work_graph {
    struct resource resource;
    struct handles nodes;
    handle capturer; /* the stream that began to capture it, until that ends */
    bool has_failed; /* during the capture */
};

struct work_node {
    struct resource resource;
    handle graph;
    struct work work;
    struct handles dependencies;
    bool is_placed; /* while its graph is put in order */
};

struct work_graph *new_graph(void); /* or null */

/* The work is checked and copied. */
CUresult add_node(handle *out, handle owner, const handle *dependencies, size_t count,
                  const struct work *work);

bool has_dependents(const struct work_graph *graph, handle node);

/* executable.c: as for the node itself, but in one instance of its graph. */
CUresult set_instance_work(handle self, handle node, const struct work *work);

/* A node's work gives way only to valid work of its own kind. */
CUresult replace_work(struct work *held, const struct work *work);

#endif
