#include "check/instruction/instruction.h"

#include "check/instruction/bases.h"
#include "check/instruction/complaints.h"
#include "check/instruction/named_checks.h"
#include "check/instruction/operands.h"
#include "isa/resolve.h"

static __attribute__((noinline)) void resolve(struct type_checker *checker, uint32_t atom)
{
    struct unit *unit = checker->unit;
    while (checker->resolutions.count <= atom)
        *VECTOR_PUSH(unit->job, checker->resolutions) = (struct resolution){0};
    const struct atom *text = atom_at(&unit->names, atom);
    struct resolution *resolution = &checker->resolutions.items[atom];
    *resolution = (struct resolution){NULL, checker->platform.target, checker->platform.version,
                                      .is_known = true};
    struct mnemonic mnemonic;
    if (mnemonic_split(text->text, text->length, &mnemonic, NULL))
        resolution->signatures = resolve_mnemonic(&unit->arena, &mnemonic, &checker->platform);
}

inline const struct signature *signatures_of(struct type_checker *checker, uint32_t atom)
{
    if (!current_resolution(checker, atom))
        resolve(checker, atom);
    return checker->resolutions.items[atom].signatures;
}

static inline __attribute__((always_inline)) bool operands_fit(const struct type_checker *checker,
                                                               struct instruction *instruction,
                                                               const struct signature *signature,
                                                               struct misfit *misfit)
{
    if (signature->operand_count != instruction->operand_count || !signature->available)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        struct operand *operand = &instruction->operands[i];
        const struct operand_spec *spec = &signature->operands[i];
        bool is_scalar = spec->kind <= SPEC_REGISTER && !spec->count;
        if (!(is_scalar && (plain_register_fits(checker->bindings, operand, spec) ||
                            plain_integer_fits(operand, spec))) &&
            !operand_fits(checker, operand, spec, misfit))
            return false;
    }
    return true;
}

static bool writes_memory(const struct signature *signature)
{
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].kind == SPEC_ADDRESS &&
            signature->operands[i].access & ACCESS_WRITE)
            return true;
    return false;
}

/* The signature that fits if one overlooks what ptxas does, and what that is. */
static __attribute__((noinline)) const struct signature *
fit_leniently(struct type_checker *checker, struct instruction *instruction,
              const struct signature *signature, struct misfit *overlooked)
{
    for (; signature; signature = signature->next) {
        struct misfit misfit;
        operands_fit(checker, instruction, signature, overlooked);
        checker->leniency = writes_memory(signature) ? LENIENCY_STORE : LENIENCY_FULL;
        bool fits = operands_fit(checker, instruction, signature, &misfit);
        checker->leniency = LENIENCY_NONE;
        if (fits)
            break;
    }
    return signature;
}

static bool passes_named_check(struct type_checker *checker, struct instruction *instruction,
                               enum named_check check)
{
    switch (check) {
#define X(name)                                                                                    \
    case CHECK_##name:                                                                             \
        return check_##name(checker, instruction);
        NAMED_CHECK_LIST(X)
#undef X
    default:
        return true;
    }
}

bool passes_named_checks(struct type_checker *checker, struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    for (unsigned i = 0; i < signature->check_count; i++)
        if (!passes_named_check(checker, instruction, signature->checks[i]))
            return false;
    return true;
}

static bool check_guard(struct type_checker *checker, struct operand *guard)
{
    const struct binding *binding = &checker->bindings[guard->binding];
    guard->access = ACCESS_READ;
    guard->type = TYPE_pred;
    if (binding->kind <= SYMBOL_SPECIAL && binding->type == TYPE_pred && !guard->selector)
        return true;
    if (binding->kind != SYMBOL_UNKNOWN)
        complain_about_guard(checker, guard);
    return false;
}

static void warn_of_accident(struct type_checker *checker, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    report(checker->unit, RULE_UNDOCUMENTED_FORM, instruction->mnemonic_span,
           "ptxas takes %s by accident: %s", signature->mnemonic, signature->accident);
}

bool check_instruction(struct type_checker *checker, struct instruction *instruction)
{
    bool guard_is_right = !instruction->guard || check_guard(checker, instruction->guard);
    const struct signature *signatures = signatures_of(checker, instruction->mnemonic);
    const struct signature *signature = signatures;
    struct misfit misfit;
    while (signature && !operands_fit(checker, instruction, signature, &misfit))
        signature = signature->next;
    bool fits_strictly = signature;
    if (!fits_strictly)
        signature = fit_leniently(checker, instruction, signatures, &misfit);

    instruction->signature = signature;
    if (!signatures)
        complain_about_mnemonic(checker, instruction);
    else if (!signature)
        complain_about_operands(checker, instruction, signatures);
    bool is_right = signature && guard_is_right &&
                    (!signature->has_base_rules || check_bases(checker, instruction)) &&
                    passes_named_checks(checker, instruction);
    if (!is_right)
        instruction->signature = NULL;
    else if (!fits_strictly)
        complain_about_overlooked(checker, signature, &misfit);
    else if (signature->ignored || signature->tolerated)
        complain_about_leniency(checker, instruction);
    else if (signature->accident)
        warn_of_accident(checker, instruction);
    return is_right && fits_strictly;
}
