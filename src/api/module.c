#include "api/module.h"

#include "base/float_environment.h"

#include <stdio.h>
#include <stdlib.h>

static void check_and_link(ptxkit_module *module, const struct module_text *texts, uint32_t count)
{
    const struct settings *settings = &module->settings.common;
    struct job *job = &module->job;
    bool are_valid = true;
    module->parts = job_zalloc(job, count, sizeof *module->parts);
    for (uint32_t i = 0; i < count; i++) {
        struct unit *unit = unit_new(job, NULL, &settings->rules);
        unit->source.path = arena_string(&unit->arena, texts[i].name, strlen(texts[i].name));
        source_copy(&unit->source, texts[i].text, texts[i].length);
        are_valid &= check_to_run(unit, &settings->checking, &module->parts[i]);
        module->part_count++;
    }
    if (are_valid)
        module->program = link_program(job, module->device, module->parts, count);
}

static void try_to_load(ptxkit_module *module, const struct module_text *texts, uint32_t count)
{
    if (setjmp(module->job.escape) == 0)
        check_and_link(module, texts, count);
}

ptxkit_module *load_module(struct device *device, const struct launch_settings *settings,
                           const struct module_text *texts, uint32_t count)
{
    ptxkit_module *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    module->settings = *settings;
    module->owns_device = !device;
    module->device = device ? device : device_new();
    if (!module->device) {
        free(module);
        return NULL;
    }
    pthread_mutex_init(&module->lock, NULL);
    fenv_t host = float_environment_enter();
    try_to_load(module, texts, count);
    float_environment_leave(&host);
    return module;
}

void ptxkit_module_free(ptxkit_module *module)
{
    if (!module)
        return;
    if (module->owns_device)
        device_destroy(module->device);
    else if (module->program)
        unload_program(module->program);
    job_release(&module->job);
    pthread_mutex_destroy(&module->lock);
    free(module);
}

const struct kernel *find_kernel(const ptxkit_module *module, const char *name)
{
    if (!name)
        return kernel_at(module->program, 1) ? NULL : kernel_at(module->program, 0);
    const struct kernel *kernel;
    for (uint32_t i = 0; (kernel = kernel_at(module->program, i)); i++)
        if (!strcmp(kernel->name, name))
            break;
    return kernel;
}

const char *ptxkit_module_kernel(const ptxkit_module *module, size_t index)
{
    const struct kernel *kernel =
        module && index < UINT32_MAX ? kernel_at(module->program, (uint32_t)index) : NULL;
    return kernel ? kernel->name : NULL;
}

const char *ptxkit_module_parameter(const ptxkit_module *module, const char *kernel, size_t index,
                                    size_t *size)
{
    const struct kernel *found = module ? find_kernel(module, kernel) : NULL;
    if (!found || index >= found->parameter_count)
        return NULL;
    if (size)
        *size = found->parameters[index].size;
    return type_name(found->parameters[index].type);
}

bool measure_static_shared(ptxkit_module *module, const struct kernel *kernel, uint64_t *bytes)
{
    if (module->job.failure)
        return false;
    if (setjmp(module->job.escape) != 0)
        return false;
    *bytes = static_shared_bytes(module->program, kernel);
    return true;
}

static void try_to_launch(ptxkit_module *module, const struct launch_request *request,
                          struct launch_result *result)
{
    if (setjmp(module->job.escape) == 0)
        *result = launch_kernel(module->program, request);
}

struct launch_result launch_in_module(ptxkit_module *module, struct launch_request request)
{
    struct launch_result result = {.end = LAUNCH_REFUSED};
    request.rules = &module->settings.common.rules;
    request.threads = module->settings.threads;
    request.schedule = module->settings.schedule;
    request.limits = module->settings.limits;
    fenv_t host = float_environment_enter();
    if (!module->job.failure)
        try_to_launch(module, &request, &result);
    float_environment_leave(&host);
    if (module->job.failure)
        snprintf(result.reason, sizeof result.reason, "%s", module->job.reason);
    return result;
}

void clear_diagnostics(ptxkit_module *module)
{
    for (uint32_t i = 0; i < module->part_count; i++) {
        struct diagnostics *all = &module->parts[i].unit->diagnostics;
        all->shown.count = all->errors = all->warnings = all->rejections = 0;
    }
}
