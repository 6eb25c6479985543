/* The command line of `ptxkit run`. */
#ifndef PTXKIT_CLI_RUN_REQUEST_H
#define PTXKIT_CLI_RUN_REQUEST_H

#include "cli/task.h"
#include "run/run.h"

struct run_request {
    struct options shared;
    const char *kernel;
    struct launch_request launch;
    const char **arguments, **saves; /* each has room for all the words of the command line */
    uint32_t argument_count, save_count;
};

/* launch.c: one launch of a kernel in the operands. */
enum status run_files(const struct run_request *request);

/* program.c: the operands are a command line. Gives the exit status. */
int run_program(const struct run_request *request);

#endif
