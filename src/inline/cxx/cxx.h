/* The reader for CUDA C++. */
#ifndef PTXKIT_INLINE_CXX_CXX_H
#define PTXKIT_INLINE_CXX_CXX_H

#include "inline/statement.h"

/* In grammar/asm_scanner.l. It reads up to the first NUL. */
struct lexemes scan_cxx(struct unit *unit);

void read_cxx(struct host_file *file, const struct lexemes *lexemes);

static inline bool is_asm_keyword(const struct lexeme *lexeme)
{
    return is_word(lexeme, "asm __asm __asm__");
}

/* What follows a directive's '#'. */
static inline struct lexeme_range directive_line(const struct lexeme *directive)
{
    struct lexeme_range line = {directive + 1, directive + 1};
    while (line.end->kind != LEXEME_EDGE)
        line.end++;
    return line;
}

#endif
