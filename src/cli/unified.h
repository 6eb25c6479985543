/* The unified diff format. */
#ifndef PTXKIT_CLI_UNIFIED_H
#define PTXKIT_CLI_UNIFIED_H

#include "cli/task.h"
#include "emit/diff/diff.h"

/* Adds to the task's output a patch from the source's lines to those of `text`. */
void print_line_diff(struct task *task, const struct source *source, const char *text,
                     size_t length);

void print_module_diff(struct task *task, const char *old_path, const char *new_path,
                       const struct difference *difference);

#endif
