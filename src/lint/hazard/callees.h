/* The shared memory that a function touches before its first barrier and after its last, kept for
 * the calls that follow its definition. */
#ifndef PTXKIT_LINT_HAZARD_CALLEES_H
#define PTXKIT_LINT_HAZARD_CALLEES_H

#include "lint/hazard/sites.h"

enum { MAX_CALLEE_SITES = 16 };

/* Keeps a site of the function at hand, if a caller can tell where it is. */
void remember_site(struct linter *linter, const struct site *site);

/* What the call's function does, as sites of the caller. Gives their number. */
uint32_t call_sites(struct linter *linter, const struct visit *call,
                    const struct site *sites[MAX_CALLEE_SITES]);

#endif
