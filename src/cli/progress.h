/* A line on a terminal that counts finished work, once that has taken a while. */
#ifndef PTXKIT_CLI_PROGRESS_H
#define PTXKIT_CLI_PROGRESS_H

#include "cli/console.h"

struct progress {
    bool is_wanted, is_drawn;
    long long due; /* in milliseconds */
};

struct progress new_progress(bool is_wanted);
void draw_progress(struct progress *progress, size_t done, size_t count, const char *things);
void erase_progress(struct progress *progress);

#endif
