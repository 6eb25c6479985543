#include "driver/graph.h"

#include "driver/function.h"

static struct work_node *node_at(const struct work_graph *graph, size_t index)
{
    return find_resource(graph->nodes.items[index], RESOURCE_NODE);
}

static void release_graph(struct resource *resource)
{
    struct work_graph *graph = (struct work_graph *)resource;
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_handle(graph->nodes.items[i], RESOURCE_NODE);
    clear_handles(&graph->nodes);
}

static void release_node(struct resource *resource)
{
    struct work_node *node = (struct work_node *)resource;
    release_work(&node->work);
    clear_handles(&node->dependencies);
}

struct work_graph *new_graph(void)
{
    struct work_graph *graph = new_resource(RESOURCE_GRAPH, sizeof *graph, 0);
    if (graph)
        graph->resource.release = release_graph;
    return graph;
}

static struct work_node *node_in(handle graph, handle self)
{
    struct work_node *node = find_resource(self, RESOURCE_NODE);
    return node && node->graph == graph ? node : NULL;
}

static CUresult depend_on(struct work_node *node, handle other)
{
    REQUIRE(node && node_in(node->graph, other) && other != node->resource.self &&
                !has_handle(&node->dependencies, other),
            INVALID_VALUE);
    return add_handle(&node->dependencies, other);
}

static CUresult set_up_node(struct work_node *node, const handle *dependencies, size_t count,
                            const struct work *work)
{
    for (size_t i = 0; i < count; i++)
        TRY(depend_on(node, dependencies[i]));
    return duplicate_work(&node->work, work);
}

/* tinygrad adds a kernel with an empty grid, and sets the sizes before each launch. */
static bool awaits_sizes(const struct work *work)
{
    return work->kind == WORK_KERNEL &&
           (!volume_of(work->kernel.call.grid) || !volume_of(work->kernel.call.block));
}

CUresult add_node(handle *out, handle owner, const handle *dependencies, size_t count,
                  const struct work *work)
{
    struct work_graph *graph = find_resource(owner, RESOURCE_GRAPH);
    REQUIRE(out && graph && (dependencies || !count), INVALID_VALUE);
    if (!awaits_sizes(work))
        TRY(check_work(work));
    struct work_node *node = new_resource(RESOURCE_NODE, sizeof *node, 0);
    REQUIRE(node, OUT_OF_MEMORY);
    node->resource.release = release_node;
    node->graph = owner;
    node->work.kind = WORK_NONE;
    CUresult result = set_up_node(node, dependencies, count, work);
    if (!result)
        result = add_handle(&graph->nodes, node->resource.self);
    if (result)
        free_resource(&node->resource);
    else
        *out = node->resource.self;
    return result;
}

bool has_dependents(const struct work_graph *graph, handle node)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (has_handle(&node_at(graph, i)->dependencies, node))
            return true;
    return false;
}

API(cuGraphCreate, handle *out, unsigned flags)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && !flags, INVALID_VALUE);
    const struct work_graph *graph = new_graph();
    REQUIRE(graph, OUT_OF_MEMORY);
    *out = graph->resource.self;
    return CUDA_SUCCESS;
}

