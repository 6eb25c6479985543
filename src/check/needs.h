/* What a valid module really needs, found by checking it as if it stated less. */
#ifndef PTXKIT_CHECK_NEEDS_H
#define PTXKIT_CHECK_NEEDS_H

#include "check/check.h"

/* Each cause is where the next older choice first fails. It is empty if none is older. */
struct version_need {
    unsigned version;
    struct span cause;
};

struct target_need {
    const struct target *target;
    struct span cause;
};

struct release_need {
    uint32_t taking;
    struct span causes[RELEASE_COUNT]; /* for each of the others */
};

/* What the header states. The version's span is that of its number. */
struct stated {
    unsigned version;
    const struct target *target;
    struct span version_span, target_span;
};

/* Checks the unit. False, after a report, if it has errors. */
bool read_stated(struct unit *unit, struct stated *stated);

/* The releases that take the module under this version, which must serve it. */
struct release_need needed_releases(struct unit *unit, const struct stated *stated,
                                    unsigned version);

/* The oldest version that serves its target, in all of these releases. */
struct version_need needed_version(struct unit *unit, const struct stated *stated, uint32_t taking);

/* The oldest and most general target that has all that it uses. */
struct target_need needed_target(struct unit *unit, const struct stated *stated, uint32_t taking);

#endif
