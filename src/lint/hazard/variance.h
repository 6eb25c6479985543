/* Which values and branches can differ between threads. What the caller passes is taken to be the
 * same in all of them. */
#ifndef PTXKIT_LINT_HAZARD_VARIANCE_H
#define PTXKIT_LINT_HAZARD_VARIANCE_H

#include "lint/hazard/steps.h"

enum __attribute__((packed)) variance {
    VARIES_NOT,
    VARIES_BY_WARP,
    VARIES_AS_INDEX, /* by lane, but as %tid.x does: only the low 5 bits differ in a warp */
    VARIES_BY_LANE,
};

/* A guard or a jump table that decides whether a step runs. */
struct divergence {
    const struct step *split;  /* null if there is none */
    const struct step *source; /* where the difference between threads comes from */
    uint32_t detour;           /* as in struct arrivals */
    bool only_stops;           /* the threads that it keeps away just end */
};

/* One that varies at least that much, and for preference not one that only stops threads. */
struct divergence step_divergence(struct linter *linter, const struct step *step,
                                  enum variance least);

/* Where the step's guard gets its variance, or null if it has none. */
const struct step *guard_source(struct linter *linter, const struct step *step);

#endif
