/* Past one of these ptxkit refuses the file. docs/limits.md states them for users. */
#ifndef PTXKIT_BASE_LIMITS_H
#define PTXKIT_BASE_LIMITS_H

enum {
    MAX_FILE_SIZE = 1 << 30,
    MAX_NESTING = 1000,        /* scopes, parentheses and initializer braces */
    MAX_NAME_LENGTH = 1 << 20, /* mangled C++ names reach tens of thousands of bytes */
    MAX_ATTRIBUTES = 16,       /* of one declaration; normalize repeats them for each name */
    DEFAULT_MAX_SHOWN = 100,   /* errors, and again warnings, for one file; the rest are counted */

    /* The two places where work is not linear in the text. */
    MAX_EXPANDED_BYTES = 1 << 25,      /* of ".branchtargets NAME<N>" lists, written out */
    MAX_CALL_STEPS = 50 * 1000 * 1000, /* to add up the shared memory of every kernel */
};

/* Past one of these, LLVM IR is outside gen's subset. */
enum {
    MAX_INTEGER_BITS = 128,
    MAX_VALUE_PARTS = 256,
    MAX_IR_NESTING = 100,
    MAX_BYVAL_SIZE = 4096,
    MAX_INITIALIZED_SIZE = 1 << 24,
};

#endif
