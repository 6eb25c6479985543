/* The files that a command line names, with directories searched. */
#ifndef PTXKIT_CLI_INPUTS_H
#define PTXKIT_CLI_INPUTS_H

#include "cli/options.h"

struct inputs {
    char **paths;
    size_t count, capacity;
    enum status status; /* of the search, which has already complained */
    bool has_excluded;  /* something in the latest directory */
};

/* Which files a search takes. */
struct input_kind {
    bool takes_hosts;        /* the languages that PTX is written inside, as well as PTX */
    const char *description; /* "*.ptx" */
};

extern const struct input_kind ptx_files, checked_files;

/* In the order of the operands, and within a directory by name. With no operand it is stdin. */
struct inputs find_inputs(const struct options *options, const struct input_kind *kind);
void free_inputs(struct inputs *inputs);

#endif
