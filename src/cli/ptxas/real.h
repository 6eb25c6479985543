/* Handing over to NVIDIA's ptxas. */
#ifndef PTXKIT_CLI_PTXAS_REAL_H
#define PTXKIT_CLI_PTXAS_REAL_H

#include "cli/task.h"

/* Makes standard input, which has been read, start again with the same text. */
void restore_stdin(struct task *task, const struct source *source);

/* Becomes the first ptxas on the path that is not ptxkit. Returns only if there is none. */
void become_real_ptxas(char **argv);

#endif
