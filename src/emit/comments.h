/* Carries a source's comments over into printed lines. */
#ifndef PTXKIT_EMIT_COMMENTS_H
#define PTXKIT_EMIT_COMMENTS_H

#include "base/unit.h"

/* Zero holds no comments. */
struct comments {
    const char *text;
    VECTOR(struct span) spans;
    uint32_t next;
};

struct comments find_comments(const struct source *source);

/* Prints the comments that start before `offset`, each on its own line. */
void print_comments_before(struct comments *comments, uint32_t offset, unsigned indent,
                           struct buffer *out);

/* Ends the line of code that ends at `offset` in the source, with the comments that follow it. */
void end_line(struct comments *comments, uint32_t offset, struct buffer *out);

void print_indent(struct buffer *out, unsigned levels);

#endif
