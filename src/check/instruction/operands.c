#include "check/instruction/fitting.h"

static bool has_component_selector(const struct fitting *fitting, const struct operand *operand)
{
    const struct atom *selector = atom_at(&fitting->checker->unit->names, operand->selector);
    return selector->length == 2 && strchr("xyzwrgba", selector->text[1]);
}

bool selector_fits(const struct fitting *fitting, const struct operand *operand)
{
    bool is_vector = binding_of(fitting, operand)->vector;
    if (!operand->selector)
        return require(fitting, operand, !is_vector, MISFIT_KIND);
    bool fits = has_component_selector(fitting, operand)
                    ? is_vector
                    : !is_vector && has_trait(fitting->spec, TRAIT_selector);
    return require(fitting, operand, fits, MISFIT_SELECTOR);
}

bool prefix_fits(const struct fitting *fitting, const struct operand *operand)
{
    const struct operand_spec *spec = fitting->spec;
    if (operand->flags & OPERAND_NOT && (spec->type != TYPE_pred || !is_source(spec) ||
                                         binding_of(fitting, operand)->type != TYPE_pred))
        return miss(fitting, operand, MISFIT_PREFIX);
    return require(fitting, operand,
                   !(operand->flags & OPERAND_NEGATED) || has_trait(spec, TRAIT_negatable),
                   MISFIT_PREFIX);
}

bool special_type_fits(const struct operand_spec *spec, const struct binding *binding)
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

bool literal_fits(const struct fitting *fitting, const struct operand *operand, bool check_type)
{
    const struct operand_spec *spec = fitting->spec;
    return require(fitting, operand, spec->kind != SPEC_REGISTER, MISFIT_KIND) &&
           require(fitting, operand, !check_type || literal_suits(spec->type, operand->kind),
                   MISFIT_LITERAL) &&
           require(fitting, operand,
                   operand->kind != OPERAND_INTEGER || in_range(spec, operand->offset),
                   MISFIT_RANGE);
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
