/* Which types can be declared, and in which state spaces. Each check reports one fault at most. */
#include "check/module/module.h"

enum { MAX_VECTOR_BITS = 128, MAX_PARAMETER_ALIGNMENT = 128, LAST_BANK = 10 };

static bool reject(struct checker *checker, enum rule rule, struct span span, const char *message,
                   const char *help)
{
    struct diagnostic *diagnostic = report(checker->unit, rule, span, "%s", message);
    if (help)
        add_help(checker->unit, diagnostic, "%s", help);
    return false;
}

static bool reject_space(struct checker *checker, const struct declaration *declaration,
                         const char *message, const char *help)
{
    return reject(checker, RULE_STATE_SPACE, declaration->span, message, help);
}

static bool reject_type(struct checker *checker, const struct declaration *declaration,
                        const char *message, const char *help)
{
    return reject(checker, RULE_VARIABLE_TYPE, declaration->type_span, message, help);
}

bool check_alignment(struct checker *checker, uint64_t align, struct span span)
{
    if (align && !(align & (align - 1)))
        return true;
    report(checker->unit, RULE_BAD_ALIGNMENT, span, ".align %llu is not a power of two",
           (unsigned long long)align);
    return false;
}

static bool check_dimensions(struct checker *checker, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next) {
        if (declaration->type == TYPE_pred && (declaration->vector || variable->dimension_count))
            return reject_type(checker, declaration,
                               "a predicate cannot be part of a vector or an array",
                               "declare several, as in .reg .pred %p<4>");
        for (uint32_t i = 1; i < variable->dimension_count; i++)
            if (!variable->dimensions[i])
                return reject(checker, RULE_ARRAY_SIZE, variable->span,
                              "only the first dimension of an array can be 0 or left out", NULL);
    }
    return true;
}

/* What holds even for the parameters of a mere prototype. */
bool check_shape(struct checker *checker, const struct declaration *declaration)
{
    if (declaration->has_align && !check_alignment(checker, declaration->align, declaration->span))
        return false;
    if (declaration->vector && type_class(declaration->type) == CLASS_OPAQUE)
        return reject_type(checker, declaration, "a texture, sampler or surface cannot be a vector",
                           NULL);
    unsigned bits = declaration->vector * type_bits(declaration->type);
    if (bits > MAX_VECTOR_BITS) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_VARIABLE_TYPE, declaration->type_span,
                   ".v%u %s has %u bits, but a vector has at most %d", declaration->vector,
                   type_name(declaration->type), bits, MAX_VECTOR_BITS);
        add_help(checker->unit, diagnostic, "declare %s",
                 declaration->space == SPACE_reg ? "the elements, and list them in braces"
                                                 : "an aligned array");
        return false;
    }
    return check_dimensions(checker, declaration);
}

static bool reject_instruction_type(struct checker *checker, const struct declaration *declaration)
{
    struct unit *unit = checker->unit;
    unsigned bits = type_bits(declaration->type);
    enum type holder = type_of_class(CLASS_BITS, bits < 8 ? 8 : bits);
    struct diagnostic *diagnostic =
        report(unit, RULE_VARIABLE_TYPE, declaration->type_span,
               "%s is a format that instructions name, not a type to declare",
               type_name(declaration->type));
    if (holder != TYPE_NONE) {
        add_help(unit, diagnostic, "keep such values in a %s", type_name(holder));
        /* A variable's type also says what its initializer means, and .s4 may be a slip for .s64.
         */
        bool is_mere_holder = declaration->space == SPACE_reg && bits >= 16;
        if (declaration->type_span.end - declaration->type_span.begin ==
            strlen(type_name(declaration->type)))
            add_fix(unit, diagnostic, declaration->type_span, type_name(holder),
                    is_mere_holder ? FIX_CERTAIN : FIX_GUESS);
    }
    return false;
}

