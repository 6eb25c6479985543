/* ptxkit_load and ptxkit_launch. */
#include "api/module.h"
#include "api/printable.h"
#include "api/render.h"

#include <stdio.h>

enum { DEFAULT_BLOCK = 32 };

/* Rendering allocates in the unit's job too. */
static void export_module_findings(ptxkit_result *result, ptxkit_module *module)
{
    if (setjmp(module->job.escape) != 0)
        job_abort(&result->job, module->job.failure, "%s", module->job.reason);
    export_findings(result, module->parts->unit);
}

static void load(ptxkit_result *result, const struct module_text *text, const char *const *options,
                 ptxkit_module **module)
{
    struct launch_settings settings = {0};
    for (const char *const *option = options; option && *option; option++)
        if (!launch_settings_apply(&settings, *option))
            job_abort(&result->job, JOB_LIMIT, "%s", settings.common.complaint);
    if (!text->text && text->length)
        job_abort(&result->job, JOB_LIMIT, "the text is null, but its length is not 0");
    *module = load_module(NULL, &settings, text, 1);
    if (!*module)
        job_abort(&result->job, JOB_OUT_OF_MEMORY, "out of memory");
    if ((*module)->job.failure)
        job_abort(&result->job, (*module)->job.failure, "%s", (*module)->job.reason);
    export_module_findings(result, *module);
    result->status = (*module)->program ? PTXKIT_OK : PTXKIT_ERRORS;
}

static void try_to_load(ptxkit_result *result, const struct module_text *text,
                        const char *const *options, ptxkit_module **module)
{
    if (setjmp(result->job.escape) == 0)
        load(result, text, options, module);
}

ptxkit_result *ptxkit_load(const char *name, const char *text, size_t length,
                           const char *const *options, ptxkit_module **module)
{
    ptxkit_result *result = new_result();
    *module = NULL;
    if (result)
        try_to_load(result, &(struct module_text){name ? name : "<input>", text, length}, options,
                    module);
    if (ptxkit_result_status(result) != PTXKIT_OK) {
        ptxkit_module_free(*module);
        *module = NULL;
    }
    return result;
}

struct call {
    struct launch_listener listener;
    struct job printing; /* of its own, since any of the launch's threads may print */
    struct buffer printed;
    ptxkit_result *result;
    ptxkit_module *module;
    const char *kernel;
    const ptxkit_shape *shape;
    const ptxkit_argument *arguments;
    size_t count;
    struct object **objects; /* for each argument, the one that was made for it, if any */
};

static void collect_output(struct launch_listener *listener, const char *text, size_t length)
{
    struct call *call = (struct call *)listener;
    if (setjmp(call->printing.escape) == 0)
        buffer_append(&call->printed, text, length);
}

static const struct kernel *chosen_kernel(const struct call *call)
{
    const struct kernel *kernel = find_kernel(call->module, call->kernel);
    struct job *job = &call->result->job;
    if (!kernel && call->kernel)
        job_abort(job, JOB_LIMIT, "no kernel is named '%.100s'", call->kernel);
    if (!kernel)
        job_abort(job, JOB_LIMIT, "%s",
                  kernel_at(call->module->program, 0)
                      ? "there are several kernels, so one must be named"
                      : "there is no kernel to run");
    return kernel;
}

static void match_arguments(const struct call *call, const struct kernel *kernel)
{
    struct job *job = &call->result->job;
    if (call->count != kernel->parameter_count)
        job_abort(job, JOB_LIMIT, "the kernel takes %u argument%s, not %zu",
                  kernel->parameter_count, plural(kernel->parameter_count), call->count);
    for (size_t i = 0; i < call->count; i++) {
        const ptxkit_argument *argument = &call->arguments[i];
        bool is_value = argument->passing == PTXKIT_VALUE;
        size_t size = is_value ? argument->size : sizeof(uint64_t);
        if ((unsigned)argument->passing > PTXKIT_READ_ONLY_BUFFER)
            job_abort(job, JOB_LIMIT, "argument %zu is neither a value nor a buffer", i);
        if (!argument->data && argument->size)
            job_abort(job, JOB_LIMIT, "argument %zu is null, but its size is not 0", i);
        if (size != kernel->parameters[i].size)
            job_abort(
                job, JOB_LIMIT, "argument %zu is a %s of %zu byte%s, and its parameter has %u", i,
                is_value ? "value" : "pointer", size, plural(size), kernel->parameters[i].size);
    }
}

struct region {
    const char *begin;
    size_t size;
    bool is_writable;
};

static bool overlaps(struct region region, const ptxkit_argument *argument)
{
    uintptr_t begin = (uintptr_t)region.begin, other = (uintptr_t)argument->data;
    return argument->passing != PTXKIT_VALUE && argument->size && region.size &&
           other < begin + region.size && begin < other + argument->size;
}

