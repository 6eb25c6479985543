/* The "// flags: ..." comments of test inputs and of the rules' examples. */
#ifndef PTXKIT_TESTSUITE_FLAGS_H
#define PTXKIT_TESTSUITE_FLAGS_H

#include "api/settings.h"

/* False, with the settings' complaint, if a flag in the unit's source is wrong. */
bool apply_flag_comments(struct unit *unit, struct settings *settings);

#endif
