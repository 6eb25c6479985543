/* Diagnostics as text for people. */
#ifndef PTXKIT_API_RENDER_H
#define PTXKIT_API_RENDER_H

#include "base/unit.h"

/* Every shown diagnostic in source order, and a count of those past the cap. */
void render_diagnostics(struct unit *unit, bool color, struct buffer *out);

void render_diagnostic(struct unit *unit, const struct diagnostic *diagnostic, bool color,
                       struct buffer *out);

/* Like source_position, but a byte order mark takes no column. */
struct position shown_position(struct source *source, uint32_t offset);

/* A message made printable, with any very long word in it cut short. */
void append_message(struct buffer *out, const char *message);

const char *severity_name(enum severity severity);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
