/* Stands in for nvptx-tools' assembler, with its flags and its one failure status. */
#include "cli/commands.h"
#include "cli/order/order.h"
#include "cli/replace.h"

#include <sys/stat.h>
#include <unistd.h>

enum { KEY_VERIFY = FIRST_LONG_KEY, KEY_NO_VERIFY, KEY_IGNORED, AS_FAILURE = 1 };

struct as_request {
    struct options shared;
    const char *output; /* null for stdout */
    bool skips_verification, is_verbose;
};

static void verify(const struct as_request *request, struct unit *unit,
                   const struct ordered_module *module)
{
    struct unit *ordered = unit_new(unit->job, unit->source.path, unit->diagnostics.settings);
    source_copy(&ordered->source, module->text.text, module->text.length);
    check_source(ordered, &request->shared.settings.checking, NULL);
    adopt_diagnostics(unit, module, ordered);
}

static void assemble(struct task *task)
{
    const struct as_request *request = (const struct as_request *)task->options;
    struct unit *unit = task_read(task, task->path);
    struct ordered_module module = order_module(unit);
    /* GCC probes its assembler with empty input. */
    bool verifies = unit->source.length && !request->skips_verification;
    if (verifies && !unit->diagnostics.errors)
        verify(request, unit, &module);
    task_report(task, unit);
    if (task->status != STATUS_OK)
        return;

    if (request->is_verbose)
        buffer_printf(&task->err, "ptxkit: ordered %zu bytes of PTX, %s\n", module.text.length,
                      verifies ? "and verified them" : "without verifying them");
    if (!request->output) {
        append_for_stdout(&task->out, buffer_string(&module.text), module.text.length);
        return;
    }
    task->path = request->output;
    write_file(task, buffer_string(&module.text), module.text.length);
}

/* So that a build cannot go on with an old object. Never the input, and never a device. */
static void remove_output(const char *output, const char *input)
{
    struct stat out, in;
    if (lstat(output, &out) != 0 || !S_ISREG(out.st_mode))
        return;
    int found = strcmp(input, "-") ? stat(input, &in) : fstat(STDIN_FILENO, &in);
    if (found != 0 || in.st_dev != out.st_dev || in.st_ino != out.st_ino)
        unlink(output);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct as_request *request = state->input;
    if (key == 'o') {
        if (request->output)
            usage_error("-o is given twice");
        request->output = value;
    } else if (key == 'm') {
        if (!settings_set_arch(&request->shared.settings, value))
            usage_error("%s", request->shared.settings.complaint);
    } else if (key == 'v') {
        request->is_verbose = true;
    } else if (key == KEY_VERIFY || key == KEY_NO_VERIFY) {
        request->skips_verification = key == KEY_NO_VERIFY;
    } else if (key != 'I' && key != KEY_IGNORED) {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int as_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {NULL, 'o', "FILE", 0, "Write to FILE instead of stdout", 0},
        {NULL, 'm', "sm_NN", 0, "Verify for this GPU instead of the file's .target", 0},
        {NULL, 'v', NULL, 0, "Say what was done", 0},
        {NULL, 'I', "DIRECTORY", 0, "Ignored: PTX includes nothing", 0},
        {"verify", KEY_VERIFY, NULL, 0, "Reject what ptxas would reject (default)", 0},
        {"no-verify", KEY_NO_VERIFY, NULL, 0, "Only put the module in order", 0},
        {"traditional-format", KEY_IGNORED, NULL, OPTION_HIDDEN, NULL, 0},
        {"save-temps", KEY_IGNORED, NULL, OPTION_HIDDEN, NULL, 0},
        {0},
    };
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "[FILE]",
        .doc = "Put GCC's PTX in order and verify it, in place of nvptx-none-as.",
    };
    struct as_request request = {.shared.settings.rules.no_warnings = true};
    set_trouble_status(AS_FAILURE);
    parse_options(argc, argv, &own, 0, &request.shared);
    if (request.shared.operand_count > 1)
        usage_error("as takes one input file");

    const char *input = request.shared.operand_count ? request.shared.operands[0] : "-";
    if (run_task(&request.shared, input, assemble) == STATUS_OK)
        return 0;
    if (request.output)
        remove_output(request.output, input);
    return AS_FAILURE;
}
