/* The message for each way in which one operand can miss. */
#include "check/instruction/complaints.h"

#include "isa/describe.h"

struct complaint {
    struct type_checker *checker;
    struct unit *unit;
    const struct instruction *instruction;
    const struct signature *signature;
    const struct operand *operand;
    const struct operand_spec *spec;
    const struct binding *binding;
    const char *name; /* of the operand, if it has one */
};

static const char *keep(struct unit *unit, struct buffer *text)
{
    const char *kept = arena_string(&unit->arena, text->text, text->length);
    job_free(unit->job, text->text);
    return kept;
}

static const char *wanted(const struct complaint *complaint)
{
    struct buffer text = {.job = complaint->unit->job};
    describe_operand(complaint->spec, &text);
    return keep(complaint->unit, &text);
}

static const char *found(const struct type_checker *checker, const struct operand *operand)
{
    static const char *const symbols[] = {
        [SYMBOL_UNKNOWN] = "name",
        [SYMBOL_REGISTER] = "register",
        [SYMBOL_SPECIAL] = "special register",
        [SYMBOL_VARIABLE] = "variable",
        [SYMBOL_FUNCTION] = "function",
        [SYMBOL_LABEL] = "label",
        [SYMBOL_BRANCH_TARGETS] = "target list",
        [SYMBOL_CALL_TARGETS] = "target list",
        [SYMBOL_PROTOTYPE] = "prototype",
    };
    static const char *const shapes[] = {
        [OPERAND_OFFSET] = "a sum",
        [OPERAND_ADDRESS] = "an address",
        [OPERAND_INTEGER] = "an integer",
        [OPERAND_F32] = "a float literal",
        [OPERAND_F64] = "a float literal",
        [OPERAND_SINK] = "the sink '_'",
        [OPERAND_VECTOR] = "a vector",
        [OPERAND_PAIR] = "a pair",
        [OPERAND_TUPLE] = "a bracketed list",
        [OPERAND_LIST] = "a list in parentheses",
        [OPERAND_ELEMENT] = "an array element",
    };
    if (operand->kind != OPERAND_NAME)
        return shapes[operand->kind];
    const struct binding *binding = &checker->bindings[operand->binding];
    bool is_typed = binding->kind == SYMBOL_REGISTER;
    return arena_printf(&checker->unit->arena, "the %s%s%s%s '%s'",
                        is_typed ? type_name(binding->type) : "", is_typed ? " " : "",
                        binding->vector && !operand->selector ? "vector " : "",
                        symbols[binding->kind], name_text(&checker->unit->names, operand->name));
}

static void note_declaration(const struct type_checker *checker, struct diagnostic *diagnostic,
                             const struct operand *operand)
{
    const struct binding *binding = &checker->bindings[operand->binding];
    if (!operand_has_name(operand) || !binding->symbol || binding->symbol->origin == ORIGIN_BUILTIN)
        return;
    const char *how = binding->kind == SYMBOL_REGISTER   ? type_name(binding->type)
                      : binding->kind == SYMBOL_VARIABLE ? space_name(binding->space)
                                                         : "";
    add_note(checker->unit, diagnostic, binding->symbol->span, "'%s' is declared %s%shere",
             name_text(&checker->unit->names, operand->name), how, *how ? " " : "");
}

/* Bits do not say how they are to be extended, so both ways are named. */
static void advise_widening(const struct complaint *complaint, struct diagnostic *diagnostic)
{
    enum type to = complaint->spec->type, from = complaint->binding->type;
    unsigned needed = type_bits(to), held = type_bits(from);
    bool is_signed = type_class(type_is_integer(from) ? from : to) == CLASS_SIGNED;
    char letter = is_signed ? 's' : 'u', other = is_signed ? 'u' : 's';
    if (type_is_integer(from))
        add_help(complaint->unit, diagnostic, "widen it first with cvt.%c%u.%c%u", letter, needed,
                 letter, held);
    else
        add_help(complaint->unit, diagnostic,
                 "widen it first with cvt.%c%u.%c%u, or with cvt.%c%u.%c%u if it is %s", letter,
                 needed, letter, held, other, needed, other, held,
                 is_signed ? "unsigned" : "signed");
}

