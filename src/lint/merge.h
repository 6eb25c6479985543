/* Two threads' diagnostics as the list that one thread would have made. */
#ifndef PTXKIT_LINT_MERGE_H
#define PTXKIT_LINT_MERGE_H

#include "base/unit.h"

/* Adds copies of the others, each after as many of the unit's own as its place says, and applies
 * the cap to the whole. */
void merge_diagnostics(struct unit *unit, const struct diagnostics *others, const uint32_t *places);

#endif