/* Buffers that overlap are one object, so that a race through two arguments is seen. */
static struct region region_around(const struct call *call, const ptxkit_argument *first)
{
    struct region region = {first->data, first->size, first->passing == PTXKIT_BUFFER};
    for (size_t size_before = 0; size_before != region.size;) {
        size_before = region.size;
        for (const ptxkit_argument *each = call->arguments; each < call->arguments + call->count;
             each++) {
            if (!overlaps(region, each))
                continue;
            const char *begin = each->data, *end = region.begin + region.size;
            end = begin + each->size > end ? begin + each->size : end;
            region.begin = begin < region.begin ? begin : region.begin;
            region.size = (size_t)(end - region.begin);
            region.is_writable |= each->passing == PTXKIT_BUFFER;
        }
    }
    return region;
}

static uint64_t buffer_address(struct call *call, size_t index)
{
    const ptxkit_argument *argument = &call->arguments[index];
    struct region region = region_around(call, argument);
    uint64_t offset = (uintptr_t)argument->data - (uintptr_t)region.begin;
    for (size_t i = 0; i < index; i++)
        if (call->objects[i] && overlaps(region, &call->arguments[i]))
            return call->objects[i]->base + offset;
    char name[32];
    snprintf(name, sizeof name, "argument %zu", index);
    struct device *device = call->module->device;
    struct object *object =
        region.size ? device_adopt(device, (char *)region.begin, region.size, false, name)
                    : device_allocate(device, 0, CONTENTS_SET, name);
    if (!object)
        job_abort(&call->result->job, JOB_OUT_OF_MEMORY, "out of memory");
    object->is_read_only = !region.is_writable;
    call->objects[index] = object;
    return object->base + offset;
}

static const uint8_t *pack_parameters(struct call *call, const struct kernel *kernel)
{
    uint8_t *bytes = job_zalloc(&call->result->job, 1, kernel->parameter_bytes);
    call->objects = job_zalloc(&call->result->job, call->count, sizeof(struct object *));
    for (size_t i = 0; i < call->count; i++) {
        const ptxkit_argument *argument = &call->arguments[i];
        uint8_t *parameter = bytes + kernel->parameters[i].offset;
        if (argument->passing != PTXKIT_VALUE)
            memcpy(parameter, &(uint64_t){buffer_address(call, i)}, sizeof(uint64_t));
        else if (argument->size)
            memcpy(parameter, argument->data, argument->size);
    }
    return bytes;
}

static struct extent extent_of(const unsigned sizes[3])
{
    if (!sizes[0] && !sizes[1] && !sizes[2])
        return (struct extent){0};
    return (struct extent){sizes[0] ? sizes[0] : 1, sizes[1] ? sizes[1] : 1,
                           sizes[2] ? sizes[2] : 1};
}

static void conclude(struct call *call, const struct launch_result *outcome)
{
    ptxkit_result *result = call->result;
    if (call->printing.failure)
        job_abort(&result->job, JOB_OUT_OF_MEMORY, "out of memory");
    export_module_findings(result, call->module);
    append_printable(&result->log, outcome->reason, strlen(outcome->reason));
    buffer_string(&result->log);
    if (call->printed.length)
        buffer_append(&result->output, call->printed.text, call->printed.length);
    buffer_string(&result->output);
    result->has_output = true;
    if (outcome->end == LAUNCH_REFUSED && !outcome->errors)
        result->status = PTXKIT_FAILED;
    else
        result->status =
            outcome->errors || outcome->end != LAUNCH_FINISHED ? PTXKIT_ERRORS : PTXKIT_OK;
}

static void launch(struct call *call)
{
    if (!call->module)
        job_abort(&call->result->job, JOB_LIMIT, "the module is null");
    const struct kernel *kernel = chosen_kernel(call);
    match_arguments(call, kernel);
    clear_diagnostics(call->module);
    struct launch_request request = {.kernel = kernel,
                                     .grid = extent_of(call->shape->grid),
                                     .block = extent_of(call->shape->block),
                                     .cluster = extent_of(call->shape->cluster),
                                     .dynamic_shared = call->shape->shared,
                                     .parameters = pack_parameters(call, kernel),
                                     .repeats_findings = true,
                                     .listener = &call->listener};
    if (!request.block.x && !kernel->required_block.x)
        request.block = (struct extent){DEFAULT_BLOCK, 1, 1};
    struct launch_result outcome = launch_in_module(call->module, request);
    conclude(call, &outcome);
}

static void try_to_launch(struct call *call)
{
    if (setjmp(call->result->job.escape) == 0)
        launch(call);
    for (size_t i = 0; call->objects && i < call->count; i++)
        if (call->objects[i])
            device_free(call->module->device, call->objects[i]);
    job_release(&call->printing);
}

ptxkit_result *ptxkit_launch(ptxkit_module *module, const char *kernel, const ptxkit_shape *shape,
                             const ptxkit_argument *arguments, size_t argument_count)
{
    static const ptxkit_shape defaults;
    struct call call = {.listener.print = collect_output,
                        .printed.job = &call.printing,
                        .result = new_result(),
                        .module = module,
                        .kernel = kernel,
                        .shape = shape ? shape : &defaults,
                        .arguments = arguments,
                        .count = arguments ? argument_count : 0};
    if (!call.result)
        return NULL;
    if (module)
        pthread_mutex_lock(&module->lock);
    try_to_launch(&call);
    if (module)
        pthread_mutex_unlock(&module->lock);
    return call.result;
}
