/* Adding, reading and changing each kind of node. */
#include "driver/graph.h"

CUresult replace_work(struct work *held, const struct work *work)
{
    REQUIRE(held->kind == work->kind, INVALID_VALUE);
    struct work next = *work;
    if (work->kind == WORK_KERNEL) { /* these are the node's attributes, not its parameters */
        next.kernel.cluster = held->kernel.cluster;
        next.kernel.is_cooperative = held->kernel.is_cooperative;
    }
    TRY(check_work(&next));
    return duplicate_work(held, &next);
}

/* Where new work goes: to a new node if `out` is set, else to a node, perhaps in an instance. */
struct destination {
    handle *out;
    handle graph;
    const handle *dependencies;
    size_t count;
    handle executable, node;
};

static CUresult place_work(struct destination to, const struct work *work)
{
    if (to.out)
        return add_node(to.out, to.graph, to.dependencies, to.count, work);
    if (to.executable)
        return set_instance_work(to.executable, to.node, work);
    struct work_node *node = find_resource(to.node, RESOURCE_NODE);
    REQUIRE(node, INVALID_VALUE);
    return replace_work(&node->work, work);
}

static CUresult place_kernel(struct destination to, const struct kernel_call *call)
{
    ENTER(NEEDS_INIT);
    REQUIRE(call, INVALID_VALUE);
    struct work work;
    TRY(make_kernel_work(&work, call));
    CUresult result = place_work(to, &work);
    release_work(&work);
    return result;
}

static CUresult place_kernel_v2(struct destination to, const struct kernel_call_v2 *given)
{
    REQUIRE(given, INVALID_VALUE);
    struct kernel_call call = given->call;
    call.function = call.function ? call.function : given->kernel;
    return place_kernel(to, &call);
}

static CUresult place_copy(struct destination to, const struct copy_3d *copy)
{
    ENTER(NEEDS_INIT);
    return copy ? place_work(to, &(struct work){WORK_COPY, .copy = *copy})
                : CUDA_ERROR_INVALID_VALUE;
}

static CUresult place_fill(struct destination to, const struct fill_2d *fill)
{
    ENTER(NEEDS_INIT);
    return fill ? place_work(to, &(struct work){WORK_FILL, .fill = *fill})
                : CUDA_ERROR_INVALID_VALUE;
}

static CUresult place_host(struct destination to, const struct host_call *host)
{
    ENTER(NEEDS_INIT);
    return host ? place_work(to, &(struct work){WORK_HOST, .host = *host})
                : CUDA_ERROR_INVALID_VALUE;
}

/* Those for copies and memsets end with a context too, which says nothing where there is one GPU.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define NODE_SETTERS(Kind, suffix, type, place)                                                    \
    API(cuGraphAdd##Kind##Node##suffix, handle *out, handle graph, const handle *dependencies,     \
        size_t count, const type *given)                                                           \
    {                                                                                              \
        return place((struct destination){out, graph, dependencies, count, 0, 0}, given);          \
    }                                                                                              \
    API(cuGraph##Kind##NodeSetParams##suffix, handle node, const type *given)                      \
    {                                                                                              \
        return place((struct destination){.node = node}, given);                                   \
    }                                                                                              \
    API(cuGraphExec##Kind##NodeSetParams##suffix, handle executable, handle node,                  \
        const type *given)                                                                         \
    {                                                                                              \
        REQUIRE(executable, INVALID_VALUE);                                                        \
        return place((struct destination){.executable = executable, .node = node}, given);         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

NODE_SETTERS(Kernel, , struct kernel_call, place_kernel)
NODE_SETTERS(Kernel, _v2, struct kernel_call_v2, place_kernel_v2)
NODE_SETTERS(Memcpy, , struct copy_3d, place_copy)
NODE_SETTERS(Memset, , struct fill_2d, place_fill)
NODE_SETTERS(Host, , struct host_call, place_host)

API(cuGraphAddEmptyNode, handle *out, handle graph, const handle *dependencies, size_t count)
{
    ENTER(NEEDS_INIT);
    return add_node(out, graph, dependencies, count, &(struct work){.kind = WORK_NONE});
}

API(cuGraphNodeGetType, handle self, enum work_kind *kind)
{
    ENTER(NEEDS_INIT);
    const struct work_node *node = find_resource(self, RESOURCE_NODE);
    REQUIRE(node, INVALID_VALUE);
    return GIVE(kind, node->work.kind);
}

static CUresult read_work(handle self, enum work_kind kind, struct work *work)
{
    ENTER(NEEDS_INIT);
    const struct work_node *node = find_resource(self, RESOURCE_NODE);
    REQUIRE(node && node->work.kind == kind, INVALID_VALUE);
    *work = node->work;
    return CUDA_SUCCESS;
}

API(cuGraphKernelNodeGetParams, handle node, struct kernel_call *call)
{
    struct work work;
    TRY(read_work(node, WORK_KERNEL, &work));
    return GIVE(call, work.kernel.call);
}

API(cuGraphKernelNodeGetParams_v2, handle node, struct kernel_call_v2 *call)
{
    TRY(GIVE(call, (struct kernel_call_v2){0}));
    return cuGraphKernelNodeGetParams(node, &call->call);
}

API(cuGraphMemcpyNodeGetParams, handle node, struct copy_3d *copy)
{
    struct work work;
    TRY(read_work(node, WORK_COPY, &work));
    return GIVE(copy, work.copy);
}

API(cuGraphMemsetNodeGetParams, handle node, struct fill_2d *fill)
{
    struct work work;
    TRY(read_work(node, WORK_FILL, &work));
    return GIVE(fill, work.fill);
}

API(cuGraphHostNodeGetParams, handle node, struct host_call *host)
{
    struct work work;
    TRY(read_work(node, WORK_HOST, &work));
    return GIVE(host, work.host);
}
