/* Checks the PTX in the asm statements of a CUDA C++ file. */
#ifndef PTXKIT_INLINE_INLINE_H
#define PTXKIT_INLINE_INLINE_H

#include "check/check.h"

struct asm_counts {
    uint32_t checked;
    uint32_t skipped; /* the host's assembly, and what macros make unreadable */
};

bool is_cxx_path(const char *path);

/* The diagnostics point into the unit's source. Of the options only `arch` counts. */
struct asm_counts check_inline_asm(struct unit *unit, const struct check_options *options);

#endif
