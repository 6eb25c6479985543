#include "cli/task.h"

#include "api/render.h"
#include "base/limits.h"
#include "cli/formats/format.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PIPE_READ = 1 << 16 };

static const char stdin_name[] = "<stdin>";

void task_fail(struct task *task, const char *what)
{
    job_abort(task->job, JOB_LIMIT, "%s%s%s", what ? what : "", what ? ": " : "", strerror(errno));
}

/* Reads straight into the source, which for a regular file is allocated once. */
static void read_all(struct task *task, struct source *source)
{
    struct stat about;
    if (fstat(task->input, &about) != 0)
        task_fail(task, NULL);
    size_t room = S_ISREG(about.st_mode) ? (size_t)about.st_size : FIRST_PIPE_READ;
    size_t length = 0;
    char *text = source_allocate(source, room);
    for (;;) {
        /* The byte after the room, which is padding, shows whether the file goes on. */
        ssize_t count = read(task->input, text + length, room + 1 - length);
        if (count == 0)
            break;
        if (count < 0)
            task_fail(task, NULL);
        length += (size_t)count;
        if (length > room) {
            bool is_last_step = length <= MAX_FILE_SIZE && 2 * length > MAX_FILE_SIZE;
            room = is_last_step ? MAX_FILE_SIZE : 2 * length;
            text = source_allocate(source, room);
        }
    }
    if (length != room)
        source_allocate(source, length);
}

static void close_input(struct task *task)
{
    if (task->input > STDIN_FILENO)
        close(task->input);
    task->input = STDIN_FILENO;
}

struct unit *task_read(struct task *task, const char *path)
{
    bool is_stdin = !strcmp(path, "-");
    task->path = path;
    struct unit *unit =
        unit_new(task->job, is_stdin ? stdin_name : path, &task->options->settings.rules);
    task->input = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (task->input < 0)
        task_fail(task, NULL);
    read_all(task, &unit->source);
    close_input(task);
    task->tally.files++;
    return unit;
}

void task_count(struct task *task, const struct unit *unit)
{
    task->tally.errors += unit->diagnostics.errors;
    task->tally.warnings += unit->diagnostics.warnings;
    if (unit->diagnostics.errors)
        task->status = worse(task->status, STATUS_FINDINGS);
}

void task_report(struct task *task, struct unit *unit)
{
    task_count(task, unit);
    if (!unit->diagnostics.errors && !unit->diagnostics.warnings)
        return;
    if (!task->options->format) {
        render_diagnostics(unit, wants_color(task->options->color, stderr), &task->err);
        return;
    }
    if (!task->records)
        task->records = json_array();
    sort_diagnostics(unit);
    task->options->format->add(task, unit);
}

/* Two jobs, because the output may have to wait its turn long after the work's memory is free. */
static void attempt(struct task *task, task_work *work)
{
    if (setjmp(task->output.escape) != 0)
        return;
    if (setjmp(task->job->escape) == 0)
        work(task);
}

void task_perform(struct task *task, task_work *work)
{
    struct job job = {0};
    task->job = &job;
    task->out = task->err = (struct buffer){.job = &task->output};
    attempt(task, work);
    close_input(task);
    job_release(&job);
    task->job = NULL;
    if (job.failure) {
        task->output.failure = job.failure;
        memcpy(task->output.reason, job.reason, sizeof job.reason);
    }
    if (task->output.failure) {
        task->status = STATUS_TROUBLE;
        task->out.length = task->err.length = 0;
        json_array_clear(task->records);
    }
}

void task_print(struct task *task)
{
    if (task->err.length)
        fwrite(task->err.text, 1, task->err.length, stderr);
    if (task->output.failure && task->path)
        complain("%s: %s", strcmp(task->path, "-") ? task->path : stdin_name, task->output.reason);
    else if (task->output.failure)
        complain("%s", task->output.reason);
    if (task->out.length)
        print_output(task->out.text, task->out.length);
    job_release(&task->output);
}

enum status run_task(const struct options *options, const char *path, task_work *work)
{
    struct task task = {.options = options, .path = path};
    task_perform(&task, work);
    task_print(&task);
    print_document(options->format, task.records, &task.tally, task.status);
    return task.status;
}
