/* __nvvm_reflect, by which libdevice asks about the target. No module defines it: LLVM's back end
 * puts the answer in its place. */
#include "gen/lower/lower.h"

bool is_reflection(struct lowering *l, const struct ir_value *callee)
{
    const char *name = atom_text(l->context, callee->name);
    if (!strcmp(name, "__nvvm_reflect") || !strcmp(name, "__nvvm_reflect_ocl"))
        return !global_of(l, callee)->ir->is_defined;
    return !strcmp(name, "llvm.nvvm.reflect");
}

/* What a cast or a getelementptr of zeros starts from; or null. */
static const struct ir_value *same_address(struct lowering *l, const struct ir_value *pointer)
{
    const struct ir_instruction *step = pointer->kind == IR_EXPRESSION ? pointer->expression
                                        : pointer->kind == IR_LOCAL
                                            ? slot_of(l, pointer)->definition
                                            : NULL;
    if (!step || (step->opcode != IR_CAST && step->opcode != IR_GETELEMENTPTR))
        return NULL;
    for (uint32_t i = 1; i < step->operands.count; i++)
        if (step->operands.items[i].kind != IR_NUMBER || step->operands.items[i].bits[0])
            return NULL;
    bool keeps = step->opcode == IR_GETELEMENTPTR || step->operation == DO_BITCAST ||
                 step->operation == DO_ADDRSPACECAST;
    return keeps ? step->operands.items : NULL;
}

static const char *question_of(struct lowering *l, const struct ir_value *pointer)
{
    for (int depth = 0; pointer && pointer->kind != IR_GLOBAL && depth < MAX_IR_NESTING; depth++)
        pointer = same_address(l, pointer);
    const struct ir_global *string =
        pointer && pointer->kind == IR_GLOBAL ? global_of(l, pointer)->ir : NULL;
    if (!string || !string->is_defined || string->initializer.kind != IR_STRING)
        unsupported(l->context, "__nvvm_reflect of anything but a constant string");
    return atom_text(l->context, string->initializer.name);
}

static uint64_t answer(struct lowering *l, const char *question)
{
    if (!strcmp(question, "__CUDA_ARCH"))
        return UINT64_C(10) * l->b->target->number;
    if (!strcmp(question, "__CUDA_FTZ"))
        return module_flag(l, "nvvm-reflect-ftz");
    if (!strcmp(question, "__CUDA_PREC_SQRT"))
        return module_flag(l, "nvvm-reflect-prec-sqrt");
    return 0;
}

struct value lower_reflection(struct lowering *l, const struct ir_instruction *call)
{
    if (call->operands.count != 2 || call->type->kind != IR_INTEGER || call->type->bits != 32)
        invalid(l->context, "__nvvm_reflect takes one string and gives an i32");
    struct scalar *result = new_parts(l, call->type);
    *result = constant(32, answer(l, question_of(l, &call->operands.items[1])));
    return (struct value){call->type, result, NULL};
}
