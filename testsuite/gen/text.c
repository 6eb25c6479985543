#include "emit/normalize.h"
#include "testsuite/gen/machine.h"

/* Declares a parameter like the given one, and gives the type that moves it whole. */
static const char *declare_like(const struct declaration *parameter, const char *name,
                                struct buffer *text)
{
    if (parameter->type == TYPE_b8) {
        buffer_printf(text, ".param .align 2 .b8 %s[2];\n", name);
        return ".u16";
    }
    buffer_printf(text, ".param %s %s;\n", type_name(parameter->type), name);
    return parameter->type == TYPE_b64 ? ".u64" : ".u32";
}

/* A kernel in which each thread calls the function on one input. */
static void append_mapper(struct unit *unit, const struct function *function, struct buffer *text)
{
    buffer_puts(text, ".visible .entry map(.param .u64 in, .param .u64 out, .param .u32 n) {\n"
                      ".reg .pred %past; .reg .u32 %i, %block, %size; .reg .u64 %at, %value;\n"
                      "mov.u32 %i, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x;\n"
                      "mad.lo.u32 %i, %block, %size, %i;\n"
                      "ld.param.u32 %size, [n]; setp.ge.u32 %past, %i, %size; @%past ret;\n"
                      "ld.param.u64 %at, [in]; mad.wide.u32 %at, %i, 8, %at;\n"
                      "ld.u64 %value, [%at];\n{\n");
    const char *source = declare_like(function->prototype.parameters, "x", text);
    const char *result = declare_like(function->prototype.results, "y", text);
    buffer_printf(text, "st.param%s [x], %%value; call (y), %s, (x); ld.param%s %%value, [y];\n}\n",
                  source, name_text(&unit->names, function->name), result);
    buffer_puts(text, "ld.param.u64 %at, [out]; mad.wide.u32 %at, %i, 8, %at;\n"
                      "st.u64 [%at], %value; ret;\n}\n");
}

struct buffer module_text(struct unit *unit, const struct module *module)
{
    struct buffer text = {.job = unit->job};
    normalize_module(unit, module, &(struct normalize_options){0}, &text);
    if (!unit->source.length) /* a conversion, which has no IR */
        append_mapper(unit, module->items.items[module->items.count - 1].function, &text);
    return text;
}