static void advise_conversion(const struct complaint *complaint, struct diagnostic *diagnostic)
{
    struct unit *unit = complaint->unit;
    enum type to = complaint->spec->type, from = complaint->binding->type;
    unsigned needed = type_bits(to), held = type_bits(from);
    bool is_float = to == TYPE_f16 || to == TYPE_f32 || to == TYPE_f64;
    if (complaint->spec->access & ACCESS_WRITE || needed > 64 || held > 64 ||
        type_class(to) == CLASS_PACKED || to == TYPE_f16x2 || from == TYPE_f16x2 ||
        (is_float && held < 16) ||
        (type_class(from) != CLASS_BITS && is_float != (type_class(from) == CLASS_FLOAT)))
        add_help(unit, diagnostic, "use a .b%u register", needed);
    else if (is_float)
        add_help(unit, diagnostic, "%s it first with cvt%s.f%u.f%u%s",
                 held > needed ? "narrow" : "widen", held > needed ? ".rn" : "", needed, held,
                 from == TYPE_b16 ? ", or with .bf16 for .f16 if it holds that" : "");
    else if (held > needed)
        add_help(unit, diagnostic, "narrow it first with cvt.u%u.u%u", needed, held);
    else
        advise_widening(complaint, diagnostic);
}

static struct diagnostic *about_predicate(const struct complaint *complaint)
{
    const char *mnemonic = complaint->signature->mnemonic;
    bool is_wanted = complaint->spec->type == TYPE_pred;
    struct diagnostic *diagnostic =
        report(complaint->unit, RULE_PREDICATE_TYPE, complaint->operand->span,
               "'%s' is %s, but %s needs %s here", complaint->name,
               type_name(complaint->binding->type), mnemonic, wanted(complaint));
    if (complaint->spec->access == ACCESS_READ)
        add_help(complaint->unit, diagnostic,
                 is_wanted ? "make a predicate of it with setp.ne and 0"
                           : "make a number of it with selp, as in selp.u32 d, 1, 0, p");
    return diagnostic;
}

static struct diagnostic *about_register(const struct complaint *complaint)
{
    struct unit *unit = complaint->unit;
    struct span span = complaint->operand->span;
    const char *mnemonic = complaint->signature->mnemonic;
    enum type type = complaint->spec->type, declared = complaint->binding->type;
    unsigned needed = type_bits(type), held = type_bits(declared);
    bool may_be_wider = has_trait(complaint->spec, TRAIT_wider);
    struct diagnostic *diagnostic;
    if (type == TYPE_pred || declared == TYPE_pred)
        return about_predicate(complaint);
    if (held == 8 && needed > 8 && !may_be_wider && !complaint->spec->count) {
        diagnostic = report(unit, RULE_B8_USE, span,
                            "'%s' is an 8-bit register, which only ld, st, cvt and a packing mov "
                            "can use; %s needs %u bits",
                            complaint->name, mnemonic, needed);
        add_help(unit, diagnostic, B8_ADVICE);
    } else if (held < needed || (held > needed && !may_be_wider)) {
        diagnostic = report(unit, RULE_REGISTER_WIDTH, span,
                            "'%s' is %u bits wide, but %s needs %s %u-bit register here",
                            complaint->name, held, mnemonic, needed == 8 ? "an" : "a", needed);
        advise_conversion(complaint, diagnostic);
    } else {
        diagnostic = report(unit, RULE_REGISTER_TYPE, span, "'%s' is %s, but %s needs %s here",
                            complaint->name, type_name(declared), mnemonic, type_name(type));
        add_help(unit, diagnostic,
                 "declare it .b%u to use its bits as they are, or convert its value with cvt",
                 held);
    }
    return diagnostic;
}

static struct diagnostic *about_literal(const struct complaint *complaint,
                                        const struct misfit *misfit)
{
    struct unit *unit = complaint->unit;
    const struct operand *operand = complaint->operand;
    enum type type = complaint->spec->type;
    struct diagnostic *diagnostic =
        report(unit, RULE_LITERAL_TYPE, operand->span, "%s needs %s here, but this is %s",
               complaint->signature->mnemonic, type_name(type), found(complaint->checker, operand));
    advise_on_literal(complaint->checker, diagnostic, complaint->instruction, misfit);
    return diagnostic;
}

static struct diagnostic *about_range(const struct complaint *complaint)
{
    const struct operand_spec *spec = complaint->spec;
    struct buffer text = {.job = complaint->unit->job};
    for (unsigned i = 0; i < spec->range_count; i++) {
        struct value_range range = spec->ranges[i];
        buffer_printf(&text, "%s%lld",
                      !i                           ? ""
                      : i + 1U < spec->range_count ? ", "
                                                   : " or ",
                      (long long)range.low);
        if (range.high != range.low)
            buffer_printf(&text, " to %lld", (long long)range.high);
    }
    if (spec->step)
        buffer_printf(&text, "%s %u", spec->range_count ? " in steps of" : "a multiple of",
                      spec->step);
    return report(complaint->unit, RULE_IMMEDIATE_RANGE, complaint->operand->span,
                  "%s takes %s here, not %lld", complaint->signature->name,
                  keep(complaint->unit, &text), (long long)complaint->operand->offset);
}

