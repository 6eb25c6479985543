/* fmt: one layout, with every token and comment kept in order. */
#ifndef PTXKIT_EMIT_FORMAT_FORMAT_H
#define PTXKIT_EMIT_FORMAT_FORMAT_H

#include "base/unit.h"

/* False, after a report, on a syntax error. */
bool format_source(struct unit *unit, struct buffer *out);

/* Whether `text` scans to the same tokens and comments as the unit's source. */
bool same_tokens(struct unit *unit, const char *text, size_t length);

#endif
