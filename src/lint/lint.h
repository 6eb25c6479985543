/* Warnings about code that ptxas accepts. */
#ifndef PTXKIT_LINT_LINT_H
#define PTXKIT_LINT_LINT_H

#include "check/check.h"

/* check_source, with every enabled analysis run on each function that has no error. */
void lint_source(struct unit *unit, const struct check_options *options,
                 struct item_listener *listener);

#endif
