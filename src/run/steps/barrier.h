/* The barriers of a block, and that of a cluster. */
#ifndef PTXKIT_RUN_STEPS_BARRIER_H
#define PTXKIT_RUN_STEPS_BARRIER_H

#include "run/machine/machine.h"

/* Called once the issue's lanes are no longer alive, since others may have waited only for them. */
void leave_barriers(const struct issue *issue);
void leave_cluster_barrier(const struct issue *issue);

const char *barrier_wait_text(struct worker *worker, const struct block *block, uint32_t number);

#endif
