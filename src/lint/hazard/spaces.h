/* Whether an address is in the state space that its user expects. */
#ifndef PTXKIT_LINT_HAZARD_SPACES_H
#define PTXKIT_LINT_HAZARD_SPACES_H

#include "lint/hazard/sites.h"

/* Both give false if they found a fault. */
bool check_access_space(struct linter *linter, const struct site *site);
bool check_conversion(struct linter *linter, const struct visit *visit);

/* Keeps the addresses that a direct call passes, for lint_passed_addresses(). */
void remember_arguments(struct linter *linter, const struct visit *call);

#endif
