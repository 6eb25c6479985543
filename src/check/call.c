/* Calls against what they call. */
#include "check/checker.h"

void check_call(struct checker *checker, struct instruction *call)
{
    bool before_callee = true;
    for (struct operand *operand = call->operands; operand < call->operands + call->operand_count;
         operand++) {
        if (operand->kind != OPERAND_LIST) {
            before_callee = false;
            operand->access = ACCESS_READ;
            operand->type = checker->types.bindings[operand->binding].type;
            continue;
        }
        for (struct operand *item = operand->items; item < operand->items + operand->count;
             item++) {
            item->access = before_callee ? ACCESS_WRITE : ACCESS_READ;
            item->type = checker->types.bindings[item->binding].type;
        }
    }
}
