#include "emit/comments.h"

#include "parse/tokens.h"

struct comments find_comments(const struct source *source)
{
    struct comments comments = {.text = source->text};
    struct token_stream stream;
    token_stream_open(&stream, source);
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;)
        if (token.kind == TOKEN_COMMENT)
            *VECTOR_PUSH(source->job, comments.spans) = token.span;
    token_stream_close(&stream);
    return comments;
}

void print_indent(struct buffer *out, unsigned levels)
{
    enum { WIDTH = 4, DEEPEST = 16 }; /* or the output would grow with the square of the depth */
    size_t width = WIDTH * (levels < DEEPEST ? levels : DEEPEST);
    memset(buffer_reserve(out, width), ' ', width);
    out->length += width;
}

static void print_next(struct comments *comments, struct buffer *out)
{
    struct span span = comments->spans.items[comments->next++];
    while (strchr(" \t\r", comments->text[span.end - 1]))
        span.end--;
    for (uint32_t i = span.begin; i < span.end; i++)
        if (comments->text[i] != '\r')
            buffer_putc(out, comments->text[i]);
}

void print_comments_before(struct comments *comments, uint32_t offset, unsigned indent,
                           struct buffer *out)
{
    while (comments->next < comments->spans.count &&
           comments->spans.items[comments->next].begin < offset) {
        print_indent(out, indent);
        print_next(comments, out);
        buffer_putc(out, '\n');
    }
}

void end_line(struct comments *comments, uint32_t offset, struct buffer *out)
{
    while (comments->next < comments->spans.count) {
        struct span span = comments->spans.items[comments->next];
        if (span.begin != offset + strspn(comments->text + offset, " \t"))
            break;
        buffer_putc(out, ' ');
        print_next(comments, out);
        offset = span.end;
    }
    buffer_putc(out, '\n');
}
