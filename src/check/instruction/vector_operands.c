/* Whether a vector fits: one in braces, or a vector register. */
#include "check/instruction/fitting.h"

/* The type that an element lends to its vector; TYPE_NONE after a miss. */
static enum type element_type(const struct fitting *fitting, const struct operand *element)
{
    const struct binding *binding = binding_of(fitting, element);
    bool fits = element->kind == OPERAND_NAME && fitting->spec->kind != SPEC_IMMEDIATE;
    if (fits && binding->kind == SYMBOL_UNKNOWN)
        fits = miss(fitting, element, MISFIT_UNKNOWN_NAME);
    else
        fits = require(fitting, element, fits && binding->kind <= SYMBOL_SPECIAL && binding->type,
                       MISFIT_KIND) &&
               selector_fits(fitting, element) && prefix_fits(fitting, element);
    if (!fits)
        return TYPE_NONE;
    if (binding->kind == SYMBOL_SPECIAL && binding->type != TYPE_pred)
        return type_of_class(CLASS_BITS, type_bits(binding->type));
    return binding->type;
}

/* ptxas gives a vector one type, and that is what must fit. Elements of different types make it
 * .bN, except that some cannot be neighbours. */
struct merged_elements {
    enum type type;
    const struct operand *typed, *literal;
    bool has_any_width; /* ptxas compares widths with the first element's, and a literal has none */
};

static bool mixes_badly(const struct fitting *fitting, const struct operand *element,
                        const struct operand *other)
{
    miss(fitting, element, MISFIT_MIXED_ELEMENTS);
    fitting->misfit->other = other;
    return false;
}

static enum type_class element_class(const struct fitting *fitting, const struct operand *element)
{
    if (operand_is_literal(element))
        return element->kind == OPERAND_INTEGER ? CLASS_SIGNED : CLASS_FLOAT;
    const struct binding *binding = binding_of(fitting, element);
    if (binding->kind == SYMBOL_SPECIAL && binding->type != TYPE_pred)
        return CLASS_BITS;
    return type_is_integer(binding->type) ? CLASS_SIGNED : type_class(binding->type);
}

/* Classes mix only with bits. .f16x2 goes only with itself and .b32, and a special register with
 * no literal. */
static bool keeps_apart(const struct fitting *fitting, const struct operand *a,
                        const struct operand *b)
{
    enum type_class own = element_class(fitting, a), other = element_class(fitting, b);
    if (own != other && own != CLASS_BITS && other != CLASS_BITS)
        return true;
    if (a->kind != OPERAND_NAME)
        return false;
    const struct binding *binding = binding_of(fitting, a);
    if (operand_is_literal(b))
        return binding->type == TYPE_f16x2 || binding->kind == SYMBOL_SPECIAL;
    return binding->type == TYPE_f16x2 && binding_of(fitting, b)->type == TYPE_f32;
}

static bool are_alike(const struct fitting *fitting, const struct operand *a,
                      const struct operand *b)
{
    return a->kind == OPERAND_NAME && b->kind == OPERAND_NAME &&
           binding_of(fitting, a)->symbol == binding_of(fitting, b)->symbol;
}

static unsigned element_bits(const struct fitting *fitting, enum type type)
{
    return counts_as_word(fitting, type) ? 32 : type_bits(type);
}

static bool merge_element(const struct fitting *fitting, const struct operand *element,
                          struct merged_elements *merged)
{
    if (operand_is_literal(element)) {
        merged->has_any_width |= !merged->typed && fitting->checker->leniency;
        merged->literal = merged->literal ? merged->literal : element;
        return literal_fits(fitting, element, false);
    }
    enum type type = element_type(fitting, element);
    if (!type)
        return false;
    unsigned bits = element_bits(fitting, type);
    if (!merged->typed) {
        merged->typed = element;
        merged->type = type;
    } else if (bits != element_bits(fitting, merged->type) && !merged->has_any_width) {
        return mixes_badly(fitting, element, merged->typed);
    } else if (type != merged->type) {
        merged->type = type_of_class(CLASS_BITS, bits);
    }
    return true;
}

