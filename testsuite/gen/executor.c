/* Runs a module's printed text as `ptxkit run` does, with the sanitizer watching each kernel. */
#include "run/run.h"
#include "testsuite/gen/machine.h"

#include <stdlib.h>

static struct {
    struct job job; /* of the loaded module */
    struct job *test;
    struct unit *unit;
    struct device *device;
    struct program *program;
} machine;

static const struct rule_settings sanitized, unwatched = {.no_warnings = true};

static void unload(void)
{
    if (machine.program)
        unload_program(machine.program);
    if (machine.device)
        device_destroy(machine.device);
    job_release(&machine.job);
    machine.job = (struct job){0};
    machine.program = NULL;
    machine.device = NULL;
}

bool machine_start(void)
{
    return !atexit(unload);
}

bool machine_runs(const struct target *target)
{
    return target;
}

static _Noreturn void fail(const char *reason)
{
    const struct diagnostics *all = &machine.unit->diagnostics;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct diagnostic *finding = all->shown.items[i];
        struct source *source = &machine.unit->source;
        struct span line = source_line(source, source_position(source, finding->span.begin).line);
        printf("%s\n%.*s\n", finding->message, (int)(line.end - line.begin),
               source->text + line.begin);
    }
    job_abort(machine.test, JOB_LIMIT, "%s", reason);
}

void machine_load(struct unit *unit, const struct module *module)
{
    struct buffer text = module_text(unit, module);
    unload();
    machine.test = unit->job;
    if (setjmp(machine.job.escape) != 0)
        job_abort(machine.test, JOB_LIMIT, "%s", machine.job.reason);
    machine.unit = unit_new(&machine.job, "generated.ptx", &sanitized);
    source_copy(&machine.unit->source, text.text, text.length);
    job_free(text.job, text.text);
    struct linked_module linked;
    machine.device = device_new();
    if (machine.device && check_to_run(machine.unit, &(struct check_options){0}, &linked))
        machine.program = link_program(&machine.job, machine.device, &linked, 1);
    if (!machine.program)
        fail("the printed module cannot be loaded");
}

static const struct kernel *kernel_named(const char *name)
{
    for (uint32_t i = 0; kernel_at(machine.program, i); i++)
        if (!strcmp(kernel_at(machine.program, i)->name, name))
            return kernel_at(machine.program, i);
    fail("there is no such kernel");
}

static struct object *buffer_of(const void *bytes, size_t size, const char *name)
{
    struct object *object = device_allocate(machine.device, size, CONTENTS_SET, name);
    if (!object)
        fail("out of memory");
    memcpy(object->bytes, bytes, size);
    return object;
}

static void run(struct launch_request request, const void *in, void *out, size_t size, int32_t n)
{
    if (setjmp(machine.job.escape) != 0)
        job_abort(machine.test, JOB_LIMIT, "%s", machine.job.reason);
    struct object *input = buffer_of(in, size, "in"), *output = buffer_of(out, size, "out");
    const uint64_t parameters[] = {input->base, output->base, (uint32_t)n};
    request.parameters = (const uint8_t *)parameters;
    struct launch_result result = launch_kernel(machine.program, &request);
    if (result.end != LAUNCH_FINISHED || result.errors)
        fail(*result.reason ? result.reason : request.kernel->name);
    memcpy(out, output->bytes, size);
    device_free(machine.device, input);
    device_free(machine.device, output);
}

void machine_map(const uint64_t *inputs, uint64_t *results, size_t count)
{
    struct launch_request request = {
        .kernel = kernel_named("map"),
        .grid = {(uint32_t)(count + BLOCK_SIZE - 1) / BLOCK_SIZE, 1, 1},
        .block = {BLOCK_SIZE, 1, 1},
        .rules = &unwatched};
    run(request, inputs, results, count * sizeof *inputs, (int32_t)count);
}

void machine_launch(const char *kernel, struct launch *launch)
{
    struct launch_request request = {.kernel = kernel_named(kernel),
                                     .grid = {1, 1, 1},
                                     .block = {launch->threads, 1, 1},
                                     .rules = &sanitized};
    run(request, launch->in, launch->out, BUFFER_SIZE, launch->n);
}

void machine_launch_batch(const char *kernel, struct launch launches[BATCH_SIZE])
{
    struct launch_request request = {.kernel = kernel_named(kernel),
                                     .grid = {1, 1, 1},
                                     .block = {BATCH_SIZE, 1, 1},
                                     .rules = &unwatched};
    run(request, launches, launches, BATCH_SIZE * sizeof *launches, 0);
}
