/* Small questions about steps that the hazard lints share. */
#ifndef PTXKIT_LINT_HAZARD_STEPS_H
#define PTXKIT_LINT_HAZARD_STEPS_H

#include "flow/solve.h"
#include "lint/linter.h"

static inline const struct operand *step_operand(const struct step *step, uint32_t index)
{
    return &step->instruction->operands[index];
}

static inline const struct binding *operand_binding(const struct flow *flow,
                                                    const struct operand *operand)
{
    return &flow->function->bindings[operand->binding];
}

static inline bool operand_names(const struct flow *flow, const struct operand *operand,
                                 enum symbol_kind kind)
{
    return operand->binding && operand_binding(flow, operand)->kind == kind;
}

static inline bool step_is_reachable(const struct flow *flow, const struct step *step)
{
    return block_is_reachable(flow, step->block);
}

/* The step that computes the value, unless it is a merge or comes from outside. */
static inline const struct step *value_step(const struct flow *flow, uint32_t value)
{
    const struct value *at = &flow->values.items[value];
    return at->kind == VALUE_WRITE ? &flow->steps.items[at->step] : NULL;
}

static inline bool signature_is_integral(const struct signature *signature)
{
    for (unsigned i = 0; i < signature->type_count; i++)
        if (type_class(signature->types[i]) > CLASS_SIGNED)
            return false;
    return true;
}

enum thread_index { INDEX_NONE, INDEX_LANE, INDEX_X, INDEX_Y, INDEX_Z };

/* Whether the operand is %laneid or a part of %tid. */
static inline enum thread_index thread_index_of(const struct linter *linter,
                                                const struct operand *operand)
{
    if (operand->kind != OPERAND_NAME || !operand_names(linter->flow, operand, SYMBOL_SPECIAL))
        return INDEX_NONE;
    const struct names *names = &linter->unit->names;
    const char *name = atom_at(names, operand->name.stem)->text;
    if (strcmp(name, "%laneid") == 0)
        return INDEX_LANE;
    if (strcmp(name, "%tid") != 0 || !operand->selector)
        return INDEX_NONE;
    char axis = atom_at(names, operand->selector)->text[1];
    return axis == 'x' ? INDEX_X : axis == 'y' ? INDEX_Y : axis == 'z' ? INDEX_Z : INDEX_NONE;
}

#endif
