/* "Check this file": the one way in for the command, the library and the language server. */
#ifndef PTXKIT_API_CHECK_UNIT_H
#define PTXKIT_API_CHECK_UNIT_H

#include "inline/inline.h"

/* Checks and lints the unit's source, in the language that the options or its path give, and sorts
 * the diagnostics. The listener may be null; it hears nothing of embedded PTX. */
struct asm_counts check_unit(struct unit *unit, const struct check_options *options,
                             struct item_listener *listener);

#endif
