/* Users' bytes as valid UTF-8 in which nothing is invisible or commands a terminal. */
#ifndef PTXKIT_API_PRINTABLE_H
#define PTXKIT_API_PRINTABLE_H

#include "base/buffer.h"

#include <stdbool.h>

/* One character, or one byte that is part of none. */
struct glyph {
    char text[12];    /* itself, or "\x1B" or "<U+202E>" */
    unsigned size;    /* the bytes of input that it stands for */
    unsigned columns; /* on a terminal */
    bool is_valid;    /* as UTF-8 */
};

/* `length` is at least 1. */
struct glyph glyph_at(const char *text, size_t length);

void append_printable(struct buffer *out, const char *text, size_t length);

/* Spells out only the bytes that are part of no character: for JSON, which escapes the rest. */
void append_valid_utf8(struct buffer *out, const char *text, size_t length);

static inline bool is_continuation_byte(char byte)
{
    return (byte & 0xC0) == 0x80;
}

#endif
