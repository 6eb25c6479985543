/* What string attributes and metadata say about a function, a parameter or the module. */
#include "base/text.h"
#include "gen/lower/lower.h"

#include <stdlib.h>

static const struct {
    const char *name;
    enum directive_kind directive;
    unsigned axes;
} bounds[BOUND_COUNT] = {
    [BOUND_MAXNTID] = {"maxntid", DIRECTIVE_MAXNTID, 3},
    [BOUND_REQNTID] = {"reqntid", DIRECTIVE_REQNTID, 3},
    [BOUND_MINCTASM] = {"minctasm", DIRECTIVE_MINNCTAPERSM, 1},
    [BOUND_MAXNREG] = {"maxnreg", DIRECTIVE_MAXNREG, 1},
};

static uint64_t checked_bound(struct lowering *l, uint64_t number)
{
    if (number > UINT32_MAX)
        invalid(l->context, "a launch bound must be from 0 to %u", UINT32_MAX);
    return number;
}

static void annotate(struct lowering *l, struct global *function, const char *key, uint64_t number)
{
    if (!strcmp(key, "kernel")) {
        function->is_kernel |= number == 1;
        return;
    }
    for (unsigned i = 0; i < BOUND_COUNT; i++) {
        for (unsigned axis = 0; axis < bounds[i].axes; axis++) {
            int letters = bounds[i].axes > 1;
            if (!strcmp(key, SPELL(l->context, "%s%.*s", bounds[i].name, letters, &"xyz"[axis]))) {
                function->bounds[i][axis] = checked_bound(l, number);
                return;
            }
        }
    }
    unsupported(l->context, "the annotation \"%s\"", key);
}

static const struct ir_list *tuple_of(struct lowering *l, const struct ir_value *node)
{
    l->context->span = node->span;
    uint32_t place = node->kind == IR_NODE ? map_get(&l->module->node_index, node->name) : 0;
    if (place)
        node = &l->module->nodes.items[place - 1];
    if (node->kind != IR_TUPLE)
        invalid(l->context, "expected a metadata node of the form !{...}");
    return &node->list;
}

/* !{ptr @function, !"key", i32 number, ...}. A function that was optimized away leaves null. */
static void read_annotation(struct lowering *l, const struct ir_list *tuple)
{
    if (!tuple->count || tuple->items->kind == IR_ZERO)
        return;
    for (uint32_t i = 1; i < tuple->count; i += 2) {
        const struct ir_value *key = &tuple->items[i];
        l->context->span = key->span;
        if (tuple->items->kind != IR_GLOBAL || key->kind != IR_STRING || i + 1 == tuple->count ||
            key[1].kind != IR_NUMBER)
            unsupported(l->context, "an annotation other than a function, a key and a number");
        annotate(l, global_of(l, tuple->items), atom_text(l->context, key->name), key[1].bits[0]);
    }
}

void read_annotations(struct lowering *l)
{
    uint32_t place = map_get(&l->module->node_index, atom_printf(l->context, "nvvm.annotations"));
    if (!place)
        return;
    const struct ir_list *all = tuple_of(l, &l->module->nodes.items[place - 1]);
    for (uint32_t i = 0; i < all->count; i++)
        read_annotation(l, tuple_of(l, &all->items[i]));
}

/* !llvm.module.flags lists nodes of the form !{i32 behaviour, !"key", i32 value}. */
uint64_t module_flag(struct lowering *l, const char *key)
{
    struct span span = l->context->span;
    uint64_t value = 0;
    uint32_t place = map_get(&l->module->node_index, atom_printf(l->context, "llvm.module.flags"));
    const struct ir_list *all = place ? tuple_of(l, &l->module->nodes.items[place - 1]) : NULL;
    for (uint32_t i = 0; all && i < all->count; i++) {
        const struct ir_list *flag = tuple_of(l, &all->items[i]);
        if (flag->count == 3 && flag->items[1].kind == IR_STRING &&
            flag->items[2].kind == IR_NUMBER &&
            !strcmp(atom_text(l->context, flag->items[1].name), key))
            value = flag->items[2].bits[0];
    }
    l->context->span = span;
    return value;
}

