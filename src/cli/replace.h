/* Writing a file so that a failure or a kill leaves the old one whole. */
#ifndef PTXKIT_CLI_REPLACE_H
#define PTXKIT_CLI_REPLACE_H

#include "cli/task.h"

/* Gives the task's file new contents, keeping its mode, its owner and the links that lead to it.
 * Aborts the task on failure. */
void replace_file(struct task *task, const char *text, size_t length);

/* The same for an output file, which may be new or a device. */
void write_file(struct task *task, const char *text, size_t length);

/* False, with errno set, on failure. */
bool write_all(int descriptor, const char *text, size_t length);

#endif
