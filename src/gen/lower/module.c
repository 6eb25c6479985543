/* A whole module of LLVM IR. Each function reports its first error, and any other error is final.
 */
#include "base/text.h"
#include "gen/lower/lower.h"

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

static bool ptx_can_spell(const struct atom *name)
{
    static const char *const reserved[] = {"", "_", "WARP_SZ", "function_name", "inlined_at"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (!strcmp(name->text, reserved[i]))
            return false;
    for (uint32_t i = 0; i < name->length; i++)
        if (!is_word_character(name->text[i]) && !(i && name->text[i] == '$'))
            return false;
    return *name->text < '0' || *name->text > '9';
}

/* "table.1" becomes "$7_table_1", where 7 is its place in the module. */
static struct name name_in_ptx(struct lowering *l, uint32_t atom, uint32_t place)
{
    const struct atom *name = atom_at(&l->context->unit->names, atom);
    if (ptx_can_spell(name))
        return make_name(l->b, name->text);
    char *text = arena_printf(&l->context->unit->arena, "$%u_%s", place, name->text);
    for (char *at = text + 1; *at; at++)
        if (!is_word_character(*at))
            *at = '_';
    return make_name(l->b, text);
}

enum linkage linkage_of(struct lowering *l, const struct global *global)
{
    const struct ir_global *ir = global->ir;
    if (ir->attributes.flags & IR_INTERNAL && ir->is_defined && !global->is_kernel)
        return LINKAGE_NONE;
    if (!ptx_can_spell(atom_at(&l->context->unit->names, ir->name))) {
        l->context->span = ir->span;
        l->context->help = "use letters, digits and '_', or make it internal";
        unsupported(l->context, "the external name '@%s', which PTX cannot spell,",
                    atom_text(l->context, ir->name));
    }
    if (!ir->is_defined)
        return LINKAGE_EXTERN;
    if (ir->attributes.flags & IR_COMMON && !ir->is_function && global->space == SPACE_global)
        return LINKAGE_COMMON;
    return ir->attributes.flags & IR_WEAK       ? LINKAGE_WEAK
           : ir->attributes.flags & IR_INTERNAL ? LINKAGE_NONE
                                                : LINKAGE_VISIBLE;
}

static bool lower_global(struct lowering *l, struct global *global)
{
    if (setjmp(l->context->escape))
        return false;
    /* These two only keep the optimizer from deleting what they list. */
    const char *name = atom_text(l->context, global->ir->name);
    if (global->ir->is_function)
        lower_function(l, global);
    else if (strcmp(name, "llvm.used") != 0 && strcmp(name, "llvm.compiler.used") != 0)
        declare_variable(l, global);
    return true;
}

static bool read_module(struct lowering *l)
{
    if (setjmp(l->context->escape))
        return false;
    l->module = read_llvm(l->context);
    l->globals = ARENA_ARRAY(&l->context->unit->arena, struct global, l->module->globals.count);
    for (uint32_t i = 0; i < l->module->globals.count; i++) {
        const struct ir_global *ir = &l->module->globals.items[i];
        l->globals[i] = (struct global){
            .ir = ir,
            .name = name_in_ptx(l, ir->name, i),
            .space = ir->attributes.space ? ir->attributes.space : SPACE_global,
            .is_kernel = ir->attributes.flags & IR_KERNEL,
        };
    }
    read_annotations(l);
    return true;
}

const struct module *gen_from_llvm(struct unit *unit, const struct target *arch)
{
    struct context context = {.unit = unit};
    struct map empty = {.job = unit->job};
    struct lowering l = {.context = &context,
                         .b = new_builder(&context, arch),
                         .slot_index = empty,
                         .incoming = empty,
                         .phi_blocks = empty};
    if (!read_module(&l))
        return NULL;
    for (uint32_t i = 0; i < l.module->globals.count; i++)
        if (!l.globals[i].ir->is_function && !lower_global(&l, &l.globals[i]))
            return NULL;
    for (uint32_t i = 0; i < l.module->globals.count; i++)
        if (l.globals[i].ir->is_function && l.globals[i].ir->is_defined)
            lower_global(&l, &l.globals[i]);
    return finish_module(l.b);
}
