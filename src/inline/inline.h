/* Checks the PTX within a file of another language. */
#ifndef PTXKIT_INLINE_INLINE_H
#define PTXKIT_INLINE_INLINE_H

#include "check/check.h"
#include "inline/mapped_text.h"

/* Of the statements and the modules that hold PTX. */
struct asm_counts {
    uint32_t checked, skipped;
};

/* The diagnostics point into the unit's source. */
struct asm_counts check_embedded(struct unit *unit, enum language language,
                                 const struct check_options *options);

/* A string of PTX with its escapes decoded, and a place in it. */
struct embedded_ptx {
    const struct mapped_text *text;
    uint32_t offset;
    bool is_module; /* otherwise a template, whose operands are still %0, $0 or {0} */
};

/* The string at, or ending at, an offset of the source. It may be half typed. */
bool find_embedded_ptx(struct unit *unit, enum language language, uint32_t offset,
                       struct embedded_ptx *found);

#endif
