/* What the string literals of each host language stand for. */
#ifndef PTXKIT_INLINE_LITERAL_H
#define PTXKIT_INLINE_LITERAL_H

#include "base/language.h"
#include "inline/lexeme.h"

/* A field of an f-string becomes a GAP, and so does an escape that gives no ASCII byte. */
void append_host_literal(struct mapped_text *text, const struct source *source,
                         enum language language, const struct lexeme *literal);

#endif
