/* The short cut for plain statements, such as "add.s32 %r1, %r2, 4;". Nearly all of a real file is
 * those, so they are built straight from the text, just as the grammar would build them. Anything
 * else is left whole to the grammar, which alone defines the language and reports errors. */
#ifndef PTXKIT_PARSE_PLAIN_H
#define PTXKIT_PARSE_PLAIN_H

#include "parse/parser.h"

void open_plain_caches(struct parser *p);
void close_plain_caches(struct parser *p);

/* Builds those that follow p->statement_begin, and leaves the scanner at the first other one. */
void read_plain_statements(struct parser *p);

/* Gives the end of the decimal number at `at`, which may have a '-'. Null if there is none, or if
 * it has too many digits to be sure of its type. */
const char *read_decimal(const char *at, uint64_t *value);

#endif
