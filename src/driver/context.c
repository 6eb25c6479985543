/* Contexts, each thread's stack of them, and the primary one. */
#include "driver/driver.h"

enum { STACK_DEPTH = 256, FLAG_MASK = 0xff, SCHEDULING_MASK = 7, LAST_CACHE_CONFIG = 3 };
enum { CONTEXT_API_VERSION = 3020 };

static _Thread_local struct {
    handle items[STACK_DEPTH];
    unsigned count;
} stack;

/* It keeps its handle through a reset. */
static struct {
    handle self;
    unsigned users;
    bool is_active;
} primary;

handle current_handle(void)
{
    return stack.count ? stack.items[stack.count - 1] : 0;
}

struct context *current_context(void)
{
    return find_resource(current_handle(), RESOURCE_CONTEXT);
}

static bool are_valid_flags(unsigned flags)
{
    unsigned scheduling = flags & SCHEDULING_MASK;
    return flags <= FLAG_MASK && !(scheduling & (scheduling - 1));
}

/* The limits are in the order of CUlimit, and only remembered: the command's options set ours. */
static void reset_context(struct context *context)
{
    free_resources_of(context->resource.self);
    *context = (struct context){.resource = context->resource,
                                .limits = {1 << 10, 1 << 20, 8 << 20, 2, 2048, 64, 0}};
}

static struct context *new_context(void)
{
    struct context *context = new_resource(RESOURCE_CONTEXT, sizeof *context, 0);
    if (context)
        reset_context(context);
    return context;
}

API(cuCtxPushCurrent_v2, handle context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context, INVALID_VALUE);
    REQUIRE(find_resource(context, RESOURCE_CONTEXT), INVALID_CONTEXT);
    REQUIRE(stack.count < STACK_DEPTH, OUT_OF_MEMORY);
    stack.items[stack.count++] = context;
    return CUDA_SUCCESS;
}

API(cuCtxPopCurrent_v2, handle *context)
{
    ENTER(NEEDS_INIT);
    GIVE_IF_WANTED(context, current_handle());
    REQUIRE(stack.count, INVALID_CONTEXT);
    stack.count--;
    return CUDA_SUCCESS;
}

API(cuCtxSetCurrent, handle context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!context || find_resource(context, RESOURCE_CONTEXT), INVALID_CONTEXT);
    stack.count -= stack.count > 0;
    return context ? cuCtxPushCurrent_v2(context) : CUDA_SUCCESS;
}

API(cuCtxGetCurrent, handle *context)
{
    ENTER(NEEDS_INIT);
    return GIVE(context, current_handle());
}

API(cuCtxCreate_v2, handle *out, unsigned flags, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(out && are_valid_flags(flags), INVALID_VALUE);
    struct context *context = stack.count < STACK_DEPTH ? new_context() : NULL;
    REQUIRE(context, OUT_OF_MEMORY);
    context->flags = flags;
    *out = context->resource.self;
    return cuCtxPushCurrent_v2(*out);
}

API(cuCtxCreate_v3, handle *out, const void *affinities, int affinity_count, unsigned flags,
    int device)
{
    REQUIRE(!affinities || !affinity_count, UNSUPPORTED_EXEC_AFFINITY);
    return cuCtxCreate_v2(out, flags, device);
}

/* CUctxCreateParams */
struct context_options {
    const void *affinities;
    int affinity_count;
    const void *graphics;
};

API(cuCtxCreate_v4, handle *out, const struct context_options *options, unsigned flags, int device)
{
    if (!options)
        return cuCtxCreate_v2(out, flags, device);
    REQUIRE(!options->graphics, NOT_SUPPORTED);
    return cuCtxCreate_v3(out, options->affinities, options->affinity_count, flags, device);
}

API(cuCtxDestroy_v2, handle context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context, INVALID_VALUE);
    REQUIRE(context != primary.self && free_handle(context, RESOURCE_CONTEXT), INVALID_CONTEXT);
    free_resources_of(context);
    stack.count -= current_handle() == context;
    return CUDA_SUCCESS;
}

static struct context *primary_context(void)
{
    struct context *context =
        primary.self ? find_resource(primary.self, RESOURCE_CONTEXT) : new_context();
    if (context)
        primary.self = context->resource.self;
    return context;
}

