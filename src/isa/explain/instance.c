/* An example of an instruction, made from its signature. */
#include "isa/explain/parts.h"

struct instance {
    const struct signature *signature;
    struct buffer operands;
    unsigned used[TYPE_f64 + 1]; /* registers of each type */
};

static const char *const stems[TYPE_f64 + 1] = {
    [TYPE_pred] = "%p", [TYPE_b8] = "%rb",   [TYPE_b16] = "%rs", [TYPE_b32] = "%r",
    [TYPE_b64] = "%rd", [TYPE_b128] = "%rq", [TYPE_f32] = "%f",  [TYPE_f64] = "%fd",
};

static void write_register(struct instance *instance, enum type type)
{
    buffer_printf(&instance->operands, "%s%u", stems[type], instance->used[type]++);
}

static void write_immediate(struct instance *instance, const struct operand_spec *spec)
{
    const struct value_range *range = spec->range_count ? &spec->ranges[0] : NULL;
    int64_t value = range ? range->low : spec->step;
    if (range && (spec->role == ROLE_size || value < 0))
        value = spec->ranges[spec->range_count - 1].low;
    buffer_printf(&instance->operands, type_class(spec->type) == CLASS_FLOAT ? "%lld.0" : "%lld",
                  (long long)value);
}

static void write_value(struct instance *instance, const struct operand_spec *spec)
{
    struct buffer *out = &instance->operands;
    const struct signature *signature = instance->signature;
    bool is_remote_state = spec->role == ROLE_state && spec->access == ACCESS_WRITE &&
                           has_modifier(signature, MOD_shared_cluster);
    buffer_puts(out, spec->count ? "{" : "");
    for (unsigned i = 0; !i || i < spec->count; i++) {
        buffer_puts(out, i ? ", " : "");
        if (spec->kind == SPEC_IMMEDIATE)
            write_immediate(instance, spec);
        else if (spec->role == ROLE_mask || is_remote_state)
            buffer_puts(out, is_remote_state ? "_" : "0xffffffff");
        else
            write_register(instance, !i && spec->count > 1 && has_trait(spec, TRAIT_indexed)
                                         ? TYPE_b32
                                         : holder_of(spec));
    }
    buffer_puts(out, spec->count ? "}" : "");
}

static void write_operands(struct instance *instance, const struct operand_spec *specs,
                           unsigned count, const char *separator, bool is_in_tuple)
{
    struct buffer *out = &instance->operands;
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        bool has_brackets =
            spec->kind == SPEC_TUPLE || (spec->kind == SPEC_ADDRESS && !is_in_tuple);
        bool is_offset =
            spec->type || (spec->space == SPACE_shared && !has_trait(spec, TRAIT_pointer_wide));
        buffer_printf(out, "%s%s", spec > specs ? separator : "", has_brackets ? "[" : "");
        if (spec->kind == SPEC_PAIR || spec->kind == SPEC_TUPLE)
            write_operands(instance, spec->items, spec->count, has_brackets ? ", " : "|",
                           has_brackets);
        else if (spec->kind == SPEC_ADDRESS || spec->kind == SPEC_HANDLE)
            write_register(instance, spec->kind == SPEC_ADDRESS && is_offset ? TYPE_b32 : TYPE_b64);
        else if (spec->kind >= SPEC_LABEL)
            buffer_puts(out, spec->role == ROLE_callee    ? "helper"
                             : spec->role == ROLE_targets ? "cases"
                                                          : "done");
        else
            write_value(instance, spec);
        buffer_puts(out, has_brackets ? "]" : "");
    }
}

void put_instance(struct arena *arena, const struct signature *signature, struct buffer *out)
{
    struct instance instance = {.signature = signature, .operands = {.job = arena->job}};
    write_operands(&instance, signature->operands, signature->operand_count, ", ", false);
    for (enum type type = TYPE_pred; type <= TYPE_f64; type++)
        if (instance.used[type])
            buffer_printf(out, "    .reg %s %s<%u>;\n", type_name(type), stems[type],
                          instance.used[type]);
    if (signature->action == ACTION_call)
        buffer_puts(out, "    .extern .func helper();\n");
    if (signature->action == ACTION_branch_indexed)
        buffer_puts(out, "    cases: .branchtargets done, done;\n");
    buffer_puts(out, "    ");
    if (signature->operand_count)
        put_mnemonic(signature->mnemonic,
                     arena_printf(arena, "%s;", buffer_string(&instance.operands)), 8, out);
    else
        put_mnemonic(arena_printf(arena, "%s;", signature->mnemonic), "", 8, out);
    if (has_effect(signature, EFFECT_branch))
        buffer_puts(out, "    done:\n");
}
