#include "base/wrap.h"

#include <stdbool.h>

size_t last_line_length(const struct buffer *out)
{
    size_t column = 0;
    while (column < out->length && out->text[out->length - 1 - column] != '\n')
        column++;
    return column;
}

void append_wrapped(struct buffer *out, const char *text, size_t indent, size_t width)
{
    size_t column = last_line_length(out);
    bool is_first = true;
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n"), is_first = false) {
        size_t length = strcspn(text, " \n");
        if (!is_first && column + 1 + length > width) {
            buffer_printf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (!is_first) {
            buffer_putc(out, ' ');
            column++;
        }
        buffer_append(out, text, length);
        column += length;
        text += length;
    }
    buffer_putc(out, '\n');
}