API(cuGraphDestroy, handle graph)
{
    ENTER(NEEDS_INIT);
    return free_handle(graph, RESOURCE_GRAPH) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

API(cuGraphDestroyNode, handle self)
{
    ENTER(NEEDS_INIT);
    struct work_node *node = find_resource(self, RESOURCE_NODE);
    REQUIRE(node, INVALID_VALUE);
    struct work_graph *graph = find_resource(node->graph, RESOURCE_GRAPH);
    remove_handle(&graph->nodes, self);
    for (size_t i = 0; i < graph->nodes.count; i++)
        remove_handle(&node_at(graph, i)->dependencies, self);
    free_resource(&node->resource);
    return CUDA_SUCCESS;
}

/* The data of an edge only lets a kernel start early, which none does here. */
API(cuGraphAddDependencies_v2, handle graph, const handle *from, const handle *to, const void *data,
    size_t count)
{
    ENTER(NEEDS_INIT);
    (void)data;
    REQUIRE(find_resource(graph, RESOURCE_GRAPH) && (!count || (from && to)), INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        TRY(depend_on(node_in(graph, to[i]), from[i]));
    return CUDA_SUCCESS;
}

API(cuGraphAddDependencies, handle graph, const handle *from, const handle *to, size_t count)
{
    return cuGraphAddDependencies_v2(graph, from, to, NULL, count);
}

API(cuGraphRemoveDependencies_v2, handle graph, const handle *from, const handle *to,
    const void *data, size_t count)
{
    ENTER(NEEDS_INIT);
    (void)data;
    REQUIRE(find_resource(graph, RESOURCE_GRAPH) && (!count || (from && to)), INVALID_VALUE);
    for (size_t i = 0; i < count; i++) {
        struct work_node *node = node_in(graph, to[i]);
        REQUIRE(node && remove_handle(&node->dependencies, from[i]), INVALID_VALUE);
    }
    return CUDA_SUCCESS;
}

API(cuGraphRemoveDependencies, handle graph, const handle *from, const handle *to, size_t count)
{
    return cuGraphRemoveDependencies_v2(graph, from, to, NULL, count);
}

API(cuGraphGetNodes, handle self, handle *nodes, size_t *count)
{
    ENTER(NEEDS_INIT);
    const struct work_graph *graph = find_resource(self, RESOURCE_GRAPH);
    REQUIRE(graph, INVALID_VALUE);
    return give_handles(&graph->nodes, nodes, count);
}

/* The nodes that depend on `parent`, or with none, the roots. */
static CUresult give_children(const struct work_graph *graph, handle parent, handle *nodes,
                              size_t *count)
{
    REQUIRE(graph, INVALID_VALUE);
    struct handles children = {0};
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; i < graph->nodes.count && !result; i++) {
        const struct handles *dependencies = &node_at(graph, i)->dependencies;
        if (parent ? has_handle(dependencies, parent) : !dependencies->count)
            result = add_handle(&children, graph->nodes.items[i]);
    }
    if (!result)
        result = give_handles(&children, nodes, count);
    clear_handles(&children);
    return result;
}

API(cuGraphGetRootNodes, handle graph, handle *nodes, size_t *count)
{
    ENTER(NEEDS_INIT);
    return give_children(find_resource(graph, RESOURCE_GRAPH), 0, nodes, count);
}

API(cuGraphNodeGetDependentNodes, handle self, handle *nodes, size_t *count)
{
    ENTER(NEEDS_INIT);
    const struct work_node *node = find_resource(self, RESOURCE_NODE);
    REQUIRE(node, INVALID_VALUE);
    return give_children(find_resource(node->graph, RESOURCE_GRAPH), self, nodes, count);
}

API(cuGraphNodeGetDependencies, handle self, handle *nodes, size_t *count)
{
    ENTER(NEEDS_INIT);
    const struct work_node *node = find_resource(self, RESOURCE_NODE);
    REQUIRE(node, INVALID_VALUE);
    return give_handles(&node->dependencies, nodes, count);
}

API(cuGraphGetEdges, handle self, handle *from, handle *to, size_t *count)
{
    ENTER(NEEDS_INIT);
    const struct work_graph *graph = find_resource(self, RESOURCE_GRAPH);
    REQUIRE(graph && count && !from == !to, INVALID_VALUE);
    size_t found = 0, room = from ? *count : 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct work_node *node = node_at(graph, i);
        for (size_t j = 0; j < node->dependencies.count; j++, found++) {
            if (found < room) {
                from[found] = node->dependencies.items[j];
                to[found] = node->resource.self;
            }
        }
    }
    for (size_t i = found; i < room; i++)
        from[i] = to[i] = 0;
    *count = from && room < found ? room : found;
    return CUDA_SUCCESS;
}

/* A CUgraphEdgeData has 8 bytes, and all zeros is an ordinary edge. */
static CUresult give_edge_data(CUresult listing, uint64_t *data, const size_t *count)
{
    if (!listing && data)
        memset(data, 0, *count * sizeof *data);
    return listing;
}

API(cuGraphGetEdges_v2, handle graph, handle *from, handle *to, uint64_t *data, size_t *count)
{
    REQUIRE(from || !data, INVALID_VALUE);
    return give_edge_data(cuGraphGetEdges(graph, from, to, count), data, count);
}

API(cuGraphNodeGetDependencies_v2, handle node, handle *nodes, uint64_t *data, size_t *count)
{
    REQUIRE(nodes || !data, INVALID_VALUE);
    return give_edge_data(cuGraphNodeGetDependencies(node, nodes, count), data, count);
}

API(cuGraphNodeGetDependentNodes_v2, handle node, handle *nodes, uint64_t *data, size_t *count)
{
    REQUIRE(nodes || !data, INVALID_VALUE);
    return give_edge_data(cuGraphNodeGetDependentNodes(node, nodes, count), data, count);
}
