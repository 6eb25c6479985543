/* What #if says about who compiles an arm. No flag or header is known, so most tests may go either
 * way; those on __clang__, __NVCC__ and __CUDA_ARCH__ do not. */
#ifndef PTXKIT_INLINE_CXX_CONDITIONS_H
#define PTXKIT_INLINE_CXX_CONDITIONS_H

#include "inline/cxx/cxx.h"

/* A bit set. The first two compile for an NVIDIA GPU. */
enum compilers { BY_NVCC = 1, BY_CLANG = 2, FOR_HOST = 4, BY_ANY = 7 };

struct outcomes {
    unsigned taken, passed; /* the compilers that may enter the arm, and that may go on */
};

/* For a line that starts with if, elif, else or their kin. */
struct outcomes judge_arm(struct lexeme_range line);

void narrow_surroundings(struct surroundings *surroundings, unsigned compilers);

static inline bool opens_arms(const struct lexeme *directive)
{
    return is_word(directive + 1, "if ifdef ifndef");
}

static inline bool continues_arms(const struct lexeme *directive)
{
    return is_word(directive + 1, "else elif elifdef elifndef");
}

#endif
