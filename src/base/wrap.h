/* Text filled into lines. */
#ifndef PTXKIT_BASE_WRAP_H
#define PTXKIT_BASE_WRAP_H

#include "base/buffer.h"

size_t last_line_length(const struct buffer *out);

/* Adds the words of `text` to the buffer's last line, and ends it. A word that would pass `width`
 * starts a new line, after `indent` spaces. */
void append_wrapped(struct buffer *out, const char *text, size_t indent, size_t width);

#endif
