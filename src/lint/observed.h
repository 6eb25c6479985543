/* Whether a value that is read goes on to a guard, an address, a store or a return. Compilers read
 * undefined values on purpose where it does not. */
#ifndef PTXKIT_LINT_OBSERVED_H
#define PTXKIT_LINT_OBSERVED_H

#include "lint/unset_path.h"

bool writes_memory(const struct signature *signature);

bool use_matters(struct linter *linter, const struct step *step, const struct use *use);

/* Like find_unset_path(), but the guards must also let the value go on to be observed. Gives the
 * step where it is (`step` if that is too far to follow), or null. */
const struct step *find_harmful_path(struct linter *linter, const struct step *step,
                                     const struct use *use, struct unset_path *path);

/* Whether compilers leave this operand unwritten on purpose: an argument, half of what prmt or shf
 * picks from, what a shuffle takes from other lanes, the old value of a conditional update. */
bool is_filler(const struct step *step, const struct use *use);

#endif
