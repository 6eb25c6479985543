#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    size_t capacity = 2 * buffer->length + extra + 64;
    buffer->text = job_resize(buffer->job, buffer->text, capacity);
    buffer->capacity = capacity;
}

void buffer_decimal(struct buffer *buffer, uint64_t value)
{
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    char *at = buffer_reserve(buffer, digits);
    buffer->length += digits;
    for (; digits; value /= 10)
        at[--digits] = (char)('0' + value % 10);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        job_abort(buffer->job, JOB_OUT_OF_MEMORY, "out of memory");
    char *at = buffer_reserve(buffer, (size_t)length);
    va_start(arguments, format);
    vsnprintf(at, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}

char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->text;
}
