/* The scanner as the parser sees it. Other layers use parse/tokens.h. */
#ifndef PTXKIT_PARSE_SCANNER_H
#define PTXKIT_PARSE_SCANNER_H

#include "base/source.h"

#include <stdbool.h>

struct parser;

struct lexeme {
    struct span span;
    int code; /* which space, type, linkage, directive or punctuation; a vector's length */
};

struct scanner {
    void *flex;
    struct job *job;
    char *text;
    bool keeps_trivia; /* comments and line markers */
    struct lexeme last;
};

/* The scanner must not move while it is open. Several may read one source at once. */
void scanner_open(struct scanner *scanner, const struct source *source);
void scanner_close(struct scanner *scanner);

/* Gives one of the grammar's T_ tokens or a punctuation character, and sets `last`. */
int scanner_next(struct scanner *scanner);

void scanner_seek(struct scanner *scanner, uint32_t offset);

/* For the scanner's actions. */
int classify_dotted(const char *begin, const char *end, int *code);
const char *raw_text_end(const char *after_keyword); /* null if it has no end */
bool is_line_marker(const char *begin, const char *end);
uint32_t text_start(const struct source *source);

#endif
