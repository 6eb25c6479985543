#include "driver/function.h"

#include "run/program/program.h"

enum function_attribute {
    FUNCTION_MAX_THREADS,
    FUNCTION_STATIC_SHARED,
    FUNCTION_CONSTANT_BYTES,
    FUNCTION_LOCAL_BYTES,
    FUNCTION_REGISTERS,
    FUNCTION_PTX_TARGET,
    FUNCTION_BINARY_TARGET,
    FUNCTION_CACHE_MODE,
    FUNCTION_MAX_DYNAMIC_SHARED,
    FUNCTION_CARVEOUT,
    FUNCTION_NEEDS_CLUSTER,
    FUNCTION_CLUSTER_X,
    FUNCTION_CLUSTER_Y,
    FUNCTION_CLUSTER_Z,
    FUNCTION_LARGE_CLUSTERS,
    FUNCTION_CLUSTER_POLICY,
    FUNCTION_ATTRIBUTE_COUNT
};

enum { LAST_CACHE_CONFIG = 3, LAST_CLUSTER_POLICY = 2, FUNCTION_IS_LOADED = 1 };

CUresult new_loaded_kernel(const struct resource *owner, ptxkit_module *module,
                           const struct kernel *kernel, handle *out)
{
    uint64_t shared;
    if (!measure_static_shared(module, kernel, &shared))
        return fail_run(CUDA_ERROR_NOT_SUPPORTED, "%s: %s", kernel->name, module->job.reason);
    struct loaded_kernel *function = new_resource(RESOURCE_FUNCTION, sizeof *function, 0);
    REQUIRE(function, OUT_OF_MEMORY);
    *function = (struct loaded_kernel){
        .resource = function->resource,
        .owner = owner->self,
        .module = module,
        .kernel = kernel,
        .static_shared = shared < INT32_MAX ? (int)shared : INT32_MAX,
        .max_dynamic_shared = shared < PLAIN_SHARED ? PLAIN_SHARED - (int)shared : 0,
        .carveout = -1,
        .cluster = kernel->required_cluster};
    *out = function->resource.self;
    return CUDA_SUCCESS;
}

int most_threads_of(const struct loaded_kernel *function)
{
    const struct kernel *kernel = function->kernel;
    uint64_t most =
        kernel->required_block.x ? volume_of(kernel->required_block) : kernel->max_threads;
    return most && most < BLOCK_THREADS ? (int)most : BLOCK_THREADS;
}

int largest_cluster_of(const struct loaded_kernel *function)
{
    uint32_t most = !has_clusters()                   ? 1
                    : function->allows_large_clusters ? LARGEST_CLUSTER
                                                      : PORTABLE_CLUSTER;
    uint32_t own = function->kernel->max_cluster;
    return (int)(own && own < most ? own : most);
}

static int constant_bytes(const struct program *program)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < program->constants.count; i++)
        bytes += program->constants.items[i]->size;
    return (int)bytes;
}

static int stated_target(const struct loaded_kernel *function)
{
    const struct linked_module *part = &function->module->parts[function->kernel->routine->module];
    for (uint32_t i = 0; i < part->module.items.count; i++) {
        const struct item *item = &part->module.items.items[i];
        if (item->kind != ITEM_DIRECTIVE || item->directive->kind != DIRECTIVE_TARGET)
            continue;
        const char *name = name_text(&part->unit->names, item->directive->words[0].name);
        const struct target *target = target_find(name, strlen(name));
        if (target)
            return target->number;
    }
    return driver.gpu->number;
}

