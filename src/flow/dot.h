/* Control flow as Graphviz. */
#ifndef PTXKIT_FLOW_DOT_H
#define PTXKIT_FLOW_DOT_H

#include "check/check.h"

/* Checks the unit's source and appends a digraph with one cluster for each function that has a
 * body and no errors, or only for the one of that name if `name` is not null. Gives how many it
 * drew. The caller looks at the unit's diagnostics. */
uint32_t draw_control_flow(struct unit *unit, const struct check_options *options, const char *name,
                           struct buffer *out);

#endif
