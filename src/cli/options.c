#include "cli/options.h"

#include "cli/formats/format.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    KEY_COLOR = FIRST_LONG_KEY,
    KEY_ARCH,
    KEY_ARCHS,
    KEY_DIALECT,
    KEY_MAX_SHOWN,
    KEY_FORMAT,
    KEY_EXCLUDE,
    MAX_JOBS = 1024
};

static const char *command_name = "ptxkit";

void usage_error(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    complain("%s", message);
    fprintf(stderr, "Try '%s --help' for more information.\n", command_name);
    exit(argp_err_exit_status);
}

unsigned choose(const char *option, const char *word, const char *const *values)
{
    char list[200] = "";
    for (unsigned i = 0; values[i]; i++) {
        if (!strcmp(values[i], word))
            return i;
        size_t used = strlen(list);
        const char *separator = !i ? "" : values[i + 1] ? ", " : " or ";
        snprintf(list + used, sizeof list - used, "%s%s", separator, values[i]);
    }
    usage_error("%s takes %s, not '%s'", option, list, word);
}

static unsigned parse_jobs(const char *text)
{
    unsigned long count = strtoul(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || count > MAX_JOBS)
        usage_error("-j takes a number of threads up to %d, not '%s'", MAX_JOBS, text);
    return (unsigned)count;
}

static void add_exclusion(struct options *options, const char *pattern)
{
    if (!*pattern)
        usage_error("--exclude needs a pattern, such as vendor or '*.gen.cu'");
    options->exclusions =
        must_have(realloc(options->exclusions, (options->exclusion_count + 1) * sizeof pattern));
    options->exclusions[options->exclusion_count++] = pattern;
}

static error_t parse_shared(int key, char *value, struct argp_state *state)
{
    static const char *const colors[] = {"auto", "always", "never", NULL};
    struct options *options = state->input;
    struct settings *settings = &options->settings;
    bool taken = true;
    switch (key) {
    case KEY_COLOR:
        options->color = value ? choose("--color", value, colors) : COLOR_ALWAYS;
        break;
    case 'j':
        options->jobs = parse_jobs(value);
        break;
    case KEY_FORMAT:
        options->format = choose_format(value);
        break;
    case KEY_EXCLUDE:
        add_exclusion(options, value);
        break;
    case 'w':
        settings->rules.no_warnings = true;
        break;
    case 'W':
        taken = settings_set_warning(settings, value);
        break;
    case KEY_ARCH:
        if (strchr(value, ','))
            usage_error("--arch takes one GPU here, not '%s'", value);
        taken = settings_set_arch(settings, value);
        break;
    case KEY_ARCHS:
        taken = settings_set_arch(settings, value);
        break;
    case KEY_DIALECT:
        taken = settings_set_dialect(settings, value);
        break;
    case 'x':
        taken = settings_set_language(settings, value);
        break;
    case KEY_MAX_SHOWN:
        taken = settings_set_max_shown(settings, value);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    if (!taken)
        usage_error("%s", settings->complaint);
    return 0;
}

static const struct {
    unsigned group; /* 0: every command */
    struct argp_option option;
} shared_options[] = {
    {0, {"color", KEY_COLOR, "WHEN", OPTION_ARG_OPTIONAL, "Colour: auto, always or never", 0}},
    {OPTIONS_WARNINGS, {NULL, 'w', NULL, 0, "Give no warnings, only the verdict", 0}},
    {OPTIONS_WARNINGS,
     {NULL, 'W', "RULE", 0,
      "-WRULE and -Wno-RULE switch a rule on and off; -Wall adds the heuristic rules; -Werror "
      "makes warnings errors, and -Werror=RULE and -Wno-error=RULE decide that for one rule",
      0}},
    {OPTIONS_RULES, {NULL, 'W', "no-RULE", 0, "Switch off an error such as version-too-new", 0}},
    {OPTIONS_WARNINGS | OPTIONS_RULES,
     {"max-shown", KEY_MAX_SHOWN, "N", 0,
      "Show at most N errors and N warnings for a file (default 100; 0 shows all)", 0}},
    {OPTIONS_ARCH, {"arch", KEY_ARCH, "sm_NN", 0, "The GPU that the code is meant for", 0}},
    {OPTIONS_ARCHS, {"arch", KEY_ARCHS, "sm_NN,...", 0, "The GPUs that the code is meant for", 0}},
    {OPTIONS_DIALECT, {"dialect", KEY_DIALECT, "NAME", 0, "ptx (default) or llvm-2011", 0}},
    {OPTIONS_LANGUAGE,
     {"language", 'x', "NAME", 0,
      "Read the files as ptx, cuda, python, rust or llvm, whatever their names", 0}},
    {OPTIONS_FORMAT,
     {"format", KEY_FORMAT, "FORMAT", 0, "text (default), json, sarif or github", 0}},
    {OPTIONS_EXCLUDE,
     {"exclude", KEY_EXCLUDE, "GLOB", 0, "Pass over the files and directories that match", 0}},
    {OPTIONS_JOBS, {"jobs", 'j', "N", 0, "Use up to N threads (default: one a core)", 0}},
};

/* Hands both children the options, and keeps the operands. */
static error_t parse_root(int key, char *value, struct argp_state *state)
{
    (void)value;
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = state->child_inputs[1] = options;
        return 0;
    }
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    options->operands = state->argv + state->next;
    options->operand_count = (size_t)(state->argc - state->next);
    return 0;
}

/* getopt would quote such a word raw. It comes from a file name that a wildcard matched. */
static void refuse_control_bytes(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        for (const char *at = argv[i]; argv[i][0] == '-' && *at; at++)
            if ((unsigned char)*at < ' ' || *at == 0x7F)
                usage_error("unknown option '%s'", argv[i]);
}

void parse_options(int argc, char **argv, const struct argp *own, unsigned groups,
                   struct options *options)
{
    struct argp_option chosen[COUNT_OF(shared_options) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(shared_options); i++)
        if (!shared_options[i].group || (shared_options[i].group & groups))
            chosen[count++] = shared_options[i].option;

    const struct argp shared = {.options = chosen, .parser = parse_shared};
    const struct argp_child children[] = {{.argp = own}, {.argp = &shared}, {0}};
    const struct argp root = {.parser = parse_root, .children = children};
    command_name = argv[0];
    refuse_control_bytes(argc, argv);
    error_t error = argp_parse(&root, argc, argv, 0, NULL, options);
    if (error)
        die("%s", strerror(error));
}

unsigned job_count(const struct options *options)
{
    if (options->jobs)
        return options->jobs;
#ifdef CPU_COUNT
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (unsigned)cores : 1;
#endif
}
