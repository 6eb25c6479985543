/* The language server. */
#ifndef PTXKIT_LSP_LSP_H
#define PTXKIT_LSP_LSP_H

#include "base/job.h"

#include <stdbool.h>

/* Serves until the client says "exit" or the input ends. True if it said "shutdown" first. If the
 * server cannot go on, job->failure and job->reason say why. The job must be fresh. */
bool serve_language(struct job *job, int input, int output);

#endif
