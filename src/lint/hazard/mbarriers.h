/* Which mbarrier a visit works on. */
#ifndef PTXKIT_LINT_HAZARD_MBARRIERS_H
#define PTXKIT_LINT_HAZARD_MBARRIERS_H

#include "lint/hazard/hazard.h"

enum { MAX_MBARRIERS = 64 }; /* that are followed in one function */

/* Null if it has none. */
static inline const struct quantity *visit_mbarrier(const struct visit *visit)
{
    return visit->is_gap ? NULL : visit_operand(visit, ROLE_mbarrier);
}

struct place {
    uint32_t base;
    int64_t offset;
};

/* False unless all the visit's threads name one known place in their own block. */
bool mbarrier_place(const struct visit *visit, struct place *place);

/* Whether some thread of the visit can mean that place, in whichever block. */
bool may_use_mbarrier(const struct flow *flow, const struct visit *visit, struct place place);

/* Whether every use of the kernel's mbarriers is in its trace. */
bool sees_all_mbarrier_uses(struct linter *linter);

#endif