static bool check_opaque(struct checker *checker, const struct declaration *declaration,
                         enum site site)
{
    const char *type = type_name(declaration->type);
    if (site == SITE_BODY || site == SITE_FUNCTION_PARAMETER)
        return reject_space(
            checker, declaration,
            "a texture, sampler or surface belongs at module scope or in a kernel's parameters",
            "elsewhere, hold its handle in a .u64");
    if (site == SITE_MODULE && declaration->space != SPACE_global &&
        !declaration->variables->dimension_count)
        return reject_space(checker, declaration,
                            "a texture, sampler or surface must be in .global", NULL);
    if (declaration->linkage == LINKAGE_COMMON)
        return reject(checker, RULE_LINKAGE, declaration->span,
                      "a texture, sampler or surface cannot be .common", NULL);
    if (declaration->type == TYPE_samplerref && !checker->types.independent_textures)
        return reject_type(checker, declaration, ".samplerref needs the independent texture mode",
                           "add ', texmode_independent' to .target");
    return require(checker, 15, 0, declaration->type_span, type);
}

static bool check_type(struct checker *checker, const struct declaration *declaration,
                       enum site site)
{
    enum type type = declaration->type;
    if (type_class(type) == CLASS_PACKED)
        return reject_instruction_type(checker, declaration);
    if (type_class(type) == CLASS_OPAQUE)
        return check_opaque(checker, declaration, site);
    if (type == TYPE_b128)
        return require(checker, 83, 70, declaration->type_span, type_name(type));
    if (type == TYPE_f16x2)
        return require(checker, 0, 53, declaration->type_span, type_name(type));
    bool is_old_parameter = declaration->space == SPACE_param && is_llvm_2011(checker);
    if (type == TYPE_pred && declaration->space != SPACE_reg && !is_old_parameter)
        return reject_space(
            checker, declaration, "a predicate can only be a register",
            "keep it in an integer: selp makes one, and setp.ne makes the predicate again");
    return true;
}

static bool check_register(struct checker *checker, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next)
        if (variable->dimension_count)
            return reject(checker, RULE_STATE_SPACE, variable->span,
                          "a register cannot be an array",
                          "declare numbered registers, as in %r<4>, or an array in .local");
    return true;
}

static bool check_param_place(struct checker *checker, const struct declaration *declaration,
                              enum site site)
{
    if (site == SITE_MODULE)
        return reject_space(checker, declaration, "a .param variable cannot be at module scope",
                            NULL);
    if (site != SITE_BODY || !version_before(checker, 20))
        return true;
    if (checker->body.function->is_kernel && version_before(checker, 14))
        return true;
    return require(checker, 20, 0, declaration->span, ".param in a body");
}

static bool check_param(struct checker *checker, const struct declaration *declaration,
                        enum site site)
{
    if (!check_param_place(checker, declaration, site))
        return false;
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next)
        if (!variable->dimension_count && (declaration->vector || declaration->type == TYPE_f16x2))
            return reject_type(checker, declaration,
                               "a .param variable cannot be a vector or an .f16x2",
                               "declare it as aligned bytes, as in .param .align 8 .b8 name[8]");
    if (site == SITE_KERNEL_PARAMETER || declared_alignment(declaration) <= MAX_PARAMETER_ALIGNMENT)
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_BAD_ALIGNMENT, declaration->span,
               "a parameter of a call is aligned to at most %d bytes, not %llu",
               MAX_PARAMETER_ALIGNMENT, (unsigned long long)declaration->align);
    add_help(checker->unit, diagnostic, "pass a pointer to the data instead");
    return false;
}

static bool check_tex(struct checker *checker, const struct declaration *declaration,
                      enum site site)
{
    if (!require_before(checker, 15, declaration->span, ".tex", "declare a .global .texref"))
        return false;
    if (site != SITE_MODULE)
        return reject_space(checker, declaration, "a .tex variable must be at module scope", NULL);
    bool is_word = declaration->type == TYPE_u32 || declaration->type == TYPE_u64;
    if (!is_word || declaration->vector || declaration->variables->dimension_count)
        return reject_type(checker, declaration, "a .tex variable is one .u32 or .u64", NULL);
    return true;
}

