#include "api/printable.h"
#include "api/render.h"
#include "cli/run/argument.h"
#include "cli/run/monitor.h"
#include "cli/run/request.h"

#include <unistd.h>

enum { MOST_KERNELS_LISTED = 20 };

struct run_context {
    struct run_request request; /* first, since a task gives it back as its options */
    struct device *device;
};

struct launcher {
    struct task *task;
    const struct run_request *request;
    struct device *device;
    struct linked_module *modules;
    struct program *program;
    const struct kernel *kernel;
    struct launch_argument *arguments;
};

static void report_all(const struct launcher *launcher)
{
    for (size_t i = 0; i < launcher->request->shared.operand_count; i++)
        task_report(launcher->task, launcher->modules[i].unit);
}

static bool load(struct launcher *launcher)
{
    struct task *task = launcher->task;
    const struct options *options = &launcher->request->shared;
    uint32_t count = (uint32_t)options->operand_count;
    bool are_valid = true;
    launcher->modules = job_zalloc(task->job, count, sizeof *launcher->modules);
    for (uint32_t i = 0; i < count; i++)
        are_valid &= check_to_run(task_read(task, options->operands[i]),
                                  &options->settings.checking, &launcher->modules[i]);
    task->path = NULL;
    if (are_valid)
        launcher->program = link_program(task->job, launcher->device, launcher->modules, count);
    return launcher->program;
}

static void put_name(struct buffer *out, const char *name)
{
    buffer_puts(out, "\n    ");
    append_message(out, name);
}

static bool choose_kernel(struct launcher *launcher)
{
    const char *name = launcher->request->kernel;
    const struct kernel *each;
    uint32_t count = 0;
    for (; (each = kernel_at(launcher->program, count)); count++)
        if (name ? !strcmp(name, each->name) : !count && !kernel_at(launcher->program, 1))
            launcher->kernel = each;
    if (launcher->kernel)
        return true;
    struct buffer *err = &launcher->task->err;
    buffer_puts(err, !count ? "ptxkit: there is no kernel to run"
                     : name ? "ptxkit: there is no kernel of that name; there are:"
                            : "ptxkit: choose a kernel with --kernel; there are:");
    for (uint32_t i = 0; i < count && i < MOST_KERNELS_LISTED; i++)
        put_name(err, kernel_at(launcher->program, i)->name);
    if (count > MOST_KERNELS_LISTED)
        buffer_printf(err, "\n    and %u more", count - MOST_KERNELS_LISTED);
    buffer_putc(err, '\n');
    return false;
}

static void list_parameters(struct buffer *err, const struct kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const struct kernel_parameter *parameter = &kernel->parameters[i];
        uint32_t element = type_bits(parameter->type) / 8;
        buffer_printf(err, "\n    %u: %s ", i, type_name(parameter->type));
        append_message(err, parameter->name);
        if (element && parameter->size != element)
            buffer_printf(err, "[%u]", parameter->size / element);
    }
    buffer_putc(err, '\n');
}

static bool match_parameters(const struct launcher *launcher)
{
    const struct kernel *kernel = launcher->kernel;
    struct buffer *err = &launcher->task->err;
    uint32_t count = launcher->request->argument_count, wrong = 0;
    while (count == kernel->parameter_count && wrong < count &&
           launcher->arguments[wrong].size == kernel->parameters[wrong].size)
        wrong++;
    if (count != kernel->parameter_count)
        buffer_printf(err, "ptxkit: the kernel takes %u argument%s, not %u%s",
                      kernel->parameter_count, plural(kernel->parameter_count), count,
                      kernel->parameter_count ? ":" : "");
    else if (wrong < count)
        buffer_printf(err,
                      "ptxkit: argument %u has %u byte%s, and its parameter %u; the kernel takes:",
                      wrong, launcher->arguments[wrong].size,
                      plural(launcher->arguments[wrong].size), kernel->parameters[wrong].size);
    else
        return true;
    list_parameters(err, kernel);
    return false;
}

/* "N=PATH" */
static const struct launch_argument *saved_argument(const struct launcher *launcher,
                                                    const char **save)
{
    const char *text = *save;
    uint64_t index;
    if (!parse_numbers(save, 0, &index, 1) || *(*save)++ != '=' || !**save)
        job_abort(launcher->task->job, JOB_LIMIT, "--save %.60s: expected N=PATH", text);
    if (index >= launcher->request->argument_count || !launcher->arguments[index].rank)
        job_abort(launcher->task->job, JOB_LIMIT,
                  "--save %.60s: argument %llu, counted from 0, is no buffer", text,
                  (unsigned long long)index);
    return &launcher->arguments[index];
}

