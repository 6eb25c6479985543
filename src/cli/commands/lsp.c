#include "lsp/lsp.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <unistd.h>

enum { KEY_STDIO = FIRST_LONG_KEY, KEY_CLIENT };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    (void)state;
    return key == KEY_STDIO || key == KEY_CLIENT ? 0 : ARGP_ERR_UNKNOWN;
}

int lsp_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"clientProcessId", KEY_CLIENT, "PID", 0,
         "Changes nothing: the server ends when its input does", 0},
        {"stdio", KEY_STDIO, NULL, 0, "Changes nothing; some editors pass it", 0},
        {0},
    };
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Speak the Language Server Protocol on stdin and stdout. An editor starts this.\v"
               "Settings come in initializationOptions, for example\n"
               "{\"arch\": \"sm_90\", \"dialect\": \"ptx\", \"warnings\": [\"all\"]}",
    };
    struct options options = {0};
    parse_options(argc, argv, &own, 0, &options);
    if (options.operand_count)
        usage_error("lsp takes no file; the editor sends the text");
    if (isatty(STDIN_FILENO))
        complain("waiting for an editor's messages on stdin; Ctrl-D ends this");

    struct job job = {0};
    bool was_shut_down = serve_language(&job, STDIN_FILENO, STDOUT_FILENO);
    if (job.failure)
        die("%s", job.reason);
    return was_shut_down ? 0 : 1; /* as the protocol says */
}