bool check_bank_number(struct checker *checker, struct span span, uint64_t bank)
{
    if (!require_before(checker, 22, span, ".const[bank]", "write plain .const") ||
        (bank && !require(checker, 15, 0, span, ".const[bank]")))
        return false;
    if (bank > LAST_BANK)
        report(checker->unit, RULE_STATE_SPACE, span, "the constant banks are 0 to %d", LAST_BANK);
    return bank <= LAST_BANK;
}

static bool check_bank(struct checker *checker, const struct declaration *declaration)
{
    if (!check_bank_number(checker, declaration->span, declaration->bank))
        return false;
    if (declaration->bank &&
        (declaration->linkage != LINKAGE_EXTERN || !is_unsized(declaration->variables)))
        return reject_space(checker, declaration,
                            "a constant bank other than 0 holds only .extern arrays without a size",
                            NULL);
    return true;
}

/* Before ISA 3.0 ptxas allows these by giving up the calling convention. */
static bool check_per_thread(struct checker *checker, const struct declaration *declaration)
{
    if (version_before(checker, 30) || is_llvm_2011(checker)) {
        checker->lacks_abi = true;
        return true;
    }
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_STATE_SPACE, declaration->span,
               "a %s variable cannot be at module scope from .version 3.0 on",
               space_name(declaration->space));
    add_help(checker->unit, diagnostic, "declare it in the function that uses it");
    return false;
}

static bool check_space(struct checker *checker, const struct declaration *declaration,
                        enum site site)
{
    switch (declaration->space) {
    case SPACE_NONE:
        return reject_space(checker, declaration, "the declaration has no state space",
                            "start it with one such as .reg, .global or .shared");
    case SPACE_sreg:
        return reject_space(checker, declaration, "special registers cannot be declared", NULL);
    case SPACE_reg:
        return (site != SITE_MODULE || check_per_thread(checker, declaration)) &&
               check_register(checker, declaration);
    case SPACE_local:
        return site != SITE_MODULE || check_per_thread(checker, declaration);
    case SPACE_param:
        return check_param(checker, declaration, site);
    case SPACE_tex:
        return check_tex(checker, declaration, site);
    default:
        return !declaration->has_bank || check_bank(checker, declaration);
    }
}

void check_attributes(struct checker *checker, const struct attribute *first, enum space space)
{
    for (const struct attribute *attribute = first; attribute; attribute = attribute->next) {
        if (attribute->kind == ATTRIBUTE_STUB) {
            require_release(checker, 125, attribute->span, ".unified_func_stub");
            continue;
        }
        bool is_managed = attribute->kind == ATTRIBUTE_MANAGED;
        const char *name = is_managed ? ".managed" : ".unified";
        if (space == SPACE_global || (space == SPACE_NONE && !is_managed))
            require(checker, is_managed ? 40 : 80, is_managed ? 30 : 90, attribute->span, name);
        else
            report(checker->unit, RULE_STATE_SPACE, attribute->span,
                   "%s is for variables in .global", name);
    }
}

/* What holds where storage is really given. */
bool check_storage(struct checker *checker, const struct declaration *declaration, enum site site)
{
    /* check_prototype reports the other spaces. */
    bool is_parameter = site == SITE_KERNEL_PARAMETER || site == SITE_FUNCTION_PARAMETER;
    if (is_parameter && declaration->space != SPACE_param && declaration->space != SPACE_reg)
        return false;
    if (!check_type(checker, declaration, site) || !check_space(checker, declaration, site))
        return false;
    check_attributes(checker, declaration->attributes, declaration->space);
    return true;
}
