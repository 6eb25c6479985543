#include "cli/commands.h"
#include "cli/task.h"
#include "flow/dot.h"

static void draw(struct task *task)
{
    const struct options *options = task->options;
    const char *name = options->operand_count > 1 ? options->operands[1] : NULL;
    struct unit *unit = task_read(task, task->path);
    struct buffer graph = {.job = task->job};
    uint32_t drawn = draw_control_flow(unit, &options->settings.checking, name, &graph);
    task_report(task, unit);
    if (drawn)
        append_for_stdout(&task->out, graph.text, graph.length);
    else if (!unit->diagnostics.errors && name)
        job_abort(task->job, JOB_LIMIT, "it defines no function named '%s'", name);
    else if (!unit->diagnostics.errors)
        job_abort(task->job, JOB_LIMIT, "it defines no function");
}

int cfg_command(int argc, char **argv)
{
    static const struct argp own = {
        .args_doc = "FILE [FUNCTION]",
        .doc = "Write control flow as Graphviz, with each edge's guard and its definitions.\v"
               "Example: ptxkit cfg kernel.ptx | dot -Tsvg > kernel.svg",
    };
    struct options options = {.settings.rules.no_warnings = true};
    parse_options(argc, argv, &own, OPTIONS_RULES | OPTIONS_DIALECT, &options);
    if (options.operand_count < 1 || options.operand_count > 2)
        usage_error("cfg takes one file, and perhaps the name of a function in it");
    return (int)run_task(&options, options.operands[0], draw);
}
