/* The handlers, by the files that hold them. Each gives a behaviour with no handler for an action
 * that is not its own. */
#ifndef PTXKIT_RUN_STEPS_BEHAVIOURS_H
#define PTXKIT_RUN_STEPS_BEHAVIOURS_H

#include "run/program/step.h"

/* clang-format off */
#define BEHAVIOUR_LIST(X) \
    X(access) X(atomic) X(space) X(control) X(call) X(stack) X(warp) X(barrier) X(cluster) X(copy) \
    X(remote) X(mbarrier) X(tensor)
/* clang-format on */

#define X(family) struct behaviour family##_behaviour(const struct decoded *decoded);
BEHAVIOUR_LIST(X)
#undef X

struct behaviour behaviour_of(const struct decoded *decoded);

/* Called with the issue of the last threads of a block to exit, if block->tensor is set. */
void tensor_block_ends(const struct issue *issue);

#endif
