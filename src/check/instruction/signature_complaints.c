/* Picks the signature that the author most likely meant, and says how the instruction misses it. */
#include "check/instruction/complaints.h"

#include "check/gate.h"
#include "isa/describe.h"

#include <stdlib.h>

struct attempt {
    const struct signature *signature;
    unsigned misses;
    struct misfit first;
};

static struct attempt try_signature(struct type_checker *checker, struct instruction *instruction,
                                    const struct signature *signature)
{
    struct attempt attempt = {.signature = signature};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        struct misfit misfit;
        if (operand_fits(checker, &instruction->operands[i], &signature->operands[i], &misfit) ||
            misfit.reason == MISFIT_UNKNOWN_NAME)
            continue;
        if (!attempt.misses++)
            attempt.first = misfit;
    }
    return attempt;
}

static bool is_nearer(const struct attempt *a, const struct attempt *b)
{
    if (!b->signature)
        return true;
    if (a->misses != b->misses)
        return a->misses < b->misses;
    if (!a->signature->modern_hint != !b->signature->modern_hint)
        return !a->signature->modern_hint;
    if (a->first.reason != b->first.reason)
        return a->first.reason > b->first.reason;
    return a->signature->available && !b->signature->available;
}

static void complain_about_dialect(struct type_checker *checker,
                                   const struct instruction *instruction,
                                   const struct signature *signature)
{
    bool is_byte = false;
    for (unsigned i = 0; i < signature->type_count && signature->opcode != OP_cvt; i++)
        is_byte |= type_bits(signature->types[i]) == 8;
    struct unit *unit = checker->unit;
    struct diagnostic *diagnostic =
        is_byte
            ? report(unit, RULE_B8_USE, instruction->mnemonic_span, "%s has no 8-bit form",
                     signature->name)
            : report(unit, RULE_LLVM_2011_FORM, instruction->mnemonic_span,
                     "%s is not PTX; only LLVM's back end of 2011 wrote it", signature->mnemonic);
    add_help(unit, diagnostic, "%s", signature->modern_hint);
}

static void complain_about_availability(struct type_checker *checker,
                                        const struct instruction *instruction,
                                        const struct signature *signature)
{
    if (signature->modern_hint) {
        complain_about_dialect(checker, instruction, signature);
        return;
    }
    struct unit *unit = checker->unit;
    struct buffer feature = {.job = unit->job};
    if (signature->obstacle == OBSTACLE_OPERANDS)
        describe_signature(signature, &feature);
    else
        buffer_puts(&feature, signature->mnemonic);
    check_gate(unit, &checker->platform, signature->gate,
               modifier_span(unit, instruction, signature->gated_modifier),
               buffer_string(&feature));
    job_free(unit->job, feature.text);
}

static void complain_about_count(struct type_checker *checker,
                                 const struct instruction *instruction,
                                 const struct signature *signatures)
{
    struct unit *unit = checker->unit;
    uint32_t given = instruction->operand_count, counts = 0;
    const struct signature *nearest = signatures;
    for (const struct signature *signature = signatures; signature; signature = signature->next) {
        if (signature->tolerated)
            continue;
        counts |= UINT32_C(1) << signature->operand_count;
        if (llabs((long long)signature->operand_count - given) <
            llabs((long long)nearest->operand_count - given))
            nearest = signature;
    }
    struct buffer text = {.job = unit->job};
    for (uint32_t left = counts; left; left &= left - 1)
        buffer_printf(&text, "%s%d",
                      left == counts      ? ""
                      : left & (left - 1) ? ", "
                                          : " or ",
                      __builtin_ctz(left));
    struct span span = instruction->mnemonic_span;
    if (given > nearest->operand_count)
        span = (struct span){instruction->operands[nearest->operand_count].span.begin,
                             instruction->operands[given - 1].span.end};
    struct diagnostic *diagnostic =
        report(unit, RULE_OPERAND_COUNT, span, "%s takes %s operand%s, but has %u",
               nearest->mnemonic, buffer_string(&text), counts == 2 ? "" : "s", given);
    text.length = 0;
    describe_signature(nearest, &text);
    add_help(unit, diagnostic, "the form is %s", buffer_string(&text));
    job_free(unit->job, text.text);
    advise_on_operand_slip(checker, diagnostic, instruction, nearest, 0);
}

void complain_about_operands(struct type_checker *checker, struct instruction *instruction,
                             const struct signature *signatures)
{
    struct attempt nearest = {0};
    bool any_available = false;
    for (const struct signature *signature = signatures; signature; signature = signature->next) {
        any_available |= signature->available;
        if (signature->operand_count != instruction->operand_count)
            continue;
        struct attempt attempt = try_signature(checker, instruction, signature);
        /* What only ptxas takes is no model to correct a mistake by. */
        if (!(signature->tolerated && attempt.misses) && is_nearer(&attempt, &nearest))
            nearest = attempt;
    }
    if (nearest.signature && !nearest.misses && nearest.signature->available)
        return; /* only an unknown name is wrong */
    if (count_hidden_error(checker->unit))
        return;
    if (!any_available || (nearest.signature && !nearest.misses))
        complain_about_availability(checker, instruction,
                                    nearest.signature ? nearest.signature : signatures);
    else if (nearest.signature)
        advise_on_operand_slip(
            checker, complain_about_misfit(checker, instruction, nearest.signature, &nearest.first),
            instruction, nearest.signature, nearest.misses);
    else
        complain_about_count(checker, instruction, signatures);
}

void complain_about_leniency(struct type_checker *checker, const struct instruction *instruction)
{
    struct unit *unit = checker->unit;
    const struct signature *signature = instruction->signature;
    if (signature->ignored) {
        struct diagnostic *diagnostic = report(unit, RULE_IGNORED_MODIFIER,
                                               modifier_span(unit, instruction, signature->ignored),
                                               "%s has no use for '%s'; ptxas ignores it",
                                               signature->name, modifier_name(signature->ignored));
        add_help(unit, diagnostic, "write %s", signature->mnemonic);
        add_fix(unit, diagnostic, instruction->mnemonic_span, signature->mnemonic, FIX_GUESS);
    }
    if (signature->tolerated) {
        struct span span = {instruction->operands[0].span.begin,
                            instruction->operands[instruction->operand_count - 1].span.end};
        add_help(unit,
                 report(unit, RULE_UNDEFINED_OPERANDS, span, "%s: %s", signature->mnemonic,
                        signature->tolerated),
                 LENIENCY_HELP);
    }
}
