/* Handing over to NVIDIA's ptxas. */
#ifndef PTXKIT_CLI_PTXAS_REAL_H
#define PTXKIT_CLI_PTXAS_REAL_H

#include "cli/ptxas/arguments.h"
#include "cli/task.h"

#include <limits.h>

struct real_ptxas {
    char path[PATH_MAX];
    const char *later_directories;
};

/* The first ptxas on the path that is not ptxkit. False if there is none. */
bool find_real_ptxas(struct real_ptxas *real);

/* If reading the input used it up, as with a pipe, points its argument at a copy of the text. */
void keep_for_real_ptxas(struct task *task, struct ptxas_input *input, const struct source *source);

/* Without `may_write` it is told to write to /dev/null, in place of its default, elf.o. */
_Noreturn void become_real_ptxas(struct real_ptxas *real, int argc, char **argv, bool may_write);

#endif
