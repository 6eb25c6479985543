/* ptxas's command line, whose long options take one dash or two. */
#ifndef PTXKIT_CLI_PTXAS_ARGUMENTS_H
#define PTXKIT_CLI_PTXAS_ARGUMENTS_H

#include "cli/options.h"

enum ptxas_question { ASK_NOTHING, ASK_HELP, ASK_VERSION, ASK_VERSIONS, ASK_ARCHS };

struct ptxas_input {
    const char *text; /* a path, or the module itself */
    bool is_module;
    char **word; /* where a path stands among the arguments */
};

enum ptxas_flag {
    FLAG_NONE,
    FLAG_COMPILE_ONLY,
    FLAG_EXTENSIBLE,
    FLAG_WERROR,
    FLAG_NO_WARNINGS,
    FLAG_NO_MULTICAST_ADVICE,
    FLAG_COUNT
};

struct ptxas_request {
    enum ptxas_question question;
    const char *arch, *output;  /* the last of each, or null */
    const char *opaque;         /* an option whose meaning only the real ptxas knows, or null */
    const char *most_registers; /* --maxrregcount, or null */
    bool flags[FLAG_COUNT];
    struct ptxas_input *inputs;
    const char **entries; /* the lists of -e, with commas in each */
    size_t input_count, entry_count;
};

/* Exits on a wrong option. */
struct ptxas_request parse_ptxas_arguments(int argc, char **argv);
void free_ptxas_request(struct ptxas_request *request);

#endif
