#include "cli/commands.h"
#include "cli/rewrite.h"

enum { KEY_KEEP_NAMES = FIRST_LONG_KEY, KEY_KEEP_COMMENTS, KEY_STRIP_DEBUG };

static bool produce(const struct settings *settings, struct unit *unit, struct buffer *out)
{
    return normalize_source(unit, &settings->checking, &settings->normalizing, out);
}

static bool verify(const struct settings *settings, struct unit *unit, const struct buffer *text)
{
    struct unit *result = unit_new(unit->job, unit->source.path, &settings->rules);
    source_copy(&result->source, text->text, text->length);
    check_source(result, &settings->checking, NULL);
    return !result->diagnostics.errors;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = options;
    else if (key == KEY_KEEP_NAMES)
        options->settings.normalizing.keep_names = true;
    else if (key == KEY_KEEP_COMMENTS)
        options->settings.normalizing.keep_comments = true;
    else if (key == KEY_STRIP_DEBUG)
        options->settings.normalizing.strip_debug = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int normalize_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"keep-names", KEY_KEEP_NAMES, NULL, 0, "Do not rename registers and labels", 0},
        {"keep-comments", KEY_KEEP_COMMENTS, NULL, 0, "Do not drop comments", 0},
        {"strip-debug", KEY_STRIP_DEBUG, NULL, 0, "Drop .loc, .file and debug sections", 0},
        {0},
    };
    static const struct argp_child children[] = {{.argp = &rewrite_argp}, {0}};
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "[FILE|DIRECTORY]...",
        .doc = "Print the one canonical text of a module. The result goes to stdout unless an "
               "option says otherwise.",
        .children = children,
    };
    struct rewrite_options options = {.shared.settings.rules.no_warnings = true,
                                      .produce = produce,
                                      .verify = verify,
                                      .participle = "normalized"};
    parse_options(argc, argv, &own,
                  OPTIONS_RULES | OPTIONS_DIALECT | OPTIONS_JOBS | OPTIONS_EXCLUDE,
                  &options.shared);
    return (int)rewrite_files(&options);
}
