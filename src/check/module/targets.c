/* .branchtargets and .calltargets */
#include "check/module/module.h"
#include "check/names/names.h"

void check_target_list(struct checker *checker, const struct directive *directive)
{
    bool of_branch = directive->kind == DIRECTIVE_BRANCHTARGETS;
    for (uint32_t i = 0; i < directive->operand_count; i++) {
        const struct operand *operand = &directive->operands[i];
        const struct symbol *symbol = checker->types.bindings[operand->binding].symbol;
        if (!symbol || symbol->kind == (of_branch ? SYMBOL_LABEL : SYMBOL_FUNCTION))
            continue;
        struct diagnostic *diagnostic = report(
            checker->unit, RULE_BAD_TARGET_LIST, operand->span, "'%s' is %s, but %s lists %s",
            spell(checker, operand->name), describe_symbol(symbol), directive_name(directive->kind),
            of_branch ? "labels" : "functions");
        note_declaration(checker, diagnostic, symbol);
    }
}
