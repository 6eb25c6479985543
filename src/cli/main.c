#include "base/suggest.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "config.h"

#include <jansson.h>
#include <stdlib.h>

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
#define COMMAND(name, summary) {#name, summary, name##_command},
#include "cli/commands/all.def"
#undef COMMAND
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i].name, name))
            return &commands[i];
    return NULL;
}

/* The command that a link to ptxkit stands for by its name, or null. */
static const struct command *linked_command(const char *program)
{
    const char *name = file_name_of(program);
    if (!strcmp(name, "nvptx-none-as"))
        name = "as";
    return !strcmp(name, "as") || !strcmp(name, "ptxas") ? find_command(name) : NULL;
}

static void print_help(FILE *stream)
{
    fputs("Usage: ptxkit COMMAND [OPTION]... [FILE]...\n"
          "Check, format and generate NVIDIA PTX, without CUDA.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'ptxkit COMMAND --help' lists a command's options. A FILE of '-' is standard input.\n"
          "Exit status: 0 no errors, 1 errors in the input or a difference, 2 could not run.\n",
          stream);
}

static _Noreturn void refuse_command(const char *name)
{
    struct suggestion nearest = suggestion_for(name, strlen(name));
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggestion_offer(&nearest, commands[i].name);
    if (!strcmp(name, "format"))
        nearest.best = "fmt";
    if (nearest.best && name[0] != '-')
        usage_error("no command is named '%s'; did you mean '%s'?", name, nearest.best);
    usage_error("expected a command such as 'check' first, not '%s'", name);
}

static int run(const struct command *command, int argc, char **argv)
{
    static char full_name[32];
    snprintf(full_name, sizeof full_name, "ptxkit %s", command->name);
    argv[0] = full_name;
    return command->run(argc, argv);
}

static void *allocate_json(size_t size)
{
    return must_have(malloc(size));
}

int main(int argc, char **argv)
{
    set_up_console();
    json_set_alloc_funcs(allocate_json, free);
    argp_program_version = PACKAGE_STRING;

    const struct command *linked = argc ? linked_command(argv[0]) : NULL;
    if (linked)
        return run(linked, argc, argv);
    if (argc < 2) {
        print_help(stderr);
        return STATUS_TROUBLE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
        puts(PACKAGE_STRING);
        return STATUS_OK;
    }
    const struct command *command = find_command(argv[1]);
    if (!command)
        refuse_command(argv[1]);
    return run(command, argc - 1, argv + 1);
}
