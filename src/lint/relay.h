/* The analyses of finished functions on a second thread, while the first reads and checks the next.
 */
#ifndef PTXKIT_LINT_RELAY_H
#define PTXKIT_LINT_RELAY_H

#include "check/check.h"

/* Leaves the unit with the diagnostics of lint_source on one thread. False, with nothing done, if
 * no thread can be started. */
bool lint_by_relay(struct unit *unit, const struct check_options *options);

#endif