API(cuFuncGetAttribute, int *value, unsigned attribute, handle self)
{
    ENTER(NEEDS_INIT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    REQUIRE(attribute < FUNCTION_ATTRIBUTE_COUNT, INVALID_VALUE);
    if (attribute == FUNCTION_PTX_TARGET)
        return GIVE(value, stated_target(function));
    const int values[FUNCTION_ATTRIBUTE_COUNT] = {
        [FUNCTION_MAX_THREADS] = most_threads_of(function),
        [FUNCTION_STATIC_SHARED] = function->static_shared,
        [FUNCTION_CONSTANT_BYTES] = constant_bytes(function->module->program),
        [FUNCTION_REGISTERS] = REGISTERS_PER_THREAD,
        [FUNCTION_BINARY_TARGET] = driver.gpu->number,
        [FUNCTION_MAX_DYNAMIC_SHARED] = function->max_dynamic_shared,
        [FUNCTION_CARVEOUT] = function->carveout,
        [FUNCTION_NEEDS_CLUSTER] = function->kernel->needs_cluster,
        [FUNCTION_CLUSTER_X] = (int)function->cluster.x,
        [FUNCTION_CLUSTER_Y] = (int)function->cluster.y,
        [FUNCTION_CLUSTER_Z] = (int)function->cluster.z,
        [FUNCTION_LARGE_CLUSTERS] = function->allows_large_clusters,
        [FUNCTION_CLUSTER_POLICY] = function->cluster_policy,
    };
    return GIVE(value, values[attribute]);
}

static CUresult set_within(int *place, int value, int least, int most)
{
    REQUIRE(value >= least && value <= most, INVALID_VALUE);
    *place = value;
    return CUDA_SUCCESS;
}

API(cuFuncSetAttribute, handle self, enum function_attribute attribute, int value)
{
    ENTER(NEEDS_INIT);
    struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    if (attribute == FUNCTION_MAX_DYNAMIC_SHARED)
        return set_within(&function->max_dynamic_shared, value, 0,
                          most_shared_per_block() - function->static_shared);
    if (attribute == FUNCTION_CARVEOUT)
        return set_within(&function->carveout, value, -1, 100);
    if (attribute == FUNCTION_CLUSTER_POLICY)
        return set_within(&function->cluster_policy, value, 0, LAST_CLUSTER_POLICY);
    if (attribute == FUNCTION_LARGE_CLUSTERS) {
        function->allows_large_clusters = value;
        return CUDA_SUCCESS;
    }
    REQUIRE(attribute >= FUNCTION_CLUSTER_X && attribute <= FUNCTION_CLUSTER_Z && value >= 0,
            INVALID_VALUE);
    REQUIRE(!function->kernel->required_cluster.x, NOT_PERMITTED);
    uint32_t *sizes[] = {&function->cluster.x, &function->cluster.y, &function->cluster.z};
    *sizes[attribute - FUNCTION_CLUSTER_X] = (uint32_t)value;
    return CUDA_SUCCESS;
}

API(cuFuncSetCacheConfig, handle self, unsigned config)
{
    ENTER(NEEDS_INIT);
    REQUIRE(find_resource(self, RESOURCE_FUNCTION), INVALID_HANDLE);
    return config <= LAST_CACHE_CONFIG ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

API(cuFuncGetModule, handle *module, handle self)
{
    ENTER(NEEDS_INIT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_HANDLE);
    return GIVE(module, function->owner);
}

API(cuFuncGetName, const char **name, handle self)
{
    ENTER(NEEDS_INIT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function, INVALID_VALUE);
    return GIVE(name, function->kernel->name);
}

API(cuFuncGetParamInfo, handle self, size_t index, size_t *offset, size_t *size)
{
    ENTER(NEEDS_INIT);
    const struct loaded_kernel *function = find_resource(self, RESOURCE_FUNCTION);
    REQUIRE(function && index < function->kernel->parameter_count, INVALID_VALUE);
    GIVE_IF_WANTED(size, function->kernel->parameters[index].size);
    return GIVE(offset, function->kernel->parameters[index].offset);
}

API(cuFuncLoad, handle self)
{
    ENTER(NEEDS_INIT);
    return find_resource(self, RESOURCE_FUNCTION) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

API(cuFuncIsLoaded, int *state, handle self)
{
    TRY(cuFuncLoad(self));
    return GIVE(state, FUNCTION_IS_LOADED);
}

API(cuKernelGetFunction, handle *function, handle kernel)
{
    TRY(cuFuncLoad(kernel));
    return GIVE(function, kernel);
}

API(cuKernelGetAttribute, int *value, unsigned attribute, handle kernel, int device)
{
    return device ? CUDA_ERROR_INVALID_DEVICE : cuFuncGetAttribute(value, attribute, kernel);
}

API(cuKernelSetAttribute, enum function_attribute attribute, int value, handle kernel, int device)
{
    return device ? CUDA_ERROR_INVALID_DEVICE : cuFuncSetAttribute(kernel, attribute, value);
}

API(cuKernelSetCacheConfig, handle kernel, unsigned config, int device)
{
    return device ? CUDA_ERROR_INVALID_DEVICE : cuFuncSetCacheConfig(kernel, config);
}

ALIAS(cuKernelGetLibrary, cuFuncGetModule);
ALIAS(cuKernelGetName, cuFuncGetName);
ALIAS(cuKernelGetParamInfo, cuFuncGetParamInfo);
