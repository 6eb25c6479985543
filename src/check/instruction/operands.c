#include "check/instruction/operands.h"

struct fitting {
    const struct type_checker *checker;
    const struct operand_spec *spec;
    struct misfit *misfit;
};

static bool miss(const struct fitting *fitting, const struct operand *operand,
                 enum misfit_reason reason)
{
    *fitting->misfit = (struct misfit){reason, operand, fitting->spec, NULL};
    return false;
}

static bool require(const struct fitting *fitting, const struct operand *operand, bool holds,
                    enum misfit_reason reason)
{
    return holds || miss(fitting, operand, reason);
}

static const struct binding *binding_of(const struct fitting *fitting,
                                        const struct operand *operand)
{
    return &fitting->checker->bindings[operand->binding];
}

static bool takes_register(const struct operand_spec *spec, enum type type)
{
    return type <= TYPE_f64 && spec->registers >> type & 1;
}

static bool is_source(const struct operand_spec *spec)
{
    return spec->access == ACCESS_READ;
}

static bool counts_as_word(const struct fitting *fitting, enum type type)
{
    enum leniency needed = is_source(fitting->spec) ? LENIENCY_FULL : LENIENCY_STORE;
    return type == TYPE_pred && fitting->checker->leniency >= needed;
}

static bool passes_for_word(const struct fitting *fitting, enum type type)
{
    return counts_as_word(fitting, type) && has_trait(fitting->spec, TRAIT_or_predicate) &&
           fitting->spec->type == TYPE_b32;
}

static bool has_component_selector(const struct fitting *fitting, const struct operand *operand)
{
    const struct atom *selector = atom_at(&fitting->checker->unit->names, operand->selector);
    return selector->length == 2 && strchr("xyzwrgba", selector->text[1]);
}

static bool selector_fits(const struct fitting *fitting, const struct operand *operand)
{
    bool is_vector = binding_of(fitting, operand)->vector;
    if (!operand->selector)
        return require(fitting, operand, !is_vector, MISFIT_KIND);
    bool fits = has_component_selector(fitting, operand)
                    ? is_vector
                    : !is_vector && has_trait(fitting->spec, TRAIT_selector);
    return require(fitting, operand, fits, MISFIT_SELECTOR);
}

static bool prefix_fits(const struct fitting *fitting, const struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    if (operand->flags & OPERAND_NOT && (spec->type != TYPE_pred || !is_source(spec) ||
                                         binding_of(fitting, operand)->type != TYPE_pred))
        return miss(fitting, operand, MISFIT_PREFIX);
    return require(fitting, operand,
                   !(operand->flags & OPERAND_NEGATED) || has_trait(spec, TRAIT_negatable),
                   MISFIT_PREFIX);
}

static bool special_type_fits(const struct operand_spec *spec, const struct binding *binding)
{
    enum type type = binding->type;
    if (type == TYPE_pred)
        return takes_register(spec, type);
    if (binding->symbol->reads_narrow && type_is_integral(spec->type) &&
        type_bits(spec->type) >= 16 && type_bits(spec->type) < type_bits(type))
        return true;
    return takes_register(spec, type_of_class(CLASS_UNSIGNED, type_bits(type)));
}

static bool scalar_name_fits(const struct fitting *fitting, const struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    const struct binding *binding = binding_of(fitting, operand);
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    if (spec->kind == SPEC_IMMEDIATE)
        return miss(fitting, operand, MISFIT_KIND);
    switch (binding->kind) {
    case SYMBOL_REGISTER:
        if (passes_for_word(fitting, binding->type))
            return selector_fits(fitting, operand) &&
                   require(fitting, operand, is_source(spec) || !operand->flags, MISFIT_PREFIX);
        return selector_fits(fitting, operand) &&
               require(fitting, operand, takes_register(spec, binding->type), MISFIT_REGISTER) &&
               prefix_fits(fitting, operand);
    case SYMBOL_SPECIAL:
        return require(fitting, operand, has_trait(spec, TRAIT_special), MISFIT_SPECIAL) &&
               selector_fits(fitting, operand) &&
               require(fitting, operand, special_type_fits(spec, binding), MISFIT_REGISTER) &&
               prefix_fits(fitting, operand);
    case SYMBOL_VARIABLE:
        return require(fitting, operand,
                       has_trait(spec, TRAIT_symbol) && type_is_integral(spec->type),
                       MISFIT_SYMBOL) &&
               require(fitting, operand, !operand->selector, MISFIT_SELECTOR) &&
               prefix_fits(fitting, operand);
    case SYMBOL_FUNCTION:
        /* To ptxas a function's name is a constant of whatever type the instruction has. */
        return require(fitting, operand,
                       is_source(spec) && !operand->flags && !operand->selector &&
                           (has_trait(spec, TRAIT_symbol) || !has_trait(spec, TRAIT_exact)),
                       MISFIT_SYMBOL);
    default:
        return miss(fitting, operand, MISFIT_KIND);
    }
}