/* In "st.global.u32 value, pointer" the brackets are not all that is wrong. */
static bool can_be_address(const struct complaint *complaint)
{
    const struct binding *binding = complaint->binding;
    enum space space = complaint->spec->space;
    bool is_wide = complaint->checker->wide_addresses && !complaint->spec->type &&
                   (space == SPACE_NONE || space == SPACE_global);
    return binding->kind == SYMBOL_VARIABLE ||
           (type_is_integral(binding->type) && type_bits(binding->type) >= (is_wide ? 64 : 32));
}

static const char *kind_advice(const struct complaint *complaint, enum misfit_reason reason)
{
    const struct operand_spec *spec = complaint->spec;
    enum operand_kind kind = complaint->operand->kind;
    bool wants_value = spec->kind <= SPEC_REGISTER && spec->access == ACCESS_READ && !spec->count;
    if (reason == MISFIT_SPECIAL && spec->access == ACCESS_READ)
        return "copy it to a register with an integer mov first";
    if (reason == MISFIT_SYMBOL && spec->access == ACCESS_READ)
        return "take its address with an integer mov, or load its value with ld";
    if (spec->kind == SPEC_ADDRESS && kind <= OPERAND_OFFSET && can_be_address(complaint))
        return "put it in brackets";
    if (!spec->count && spec->kind <= SPEC_REGISTER && kind == OPERAND_NAME &&
        complaint->binding->vector && !complaint->operand->selector)
        return arena_printf(&complaint->unit->arena, "name one component, as in %s.x",
                            complaint->name);
    if (wants_value && kind == OPERAND_ADDRESS)
        return "only ld and the other memory instructions read through an address";
    if (wants_value && operand_is_literal(complaint->operand))
        return "move it into a register first";
    struct buffer text = {.job = complaint->unit->job};
    buffer_puts(&text, "the form is ");
    describe_signature(complaint->signature, &text);
    return keep(complaint->unit, &text);
}

static struct diagnostic *about_kind(const struct complaint *complaint, enum misfit_reason reason)
{
    const struct operand *operand = complaint->operand;
    struct diagnostic *diagnostic = report(
        complaint->unit, RULE_OPERAND_KIND, operand->span, "%s needs %s here, but this is %s",
        complaint->signature->mnemonic, wanted(complaint), found(complaint->checker, operand));
    add_help(complaint->unit, diagnostic, "%s", kind_advice(complaint, reason));
    return diagnostic;
}

static struct diagnostic *about_vector(const struct complaint *complaint,
                                       const struct misfit *misfit)
{
    struct unit *unit = complaint->unit;
    const struct operand *operand = complaint->operand;
    const char *mnemonic = complaint->signature->mnemonic;
    if (misfit->reason == MISFIT_LENGTH) {
        unsigned needed = complaint->spec->count ? complaint->spec->count : 1;
        return report(
            unit, RULE_VECTOR_OPERAND, operand->span, "%s needs %u element%s here, but this has %u",
            mnemonic, needed, needed > 1 ? "s" : "",
            operand->kind == OPERAND_VECTOR ? operand->count : complaint->binding->vector);
    }
    if (misfit->reason == MISFIT_MIXED_ELEMENTS)
        return report(unit, RULE_VECTOR_OPERAND, operand->span, "one vector cannot hold %s and %s",
                      found(complaint->checker, misfit->other), found(complaint->checker, operand));
    const char *selector = atom_at(&unit->names, operand->selector)->text;
    if (!complaint->binding->vector)
        return report(unit, RULE_VECTOR_OPERAND, operand->span,
                      "'%s' is not a vector, and %s takes no '%s' on it", complaint->name, mnemonic,
                      selector);
    return report(unit, RULE_VECTOR_OPERAND, operand->span,
                  "'%s' has no component '%s'; they are .x, .y, .z and .w", complaint->name,
                  selector);
}

