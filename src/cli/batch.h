/* One task for each input, on several threads, with the output in the order of the inputs. */
#ifndef PTXKIT_CLI_BATCH_H
#define PTXKIT_CLI_BATCH_H

#include "cli/inputs.h"
#include "cli/task.h"

struct batch {
    const struct options *options;
    const struct input_kind *kind;
    task_work *work; /* starts with the file's name in task->path */
    /* If set, it sees each task before that is printed: in order, and never two at once. */
    void (*collect)(struct batch *batch, struct task *task);
    struct tally total;
};

enum status run_batch(struct batch *batch);

#endif
