/* The standard streams and the exit status. */
#ifndef PTXKIT_CLI_CONSOLE_H
#define PTXKIT_CLI_CONSOLE_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdio.h>

/* In rising order: the worst one met is the exit status. */
enum status {
    STATUS_OK,
    STATUS_FINDINGS, /* errors in the input, or a difference */
    STATUS_TROUBLE,  /* could not run: usage, I/O, a limit */
};

static inline enum status worse(enum status a, enum status b)
{
    return a > b ? a : b;
}

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Whether someone is watching the stream on a terminal that takes escape sequences. */
bool is_interactive(FILE *stream);
bool wants_color(enum color_choice choice, FILE *stream);

/* Prints "ptxkit: MESSAGE" on stderr, with control bytes made harmless. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);

/* For memory that belongs to no job: dies on null. */
void *must_have(void *memory) __attribute__((returns_nonnull));

/* Writes and flushes, or dies: nothing is gained by going on after a full disk or a closed pipe. */
void print_output(const char *text, size_t length);

/* Appends users' text that is bound for stdout: as it is, or on a terminal with its tabs and line
 * ends kept and other control bytes spelt out. */
void append_for_stdout(struct buffer *out, const char *text, size_t length);

/* The exit status of die and of a usage error, for a command that stands in for another tool. */
void set_trouble_status(int status);

/* Call it first. */
void set_up_console(void);

#endif
