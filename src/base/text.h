/* Small tests and searches on text, the same in every locale. */
#ifndef PTXKIT_BASE_TEXT_H
#define PTXKIT_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The last `wanted` among the first `length` bytes, or null. */
static inline const char *last_byte(const char *text, char wanted, size_t length)
{
    while (length--)
        if (text[length] == wanted)
            return text + length;
    return NULL;
}

#endif
