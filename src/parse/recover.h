/* Syntax errors: saying what is wrong, and reading on so that one mistake gives one error. */
#ifndef PTXKIT_PARSE_RECOVER_H
#define PTXKIT_PARSE_RECOVER_H

#include "parse/parser.h"

/* recover.c */

/* Reports the token that did not fit. Then it moves the scanner past the broken statement, or back
 * to its start with the missing token supplied. */
void recover(struct parser *p);

/* After a .func header with neither ';' nor '{', which is legal: whether a body follows. */
bool lacks_open_brace(struct parser *p);

/* At a '}' that would end the body: reports it if the body plainly goes on. */
bool drop_extra_brace(struct parser *p);

/* syntax_error.c. `first` is the statement's first token. */
void report_unexpected(struct parser *p, int first);
void report_missing(struct parser *p, char punctuation, struct span after,
                    enum fix_certainty certainty);
bool has_text_after(const struct parser *p, uint32_t offset); /* on its line, comments aside */
void report_wide_space(struct parser *p, struct span span);

#endif
