/* The languages that check reads: PTX, and those that people write it inside. */
#ifndef PTXKIT_BASE_LANGUAGE_H
#define PTXKIT_BASE_LANGUAGE_H

enum language {
    LANGUAGE_UNKNOWN,
    LANGUAGE_PTX,
    LANGUAGE_CUDA,
    LANGUAGE_PYTHON,
    LANGUAGE_RUST,
    LANGUAGE_LLVM,
};

/* By the word that -x takes, and by a file's suffix in either case. */
enum language language_named(const char *name);
enum language language_of_path(const char *path);

/* `chosen` if that is known, else the suffix's language, else PTX. */
enum language language_for(enum language chosen, const char *path);

#endif