static bool merged_type_fits(const struct operand_spec *spec, const struct merged_elements *merged)
{
    if (!type_is_integer(merged->type))
        return takes_register(spec, merged->type);
    enum type untyped = type_of_class(CLASS_BITS, type_bits(merged->type));
    bool is_float = type_of_class(CLASS_FLOAT, type_bits(merged->type)) == spec->type;
    bool acts_untyped = merged->literal || (is_float && !has_trait(spec, TRAIT_exact));
    return takes_register(spec, acts_untyped ? untyped : merged->type);
}

static bool layer_index_fits(const struct fitting *fitting, struct operand *element)
{
    static const struct operand_spec index = {.access = ACCESS_READ,
                                              .type = TYPE_u32,
                                              .traits = 1U << TRAIT_special,
                                              .registers =
                                                  1U << TYPE_b32 | 1U << TYPE_u32 | 1U << TYPE_s32};
    return operand_fits(fitting->checker, element, &index, fitting->misfit);
}

bool elements_fit(const struct fitting *fitting, struct operand *vector)
{
    const struct operand_spec *spec = fitting->spec;
    struct merged_elements merged = {0};
    const struct operand *previous = NULL;
    struct operand *element = vector->items;
    if (has_trait(spec, TRAIT_indexed) && vector->count > 1 &&
        !layer_index_fits(fitting, element++))
        return false;
    for (; element < vector->items + vector->count; element++) {
        element->access = spec->access;
        element->type = spec->type;
        if (element->kind != OPERAND_SINK) {
            if (!merge_element(fitting, element, &merged))
                return false;
            if (previous && !are_alike(fitting, element, previous) &&
                (keeps_apart(fitting, element, previous) ||
                 keeps_apart(fitting, previous, element)))
                return mixes_badly(fitting, element, previous);
            previous = element;
        } else if (!has_trait(spec, TRAIT_sink)) {
            return miss(fitting, element, MISFIT_SINK);
        }
    }
    if (has_trait(spec, TRAIT_indexed) && vector->count > 1 && type_bits(merged.type) == 32)
        merged.type = TYPE_b32; /* the integer index mixes with the rest */
    if (has_trait(spec, TRAIT_exact) && type_bits(merged.type) != 64)
        merged.has_any_width = false;
    if (merged.typed && !merged.has_any_width)
        return require(fitting, merged.typed,
                       merged_type_fits(spec, &merged) || passes_for_word(fitting, merged.type),
                       MISFIT_REGISTER);
    if (merged.literal)
        return literal_fits(fitting, merged.literal, true);
    return miss(fitting, vector, MISFIT_SINK);
}

bool length_fits(const struct operand_spec *spec, uint32_t length)
{
    uint32_t needed = spec->count ? spec->count : 1;
    return length == needed ||
           (has_trait(spec, TRAIT_padded) && length > needed && (length == 2 || length == 4));
}

bool vector_register_fits(const struct fitting *fitting, const struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    const struct binding *binding = binding_of(fitting, operand);
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    if (binding->kind > SYMBOL_SPECIAL || !binding->vector || operand->selector || operand->flags ||
        spec->kind == SPEC_IMMEDIATE)
        return miss(fitting, operand, MISFIT_KIND);
    bool is_special = binding->kind == SYMBOL_SPECIAL;
    return require(fitting, operand, !is_special || has_trait(spec, TRAIT_special),
                   MISFIT_SPECIAL) &&
           require(fitting, operand, length_fits(spec, binding->vector), MISFIT_LENGTH) &&
           require(fitting, operand,
                   is_special ? special_type_fits(spec, binding)
                              : takes_register(spec, binding->type),
                   MISFIT_REGISTER);
}
