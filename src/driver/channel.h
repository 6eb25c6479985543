/* How `ptxkit run -- PROGRAM` and the driver in that program talk. Reports go to the command, since
 * a test runner may hide the program's stderr, and a program may be many processes. */
#ifndef PTXKIT_DRIVER_CHANNEL_H
#define PTXKIT_DRIVER_CHANNEL_H

#include <stdbool.h>
#include <stdint.h>

/* Options as for ptxkit_load, and COLOR_OPTION, with spaces between. */
#define OPTIONS_VARIABLE "PTXKIT_RUN_OPTIONS"
#define COLOR_OPTION "--color"

/* The path of a Unix socket. A connection carries a header and then a text, and the command closes
 * it once the text is printed. */
#define SOCKET_VARIABLE "PTXKIT_RUN_SOCKET"

struct report_header {
    uint64_t key; /* the same for the same finding in any process */
    bool is_error;
};

#endif
