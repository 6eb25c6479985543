/* Tells PTX from other assembly, and finds its comments. */
#ifndef PTXKIT_INLINE_RECOGNIZE_H
#define PTXKIT_INLINE_RECOGNIZE_H

#include "inline/statement.h"

bool is_ptx_name_byte(char byte);

/* The length of the comment or string that starts the text, or 0. */
size_t ptx_trivia_length(const char *text);

/* After any comments. A module does, and no file of a host language can. */
bool starts_with_version(const char *text);

enum assembly {
    ASSEMBLY_FOREIGN,
    ASSEMBLY_UNSURE, /* empty, or too short to tell */
    ASSEMBLY_PTX,
    ASSEMBLY_MODULE_LEVEL, /* PTX that belongs outside functions, in a module that we cannot see */
};

enum assembly recognize_assembly(const struct asm_statement *statement);

#endif
