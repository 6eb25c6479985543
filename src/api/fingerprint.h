/* A name for each diagnostic of a file that stays the same when lines move or are laid out anew.
 * Baseline files store it, so a change to how it is made needs a new version of their format. */
#ifndef PTXKIT_API_FINGERPRINT_H
#define PTXKIT_API_FINGERPRINT_H

#include "base/unit.h"

/* The diagnostics must be sorted. Those that have a fingerprint keep it. */
void set_fingerprints(struct unit *unit);

#endif
