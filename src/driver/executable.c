/* An instance of a graph: its nodes' work in an order that their dependencies allow. */
#include "driver/graph.h"

struct instance_step {
    handle node;
    struct work work;
};

struct executable {
    struct resource resource;
    size_t count;
    struct instance_step steps[];
};

/* CUDA_GRAPH_INSTANTIATE_PARAMS */
struct instantiation {
    uint64_t flags;
    handle upload_stream, faulty_node;
    int has_failed;
};

enum { DEVICE_LAUNCH_FLAG = 4, INSTANTIATION_FLAGS = 15 };

static void release_executable(struct resource *resource)
{
    struct executable *executable = (struct executable *)resource;
    for (size_t i = 0; i < executable->count; i++)
        release_work(&executable->steps[i].work);
}

static bool is_ready(const struct work_node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++) {
        const struct work_node *other = find_resource(node->dependencies.items[i], RESOURCE_NODE);
        if (!other->is_placed)
            return false;
    }
    return !node->is_placed;
}

static CUresult place_ready_nodes(struct executable *executable, const struct handles *nodes)
{
    size_t before = executable->count;
    for (size_t i = 0; i < nodes->count; i++) {
        struct work_node *node = find_resource(nodes->items[i], RESOURCE_NODE);
        if (!is_ready(node))
            continue;
        node->is_placed = true;
        struct instance_step *step = &executable->steps[executable->count++];
        *step = (struct instance_step){node->resource.self, {.kind = WORK_NONE}};
        TRY(duplicate_work(&step->work, &node->work));
    }
    return executable->count > before
               ? CUDA_SUCCESS
               : explain_failure(CUDA_ERROR_INVALID_VALUE, "a graph has a cycle");
}

API(cuGraphInstantiateWithFlags, handle *out, handle self, unsigned long long flags)
{
    ENTER(NEEDS_INIT);
    const struct work_graph *graph = find_resource(self, RESOURCE_GRAPH);
    REQUIRE(out && graph && flags <= INSTANTIATION_FLAGS, INVALID_VALUE);
    REQUIRE(!(flags & DEVICE_LAUNCH_FLAG), NOT_SUPPORTED);
    const struct handles *nodes = &graph->nodes;
    struct executable *executable = new_resource(
        RESOURCE_EXECUTABLE, sizeof *executable + nodes->count * sizeof *executable->steps, 0);
    REQUIRE(executable, OUT_OF_MEMORY);
    executable->resource.release = release_executable;
    for (size_t i = 0; i < nodes->count; i++)
        ((struct work_node *)find_resource(nodes->items[i], RESOURCE_NODE))->is_placed = false;
    CUresult result = CUDA_SUCCESS;
    while (!result && executable->count < nodes->count)
        result = place_ready_nodes(executable, nodes);
    if (result)
        free_resource(&executable->resource);
    else
        *out = executable->resource.self;
    return result;
}

API(cuGraphInstantiate_v2, handle *out, handle graph, handle *faulty_node, char *log,
    size_t log_size)
{
    GIVE_IF_WANTED(faulty_node, 0);
    if (log && log_size)
        *log = '\0';
    return cuGraphInstantiateWithFlags(out, graph, 0);
}

API(cuGraphInstantiateWithParams, handle *out, handle graph, struct instantiation *instantiation)
{
    REQUIRE(instantiation, INVALID_VALUE);
    CUresult result = cuGraphInstantiateWithFlags(out, graph, instantiation->flags);
    instantiation->faulty_node = 0;
    instantiation->has_failed = result != CUDA_SUCCESS;
    return result;
}

API(cuGraphExecDestroy, handle executable)
{
    ENTER(NEEDS_INIT);
    return free_handle(executable, RESOURCE_EXECUTABLE) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult set_instance_work(handle self, handle node, const struct work *work)
{
    struct executable *executable = find_resource(self, RESOURCE_EXECUTABLE);
    for (size_t i = 0; executable && i < executable->count; i++)
        if (executable->steps[i].node == node)
            return replace_work(&executable->steps[i].work, work);
    return CUDA_ERROR_INVALID_VALUE;
}

API(cuGraphUpload, handle executable, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(find_resource(executable, RESOURCE_EXECUTABLE), INVALID_VALUE);
    return use_stream_at_once(stream);
}

/* Other threads run during a host node, so all is looked up again after each. */
API(cuGraphLaunch, handle self, handle stream)
{
    ENTER(NEEDS_CONTEXT);
    TRY(cuGraphUpload(self, stream));
    for (size_t i = 0;; i++) {
        const struct executable *executable = find_resource(self, RESOURCE_EXECUTABLE);
        REQUIRE(executable, INVALID_VALUE);
        REQUIRE(current_context(), CONTEXT_IS_DESTROYED);
        if (i == executable->count || current_context()->fault)
            return CUDA_SUCCESS;
        TRY(do_work(&executable->steps[i].work));
    }
}

ALIAS(cuGraphInstantiate, cuGraphInstantiate_v2);
ALIAS_PTSZ(cuGraphInstantiateWithParams);
ALIAS_PTSZ(cuGraphUpload);
ALIAS_PTSZ(cuGraphLaunch);
