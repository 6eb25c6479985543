/* "// ptxkit: ignore name, name" silences those rules: after code, on that line; on a line of its
 * own, on the next line of code; before any code, in the whole file. Python's '#' and LLVM's ';'
 * serve as well. */
#ifndef PTXKIT_BASE_IGNORE_H
#define PTXKIT_BASE_IGNORE_H

#include "base/language.h"
#include "base/map.h"
#include "base/rules.h"
#include "base/source.h"

/* Zero until the first question, so that a clean file is never searched. */
struct ignores {
    enum language language; /* for its comments; set it before that question */
    struct map rules;       /* keyed by line and rule; line 0 is the whole file */
    bool names_lines;
};

bool is_ignored(struct ignores *ignores, struct source *source, enum rule rule, uint32_t offset);

/* Whether a comment of the source's is about one line, and whether one is about this line. */
bool has_line_ignores(struct ignores *ignores, const struct source *source);
bool is_line_ignoring(const struct ignores *ignores, struct source *source, uint32_t offset);

#endif