/* "nvvm.maxntid"="16,16" */
static bool read_bound(struct lowering *l, struct global *function, const char *key,
                       const char *value)
{
    for (unsigned i = 0; i < BOUND_COUNT; i++) {
        if (strcmp(key, bounds[i].name) != 0)
            continue;
        for (unsigned axis = 0; axis < bounds[i].axes && *value; axis++) {
            char *end;
            function->bounds[i][axis] = checked_bound(l, strtoull(value, &end, 10));
            value = end + (*end == ',');
        }
        return !*value;
    }
    return false;
}

/* LLVM too ignores the keys that it does not know. */
static void read_setting(struct lowering *l, struct global *function,
                         const struct ir_setting *setting)
{
    const char *key = atom_text(l->context, setting->key);
    const char *value = atom_text(l->context, setting->value);
    bool is_understood = true;
    if (!strcmp(key, "unsafe-fp-math") || !strcmp(key, "approx-func-fp-math"))
        function->allows_approximation |= !strcmp(value, "true");
    else if (starts_with(key, "denormal-fp-math"))
        is_understood = !strstr(value, "preserve-sign") && !strstr(value, "positive-zero");
    else if (!strcmp(key, "nvptx-f32ftz"))
        is_understood = strcmp(value, "true") != 0;
    else if (starts_with(key, "instrument-function-") || !strcmp(key, "trap-func-name"))
        is_understood = false; /* LLVM would add calls */
    else if (!strncmp(key, "nvvm.", 5))
        is_understood = read_bound(l, function, key + 5, value);
    if (!is_understood)
        unsupported(l->context, "the attribute \"%s\"=\"%s\"", key, value);
}

static void read_all(struct lowering *l, struct global *function, const struct ir_setting *first)
{
    for (const struct ir_setting *own = first; own; own = own->next) {
        l->context->span = own->span;
        read_setting(l, function, own);
        uint32_t group = own->value ? 0 : map_get(&l->module->group_index, own->key);
        for (const struct ir_setting *shared = group ? l->module->groups.items[group - 1].settings
                                                     : NULL;
             shared; shared = shared->next)
            read_setting(l, function, shared);
    }
}

void read_settings(struct lowering *l, struct global *function)
{
    read_all(l, function, function->ir->attributes.settings);
}

/* They can only refuse the call. Nothing that they permit carries over to the caller. */
void check_call_settings(struct lowering *l, const struct ir_instruction *call)
{
    struct global scratch = {0};
    read_all(l, &scratch, call->attributes.settings);
    l->context->span = call->span;
}

bool is_grid_constant(struct lowering *l, const struct ir_value *parameter)
{
    bool is_marked = false;
    for (const struct ir_setting *at = parameter->attributes->settings; at; at = at->next) {
        const char *key = atom_text(l->context, at->key);
        if (!strcmp(key, "nvvm.grid_constant"))
            is_marked = true;
        else if (!strncmp(key, "nvvm.", 5))
            unsupported(l->context, "the attribute \"%s\"", key);
    }
    if (is_marked && (!l->function->is_kernel || !parameter->attributes->byval))
        invalid(l->context, "only a kernel's byval parameter can be a grid constant");
    return is_marked;
}

struct directive *launch_directives(struct lowering *l, const struct global *kernel)
{
    struct directive *first = NULL;
    for (unsigned i = BOUND_COUNT; kernel->is_kernel && i--;) {
        uint64_t numbers[3];
        uint32_t count = 0;
        for (unsigned axis = 0; axis < bounds[i].axes; axis++) {
            numbers[axis] = kernel->bounds[i][axis] ? kernel->bounds[i][axis] : 1;
            count = kernel->bounds[i][axis] ? axis + 1 : count;
        }
        if (!count)
            continue;
        struct directive *directive = new_directive(l->b, bounds[i].directive, numbers, count);
        directive->next = first;
        first = directive;
    }
    return first;
}
