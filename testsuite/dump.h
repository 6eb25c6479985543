/* A parse as text, to compare the scanner's plain statements with the grammar's. */
#ifndef PTXKIT_TESTSUITE_DUMP_H
#define PTXKIT_TESTSUITE_DUMP_H

#include "base/unit.h"

/* Each instruction, label, .loc and initializer. With the spans come the diagnostics too. */
struct buffer dump_parse(struct unit *unit, bool grammar_only, bool with_spans);

#endif
