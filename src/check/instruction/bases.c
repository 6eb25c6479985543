#include "check/instruction/bases.h"

/* Most instructions extend a narrow address; those that ptxas expands into several do not. */
static unsigned narrowest_base(const struct type_checker *checker, const struct operand_spec *spec)
{
    if (has_trait(spec, TRAIT_pointer_wide))
        return checker->wide_addresses ? 64 : 32;
    return spec->base_bits;
}

static bool check_base(struct type_checker *checker, const struct signature *signature,
                       const struct operand *address, const struct operand_spec *spec)
{
    struct unit *unit = checker->unit;
    const struct binding *base = &checker->bindings[address->binding];
    unsigned bits = narrowest_base(checker, spec);
    bool is_narrow = type_bits(base->type) < bits;
    if (base->kind != SYMBOL_REGISTER ||
        (!is_narrow && (!has_trait(spec, TRAIT_only_b32) || base->type == TYPE_b32)))
        return true;

    const char *name = name_text(&unit->names, address->name);
    struct diagnostic *diagnostic;
    if (is_narrow) {
        diagnostic = report(unit, RULE_REGISTER_WIDTH, address->span,
                            "'%s' is %u bits wide, but an address of %s needs at least %u", name,
                            type_bits(base->type), signature->name, bits);
    } else {
        diagnostic = report(unit, RULE_BAD_ADDRESS, address->span,
                            "'%s' is %s, but %s needs its address in a .b32 register", name,
                            type_name(base->type), signature->name);
        add_help(unit, diagnostic, "declare it .b32; not even .u32 will do here");
    }
    add_note(unit, diagnostic, base->symbol->span, "'%s' is declared %s here", name,
             type_name(base->type));
    return false;
}

bool check_bases(struct type_checker *checker, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (signature->operands[i].kind == SPEC_ADDRESS &&
            !check_base(checker, signature, &instruction->operands[i], &signature->operands[i]))
            return false;
    return true;
}
