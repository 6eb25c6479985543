#include "gen/context.h"

#include <stdio.h>

static _Noreturn void give_up(struct context *context, struct diagnostic *diagnostic)
{
    if (context->help)
        add_help(context->unit, diagnostic, "%s", context->help);
    context->help = NULL;
    longjmp(context->escape, 1);
}

void unsupported(struct context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *construct = arena_vprintf(&context->unit->arena, format, arguments);
    va_end(arguments);
    give_up(context, report(context->unit, RULE_UNSUPPORTED_IR, context->span,
                            "%s is outside the subset of LLVM IR that gen compiles", construct));
}

void invalid(struct context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&context->unit->arena, format, arguments);
    va_end(arguments);
    give_up(context, report(context->unit, RULE_INVALID_IR, context->span, "%s", message));
}

uint32_t atom_printf(struct context *context, const char *format, ...)
{
    char small[80];
    const char *text = small;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length >= sizeof small) {
        va_start(arguments, format);
        text = arena_vprintf(&context->unit->arena, format, arguments);
        va_end(arguments);
    }
    return intern(&context->unit->names, text, length);
}