static struct diagnostic *about_address(const struct complaint *complaint,
                                        enum misfit_reason reason)
{
    struct unit *unit = complaint->unit;
    struct operand base = *complaint->operand;
    const char *mnemonic = complaint->signature->mnemonic;
    if (reason == MISFIT_ABSOLUTE)
        return report(unit, RULE_BAD_ADDRESS, base.span,
                      "only a .local address can be a bare number; move this one into a register");
    if (reason == MISFIT_UNIFIED)
        return report(unit, RULE_BAD_ADDRESS, base.span, "%s takes no .unified address", mnemonic);
    if (base.kind == OPERAND_ELEMENT)
        return report(unit, RULE_BAD_ADDRESS, base.span, "%s is not an array",
                      found(complaint->checker, base.items));
    base.kind = OPERAND_NAME;
    base.selector = 0;
    if (reason == MISFIT_BASE)
        return report(unit, RULE_BAD_ADDRESS, base.span,
                      "this address needs %san integer register, but has %s",
                      complaint->spec->type ? "" : "a variable or ",
                      found(complaint->checker, &base));
    const char *space = space_name(complaint->binding->space);
    struct diagnostic *diagnostic =
        report(unit, RULE_BAD_ADDRESS, base.span, "'%s' is in %s, but %s needs a %s address here",
               complaint->name, space, mnemonic, space_name(complaint->spec->space));
    enum opcode opcode = complaint->signature->opcode;
    if (opcode == OP_st && complaint->binding->space == SPACE_const)
        add_help(unit, diagnostic, "no kernel can write .const memory; declare it .global");
    else if ((opcode == OP_ld || opcode == OP_st) && complaint->binding->space != SPACE_tex)
        add_help(unit, diagnostic, "use %s%s if this is the variable that is meant",
                 opcode_name(opcode), space);
    return diagnostic;
}

static struct diagnostic *about(const struct complaint *complaint, const struct misfit *misfit)
{
    const struct operand *operand = complaint->operand;
    const char *mnemonic = complaint->signature->mnemonic;
    switch (misfit->reason) {
    case MISFIT_REGISTER:
        return about_register(complaint);
    case MISFIT_LITERAL:
        return about_literal(complaint, misfit);
    case MISFIT_RANGE:
        return about_range(complaint);
    case MISFIT_PREFIX:
        return report(complaint->unit, RULE_OPERAND_KIND, operand->span,
                      "%s takes no '%s' on this operand; use %s first", mnemonic,
                      operand->flags & OPERAND_NOT ? "!" : "-",
                      operand->flags & OPERAND_NOT ? "not" : "neg");
    case MISFIT_SINK:
        return report(complaint->unit, RULE_OPERAND_KIND, operand->span,
                      operand->kind == OPERAND_SINK ? "%s needs a register here, not the sink '_'"
                                                    : "%s needs a register in this vector",
                      mnemonic);
    case MISFIT_LENGTH:
    case MISFIT_MIXED_ELEMENTS:
    case MISFIT_SELECTOR:
        return about_vector(complaint, misfit);
    case MISFIT_BASE:
    case MISFIT_ABSOLUTE:
    case MISFIT_UNIFIED:
    case MISFIT_SPACE:
        return about_address(complaint, misfit->reason);
    default:
        return about_kind(complaint, misfit->reason);
    }
}

struct diagnostic *complain_about_misfit(struct type_checker *checker,
                                         const struct instruction *instruction,
                                         const struct signature *signature,
                                         const struct misfit *misfit)
{
    const struct operand *operand = misfit->operand;
    struct unit *unit = checker->unit;
    const char *name = operand_has_name(operand) ? name_text(&unit->names, operand->name) : "";
    struct complaint complaint = {checker,
                                  unit,
                                  instruction,
                                  signature,
                                  operand,
                                  misfit->spec,
                                  &checker->bindings[operand->binding],
                                  name};
    struct diagnostic *diagnostic = about(&complaint, misfit);
    note_declaration(checker, diagnostic, operand);
    return diagnostic;
}

void complain_about_overlooked(struct type_checker *checker, const struct signature *signature,
                               const struct misfit *misfit)
{
    struct unit *unit = checker->unit;
    const struct operand *operand = misfit->operand;
    const char *is = found(checker, operand);
    struct diagnostic *diagnostic;
    if (misfit->other)
        diagnostic =
            report(unit, RULE_UNDEFINED_OPERANDS, operand->span,
                   "one vector should not hold %s and %s", found(checker, misfit->other), is);
    else if (misfit->reason == MISFIT_BASE)
        diagnostic = report(unit, RULE_UNDEFINED_OPERANDS, operand->span,
                            "this address should be in an integer register");
    else
        diagnostic = report(unit, RULE_UNDEFINED_OPERANDS, operand->span,
                            "%s should have %s here, but this is %s", signature->mnemonic,
                            wanted(&(struct complaint){.unit = unit, .spec = misfit->spec}), is);
    note_declaration(checker, diagnostic, operand);
    add_help(unit, diagnostic, LENIENCY_HELP);
}

void complain_about_guard(struct type_checker *checker, const struct operand *guard)
{
    if (count_hidden_error(checker->unit))
        return;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_PREDICATE_TYPE, guard->span,
               "a guard must be a .pred register, but this is %s", found(checker, guard));
    note_declaration(checker, diagnostic, guard);
    if (checker->bindings[guard->binding].kind == SYMBOL_REGISTER)
        add_help(checker->unit, diagnostic, "make a predicate of it with setp.ne and 0");
}
