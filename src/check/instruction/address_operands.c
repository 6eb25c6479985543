/* Whether an address, or an element of an array, fits. */
#include "check/instruction/fitting.h"

/* The register, or the variable, that an address or an index is counted from. */
static bool base_fits(const struct fitting *fitting, struct operand *operand)
{
    const struct binding *binding = binding_of(fitting, operand);
    operand->access = ACCESS_READ;
    operand->type = binding->type;
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    bool is_number = binding->kind <= SYMBOL_SPECIAL && !binding->vector &&
                     type_is_integral(binding->type) && type_bits(binding->type) <= 64;
    if (fitting->checker->leniency && has_trait(fitting->spec, TRAIT_any_space))
        is_number |= binding->kind == SYMBOL_REGISTER && type_bits(binding->type) <= 64;
    return require(fitting, operand, is_number || binding->kind == SYMBOL_VARIABLE, MISFIT_BASE);
}

bool element_fits(const struct fitting *fitting, struct operand *operand)
{
    struct operand *array = &operand->items[0], *index = &operand->items[1];
    const struct binding *binding = binding_of(fitting, array);
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, array, MISFIT_UNKNOWN_NAME);
    if (binding->kind != SYMBOL_VARIABLE || !binding->symbol->variable ||
        !binding->symbol->variable->dimension_count)
        return miss(fitting, operand, MISFIT_BASE);
    array->access = ACCESS_READ;
    return !operand_has_name(index) || base_fits(fitting, index);
}

static bool space_fits(const struct fitting *fitting, const struct operand *named)
{
    const struct operand_spec *spec = fitting->spec;
    const struct binding *binding = binding_of(fitting, named);
    if (binding->kind != SYMBOL_VARIABLE || has_trait(spec, TRAIT_any_space))
        return true;
    bool generic_reaches = binding->space == SPACE_global || binding->space == SPACE_shared ||
                           binding->space == SPACE_local;
    return require(fitting, named, spec->space ? binding->space == spec->space : generic_reaches,
                   MISFIT_SPACE);
}

/* Tensor memory has no variables: its addresses are registers of the spec's type. */
static bool typed_base_fits(const struct fitting *fitting, struct operand *operand)
{
    const struct binding *binding = binding_of(fitting, operand);
    operand->access = ACCESS_READ;
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    return require(fitting, operand, binding->kind == SYMBOL_REGISTER && !binding->vector,
                   MISFIT_BASE) &&
           require(fitting, operand, takes_register(fitting->spec, binding->type), MISFIT_REGISTER);
}

bool address_fits(const struct fitting *fitting, struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    if (operand->flags & OPERAND_UNIFIED && !has_trait(spec, TRAIT_unified))
        return miss(fitting, operand, MISFIT_UNIFIED);
    if (operand->kind == OPERAND_ELEMENT && !spec->type)
        return element_fits(fitting, operand) && space_fits(fitting, &operand->items[0]);
    if (operand->kind != OPERAND_ADDRESS)
        return miss(fitting, operand, MISFIT_KIND);
    if (!operand->name.stem)
        return require(fitting, operand,
                       spec->space == SPACE_local || has_trait(spec, TRAIT_absolute),
                       MISFIT_ABSOLUTE);
    if (spec->type)
        return typed_base_fits(fitting, operand);
    return base_fits(fitting, operand) && space_fits(fitting, operand);
}
