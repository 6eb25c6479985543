/* The one message for anything that needs a newer version, another target or another release. */
#ifndef PTXKIT_CHECK_GATE_H
#define PTXKIT_CHECK_GATE_H

#include "base/unit.h"
#include "isa/target.h"

/* False, after a report, if the platform lacks the feature. */
bool check_gate(struct unit *unit, const struct platform *platform, struct gate gate,
                struct span span, const char *feature);

#endif
