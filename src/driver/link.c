/* cuLink*: the texts are checked and joined, and linked when the image is loaded. */
#include "driver/image.h"

#include <stdio.h>
#include <stdlib.h>

enum input_type { INPUT_PTX = 1, INPUT_NVVM = 5 };

struct link {
    struct resource resource;
    struct jit_options options; /* the program's own arrays, which it keeps until the end */
    void **given_values;        /* a copy, since a log's size is overwritten with its length */
    char *image;
    size_t size; /* without the empty name that ends it */
    unsigned parts;
};

static void release_link(struct resource *resource)
{
    struct link *link = (struct link *)resource;
    free(link->image);
    free(link->given_values);
}

static CUresult append_string(struct link *link, const char *text, size_t length)
{
    char *image = realloc(link->image, link->size + length + 2);
    REQUIRE(image, OUT_OF_MEMORY);
    memcpy(image + link->size, text, length);
    link->image = image;
    link->size += length + 1;
    image[link->size - 1] = image[link->size] = '\0';
    return CUDA_SUCCESS;
}

static CUresult check_image(const struct link *link, const char *image, const char *name)
{
    ptxkit_module *module;
    if (link->options.count)
        memcpy(link->options.values, link->given_values, link->options.count * sizeof(void *));
    TRY(load_image(image, name, link->options, &module));
    ptxkit_module_free(module);
    return CUDA_SUCCESS;
}

API(cuLinkCreate_v2, unsigned count, const int *names, void **values, handle *out)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && (!count || (names && values)), INVALID_VALUE);
    struct link *link = new_resource(RESOURCE_LINK, sizeof *link, current_handle());
    REQUIRE(link, OUT_OF_MEMORY);
    link->resource.release = release_link;
    link->options = (struct jit_options){count, names, values};
    link->given_values = calloc((size_t)count + 1, sizeof *values);
    REQUIRE(link->given_values, OUT_OF_MEMORY);
    if (count)
        memcpy(link->given_values, values, count * sizeof *values);
    *out = link->resource.self;
    return append_string(link, JOINED_MARK, strlen(JOINED_MARK));
}

static CUresult add_text(struct link *link, const char *text, size_t size, const char *name)
{
    size_t start = link->size;
    TRY(append_string(link, name, strlen(name)));
    size_t text_start = link->size;
    CUresult result = append_string(link, text, strnlen(text, size));
    if (!result)
        result = check_image(link, link->image + text_start, name);
    if (result)
        link->image[link->size = start] = '\0';
    link->parts += !result;
    return result;
}

API(cuLinkAddData_v2, handle state, unsigned type, const void *data, size_t size, const char *name,
    unsigned count, const int *names, void **values)
{
    ENTER(NEEDS_INIT);
    struct link *link = find_resource(state, RESOURCE_LINK);
    REQUIRE(link, INVALID_HANDLE);
    REQUIRE(data && size && type <= INPUT_NVVM && (!count || (names && values)), INVALID_VALUE);
    if (type == INPUT_NVVM)
        return fail_run(CUDA_ERROR_NOT_SUPPORTED,
                        "the program links LTO code, and only PTX text can run on the CPU");
    if (type != INPUT_PTX)
        return refuse_machine_code();
    REQUIRE(strncmp(data, JOINED_MARK, size) != 0, INVALID_IMAGE);
    char made_up[32];
    snprintf(made_up, sizeof made_up, "<link input %u>", link->parts + 1);
    return add_text(link, data, size, name && *name ? name : made_up);
}

API(cuLinkAddFile_v2, handle state, unsigned type, const char *path, unsigned count,
    const int *names, void **values)
{
    char *image;
    size_t size;
    TRY(read_image(path, &image, &size));
    CUresult result = cuLinkAddData_v2(state, type, image, size + 1, path, count, names, values);
    free(image);
    return result;
}

API(cuLinkComplete, handle state, void **image, size_t *size)
{
    ENTER(NEEDS_INIT);
    const struct link *link = find_resource(state, RESOURCE_LINK);
    REQUIRE(link, INVALID_HANDLE);
    TRY(check_image(link, link->image, NULL));
    GIVE_IF_WANTED(size, link->size + 1);
    return GIVE(image, link->image);
}

API(cuLinkDestroy, handle state)
{
    ENTER(NEEDS_INIT);
    return free_handle(state, RESOURCE_LINK) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

ALIAS(cuLinkCreate, cuLinkCreate_v2);
ALIAS(cuLinkAddData, cuLinkAddData_v2);
ALIAS(cuLinkAddFile, cuLinkAddFile_v2);
