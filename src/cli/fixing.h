/* What check --fix writes and prints. */
#ifndef PTXKIT_CLI_FIXING_H
#define PTXKIT_CLI_FIXING_H

#include "cli/task.h"

/* Replaces the file, or for stdin prints it, and lists the edits. The unit gets the new text. */
void fix_file(struct task *task, struct unit *unit, const struct check_options *options);

/* Prints the same edits as a patch, and changes nothing. */
void show_fixes(struct task *task, struct unit *unit, const struct check_options *options);

#endif