/* In "name+4" ptxas looks at the class of the name's type, and mostly not at its width. */
static bool offset_fits(const struct fitting *fitting, const struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    const struct binding *binding = binding_of(fitting, operand);
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    if (!is_source(spec) || spec->kind == SPEC_IMMEDIATE || binding->kind > SYMBOL_LABEL)
        return miss(fitting, operand, MISFIT_KIND);
    if (binding->kind == SYMBOL_VARIABLE)
        return require(fitting, operand, type_is_integral(spec->type), MISFIT_SYMBOL);
    if (binding->kind >= SYMBOL_FUNCTION)
        return require(fitting, operand, !has_trait(spec, TRAIT_exact), MISFIT_SYMBOL);
    enum type_class wanted = type_class(spec->type), held = type_class(binding->type);
    bool same_class =
        wanted == held || (type_is_integer(spec->type) && type_is_integral(binding->type));
    bool untyped =
        (wanted == CLASS_BITS || held == CLASS_BITS || binding->kind == SYMBOL_SPECIAL) &&
        wanted != CLASS_PREDICATE && held != CLASS_PREDICATE;
    return require(fitting, operand, !binding->vector, MISFIT_KIND) &&
           require(fitting, operand,
                   takes_register(spec, binding->type) ||
                       (!has_trait(spec, TRAIT_exact) && (same_class || untyped)),
                   MISFIT_REGISTER);
}

static bool literal_suits(enum type type, enum operand_kind kind)
{
    if (kind == OPERAND_INTEGER)
        return type_is_integral(type) || type == TYPE_pred;
    return type == TYPE_f32 || type == TYPE_f64 ||
           type == (kind == OPERAND_F32 ? TYPE_b32 : TYPE_b64);
}

static bool in_range(const struct operand_spec *spec, int64_t value)
{
    bool listed = !spec->range_count;
    if (has_trait(spec, TRAIT_truncated))
        value = (uint32_t)value;
    for (unsigned i = 0; i < spec->range_count; i++)
        listed |= value >= spec->ranges[i].low && value <= spec->ranges[i].high;
    return listed && (!spec->step || value % spec->step == 0);
}

static bool literal_fits(const struct fitting *fitting, const struct operand *operand,
                         bool check_type)
{
    const struct operand_spec *spec = fitting->spec;
    return require(fitting, operand, spec->kind != SPEC_REGISTER, MISFIT_KIND) &&
           require(fitting, operand, !check_type || literal_suits(spec->type, operand->kind),
                   MISFIT_LITERAL) &&
           require(fitting, operand,
                   operand->kind != OPERAND_INTEGER || in_range(spec, operand->offset),
                   MISFIT_RANGE);
}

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

static bool element_fits(const struct fitting *fitting, struct operand *operand)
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

static bool address_fits(const struct fitting *fitting, struct operand *operand)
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
    enum type untyped = type_of_class(CLASS_BITS, type_bits(merged->type));
    bool is_float = type_of_class(CLASS_FLOAT, type_bits(merged->type)) == spec->type;
    bool acts_untyped = type_is_integer(merged->type) &&
                        (merged->literal || (is_float && !has_trait(spec, TRAIT_exact)));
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

