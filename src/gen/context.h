/* Where gen is in its input, and how it gives up there. */
#ifndef PTXKIT_GEN_CONTEXT_H
#define PTXKIT_GEN_CONTEXT_H

#include "base/unit.h"

/* Past one of these the input is outside the subset. docs/codegen.md states them. */
enum {
    MAX_INTEGER_BITS = 128,
    MAX_VALUE_PARTS = 256,
    MAX_IR_NESTING = 100,
    MAX_BYVAL_SIZE = 4096,
    MAX_INITIALIZED_SIZE = 1 << 24,
};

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
