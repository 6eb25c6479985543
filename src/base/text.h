/* Searches in text that need not end in a null. */
#ifndef PTXKIT_BASE_TEXT_H
#define PTXKIT_BASE_TEXT_H

#include <stddef.h>

/* The last `wanted` among the first `length` bytes, or null. */
static inline const char *last_byte(const char *text, char wanted, size_t length)
{
    while (length--)
        if (text[length] == wanted)
            return text + length;
    return NULL;
}

#endif