static void parse_arguments(struct launcher *launcher)
{
    const struct run_request *request = launcher->request;
    launcher->arguments =
        job_zalloc(launcher->task->job, request->argument_count, sizeof *launcher->arguments);
    for (uint32_t i = 0; i < request->argument_count; i++)
        parse_argument(launcher->task, request->arguments[i], &launcher->arguments[i]);
    for (uint32_t i = 0; i < request->save_count; i++)
        saved_argument(launcher, &(const char *){request->saves[i]});
}

static const uint8_t *pack_parameters(const struct launcher *launcher)
{
    const struct kernel *kernel = launcher->kernel;
    uint8_t *bytes = job_zalloc(launcher->task->job, 1, kernel->parameter_bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        struct launch_argument *argument = &launcher->arguments[i];
        realize_argument(launcher->task, launcher->device, argument, i,
                         !launcher->request->shared.settings.rules.no_warnings);
        memcpy(bytes + kernel->parameters[i].offset, argument->bytes, argument->size);
    }
    return bytes;
}

static uint64_t digest(const struct object *buffer)
{
    uint64_t hash = 0;
    for (uint64_t i = 0; buffer && i < buffer->size; i++)
        hash = (hash ^ buffer->bytes[i]) * UINT64_C(0x100000001b3) + 1;
    return hash;
}

static void deliver_results(const struct launcher *launcher, const uint64_t *digests)
{
    struct task *task = launcher->task;
    const struct run_request *request = launcher->request;
    for (uint32_t i = 0; digests && i < request->argument_count; i++)
        if (digest(launcher->arguments[i].buffer) != digests[i])
            append_preview(&task->out, &launcher->arguments[i], i);
    /* A file that cannot be written must not cost the findings. */
    if (task->err.length)
        fwrite(task->err.text, 1, task->err.length, stderr);
    task->err.length = 0;
    for (uint32_t i = 0; i < request->save_count; i++) {
        const char *path = request->saves[i];
        const struct launch_argument *argument = saved_argument(launcher, &path);
        save_argument(task, argument, path);
    }
}

static void launch(const struct launcher *launcher)
{
    struct task *task = launcher->task;
    const struct run_request *request = launcher->request;
    struct monitor monitor = new_monitor(request->shared.format ? stderr : stdout);
    struct launch_request launch = request->launch;
    char reason[REASON_SIZE];
    launch.kernel = launcher->kernel;
    launch.rules = &request->shared.settings.rules;
    launch.threads = job_count(&request->shared);
    launch.listener = &monitor.listener;
    if (invalid_launch(launcher->program, &launch, reason))
        job_abort(task->job, JOB_LIMIT, "%s", reason);
    launch.parameters = pack_parameters(launcher);

    uint64_t *digests = NULL;
    if (!request->save_count && !request->shared.format && isatty(STDOUT_FILENO))
        digests = job_zalloc(task->job, request->argument_count, sizeof *digests);
    for (uint32_t i = 0; digests && i < request->argument_count; i++)
        digests[i] = digest(launcher->arguments[i].buffer);

    struct launch_result result = launch_kernel(launcher->program, &launch);
    erase_monitor(&monitor);
    report_all(launcher);
    if (*result.reason) {
        buffer_puts(&task->err, "ptxkit: ");
        append_printable(&task->err, result.reason, strlen(result.reason));
        buffer_putc(&task->err, '\n');
    }
    if (result.end == LAUNCH_FINISHED)
        deliver_results(launcher, digests);
    else /* A limit is no reason to hide a fault that was found before it. */
        task->status =
            result.end == LAUNCH_REFUSED && !result.errors ? STATUS_TROUBLE : STATUS_FINDINGS;
}

static void work(struct task *task)
{
    const struct run_context *context = (const struct run_context *)task->options;
    struct launcher launcher = {
        .task = task, .request = &context->request, .device = context->device};
    parse_arguments(&launcher);
    if (!load(&launcher))
        report_all(&launcher);
    else if (!choose_kernel(&launcher) || !match_parameters(&launcher))
        task->status = STATUS_TROUBLE;
    else
        launch(&launcher);
}

enum status run_files(const struct run_request *request)
{
    struct run_context context = {*request, must_have(device_new())};
    enum status status = run_task(&context.request.shared, NULL, work);
    device_destroy(context.device);
    return status;
}
