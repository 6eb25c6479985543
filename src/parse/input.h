/* Files that are not PTX text at all. */
#ifndef PTXKIT_PARSE_INPUT_H
#define PTXKIT_PARSE_INPUT_H

#include "base/unit.h"

/* False after one report that says what the file is instead. */
bool input_is_text(struct unit *unit);

#endif
