/* Paths compared as text, however they were spelt. No link is followed. */
#ifndef PTXKIT_CLI_PATHS_H
#define PTXKIT_CLI_PATHS_H

#include "cli/options.h"

/* A path that leads to the running program, to be freed. */
char *own_path(void);

/* What follows the last slash. */
const char *file_name_of(const char *path);

/* The way from `directory` to `path`, such as "../src/a.cu", to be freed. */
char *path_from(const char *directory, const char *path);

/* Whether a pattern of --exclude matches the path, or a directory that leads to it from the working
 * directory. */
bool is_excluded(const struct options *options, const char *path);

#endif
