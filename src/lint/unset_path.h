/* What the rules about reading before writing share. */
#ifndef PTXKIT_LINT_UNSET_PATH_H
#define PTXKIT_LINT_UNSET_PATH_H

#include "flow/unset.h"
#include "lint/linter.h"

struct unset_search *shared_unset_search(struct linter *linter);

/* A note at each guard of the path. */
void note_unset_path(struct linter *linter, struct diagnostic *diagnostic,
                     const struct unset_path *path);

#endif
