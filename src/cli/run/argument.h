/* What --arg describes: a scalar, a buffer, or a tensor map over a buffer. */
#ifndef PTXKIT_CLI_RUN_ARGUMENT_H
#define PTXKIT_CLI_RUN_ARGUMENT_H

#include "cli/task.h"
#include "run/run.h"
#include "run/tensor/tensor_map.h"

enum { MAX_DIMENSIONS = 8 };

enum fill { FILL_NOTHING, FILL_NUMBER, FILL_IOTA, FILL_RANDOM, FILL_FILE };

struct launch_argument {
    const char *text;
    enum type type; /* TYPE_NONE for bytes= */
    uint8_t *bytes; /* of the parameter */
    uint32_t size;
    uint32_t rank; /* 0 unless there is a buffer */
    uint64_t shape[MAX_DIMENSIONS], count;
    enum fill fill;
    uint8_t number[16];
    const char *path;
    bool is_map;
    uint64_t box[MAX_DIMENSIONS];
    enum swizzle swizzle;
    struct object *buffer;
};

static inline uint32_t element_bytes(const struct launch_argument *argument)
{
    return type_bits(argument->type) / 8;
}

/* These abort the task with what is wrong. */
void parse_argument(struct task *task, const char *text, struct launch_argument *argument);

/* fill.c: gives it its buffer, if it has one, and the parameter's bytes. */
void realize_argument(struct task *task, struct device *device, struct launch_argument *argument,
                      uint32_t index, bool tracks_unset);

/* Writes the buffer, whole or not at all. */
void save_argument(struct task *task, const struct launch_argument *argument, const char *path);

/* npy.c: reads the header, which must describe the buffer, and leaves the file at the data.
 * Null, or what is wrong. */
const char *read_npy_header(struct job *job, FILE *file, const struct launch_argument *argument);
void append_npy_header(struct buffer *out, const struct launch_argument *argument);

/* preview.c: the first elements, for people. */
void append_preview(struct buffer *out, const struct launch_argument *argument, uint32_t index);

/* Up to `most` decimal numbers with a separator between them. 0 if the text starts with none. */
uint32_t parse_numbers(const char **text, char separator, uint64_t *numbers, uint32_t most);

#endif