static bool elements_fit(const struct fitting *fitting, struct operand *vector)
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
            if (previous && (keeps_apart(fitting, element, previous) ||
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

static bool length_fits(const struct operand_spec *spec, uint32_t length)
{
    uint32_t needed = spec->count ? spec->count : 1;
    return length == needed ||
           (has_trait(spec, TRAIT_padded) && length > needed && (length == 2 || length == 4));
}

static bool vector_register_fits(const struct fitting *fitting, const struct operand *operand)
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

static bool value_fits(const struct fitting *fitting, struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    bool is_padded = has_trait(spec, TRAIT_padded);
    bool braces_optional = is_padded || (spec->count <= 1 && has_trait(spec, TRAIT_braces));
    if (operand->kind == OPERAND_VECTOR)
        return require(fitting, operand, spec->count || braces_optional, MISFIT_KIND) &&
               require(fitting, operand, length_fits(spec, operand->count), MISFIT_LENGTH) &&
               elements_fit(fitting, operand);
    bool is_whole_vector =
        operand->kind == OPERAND_NAME && binding_of(fitting, operand)->vector && !operand->selector;
    if ((spec->count && !braces_optional) || (is_padded && is_whole_vector))
        return operand->kind == OPERAND_NAME ? vector_register_fits(fitting, operand)
                                             : miss(fitting, operand, MISFIT_KIND);
    switch (operand->kind) {
    case OPERAND_NAME:
        return scalar_name_fits(fitting, operand);
    case OPERAND_OFFSET:
        return offset_fits(fitting, operand);
    case OPERAND_SINK:
        return require(fitting, operand, has_trait(spec, TRAIT_sink), MISFIT_SINK);
    case OPERAND_ELEMENT:
        return require(fitting, operand,
                       has_trait(spec, TRAIT_symbol) && type_is_integral(spec->type),
                       MISFIT_KIND) &&
               element_fits(fitting, operand);
    default:
        return operand_is_literal(operand) ? literal_fits(fitting, operand, true)
                                           : miss(fitting, operand, MISFIT_KIND);
    }
}

static bool handle_fits(const struct fitting *fitting, struct operand *operand)
{
    const struct binding *binding = binding_of(fitting, operand);
    if (binding->kind == SYMBOL_UNKNOWN)
        return miss(fitting, operand, MISFIT_UNKNOWN_NAME);
    if (binding->kind == SYMBOL_REGISTER && !binding->vector) {
        operand->type = TYPE_u64;
        return require(fitting, operand, type_takes_register(TYPE_u64, binding->type, false),
                       MISFIT_KIND);
    }
    return require(fitting, operand,
                   binding->kind == SYMBOL_VARIABLE &&
                       (binding->type == fitting->spec->type ||
                        (binding->space == SPACE_tex && fitting->spec->type == TYPE_texref)),
                   MISFIT_KIND);
}

/* Checks an operand as the other kind of thing that it also is. */
static bool fits_as(const struct fitting *fitting, struct operand *operand, enum operand_kind kind,
                    const struct operand_spec *spec)
{
    struct operand other = *operand;
    other.kind = kind;
    if (operand_fits(fitting->checker, &other, spec, fitting->misfit)) {
        operand->access = other.access;
        operand->type = other.type;
        return true;
    }
    fitting->misfit->operand = operand;
    return false;
}

static bool bare_address_fits(const struct fitting *fitting, struct operand *operand,
                              const struct operand_spec *spec)
{
    const struct binding *binding = binding_of(fitting, operand);
    if (has_trait(spec, TRAIT_loose) && binding->kind == SYMBOL_SPECIAL && spec == fitting->spec)
        return miss(fitting, operand, MISFIT_SPECIAL);
    if (!has_trait(spec, TRAIT_loose) || binding->kind != SYMBOL_REGISTER || binding->vector)
        return fits_as(fitting, operand, OPERAND_ADDRESS, spec);
    operand->access = ACCESS_READ;
    operand->type = binding->type;
    return true;
}

static bool item_fits(const struct fitting *fitting, struct operand *item,
                      const struct operand_spec *spec)
{
    /* An address in a tuple has no brackets of its own. */
    bool is_bare = item->kind == OPERAND_OFFSET ||
                   (item->kind == OPERAND_NAME && !item->selector && !item->flags);
    if (spec->kind == SPEC_ADDRESS && is_bare)
        return bare_address_fits(fitting, item, spec);
    return operand_fits(fitting->checker, item, spec, fitting->misfit);
}

static bool items_fit(const struct fitting *fitting, struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    /* "[a]" parses as an address, but is also a tuple of one. */
    if (operand->kind == OPERAND_ADDRESS && spec->kind == SPEC_TUPLE && spec->count == 1 &&
        operand->name.stem && !operand->offset)
        return fits_as(fitting, operand, OPERAND_NAME, spec->items);
    if (operand->kind != (spec->kind == SPEC_PAIR ? OPERAND_PAIR : OPERAND_TUPLE) ||
        operand->count != spec->count)
        return miss(fitting, operand, MISFIT_KIND);
    for (uint32_t i = 0; i < operand->count; i++)
        if (!item_fits(fitting, &operand->items[i], &spec->items[i]))
            return false;
    return true;
}

bool operand_fits(const struct type_checker *checker, struct operand *operand,
                  const struct operand_spec *spec, struct misfit *misfit)
{
    const struct fitting fitting = {checker, spec, misfit};
    bool is_bare_name = operand->kind == OPERAND_NAME && !operand->flags && !operand->selector;
    operand->access = spec->access;
    operand->type = spec->type;
    switch (spec->kind) {
    case SPEC_ADDRESS:
        if (is_bare_name && has_trait(spec, TRAIT_loose))
            return bare_address_fits(&fitting, operand, spec);
        if (checker->leniency && has_trait(spec, TRAIT_loose) && operand_is_literal(operand) &&
            operand->kind != OPERAND_INTEGER)
            return true;
        return address_fits(&fitting, operand);
    case SPEC_TUPLE:
    case SPEC_PAIR:
        return items_fit(&fitting, operand);
    case SPEC_HANDLE:
        return require(&fitting, operand, is_bare_name, MISFIT_KIND) &&
               handle_fits(&fitting, operand);
    case SPEC_LABEL: {
        enum symbol_kind kind = binding_of(&fitting, operand)->kind;
        return require(&fitting, operand, is_bare_name && kind == SYMBOL_LABEL,
                       is_bare_name && !kind ? MISFIT_UNKNOWN_NAME : MISFIT_KIND);
    }
    case SPEC_ANY:
        return true;
    default:
        return value_fits(&fitting, operand);
    }
}
