/* Where gen is in its input, and how it gives up there. */
#ifndef PTXKIT_GEN_CONTEXT_H
#define PTXKIT_GEN_CONTEXT_H

#include "base/limits.h"
#include "base/unit.h"

struct context {
    struct unit *unit;
    struct span span;
    const char *help; /* for the error that comes next */
    jmp_buf escape;
};

/* Each reports an error at the span and jumps to the escape. `unsupported` takes the name of the
 * construct, and `invalid` a whole message. */
_Noreturn void unsupported(struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void invalid(struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);

static inline const char *atom_text(const struct context *context, uint32_t atom)
{
    return atom_at(&context->unit->names, atom)->text;
}

uint32_t atom_printf(struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);

#define SPELL(context, ...) atom_text(context, atom_printf(context, __VA_ARGS__))

#endif
