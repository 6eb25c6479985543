/* Whether operands fit a signature. */
#ifndef PTXKIT_CHECK_INSTRUCTION_OPERANDS_H
#define PTXKIT_CHECK_INSTRUCTION_OPERANDS_H

#include "check/instruction/instruction.h"

/* From the farthest miss to the nearest. */
enum misfit_reason {
    FITS,
    MISFIT_KIND,
    MISFIT_SPECIAL,
    MISFIT_SYMBOL,
    MISFIT_SINK,
    MISFIT_PREFIX, /* ! or - */
    MISFIT_SELECTOR,
    MISFIT_LENGTH,
    MISFIT_MIXED_ELEMENTS,
    MISFIT_REGISTER,
    MISFIT_LITERAL,
    MISFIT_BASE,
    MISFIT_ABSOLUTE,
    MISFIT_UNIFIED,
    MISFIT_SPACE,
    MISFIT_RANGE,
    MISFIT_UNKNOWN_NAME, /* already reported */
};

struct misfit {
    enum misfit_reason reason;
    const struct operand *operand;
    const struct operand_spec *spec;
    const struct operand *other; /* the element that this one disagrees with */
};

/* Sets the operand's access and type as it goes. On a miss it fills in `misfit`. */
bool operand_fits(const struct type_checker *checker, struct operand *operand,
                  const struct operand_spec *spec, struct misfit *misfit);

/* Nearly every operand is a plain register that fits, so this is tried first. */
static inline bool plain_register_fits(const struct binding *bindings, struct operand *operand,
                                       const struct operand_spec *spec)
{
    const struct binding *binding = &bindings[operand->binding];
    if (operand->kind != OPERAND_NAME || operand->flags || operand->selector ||
        binding->kind != SYMBOL_REGISTER || binding->vector ||
        !(spec->registers >> binding->type & 1))
        return false;
    operand->access = spec->access;
    operand->type = spec->type;
    return true;
}

/* The next most common: an integer where any will do. */
static inline bool plain_integer_fits(struct operand *operand, const struct operand_spec *spec)
{
    if (operand->kind != OPERAND_INTEGER || spec->kind != SPEC_VALUE || spec->range_count ||
        spec->step || !type_is_integral(spec->type))
        return false;
    operand->access = spec->access;
    operand->type = spec->type;
    return true;
}

#endif
