/* What shows while a kernel runs: its own output, and on a terminal how far it is. */
#ifndef PTXKIT_CLI_RUN_MONITOR_H
#define PTXKIT_CLI_RUN_MONITOR_H

#include "cli/progress.h"
#include "run/run.h"

struct monitor {
    struct launch_listener listener;
    FILE *output;
    struct progress progress;
};

struct monitor new_monitor(FILE *output);

static inline void erase_monitor(struct monitor *monitor)
{
    erase_progress(&monitor->progress);
}

#endif
