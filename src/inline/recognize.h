/* Tells PTX from the host's assembly, and finds its comments. */
#ifndef PTXKIT_INLINE_RECOGNIZE_H
#define PTXKIT_INLINE_RECOGNIZE_H

#include "inline/statement.h"

bool is_ptx_name_byte(char byte);

/* The length of the comment or string that starts the text, or 0. */
size_t ptx_trivia_length(const char *text);

/* Whether the template is PTX that belongs inside a function. */
bool holds_ptx(const struct asm_statement *statement);

#endif
