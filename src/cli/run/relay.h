/* Prints what the stand-in driver reports from any of a program's processes, once each. */
#ifndef PTXKIT_CLI_RUN_RELAY_H
#define PTXKIT_CLI_RUN_RELAY_H

#include "base/map.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/un.h>

struct relay {
    struct sockaddr_un address; /* in a private directory */
    int listener, stopper[2];
    pthread_t thread;
    struct job job;
    struct map printed;
    bool has_errors;
};

/* Dies on failure. */
void start_relay(struct relay *relay);

/* Gives whether an error was reported. */
bool stop_relay(struct relay *relay);

#endif
