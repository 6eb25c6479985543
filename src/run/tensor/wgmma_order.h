/* wgmma's fence, commit and wait, and the registers that are touched in between. */
#ifndef PTXKIT_RUN_TENSOR_WGMMA_ORDER_H
#define PTXKIT_RUN_TENSOR_WGMMA_ORDER_H

#include "run/machine/machine.h"

/* For the sanitizer: one warp's part in the issue's wgmma.mma_async is now in flight. */
void start_wgmma(const struct issue *issue, struct moment moment);

#endif
