/* Launching kernels. */
#include "driver/function.h"
#include "driver/stream.h"
#include "driver/work.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXTRA_BUFFER = 1, EXTRA_SIZE = 2 };

/* The buffer need only reach the end of the last parameter. */
static CUresult read_extra(void **extra, const struct kernel *kernel, const uint8_t **buffer)
{
    const size_t *size = NULL;
    for (; *extra; extra += 2) {
        if ((uintptr_t)extra[0] == EXTRA_BUFFER)
            *buffer = extra[1];
        else if ((uintptr_t)extra[0] == EXTRA_SIZE)
            size = extra[1];
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    if (!kernel->parameter_bytes || (*buffer && size && *size >= kernel->parameter_bytes))
        return CUDA_SUCCESS;
    return explain_failure(CUDA_ERROR_INVALID_VALUE,
                           "'%s' takes %u bytes of arguments, and the launch gives %zu",
                           kernel->name, kernel->parameter_bytes, *buffer && size ? *size : 0);
}

CUresult make_kernel_work(struct work *work, const struct kernel_call *call)
{
    const struct loaded_kernel *function = find_resource(call->function, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(!call->parameters || !call->extra, INVALID_VALUE);
    const struct kernel *kernel = function->kernel;
    const uint8_t *buffer = NULL;
    if (call->extra)
        TRY(read_extra(call->extra, kernel, &buffer));
    for (uint32_t i = 0; !buffer && i < kernel->parameter_count; i++)
        REQUIRE(call->parameters && call->parameters[i], INVALID_VALUE);

    void **pointers =
        calloc(1, kernel->parameter_count * sizeof *pointers + kernel->parameter_bytes + 1);
    REQUIRE(pointers, OUT_OF_MEMORY);
    uint8_t *bytes = (uint8_t *)(pointers + kernel->parameter_count);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const struct kernel_parameter *parameter = &kernel->parameters[i];
        pointers[i] =
            memcpy(bytes + parameter->offset,
                   buffer ? buffer + parameter->offset : call->parameters[i], parameter->size);
    }
    *work = (struct work){WORK_KERNEL, .kernel = {.call = *call, .bytes = bytes}};
    work->kernel.call.parameters = pointers;
    work->kernel.call.extra = NULL;
    return CUDA_SUCCESS;
}

static bool is_unstated(struct extent extent)
{
    return !extent.x && !extent.y && !extent.z;
}

static struct launch_request request_for(const struct kernel_work *work,
                                         const struct loaded_kernel *function)
{
    return (struct launch_request){.kernel = function->kernel,
                                   .grid = work->call.grid,
                                   .block = work->call.block,
                                   .cluster = is_unstated(work->cluster) ? function->cluster
                                                                         : work->cluster,
                                   .dynamic_shared = work->call.shared,
                                   .parameters = work->bytes,
                                   .is_cooperative = work->is_cooperative};
}

static CUresult refuse_launch(CUresult result, const struct loaded_kernel *function,
                              const char *reason)
{
    return explain_failure(result, "'%s' cannot be launched: %s", function->kernel->name, reason);
}

static CUresult check_cluster(const struct launch_request *request,
                              const struct loaded_kernel *function)
{
    struct extent cluster = request->cluster, grid = request->grid;
    const char *reason = NULL;
    if (is_unstated(cluster))
        reason = function->kernel->needs_cluster ? "it needs a cluster size" : NULL;
    else if (!volume_of(cluster) || volume_of(cluster) > (uint64_t)largest_cluster_of(function))
        reason = "its cluster is empty, or larger than the kernel and the GPU allow";
    else if (function->cluster.x && memcmp(&cluster, &function->cluster, sizeof cluster) != 0)
        reason = "it requires another cluster size";
    else if (!function->kernel->grid_counts_clusters &&
             (grid.x % cluster.x || grid.y % cluster.y || grid.z % cluster.z))
        reason = "the grid is no multiple of the cluster";
    return reason ? refuse_launch(CUDA_ERROR_INVALID_CLUSTER_SIZE, function, reason) : CUDA_SUCCESS;
}

CUresult check_kernel_work(const struct kernel_work *work)
{
    const struct loaded_kernel *function = find_resource(work->call.function, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    struct launch_request request = request_for(work, function);
    char reason[REASON_SIZE];
    if (!volume_of(request.grid) || !volume_of(request.block))
        return refuse_launch(CUDA_ERROR_INVALID_VALUE, function, "its grid or its block is empty");
    if (request.dynamic_shared > (unsigned)function->max_dynamic_shared)
        return refuse_launch(
            CUDA_ERROR_INVALID_VALUE, function,
            "it asks for more than its CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES");
    TRY(check_cluster(&request, function));
    /* This cannot abort the job: the kernel was measured when it was found. */
    if (invalid_launch(function->module->program, &request, reason))
        return refuse_launch(CUDA_ERROR_INVALID_VALUE, function, reason);
    int resident = MULTIPROCESSORS *
                   resident_blocks(function, volume_of(request.block), request.dynamic_shared);
    if (work->is_cooperative && volume_of(request.grid) > (uint64_t)resident)
        return refuse_launch(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, function,
                             "its blocks cooperate, and are more than the GPU holds at once");
    return CUDA_SUCCESS;
}

static void print_for_kernel(struct launch_listener *listener, const char *text, size_t length)
{
    (void)listener;
    fwrite(text, 1, length, stdout);
    fflush(stdout);
}

/* As on a GPU, the launch of a kernel that faults succeeds, and the calls after it fail. */
CUresult do_kernel_work(const struct kernel_work *work)
{
    static const CUresult faults[] = {[LAUNCH_STRAY_ACCESS] = CUDA_ERROR_ILLEGAL_ADDRESS,
                                      [LAUNCH_MISALIGNED] = CUDA_ERROR_MISALIGNED_ADDRESS,
                                      [LAUNCH_ILLEGAL] = CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                      [LAUNCH_TRAPPED] = CUDA_ERROR_LAUNCH_FAILED,
                                      [LAUNCH_ASSERTION] = CUDA_ERROR_ASSERT,
                                      [LAUNCH_HUNG] = CUDA_ERROR_LAUNCH_TIMEOUT};
    const struct loaded_kernel *function = find_resource(work->call.function, RESOURCE_FUNCTION);
    struct launch_listener listener = {.print = print_for_kernel};
    struct launch_request request = request_for(work, function);
    request.listener = &listener;
    struct launch_result result = launch_in_module(function->module, request);
    show_diagnostics(function->module, NULL, 0);
    if (*result.reason)
        fail_run(CUDA_ERROR_NOT_SUPPORTED, "'%s': %s", function->kernel->name, result.reason);
    REQUIRE(result.end != LAUNCH_REFUSED, NOT_SUPPORTED);
    current_context()->fault = faults[result.end];
    return CUDA_SUCCESS;
}

static CUresult take_attributes(const struct launch_config *config, struct kernel_work *work)
{
    for (unsigned i = 0; i < config->attribute_count; i++) {
        const struct launch_attribute *attribute = &config->attributes[i];
        REQUIRE((unsigned)attribute->id <= LAUNCH_LAST_ATTRIBUTE, INVALID_VALUE);
        if (attribute->id == LAUNCH_COOPERATIVE)
            work->is_cooperative = attribute->value.is_cooperative;
        else if (attribute->id == LAUNCH_CLUSTER)
            work->cluster = attribute->value.cluster;
    }
    return CUDA_SUCCESS;
}

static CUresult record_events(const struct launch_config *config)
{
    for (unsigned i = 0; i < config->attribute_count; i++) {
        const struct launch_attribute *attribute = &config->attributes[i];
        if (attribute->id == LAUNCH_PROGRAMMATIC_EVENT || attribute->id == LAUNCH_COMPLETION_EVENT)
            TRY(record_event(attribute->value.event, config->stream));
    }
    return CUDA_SUCCESS;
}

API(cuLaunchKernelEx, const struct launch_config *config, handle function, void **parameters,
    void **extra)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(config && (config->attributes || !config->attribute_count), INVALID_VALUE);
    struct work work;
    TRY(make_kernel_work(&work, &(struct kernel_call){function, config->grid, config->block,
                                                      config->shared, parameters, extra}));
    CUresult result = take_attributes(config, &work.kernel);
    if (!result)
        result = submit_work(config->stream, &work);
    release_work(&work);
    return result ? result : record_events(config);
}

API(cuLaunchKernel, handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, handle stream,
    void **parameters, void **extra)
{
    struct launch_config config = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, stream, NULL, 0};
    return cuLaunchKernelEx(&config, function, parameters, extra);
}

API(cuLaunchCooperativeKernel, handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, handle stream,
    void **parameters)
{
    struct launch_attribute cooperation = {LAUNCH_COOPERATIVE, {.is_cooperative = true}};
    struct launch_config config = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, stream, &cooperation, 1};
    return cuLaunchKernelEx(&config, function, parameters, NULL);
}

ALIAS_PTSZ(cuLaunchKernel);
ALIAS_PTSZ(cuLaunchKernelEx);
ALIAS_PTSZ(cuLaunchCooperativeKernel);
