/* From a mnemonic to its signatures. */
#ifndef PTXKIT_ISA_RESOLVE_H
#define PTXKIT_ISA_RESOLVE_H

#include "base/arena.h"
#include "isa/match.h"

/* Every way to give operands to the mnemonic, in the table's order; null if it is illegal. Those
 * that the platform's version, target or dialect lacks are included, and not `available`. */
const struct signature *resolve_mnemonic(struct arena *arena, const struct mnemonic *mnemonic,
                                         const struct platform *platform);

enum space space_of_modifier(enum modifier modifier);

#endif
