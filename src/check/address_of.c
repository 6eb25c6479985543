/* Names whose address cannot be taken, or not on every target. */
#include "check/checker.h"

static void check_function_address(struct checker *checker, const struct operand *operand,
                                   const struct symbol *symbol)
{
    if (operand->kind == OPERAND_OFFSET)
        report(checker->unit, RULE_BAD_ADDRESS, operand->span,
               "nothing can be added to the address of a function");
    else if (symbol->function->is_kernel)
        require(checker, 31, 35, operand->span, "the address of a kernel");
}

static void reject_call_parameter(struct checker *checker, const struct operand *operand,
                                  const struct symbol *symbol)
{
    struct diagnostic *diagnostic = report(checker->unit, RULE_PARAMETER_ACCESS, operand->span,
                                           "'%s' is a parameter of a call, which has no address",
                                           spell(checker, operand->name));
    note_declaration(checker, diagnostic, symbol);
    add_help(checker->unit, diagnostic, "keep the data in a .local variable");
}

void check_addresses_taken(struct checker *checker, const struct instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        const struct symbol *symbol = checker->types.bindings[operand->binding].symbol;
        if (!symbol || operand->kind > OPERAND_OFFSET)
            continue;
        if (symbol->kind == SYMBOL_FUNCTION)
            check_function_address(checker, operand, symbol);
        else if (symbol->space == SPACE_param && symbol->origin == ORIGIN_BODY &&
                 instruction->signature->opcode == OP_mov)
            reject_call_parameter(checker, operand, symbol);
    }
}
