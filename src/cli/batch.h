/* One task for each input, on several threads, with the output in the order of the inputs. */
#ifndef PTXKIT_CLI_BATCH_H
#define PTXKIT_CLI_BATCH_H

#include "cli/inputs.h"
#include "cli/task.h"

struct batch {
    const struct options *options;
    const struct input_kind *kind;
    task_work *work; /* starts with the file's name in task->path */
    /* If set, it gets the tasks' records, which otherwise go into the format's document. */
    struct json_t *records;
    struct tally total;
};

enum status run_batch(struct batch *batch);

#endif
