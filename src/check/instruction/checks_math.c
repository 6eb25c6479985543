/* Named checks of the conversion, control-flow and stack instructions. */
#include "check/instruction/named_checks.h"

enum { LARGEST_STACK_ALIGNMENT = 1 << 23 };

/* Unlike other .b32 operands, this one takes no register of an integer or float type. */
bool check_random_bits(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *bits = &instruction->operands[instruction->operand_count - 1];
    enum type type = checker->bindings[bits->binding].type;
    if (type == TYPE_b32)
        return true;
    report(checker->unit, RULE_REGISTER_TYPE, bits->span,
           "'%s' is %s, but the random bits of cvt.rs must be in a .b32 register",
           name_text(&checker->unit->names, bits->name), type_name(type));
    return false;
}

bool check_branch_table(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *table = &instruction->operands[1];
    if (table->kind == OPERAND_NAME && !table->flags && !table->selector) {
        enum symbol_kind kind = checker->bindings[table->binding].kind;
        if (kind == SYMBOL_BRANCH_TARGETS || kind == SYMBOL_UNKNOWN)
            return kind == SYMBOL_BRANCH_TARGETS;
    }
    struct diagnostic *diagnostic = report(checker->unit, RULE_OPERAND_KIND, table->span,
                                           "brx.idx needs the name of a .branchtargets list here");
    add_help(checker->unit, diagnostic,
             "declare one before the branch, as in 'cases: .branchtargets L0, L1;'");
    return false;
}

bool check_stack_alignment(struct type_checker *checker, struct instruction *instruction)
{
    if (instruction->operand_count < 3)
        return true;
    const struct operand *alignment = &instruction->operands[2];
    uint32_t bytes = (uint32_t)alignment->bits; /* ptxas drops the high half */
    if (bytes && !(bytes & (bytes - 1)) && bytes <= LARGEST_STACK_ALIGNMENT)
        return true;
    report(checker->unit, RULE_IMMEDIATE_RANGE, alignment->span,
           "the alignment of alloca must be a power of two, at most %d", LARGEST_STACK_ALIGNMENT);
    return false;
}
