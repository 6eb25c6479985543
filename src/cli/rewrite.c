#include "cli/rewrite.h"

#include "api/printable.h"
#include "api/render.h"
#include "cli/batch.h"
#include "cli/replace.h"
#include "cli/unified.h"

#include <unistd.h>

enum { KEY_CHECK = FIRST_LONG_KEY, KEY_DIFF };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    struct rewrite_options *options = state->input;
    if (key == 'w')
        options->write = true;
    else if (key == KEY_CHECK)
        options->check = true;
    else if (key == KEY_DIFF)
        options->diff = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option option_list[] = {
    {"write", 'w', NULL, 0, "Rewrite each file in place", 0},
    {"check", KEY_CHECK, NULL, 0, "Name each file that would change, and exit 1 if any", 0},
    {"diff", KEY_DIFF, NULL, 0, "Print the changes as a patch, and exit 1 if any", 0},
    {0},
};

const struct argp rewrite_argp = {.options = option_list, .parser = parse_option};

static void handle_change(struct task *task, struct unit *unit, const struct buffer *text)
{
    const struct rewrite_options *options = (const struct rewrite_options *)task->options;
    if (options->write) {
        if (!options->verify(&options->shared.settings, unit, text))
            job_abort(task->job, JOB_LIMIT,
                      "the %s text failed ptxkit's own check, so the file is unchanged; this is a "
                      "bug in ptxkit",
                      options->participle);
        replace_file(task, text->text, text->length);
    } else if (options->diff) {
        print_line_diff(task, &unit->source, text->text, text->length);
        task->status = STATUS_FINDINGS;
    } else {
        append_printable(&task->err, unit->source.path, strlen(unit->source.path));
        buffer_printf(&task->err, ": not %s\n", options->participle);
        task->status = STATUS_FINDINGS;
    }
    task->tally.changed = 1;
}

static bool prints_text(const struct rewrite_options *options)
{
    return !options->write && !options->check && !options->diff;
}

static void rewrite_file(struct task *task)
{
    const struct rewrite_options *options = (const struct rewrite_options *)task->options;
    if (options->write && !strcmp(task->path, "-"))
        job_abort(task->job, JOB_LIMIT, "-w needs a file; without it the result goes to stdout");
    struct unit *unit = task_read(task, task->path);

    /* Straight into the output where it can be, which saves a copy. */
    struct buffer own = {.job = task->job};
    struct buffer *text = prints_text(options) && !isatty(STDOUT_FILENO) ? &task->out : &own;
    bool is_produced = options->produce(&options->shared.settings, unit, text);
    task_report(task, unit);
    if (!is_produced)
        text->length = 0;
    else if (prints_text(options))
        append_for_stdout(&task->out, buffer_string(&own), own.length);
    else if (text->length != unit->source.length ||
             memcmp(buffer_string(text), unit->source.text, text->length) != 0)
        handle_change(task, unit, text);
}

enum status rewrite_files(const struct rewrite_options *options)
{
    if (options->write && (options->check || options->diff))
        usage_error("-w changes files, and --check and --diff only look; choose one");
    struct batch batch = {.options = &options->shared, .kind = &ptx_files, .work = rewrite_file};
    enum status status = run_batch(&batch);
    if (!prints_text(options) && batch.total.files && isatty(STDERR_FILENO))
        fprintf(stderr, "%zu of %zu file%s %s\n", batch.total.changed, batch.total.files,
                plural(batch.total.files), options->write ? "changed" : "would change");
    return status;
}