API(cuDevicePrimaryCtxRetain, handle *out, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(primary_context(), OUT_OF_MEMORY);
    TRY(GIVE(out, primary.self));
    primary.users++;
    primary.is_active = true;
    return CUDA_SUCCESS;
}

API(cuDevicePrimaryCtxReset_v2, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    if (primary.self)
        reset_context(primary_context());
    primary.is_active = false;
    return CUDA_SUCCESS;
}

API(cuDevicePrimaryCtxRelease_v2, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(primary.users, INVALID_CONTEXT);
    return --primary.users ? CUDA_SUCCESS : cuDevicePrimaryCtxReset_v2(device);
}

API(cuDevicePrimaryCtxSetFlags_v2, int device, unsigned flags)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    REQUIRE(are_valid_flags(flags), INVALID_VALUE);
    REQUIRE(primary_context(), OUT_OF_MEMORY);
    primary_context()->flags = flags;
    return CUDA_SUCCESS;
}

API(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *is_active)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!device, INVALID_DEVICE);
    TRY(GIVE(flags, primary.self ? primary_context()->flags : 0));
    return GIVE(is_active, primary.is_active);
}

/* Null stands for the current one. */
static const struct context *given_context(handle context)
{
    return find_resource(context ? context : current_handle(), RESOURCE_CONTEXT);
}

API(cuCtxSynchronize, void)
{
    ENTER(NEEDS_CONTEXT);
    return CUDA_SUCCESS;
}

API(cuCtxSynchronize_v2, handle context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(given_context(context), INVALID_CONTEXT);
    return given_context(context)->fault;
}

API(cuCtxGetDevice, int *device)
{
    ENTER(NEEDS_ANY_CONTEXT);
    return GIVE(device, 0);
}

API(cuCtxGetDevice_v2, int *device, handle context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(given_context(context), INVALID_CONTEXT);
    return GIVE(device, 0);
}

API(cuCtxGetId, handle context, unsigned long long *id)
{
    ENTER(NEEDS_INIT);
    REQUIRE(given_context(context), INVALID_CONTEXT);
    return GIVE(id, given_context(context)->resource.self);
}

API(cuCtxGetApiVersion, handle context, unsigned *version)
{
    ENTER(NEEDS_INIT);
    REQUIRE(given_context(context), INVALID_CONTEXT);
    return GIVE(version, CONTEXT_API_VERSION);
}

API(cuCtxGetFlags, unsigned *flags)
{
    ENTER(NEEDS_ANY_CONTEXT);
    return GIVE(flags, current_context()->flags);
}

API(cuCtxSetFlags, unsigned flags)
{
    ENTER(NEEDS_ANY_CONTEXT);
    REQUIRE(are_valid_flags(flags), INVALID_VALUE);
    current_context()->flags = flags;
    return CUDA_SUCCESS;
}

API(cuCtxGetLimit, size_t *value, unsigned limit)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(limit < LIMIT_COUNT, UNSUPPORTED_LIMIT);
    return GIVE(value, current_context()->limits[limit]);
}

API(cuCtxSetLimit, unsigned limit, size_t value)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(limit < LIMIT_COUNT, UNSUPPORTED_LIMIT);
    current_context()->limits[limit] = value;
    return CUDA_SUCCESS;
}

API(cuCtxGetCacheConfig, int *config)
{
    ENTER(NEEDS_CONTEXT);
    return GIVE(config, current_context()->cache_config);
}

API(cuCtxSetCacheConfig, int config)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(config >= 0 && config <= LAST_CACHE_CONFIG, INVALID_VALUE);
    current_context()->cache_config = config;
    return CUDA_SUCCESS;
}

API(cuCtxGetStreamPriorityRange, int *least, int *greatest)
{
    ENTER(NEEDS_CONTEXT);
    GIVE_IF_WANTED(least, 0);
    GIVE_IF_WANTED(greatest, 0);
    return CUDA_SUCCESS;
}

ALIAS(cuCtxCreate, cuCtxCreate_v2);
ALIAS(cuCtxDestroy, cuCtxDestroy_v2);
ALIAS(cuCtxPushCurrent, cuCtxPushCurrent_v2);
ALIAS(cuCtxPopCurrent, cuCtxPopCurrent_v2);
ALIAS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2);
ALIAS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2);
ALIAS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2);
