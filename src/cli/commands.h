/* The commands. Each gets its own arguments, with "ptxkit NAME" first, and gives the exit status.
 */
#ifndef PTXKIT_CLI_COMMANDS_H
#define PTXKIT_CLI_COMMANDS_H

#define COMMAND(name, summary) int name##_command(int argc, char **argv);
#include "cli/commands/all.def"
#undef COMMAND

#endif
