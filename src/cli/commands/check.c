#include "api/check_unit.h"
#include "api/render.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/fixing.h"
#include "cli/formats/format.h"

#include <unistd.h>

enum { KEY_FORMAT = FIRST_LONG_KEY, KEY_FIX, KEY_DIFF, KEY_SUMMARY };

struct check_request {
    struct options shared;
    const struct output_format *format; /* null for text */
    bool fix, diff, summary;
};

struct check_run {
    struct batch batch;
    json_t *records; /* of all the files */
    enum status status;
};

static bool is_checked_name(const char *name)
{
    return ptx_files.matches(name) || is_cxx_path(name);
}

static const struct input_kind checked_files = {is_checked_name, "PTX or C++"};

static void check_file(struct task *task)
{
    const struct check_request *request = (const struct check_request *)task->options;
    struct unit *unit = task_read(task, task->path);
    if (request->fix && request->format && (request->diff || !strcmp(task->path, "-")))
        job_abort(task->job, JOB_LIMIT, "--fix and --format would both write to stdout");
    if (request->fix)
        (request->diff ? show_fixes : fix_file)(task, unit, &request->shared.settings.checking);
    struct asm_counts counts = check_unit(unit, &request->shared.settings.checking, NULL);
    task->tally.asm_checked = counts.checked;
    task->tally.asm_skipped = counts.skipped;
    if (!request->format) {
        task_report(task, unit);
        return;
    }
    task_count(task, unit);
    task->records = json_array();
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        request->format->add(task, &unit->source, unit->diagnostics.shown.items[i]);
}

static void collect_records(struct batch *batch, struct task *task)
{
    if (task->status != STATUS_TROUBLE && task->records)
        json_array_extend(((struct check_run *)batch)->records, task->records);
    json_decref(task->records);
}

static void print_document(const struct output_format *format, const struct check_run *run)
{
    static struct job job;
    if (setjmp(job.escape) != 0)
        die("%s", job.reason);
    json_t *document =
        format->wrap(&job, json_incref(run->records), &run->batch.total, run->status);
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    print_output("\n", 1);
    json_decref(document);
    job_release(&job);
}

static void print_summary(const struct tally *total)
{
    fprintf(stderr, "%zu file%s checked: %zu error%s, %zu warning%s", total->files,
            plural(total->files), total->errors, plural(total->errors), total->warnings,
            plural(total->warnings));
    if (total->asm_checked || total->asm_skipped)
        fprintf(stderr, "; %zu asm statement%s checked, %zu skipped", total->asm_checked,
                plural(total->asm_checked), total->asm_skipped);
    fputc('\n', stderr);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    static const char *const names[] = {"text", "json", "sarif", "github", NULL};
    static const struct output_format *const formats[] = {NULL, &json_format, &sarif_format,
                                                          &github_format};
    struct check_request *request = state->input;
    if (key == KEY_FORMAT)
        request->format = formats[choose("--format", value, names)];
    else if (key == KEY_FIX)
        request->fix = true;
    else if (key == KEY_DIFF)
        request->diff = true;
    else if (key == KEY_SUMMARY)
        request->summary = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int check_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"format", KEY_FORMAT, "FORMAT", 0, "text (default), json, sarif or github", 0},
        {"fix", KEY_FIX, NULL, 0, "Correct, in place, the errors that have only one reading", 0},
        {"diff", KEY_DIFF, NULL, 0, "With --fix, print the edits as a patch and write nothing", 0},
        {"summary", KEY_SUMMARY, NULL, 0, "End with a line of counts, as on a terminal", 0},
        {0},
    };
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "[FILE|DIRECTORY]...",
        .doc = "Give ptxas's verdict on PTX, and find bugs that ptxas lets through.",
    };
    struct check_request request = {0};
    parse_options(argc, argv, &own,
                  OPTIONS_WARNINGS | OPTIONS_ARCHS | OPTIONS_DIALECT | OPTIONS_JOBS,
                  &request.shared);
    if (request.diff && !request.fix)
        usage_error("--diff shows what --fix would change, so it needs --fix");

    struct check_run run = {
        .batch = {&request.shared, &checked_files, check_file, collect_records, {0}},
        .records = json_array()};
    run.status = run_batch(&run.batch);
    if (request.format && request.format->wrap)
        print_document(request.format, &run);
    json_decref(run.records);
    if (request.summary || (run.batch.total.files && isatty(STDERR_FILENO)))
        print_summary(&run.batch.total);
    return (int)run.status;
}
