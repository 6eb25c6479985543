/* Exchanges between the lanes of a warp. */
#ifndef PTXKIT_RUN_STEPS_WARP_H
#define PTXKIT_RUN_STEPS_WARP_H

#include "run/machine/machine.h"

/* Carries out one meeting, whose lanes may stand at several steps with the same mnemonic. */
void exchange(const struct issue *parts, uint32_t count);

#endif
