/* check's output formats for programs. */
#ifndef PTXKIT_CLI_FORMATS_FORMAT_H
#define PTXKIT_CLI_FORMATS_FORMAT_H

#include "cli/task.h"

#include <jansson.h>

struct output_format {
    /* Adds one diagnostic to the task's records, or to its output. */
    void (*add)(struct task *task, struct source *source, const struct diagnostic *diagnostic);
    /* The document around all the records, which it takes over. Null for a format of lines. */
    json_t *(*wrap)(struct job *job, json_t *records, const struct tally *total,
                    enum status status);
};

extern const struct output_format json_format, sarif_format, github_format;

/* A JSON string of any bytes: those that are not UTF-8 are spelt \xNN. Null gives null. */
json_t *json_text(struct job *job, const char *text);

#endif
