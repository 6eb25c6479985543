/* ptxas's command line, whose long options take one dash or two. */
#ifndef PTXKIT_CLI_PTXAS_ARGUMENTS_H
#define PTXKIT_CLI_PTXAS_ARGUMENTS_H

#include "cli/options.h"

enum ptxas_question { ASK_NOTHING, ASK_HELP, ASK_VERSION, ASK_VERSIONS, ASK_ARCHS };

struct ptxas_input {
    const char *text; /* a path, or the module itself */
    bool is_module;
};

struct ptxas_request {
    enum ptxas_question question;
    const char *arch, *output;  /* the last of each, or null */
    const char *opaque;         /* an option whose meaning only the real ptxas knows, or null */
    struct ptxas_input *inputs; /* for the caller to free */
    size_t input_count;
};

/* Exits on a wrong option. */
struct ptxas_request parse_ptxas_arguments(int argc, char **argv);

#endif
