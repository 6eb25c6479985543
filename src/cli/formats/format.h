/* The output formats for programs, which any command can offer with OPTIONS_FORMAT. */
#ifndef PTXKIT_CLI_FORMATS_FORMAT_H
#define PTXKIT_CLI_FORMATS_FORMAT_H

#include "cli/task.h"

#include <jansson.h>

struct output_format {
    /* Adds the unit's diagnostics, which are sorted, to the task's records or to its output. */
    void (*add)(struct task *task, struct unit *unit);
    /* The document around all the records, which it takes over. Null for a format of lines. */
    json_t *(*wrap)(struct job *job, json_t *records, const struct tally *total,
                    enum status status);
};

extern const struct output_format json_format, sarif_format, github_format;

/* What the value of --format names: null for text. */
const struct output_format *choose_format(const char *name);

/* Takes over the records, which may be null. Prints nothing for text or a format of lines. */
void print_document(const struct output_format *format, json_t *records, const struct tally *total,
                    enum status status);

/* A JSON string of any bytes: those that are not UTF-8 are spelt \xNN. Null gives null. */
json_t *json_text(struct job *job, const char *text);

#endif
