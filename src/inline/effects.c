/* The compiler does not read the template. It goes by what the constraints, volatile and the
 * clobbers tell it, so these rules hold them against what the instructions do. */
#include "inline/constraints.h"
#include "inline/recognize.h"
#include "inline/trial.h"
#include "inline/wording.h"

static void check_inputs_are_kept(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    bool *is_reported = ARENA_ARRAY(&trial->ptx->arena, bool, statement->operand_count);
    for (uint32_t i = 0; i < trial->leaves.count; i++) {
        const struct leaf *leaf = &trial->leaves.items[i];
        uint32_t number = operand_number(trial, leaf->operand);
        if (!leaf->instruction->signature || !(leaf->operand->access & ACCESS_WRITE) ||
            number == NO_INDEX || statement->operands[number].is_output || is_reported[number])
            continue;
        is_reported[number] = true;
        const struct asm_operand *operand = &statement->operands[number];
        const char *name = asm_operand_name(trial->draft, statement, number);
        struct diagnostic *diagnostic =
            report(trial->draft, RULE_ASM_INPUT_WRITTEN, trial_span(trial, leaf->operand->span),
                   "%s writes '%s', which is an input", leaf->instruction->signature->name, name);
        add_note(trial->draft, diagnostic, operand->constraint_span,
                 "the compiler counts on '%s' keeping its value", name);
        if (statement->form == FORM_CXX)
            add_help(trial->draft, diagnostic,
                     "move it to the outputs as \"+%c\", or work in a .reg of the statement's own",
                     operand->letter);
        else
            add_help(trial->draft, diagnostic,
                     "make it an output too, or work in a .reg of the statement's own");
    }
}

static void check_outputs_differ(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (!operand->twin)
            continue;
        struct diagnostic *diagnostic =
            report(trial->draft, RULE_ASM_DUPLICATE_OUTPUT, operand->expression_span,
                   "'%%%u' and '%%%u' go to the same variable, so one result is lost",
                   operand->twin - 1, i);
        add_note(trial->draft, diagnostic, statement->operands[operand->twin - 1].expression_span,
                 "this is '%%%u'", operand->twin - 1);
        add_help(trial->draft, diagnostic, "look for a wrong index or name");
        return;
    }
}

