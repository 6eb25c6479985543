/* The executor and the sanitizer: the first kernel, with a small buffer behind each pointer. */
#include "run/run.h"
#include "testsuite/fuzz/fuzz.h"

enum { BUFFER_BYTES = 1 << 12, DYNAMIC_SHARED = 1 << 12, SMALL_COUNT = 40 };

static const uint8_t *make_parameters(struct job *job, struct device *device,
                                      const struct kernel *kernel)
{
    uint8_t *bytes = job_zalloc(job, 1, kernel->parameter_bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const struct kernel_parameter *parameter = &kernel->parameters[i];
        const struct object *buffer =
            parameter->size == sizeof(uint64_t)
                ? device_allocate(device, BUFFER_BYTES, i % 3 == 2 ? CONTENTS_UNSET : CONTENTS_SET,
                                  "a buffer")
                : NULL;
        if (buffer)
            memcpy(bytes + parameter->offset, &buffer->base, sizeof buffer->base);
        else if (parameter->size)
            bytes[parameter->offset] = SMALL_COUNT;
    }
    return bytes;
}

static void launch(struct input input, struct device *device)
{
    static const uint32_t block_sizes[] = {1, 32, 70, 128};
    size_t choice = input.length;
    struct unit *unit = fuzz_unit(input, "input.ptx");
    struct linked_module module;
    if (!check_to_run(unit, &(struct check_options){0}, &module))
        return;
    struct program *program = link_program(input.job, device, &module, 1);
    const struct kernel *kernel = program ? kernel_at(program, 0) : NULL;
    if (!kernel)
        return;
    struct rule_settings rules = {.all = true, .no_warnings = choice % 5 == 0};
    struct launch_request request = {
        .kernel = kernel,
        .grid = {2, 1, 1},
        .block = {kernel->required_block.x ? 0 : block_sizes[choice % COUNT_OF(block_sizes)], 1, 1},
        .cluster = {choice % 3 ? 0 : 2, 1, 1},
        .dynamic_shared = DYNAMIC_SHARED,
        .parameters = make_parameters(input.job, device, kernel),
        .rules = &rules,
        .schedule = choice % 7,
        .limits = {.steps = 20000, .memory = 64 << 20, .depth = 50},
    };
    struct launch_result result = launch_kernel(program, &request);
    insist(result.end == LAUNCH_FINISHED || *result.reason || unit->diagnostics.errors,
           "a launch that does not finish says why");
    insist_sound_diagnostics(unit);
}

void fuzz_one(struct input input)
{
    struct job job = {0};
    struct device *device = device_new();
    insist(device != NULL, "there is memory for a device");
    input.job = &job;
    if (setjmp(job.escape) == 0)
        launch(input, device);
    job_release(&job);
    device_destroy(device);
}
