/* The text of one file, and places in it. */
#ifndef PTXKIT_BASE_SOURCE_H
#define PTXKIT_BASE_SOURCE_H

#include "base/vector.h"

/* Byte offsets; end is one past the last byte. */
struct span {
    uint32_t begin, end;
};

/* Both count from 1, and the column counts bytes. */
struct position {
    uint32_t line, column;
};

/* Zero bytes that follow the text. flex needs two; the rest let a reader take a word at a time. */
enum { SOURCE_PADDING = 16 };

struct source {
    struct job *job;
    const char *path;
    char *text; /* a private copy: flex writes to it while it scans, and restores it */
    uint32_t length;
    VECTOR(uint32_t) line_starts; /* filled by the first question about lines */
};

/* Room for `length` bytes and the padding, for the caller to fill. Refuses a file too large. */
char *source_allocate(struct source *source, size_t length);
void source_copy(struct source *source, const char *text, size_t length);

struct position source_position(struct source *source, uint32_t offset);
uint32_t source_line_count(struct source *source);
struct span source_line(struct source *source, uint32_t line); /* without its line end */

#endif
