/* The compiler does not read the template. It goes by what the constraints, volatile and the
 * clobbers tell it, so these rules hold them against what the instructions do. */
#include "inline/constraints.h"
#include "inline/recognize.h"
#include "inline/trial.h"

static void check_inputs_are_kept(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    bool *is_reported = ARENA_ARRAY(&trial->ptx->arena, bool, statement->operand_count);
    for (uint32_t i = 0; i < trial->leaves.count; i++) {
        const struct leaf *leaf = &trial->leaves.items[i];
        uint32_t number = operand_number(trial, leaf->operand);
        if (!leaf->instruction->signature || !(leaf->operand->access & ACCESS_WRITE) ||
            number == NO_INDEX || number < statement->output_count || is_reported[number])
            continue;
        is_reported[number] = true;
        const struct asm_operand *operand = &statement->operands[number];
        struct diagnostic *diagnostic = report(
            trial->draft, RULE_ASM_INPUT_WRITTEN, trial_span(trial, leaf->operand->span),
            "%s writes '%%%u', which is an input", leaf->instruction->signature->name, number);
        add_note(trial->draft, diagnostic, operand->constraint_span,
                 "the compiler counts on '%%%u' keeping its value", number);
        add_help(trial->draft, diagnostic,
                 "move it to the outputs as \"+%c\", or work in a .reg of the statement's own",
                 operand->letter);
    }
}

/* A statement with no instruction only names its operands to pin them. */
static void check_inputs_are_named(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    for (uint32_t i = statement->output_count; i < statement->operand_count; i++) {
        if (trial->expansion.is_named[i])
            continue;
        add_help(trial->draft,
                 report(trial->draft, RULE_ASM_UNUSED_INPUT, statement->operands[i].constraint_span,
                        "the template never names '%%%u'", i),
                 "look for a wrong operand number, or remove the operand");
        return;
    }
}

/* To memory that C++ can also change. */
static enum access memory_access(const struct signature *signature,
                                 const struct operand_spec *specs, uint32_t count)
{
    unsigned access = ACCESS_NONE;
    for (const struct operand_spec *spec = specs; count--; spec++) {
        if (spec->kind == SPEC_TUPLE)
            access |= memory_access(signature, spec->items, spec->count);
        else if (spec->kind == SPEC_ADDRESS && !spec->type && spec->space != SPACE_const &&
                 spec->space != SPACE_param)
            access |= spec->access;
    }
    return has_modifier(signature, MOD_nc) || signature->opcode == OP_ldu ? ACCESS_NONE
                                                                          : (enum access)access;
}

static enum access memory_access_of(const struct signature *signature)
{
    return memory_access(signature, signature->operands, signature->operand_count);
}

static void report_clobber(struct trial *trial, const struct instruction *instruction)
{
    static const char *const endings[] = {" : : : \"memory\"", " : : \"memory\"", " : \"memory\"",
                                          " \"memory\""};
    const struct asm_statement *statement = trial->statement;
    const struct signature *signature = instruction->signature;
    struct diagnostic *diagnostic = report(
        trial->draft, RULE_ASM_MISSING_CLOBBER, trial_span(trial, instruction->mnemonic_span),
        "%s %s, but the statement has no \"memory\" clobber", signature->name,
        has_effect(signature, EFFECT_ordering)       ? "orders memory accesses"
        : memory_access_of(signature) & ACCESS_WRITE ? "writes memory"
                                                     : "reads memory");
    add_help(trial->draft, diagnostic,
             "add \"memory\" after the third ':', or loads and stores may be moved across it");
    add_fix(trial->draft, diagnostic,
            (struct span){statement->closer.begin, statement->closer.begin},
            statement->has_clobbers ? ", \"memory\"" : endings[statement->colon_count], FIX_GUESS);
}

static void report_volatile(struct trial *trial, struct span span, const char *name,
                            const char *reason)
{
    uint32_t after_keyword = trial->statement->keyword.end;
    struct diagnostic *diagnostic =
        report(trial->draft, RULE_ASM_MISSING_VOLATILE, trial_span(trial, span),
               "%s %s, but the statement is not volatile", name, reason);
    add_help(trial->draft, diagnostic,
             "write 'asm volatile', or it may be moved, merged with another or dropped");
    add_fix(trial->draft, diagnostic, (struct span){after_keyword, after_keyword}, " volatile",
            FIX_GUESS);
}

static void check_changing_registers(struct trial *trial)
{
    static const char changing[] =
        "%clock %clock_hi %globaltimer %globaltimer_lo %globaltimer_hi %pm %smid %warpid";
    for (uint32_t i = 0; i < trial->leaves.count; i++) {
        const struct operand *operand = trial->leaves.items[i].operand;
        const struct atom *stem = atom_at(&trial->ptx->names, operand->name.stem);
        if (trial->function->bindings[operand->binding].kind == SYMBOL_SPECIAL &&
            is_listed(stem->text, stem->length, changing)) {
            report_volatile(trial, operand->span, name_text(&trial->ptx->names, operand->name),
                            "can change between two reads");
            return;
        }
    }
}

void check_effects(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    const struct instruction *touching = NULL, *impure = NULL;
    bool has_instruction = false;
    check_inputs_are_kept(trial);
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct statement *each = &trial->function->statements[i];
        if (each->kind != STATEMENT_INSTRUCTION || !each->instruction.signature ||
            !is_in_template(&trial->fragment, each->span))
            continue;
        const struct signature *signature = each->instruction.signature;
        enum access access = memory_access_of(signature);
        bool orders = has_effect(signature, EFFECT_ordering);
        has_instruction = true;
        if (!touching && (orders || access))
            touching = &each->instruction;
        if (!impure && (orders || access & ACCESS_WRITE || has_effect(signature, EFFECT_impure)))
            impure = &each->instruction;
        if (has_effect(signature, EFFECT_carry_out))
            trial->carry_setter = trial_span(trial, each->instruction.mnemonic_span);
    }
    if (has_instruction && !trial->draft->diagnostics.shown.count)
        check_inputs_are_named(trial);
    if (touching && !statement->clobbers_memory)
        report_clobber(trial, touching);
    if (acts_volatile(statement))
        return;
    if (impure)
        report_volatile(trial, impure->mnemonic_span, impure->signature->name,
                        "does more than compute its result");
    else if (touching && !statement->clobbers_memory)
        report_volatile(trial, touching->mnemonic_span, touching->signature->name,
                        "may read another value each time");
    else
        check_changing_registers(trial);
}
