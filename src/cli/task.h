/* A command's work on one file. It prints nothing itself, so that tasks can run side by side. */
#ifndef PTXKIT_CLI_TASK_H
#define PTXKIT_CLI_TASK_H

#include "cli/options.h"

struct tally {
    size_t files, errors, warnings;
    size_t changed;   /* files */
    size_t baselined; /* findings, which the other counts leave out */
    size_t asm_checked, asm_skipped;
};

struct task {
    const struct options *options; /* cast it to the command's own struct */
    const char *path;              /* named if the job is aborted */
    struct job *job;               /* released when the work returns */
    struct buffer out, err;        /* for stdout and stderr; dropped if the job is aborted */
    bool has_spare_core;           /* there are two jobs or more for each task */
    enum status status;
    struct tally tally;
    struct json_t *records; /* for a machine format, which collects them */
    struct job output;      /* owns out and err */
    int input;              /* the descriptor being read, so that an abort can close it */
};

typedef void task_work(struct task *task);

/* A unit with the text of a file, or of stdin for "-". It becomes the task's path. */
struct unit *task_read(struct task *task, const char *path);

/* Counts the unit's diagnostics into the task's tally and status. */
void task_count(struct task *task, const struct unit *unit);

/* Counts them, and renders them for stderr or in the options' format. */
void task_report(struct task *task, struct unit *unit);

/* Gives up on the task with "WHAT: " and errno's text; `what` may be null. */
_Noreturn void task_fail(struct task *task, const char *what);

/* Does the work and prints its output, with the format's document. `path` may be null. */
enum status run_task(const struct options *options, const char *path, task_work *work);

/* The two halves of run_task. */
void task_perform(struct task *task, task_work *work);
void task_print(struct task *task);

#endif
