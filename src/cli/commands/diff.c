#include "cli/commands.h"
#include "cli/unified.h"

#include <stdlib.h>

enum { KEY_STRIP_DEBUG = FIRST_LONG_KEY, DEFAULT_CONTEXT = 3, MAX_CONTEXT = 1000000 };

struct diff_command_options {
    struct options shared;
    struct diff_options diffing;
};

static struct version read_version(struct task *task, const char *path)
{
    struct version version = {.unit = task_read(task, path)};
    version.module = check_source_whole(version.unit, &task->options->settings.checking);
    task_report(task, version.unit);
    return version;
}

static void compare(struct task *task)
{
    const struct diff_command_options *options = (const struct diff_command_options *)task->options;
    struct version old = read_version(task, options->shared.operands[0]);
    struct version new = read_version(task, options->shared.operands[1]);
    /* As in diff(1), status 1 means only that the files differ. */
    if (task->status != STATUS_OK) {
        task->status = STATUS_TROUBLE;
        return;
    }
    struct difference difference = diff_modules(&old, &new, &options->diffing);
    if (difference.hunks.count) {
        print_module_diff(task, old.unit->source.path, new.unit->source.path, &difference);
        task->status = STATUS_FINDINGS;
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct diff_command_options *options = state->input;
    if (key == KEY_STRIP_DEBUG) {
        options->diffing.strip_debug = true;
    } else if (key == 'U') {
        char *end;
        unsigned long context = strtoul(value, &end, 10);
        if (end == value || *end || context > MAX_CONTEXT)
            usage_error("--unified takes a number from 0 to %d, not '%s'", MAX_CONTEXT, value);
        options->diffing.context = (uint32_t)context;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int diff_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"unified", 'U', "N", 0, "Show N statements around each change (default 3)", 0},
        {"strip-debug", KEY_STRIP_DEBUG, NULL, 0, "Ignore .loc, .file and debug sections", 0},
        {0},
    };
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "OLD NEW",
        .doc = "Compare two modules function by function, blind to layout, comments, local names, "
               "the order of declarations and types that mean the same.\v"
               "The status is 0 if they are the same, 1 if they differ and 2 on trouble.",
    };
    struct diff_command_options options = {.shared.settings.rules.no_warnings = true,
                                           .diffing.context = DEFAULT_CONTEXT};
    parse_options(argc, argv, &own, OPTIONS_RULES | OPTIONS_DIALECT, &options.shared);
    if (options.shared.operand_count != 2)
        usage_error("diff takes two files");
    return (int)run_task(&options.shared, options.shared.operands[0], compare);
}
