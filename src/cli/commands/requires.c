#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/requirements.h"
#include "cli/rewrite.h"

enum { KEY_LOWER = FIRST_LONG_KEY, KEY_FORMAT };

struct requires_request {
    struct rewrite_options rewrite;
    bool lower, as_json;
};

static bool lower(const struct settings *settings, struct unit *unit, struct buffer *out)
{
    (void)settings;
    struct stated stated;
    if (!read_stated(unit, &stated))
        return false;
    uint32_t taking = needed_releases(unit, &stated, stated.version).taking;
    unsigned version = needed_version(unit, &stated, taking).version;
    struct span number = version < stated.version ? stated.version_span : (struct span){0, 0};
    buffer_append(out, unit->source.text, number.begin);
    if (number.end)
        buffer_printf(out, "%u.%u", version / 10, version % 10);
    buffer_append(out, unit->source.text + number.end, unit->source.length - number.end);
    return true;
}

static bool verify(const struct settings *settings, struct unit *unit, const struct buffer *text)
{
    struct unit *result = unit_new(unit->job, unit->source.path, &settings->rules);
    source_copy(&result->source, text->text, text->length);
    check_source(result, &settings->checking, NULL);
    return !result->diagnostics.errors;
}

static void describe_file(struct task *task)
{
    const struct requires_request *request = (const struct requires_request *)task->options;
    struct unit *unit = task_read(task, task->path);
    struct requirements found;
    if (!find_requirements(unit, &found))
        task_report(task, unit);
    else if (request->as_json)
        add_requirements(task, unit, &found);
    else
        print_requirements(unit, &found, &task->out);
}

static enum status describe_files(const struct requires_request *request)
{
    struct batch batch = {.options = &request->rewrite.shared,
                          .kind = &ptx_files,
                          .work = describe_file,
                          .records = request->as_json ? json_array() : NULL};
    enum status status = run_batch(&batch);
    if (request->as_json) {
        json_t *document = json_pack("{so}", "files", batch.records);
        json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        print_output("\n", 1);
        json_decref(document);
    }
    return status;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    static const char *const formats[] = {"text", "json", NULL};
    struct requires_request *request = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = request;
    else if (key == KEY_LOWER)
        request->lower = true;
    else if (key == KEY_FORMAT)
        request->as_json = choose("--format", value, formats);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int requires_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"lower", KEY_LOWER, NULL, 0,
         "Print the module with the oldest .version that serves its target", 0},
        {"format", KEY_FORMAT, "FORMAT", 0, "text (default) or json", 0},
        {0},
    };
    static const struct argp_child children[] = {{.argp = &rewrite_argp}, {0}};
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "[FILE|DIRECTORY]...",
        .doc = "Say which version, target, CUDA release and driver a module needs, and why. "
               "-w, --check and --diff go with --lower.",
        .children = children,
    };
    struct requires_request request = {.rewrite = {.shared.settings.rules.no_warnings = true,
                                                   .produce = lower,
                                                   .verify = verify,
                                                   .participle = "lowered"}};
    struct rewrite_options *rewrite = &request.rewrite;
    parse_options(argc, argv, &own, OPTIONS_JOBS | OPTIONS_EXCLUDE, &rewrite->shared);
    if (request.lower && request.as_json)
        usage_error("--lower prints PTX, so it takes no --format");
    if (!request.lower && (rewrite->write || rewrite->check || rewrite->diff))
        usage_error("-w, --check and --diff need --lower");
    return (int)(request.lower ? rewrite_files(rewrite) : describe_files(&request));
}
