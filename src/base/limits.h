/* Past one of these ptxkit refuses the file. docs/limits.md states them for users. */
#ifndef PTXKIT_BASE_LIMITS_H
#define PTXKIT_BASE_LIMITS_H

enum {
    MAX_FILE_SIZE = 1 << 30,
    MAX_NESTING = 1000,        /* scopes, parentheses and initializer braces */
    MAX_NAME_LENGTH = 1 << 20, /* mangled C++ names reach tens of thousands of bytes */
    DEFAULT_MAX_SHOWN = 100,   /* errors, and again warnings, for one file; the rest are counted */
};

#endif
