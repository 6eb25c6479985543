/* Which registers, labels and local variables of one function are which of the other. */
#ifndef PTXKIT_EMIT_DIFF_CORRESPOND_H
#define PTXKIT_EMIT_DIFF_CORRESPOND_H

#include "base/align.h"
#include "emit/diff/listing.h"

/* Pairs the two sides' names one to one, and gives two lines the same key only if they have the
 * same shape and paired names throughout. So a poor pairing lengthens a diff, and hides nothing.
 * Unordered lines end up sorted by key. */
void assign_keys(struct listing *old, struct listing *new);

struct alignment align_lines(struct job *job, const struct lines *old, const struct lines *new);

#endif
