/* Modules, and libraries, which are modules that belong to no context. */
#include "driver/function.h"
#include "driver/image.h"

#include <stdlib.h>

enum { EAGER_LOADING = 1 };

struct loaded_module {
    struct resource resource;
    ptxkit_module *module;
    uint32_t kernel_count;
    handle functions[]; /* for each kernel, 0 until it is asked for */
};

static void release_module(struct resource *resource)
{
    struct loaded_module *loaded = (struct loaded_module *)resource;
    for (uint32_t i = 0; i < loaded->kernel_count; i++)
        free_handle(loaded->functions[i], RESOURCE_FUNCTION);
    ptxkit_module_free(loaded->module);
}

static CUresult load(handle *out, const char *image, const char *name, struct jit_options options,
                     handle context)
{
    ptxkit_module *module;
    REQUIRE(out, INVALID_VALUE);
    TRY(load_image(image, name, options, &module));
    uint32_t count = 0;
    while (ptxkit_module_kernel(module, count))
        count++;
    struct loaded_module *loaded =
        new_resource(RESOURCE_MODULE, sizeof *loaded + count * sizeof(handle), context);
    if (!loaded) {
        ptxkit_module_free(module);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    loaded->resource.release = release_module;
    loaded->module = module;
    loaded->kernel_count = count;
    *out = loaded->resource.self;
    return CUDA_SUCCESS;
}

static CUresult load_file(handle *out, const char *path, struct jit_options options, handle context)
{
    char *image;
    TRY(read_image(path, &image, &(size_t){0}));
    CUresult result = load(out, image, path, options, context);
    free(image);
    return result;
}

API(cuModuleLoadDataEx, handle *out, const void *image, unsigned count, const int *names,
    void **values)
{
    ENTER(NEEDS_CONTEXT);
    return load(out, image, NULL, (struct jit_options){count, names, values}, current_handle());
}

API(cuModuleLoadData, handle *out, const void *image)
{
    return cuModuleLoadDataEx(out, image, 0, NULL, NULL);
}

API(cuModuleLoad, handle *out, const char *path)
{
    ENTER(NEEDS_CONTEXT);
    return load_file(out, path, (struct jit_options){0}, current_handle());
}

/* A library's own options, which follow, only tell of the host's copies of things. */
API(cuLibraryLoadData, handle *out, const void *image, const int *names, void **values,
    unsigned count)
{
    ENTER(NEEDS_INIT);
    return load(out, image, NULL, (struct jit_options){count, names, values}, 0);
}

API(cuLibraryLoadFromFile, handle *out, const char *path, const int *names, void **values,
    unsigned count)
{
    ENTER(NEEDS_INIT);
    return load_file(out, path, (struct jit_options){count, names, values}, 0);
}

API(cuModuleUnload, handle module)
{
    ENTER(NEEDS_INIT);
    return free_handle(module, RESOURCE_MODULE) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult function_at(struct loaded_module *loaded, uint32_t index, handle *out)
{
    if (!loaded->functions[index])
        TRY(new_loaded_kernel(&loaded->resource, loaded->module,
                              kernel_at(loaded->module->program, index),
                              &loaded->functions[index]));
    return GIVE(out, loaded->functions[index]);
}

API(cuModuleGetFunction, handle *out, handle module, const char *name)
{
    ENTER(NEEDS_INIT);
    struct loaded_module *loaded = find_resource(module, RESOURCE_MODULE);
    REQUIRE(loaded, INVALID_HANDLE);
    REQUIRE(name, INVALID_VALUE);
    for (uint32_t i = 0; i < loaded->kernel_count; i++)
        if (!strcmp(name, ptxkit_module_kernel(loaded->module, i)))
            return function_at(loaded, i, out);
    return CUDA_ERROR_NOT_FOUND;
}

API(cuModuleGetFunctionCount, unsigned *count, handle module)
{
    ENTER(NEEDS_INIT);
    const struct loaded_module *loaded = find_resource(module, RESOURCE_MODULE);
    REQUIRE(loaded, INVALID_HANDLE);
    return GIVE(count, loaded->kernel_count);
}

API(cuModuleEnumerateFunctions, handle *functions, unsigned count, handle module)
{
    ENTER(NEEDS_INIT);
    struct loaded_module *loaded = find_resource(module, RESOURCE_MODULE);
    REQUIRE(loaded, INVALID_HANDLE);
    REQUIRE(functions, INVALID_VALUE);
    for (uint32_t i = 0; i < count && i < loaded->kernel_count; i++)
        TRY(function_at(loaded, i, &functions[i]));
    return CUDA_SUCCESS;
}

API(cuModuleGetGlobal_v2, uint64_t *address, size_t *size, handle module, const char *name)
{
    ENTER(NEEDS_INIT);
    const struct loaded_module *loaded = find_resource(module, RESOURCE_MODULE);
    REQUIRE(loaded, INVALID_HANDLE);
    REQUIRE(name && (address || size), INVALID_VALUE);
    const struct object *variable = find_variable(loaded->module->program, name);
    REQUIRE(variable, NOT_FOUND);
    GIVE_IF_WANTED(address, variable->base);
    GIVE_IF_WANTED(size, variable->size);
    return CUDA_SUCCESS;
}

API(cuLibraryGetModule, handle *module, handle library)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(find_resource(library, RESOURCE_MODULE), INVALID_HANDLE);
    return GIVE(module, library);
}

API(cuModuleGetLoadingMode, int *mode)
{
    ENTER(NEEDS_INIT);
    return GIVE(mode, EAGER_LOADING);
}

ALIAS(cuModuleLoadFatBinary, cuModuleLoadData);
ALIAS(cuLibraryUnload, cuModuleUnload);
ALIAS(cuLibraryGetKernel, cuModuleGetFunction);
ALIAS(cuLibraryGetKernelCount, cuModuleGetFunctionCount);
ALIAS(cuLibraryEnumerateKernels, cuModuleEnumerateFunctions);
ALIAS(cuLibraryGetGlobal, cuModuleGetGlobal_v2);
