/* A fix is made where its error is found, and cannot see what else is wrong with the file. */
#ifndef PTXKIT_API_DOUBT_H
#define PTXKIT_API_DOUBT_H

#include "base/unit.h"

/* Turns into guesses the certain fixes that the rest of the file casts doubt on. `has_asm` says
 * that the file is in a host language, and that asm statements were read in it. */
void doubt_fixes(struct unit *unit, bool has_asm);

#endif
