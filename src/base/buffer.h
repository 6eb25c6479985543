/* Text built piece by piece. */
#ifndef PTXKIT_BASE_BUFFER_H
#define PTXKIT_BASE_BUFFER_H

#include "base/job.h"

#include <stdint.h>
#include <string.h>

/* Start one as (struct buffer){.job = job}. */
struct buffer {
    struct job *job;
    char *text;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Where the next `extra` bytes go; add what you write to length. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length <= extra)
        buffer_grow(buffer, extra);
    return buffer->text + buffer->length;
}

static inline void buffer_append(struct buffer *buffer, const char *text, size_t length)
{
    memcpy(buffer_reserve(buffer, length), text, length);
    buffer->length += length;
}

static inline void buffer_puts(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_putc(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

void buffer_decimal(struct buffer *buffer, uint64_t value);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The text with a NUL after it, valid until the buffer changes. */
char *buffer_string(struct buffer *buffer);

#endif