/* A statement with no instruction only names its operands to pin them. */
static void check_inputs_are_named(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (trial->expansion.is_named[i] || operand->is_output || operand->tied)
            continue;
        add_help(trial->draft,
                 report(trial->draft, RULE_ASM_UNUSED_INPUT, operand->constraint_span,
                        "the template never names '%s'",
                        asm_operand_name(trial->draft, statement, i)),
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

/* Not those that only group or fence the work of other asm statements, which keep their order. */
static bool orders_ordinary_accesses(const struct signature *signature)
{
    return has_effect(signature, EFFECT_ordering) && signature->opcode != OP_tcgen05 &&
           !has_modifier(signature, MOD_commit_group) && !has_modifier(signature, MOD_relaxed) &&
           !has_modifier(signature, MOD_launch_dependents) &&
           !(signature->opcode == OP_wgmma && has_modifier(signature, MOD_fence));
}

static void advise_clobber(struct trial *trial, struct diagnostic *diagnostic)
{
    static const char *const endings[] = {" : : : \"memory\"", " : : \"memory\"", " : \"memory\"",
                                          " \"memory\""};
    const struct asm_statement *statement = trial->statement;
    add_help(trial->draft, diagnostic, "%s, or loads and stores may be moved across it",
             statement->form == FORM_RUST ? "remove that option"
                                          : "add \"memory\" after the third ':'");
    if (statement->form == FORM_CXX)
        add_fix(trial->draft, diagnostic,
                (struct span){statement->closer.begin, statement->closer.begin},
                statement->clobber_count ? ", \"memory\"" : endings[statement->colon_count],
                FIX_GUESS);
}

/* C++ leaves "memory" out by default, so there a plain access counts only where the function is
 * seen to use the same memory. Rust's nomem and readonly are promises that someone made. */
static bool check_clobber(struct trial *trial, const struct instruction *instruction)
{
    const struct asm_statement *statement = trial->statement;
    const struct signature *signature = instruction->signature;
    enum access access = memory_access_of(signature);
    bool orders = orders_ordinary_accesses(signature), is_rust = statement->form == FORM_RUST;
    if (orders || access & ACCESS_WRITE ? statement->may_write_memory
                                        : !access || statement->may_read_memory)
        return true;
    struct span other = orders ? (struct span){0} : find_cxx_access(trial, instruction);
    if (!orders && !is_rust && !other.end)
        return true;
    struct diagnostic *diagnostic = report(trial->draft, RULE_ASM_MISSING_CLOBBER,
                                           trial_span(trial, instruction->mnemonic_span),
                                           "%s %s, but the statement has %s", signature->name,
                                           orders                  ? "orders memory accesses"
                                           : access & ACCESS_WRITE ? "writes memory"
                                                                   : "reads memory",
                                           !is_rust                     ? "no \"memory\" clobber"
                                           : statement->may_read_memory ? "the option 'readonly'"
                                                                        : "the option 'nomem'");
    if (other.end)
        add_note(trial->draft, diagnostic, other, "the C++ code uses the same memory here");
    advise_clobber(trial, diagnostic);
    return false;
}

static void report_volatile(struct trial *trial, struct span span, const char *name,
                            const char *reason)
{
    const struct asm_statement *statement = trial->statement;
    struct diagnostic *diagnostic =
        report(trial->draft, RULE_ASM_MISSING_VOLATILE, trial_span(trial, span),
               "%s %s, but the statement is %s", name, reason,
               statement->form == FORM_CXX ? "not volatile" : "declared free of side effects");
    add_help(trial->draft, diagnostic, "%s, or it may be moved, merged with another or dropped",
             advice_to_be_volatile(statement));
    if (statement->form == FORM_CXX)
        add_fix(trial->draft, diagnostic,
                (struct span){statement->keyword.end, statement->keyword.end}, " volatile",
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

static void check_clobbers(struct trial *trial)
{
    for (uint32_t i = 0; i < trial->function->statement_count; i++)
        if (instruction_at(trial, i) && !check_clobber(trial, instruction_at(trial, i)))
            return;
}

void check_effects(struct trial *trial)
{
    const struct asm_statement *statement = trial->statement;
    const struct instruction *touching = NULL, *impure = NULL;
    bool has_instruction = false;
    check_inputs_are_kept(trial);
    check_outputs_differ(trial);
    for (uint32_t i = 0; i < trial->function->statement_count; i++) {
        const struct instruction *each = instruction_at(trial, i);
        if (!each)
            continue;
        const struct signature *signature = each->signature;
        enum access access = memory_access_of(signature);
        bool orders = has_effect(signature, EFFECT_ordering);
        has_instruction = true;
        if (!touching && (orders || access))
            touching = each;
        if (!impure && (orders || access & ACCESS_WRITE || has_effect(signature, EFFECT_impure)))
            impure = each;
        if (has_effect(signature, EFFECT_carry_out))
            trial->carry_setter = trial_span(trial, each->mnemonic_span);
    }
    if (has_instruction && !trial->draft->diagnostics.shown.count)
        check_inputs_are_named(trial);
    if (touching)
        check_clobbers(trial);
    if (acts_volatile(statement))
        return;
    if (impure)
        report_volatile(trial, impure->mnemonic_span, impure->signature->name,
                        "does more than compute its result");
    else if (touching && !statement->may_read_memory)
        report_volatile(trial, touching->mnemonic_span, touching->signature->name,
                        "may read another value each time");
    else
        check_changing_registers(trial);
}
