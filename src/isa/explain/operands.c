/* What an operand is called, and what it must be. */
#include "isa/explain/parts.h"

static void write_names(const struct operand_spec *specs, unsigned count, const char *separator,
                        bool is_in_tuple, struct buffer *out)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        bool is_group = spec->kind == SPEC_PAIR || spec->kind == SPEC_TUPLE;
        bool has_brackets =
            spec->kind == SPEC_TUPLE || (spec->kind == SPEC_ADDRESS && !is_in_tuple);
        bool is_list = spec->role == ROLE_results || spec->role == ROLE_arguments;
        const char *marks = has_brackets               ? "[]"
                            : is_list                  ? "()"
                            : !is_group && spec->count ? "{}"
                                                       : "";
        buffer_printf(out, "%s%.1s", spec > specs ? separator : "", marks);
        if (is_group)
            write_names(spec->items, spec->count, spec->kind == SPEC_PAIR ? "|" : ", ",
                        has_brackets, out);
        else
            buffer_puts(out, role_name(spec->role));
        buffer_puts(out, *marks ? marks + 1 : "");
    }
}

const char *operand_names(struct arena *arena, const struct signature *signature)
{
    struct buffer text = {.job = arena->job};
    write_names(signature->operands, signature->operand_count, ", ", false, &text);
    return buffer_string(&text);
}

enum type holder_of(const struct operand_spec *spec)
{
    enum type type = spec->type;
    if (type == TYPE_pred || type == TYPE_f32 || type == TYPE_f64)
        return type;
    return type_of_class(CLASS_BITS, type_bits(type) < 8 ? 8 : type_bits(type));
}

static void write_values(const struct operand_spec *spec, struct buffer *out)
{
    for (unsigned i = 0; i < spec->range_count; i++) {
        struct value_range range = spec->ranges[i];
        buffer_printf(out, "%s%lld",
                      !i                           ? " ("
                      : i + 1U < spec->range_count ? ", "
                                                   : " or ",
                      (long long)range.low);
        if (range.high != range.low)
            buffer_printf(out, " to %lld", (long long)range.high);
    }
    if (spec->step)
        buffer_printf(out, "%sa multiple of %u", spec->range_count ? ", " : " (", spec->step);
    buffer_puts(out, spec->range_count || spec->step ? ")" : "");
}

static void write_registers(const struct operand_spec *spec, struct buffer *out)
{
    bool is_packed = type_class(spec->type) == CLASS_PACKED || spec->type == TYPE_f16x2;
    const char *type = type_name(is_packed ? holder_of(spec) : spec->type);
    const char *noun = spec->kind == SPEC_IMMEDIATE ? "immediate" : "register";
    if (spec->count)
        buffer_printf(out, "%u %s %s%s in braces", spec->count, type, noun,
                      spec->count > 1 ? "s" : "");
    else
        buffer_printf(out, "a %s %s", type, noun);
    if (is_packed)
        buffer_printf(out, spec->count > 1 ? ", each holding a %s" : " holding a %s",
                      type_name(spec->type));
}

static void write_value(const struct operand_spec *spec, struct buffer *out)
{
    bool has_literals = type_is_integral(spec->type) || spec->type == TYPE_f32 ||
                        spec->type == TYPE_f64 || spec->range_count;
    write_registers(spec, out);
    if (spec->kind == SPEC_VALUE && !spec->count && has_literals)
        buffer_puts(out, " or immediate");
    write_values(spec, out);
    if (has_trait(spec, TRAIT_wider) && type_bits(spec->type) < 64)
        buffer_puts(out, spec->count ? "; they may be wider" : "; the register may be wider");
    if (has_trait(spec, TRAIT_special))
        buffer_puts(out, "; or a special register");
    if (has_trait(spec, TRAIT_symbol) && type_is_integral(spec->type))
        buffer_puts(out, "; or a variable, for its address");
    if (has_trait(spec, TRAIT_sink) && spec->access & ACCESS_WRITE)
        buffer_puts(out, "; _ drops a value");
    if (spec->role == ROLE_mask)
        buffer_puts(out, ", with a bit for each lane that takes part");
}

static void write_address(const struct operand_spec *spec, struct buffer *out)
{
    if (spec->type)
        buffer_printf(out, "an address in tensor memory, in a %s register", type_name(spec->type));
    else if (has_trait(spec, TRAIT_any_space))
        buffer_puts(out, "an address");
    else
        buffer_printf(out, "a %s%s address", space_name(spec->space),
                      spec->is_cluster_wide ? "::cluster" : "");
    if (spec->size)
        buffer_printf(out, " of %u byte%s", spec->size, spec->size > 1 ? "s" : "");
    if (spec->align > 1)
        buffer_printf(out, ", aligned to %u", spec->align);
}

static const char *free_form(enum role role)
{
    switch (role) {
    case ROLE_targets:
        return "the label of a .branchtargets list";
    case ROLE_callee:
        return "a function, or a register with its address";
    case ROLE_prototype:
        return "for a call through a register, the label of a .callprototype or of .calltargets";
    default:
        return "registers or .param variables, in parentheses";
    }
}

/* The table has the operand as ptxas checks it, which in two places is looser than it is meant. */
static struct operand_spec as_meant(const struct signature *signature, struct operand_spec spec)
{
    static const struct value_range sixteen = {16, 16};
    if (spec.role == ROLE_size && has_modifier(signature, MOD_cg)) {
        spec.ranges = &sixteen;
        spec.range_count = 1;
    }
    if (spec.type == TYPE_f16x2 && !has_modifier(signature, MOD_f16) &&
        !has_modifier(signature, MOD_f16x2))
        spec.type = TYPE_b32;
    return spec;
}

const char *operand_in_words(struct arena *arena, const struct signature *signature,
                             const struct operand_spec *checked)
{
    const struct operand_spec meant = as_meant(signature, *checked), *spec = &meant;
    struct buffer text = {.job = arena->job};
    if (spec->kind == SPEC_ADDRESS)
        write_address(spec, &text);
    else if (spec->kind == SPEC_HANDLE)
        buffer_printf(&text, "a %s variable, or its handle in a .u64 register",
                      type_name(spec->type));
    else if (spec->kind == SPEC_LABEL)
        buffer_puts(&text, "a label of this function");
    else if (spec->kind == SPEC_ANY)
        buffer_puts(&text, free_form(spec->role));
    else
        write_value(spec, &text);
    return buffer_string(&text);
}
