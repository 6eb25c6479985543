#include "api/check_unit.h"
#include "api/render.h"
#include "cli/baseline.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/fixing.h"

#include <limits.h>
#include <unistd.h>

enum {
    KEY_BASELINE = FIRST_LONG_KEY,
    KEY_WRITE_BASELINE,
    KEY_FIX,
    KEY_DIFF,
    KEY_SUMMARY,
    KEY_CUDA
};

struct check_request {
    struct options shared;
    const char *old_baseline, *new_baseline; /* paths, or null */
    struct baseline baseline;
    bool fix, diff, summary;
};

/* A new finding must not hide behind a hundred known ones. */
static void lift_cap(struct unit *unit)
{
    struct rule_settings *rules =
        arena_copy(&unit->arena, unit->diagnostics.settings, sizeof *rules);
    rules->max_shown = UINT_MAX;
    unit->diagnostics.settings = rules;
}

static void check_file(struct task *task)
{
    const struct check_request *request = (const struct check_request *)task->options;
    struct unit *unit = task_read(task, task->path);
    if (request->fix && request->shared.format && (request->diff || !strcmp(task->path, "-")))
        job_abort(task->job, JOB_LIMIT, "--fix and --format would both write to stdout");
    if (request->fix)
        (request->diff ? show_fixes : fix_file)(task, unit, &request->shared.settings.checking);
    if (request->baseline.path)
        lift_cap(unit);
    struct check_options checking = request->shared.settings.checking;
    checking.has_spare_core = task->has_spare_core;
    struct asm_counts counts = check_unit(unit, &checking, NULL);
    task->tally.asm_checked = counts.checked;
    task->tally.asm_skipped = counts.skipped;
    if (request->new_baseline)
        add_to_baseline(&request->baseline, task, unit);
    else if (request->old_baseline)
        apply_baseline(&request->baseline, task, unit);
    if (!request->new_baseline)
        task_report(task, unit);
}

static void print_summary(const struct tally *total)
{
    fprintf(stderr, "%zu file%s checked: %zu error%s, %zu warning%s", total->files,
            plural(total->files), total->errors, plural(total->errors), total->warnings,
            plural(total->warnings));
    if (total->baselined)
        fprintf(stderr, ", and %zu in the baseline", total->baselined);
    if (total->asm_checked || total->asm_skipped)
        fprintf(stderr, "; %zu asm statement%s checked, %zu skipped", total->asm_checked,
                plural(total->asm_checked), total->asm_skipped);
    fputc('\n', stderr);
}

/* Without some file's findings it would lose entries that the old one has. */
static enum status finish_baseline(const struct baseline *baseline, json_t *records,
                                   enum status status)
{
    if (status == STATUS_TROUBLE)
        complain("%s: not written, because some input could not be checked", baseline->path);
    else
        status = write_baseline(baseline, records);
    json_decref(records);
    return status;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct check_request *request = state->input;
    if (key == KEY_BASELINE)
        request->old_baseline = value;
    else if (key == KEY_WRITE_BASELINE)
        request->new_baseline = value;
    else if (key == KEY_FIX)
        request->fix = true;
    else if (key == KEY_DIFF)
        request->diff = true;
    else if (key == KEY_SUMMARY)
        request->summary = true;
    else if (key != KEY_CUDA)
        return ARGP_ERR_UNKNOWN;
    else if (!settings_set_cuda(&request->shared.settings, value))
        usage_error("%s", request->shared.settings.complaint);
    return 0;
}

int check_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"baseline", KEY_BASELINE, "FILE", 0, "Report only the findings that FILE lacks", 0},
        {"write-baseline", KEY_WRITE_BASELINE, "FILE", 0, "Record all findings in FILE instead", 0},
        {"cuda", KEY_CUDA, "X.Y", 0, "Give the verdict of this CUDA release, such as 12.4", 0},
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
                  OPTIONS_WARNINGS | OPTIONS_ARCHS | OPTIONS_DIALECT | OPTIONS_JOBS |
                      OPTIONS_FORMAT | OPTIONS_EXCLUDE | OPTIONS_LANGUAGE,
                  &request.shared);
    if (request.diff && !request.fix)
        usage_error("--diff shows what --fix would change, so it needs --fix");

    if (request.new_baseline && request.shared.format)
        usage_error("--write-baseline reports nothing, so it takes no --format");
    if (request.new_baseline)
        request.baseline = start_baseline(request.new_baseline);
    else if (request.old_baseline)
        request.baseline = open_baseline(request.old_baseline);

    struct batch batch = {.options = &request.shared,
                          .kind = &checked_files,
                          .work = check_file,
                          .records = request.new_baseline ? json_array() : NULL};
    enum status status = run_batch(&batch);
    if (request.new_baseline)
        status = finish_baseline(&request.baseline, batch.records, status);
    close_baseline(&request.baseline);
    if (request.summary || (batch.total.files && isatty(STDERR_FILENO)))
        print_summary(&batch.total);
    return (int)status;
}
