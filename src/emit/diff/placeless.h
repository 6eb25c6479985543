/* Instructions whose place in a kernel means nothing. Compilers move these freely. */
#ifndef PTXKIT_EMIT_DIFF_PLACELESS_H
#define PTXKIT_EMIT_DIFF_PLACELESS_H

#include "flow/flow.h"

/* By binding: whether the register is set once, before all its uses, to a parameter of the kernel
 * or to the cvta of one. Null if there can be none. It lasts until the flow is used again. */
const bool *find_placeless_registers(struct flow *flow, const struct function *function);

#endif
