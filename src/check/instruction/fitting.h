/* What the files that fit operands share. A function that gives false has filled in the misfit. */
#ifndef PTXKIT_CHECK_INSTRUCTION_FITTING_H
#define PTXKIT_CHECK_INSTRUCTION_FITTING_H

#include "check/instruction/operands.h"

struct fitting {
    const struct type_checker *checker;
    const struct operand_spec *spec;
    struct misfit *misfit;
};

static inline bool miss(const struct fitting *fitting, const struct operand *operand,
                        enum misfit_reason reason)
{
    *fitting->misfit = (struct misfit){reason, operand, fitting->spec, NULL};
    return false;
}

static inline bool require(const struct fitting *fitting, const struct operand *operand, bool holds,
                           enum misfit_reason reason)
{
    return holds || miss(fitting, operand, reason);
}

static inline const struct binding *binding_of(const struct fitting *fitting,
                                               const struct operand *operand)
{
    return &fitting->checker->bindings[operand->binding];
}

static inline bool takes_register(const struct operand_spec *spec, enum type type)
{
    return type <= TYPE_f64 && spec->registers >> type & 1;
}

static inline bool is_source(const struct operand_spec *spec)
{
    return spec->access == ACCESS_READ;
}

static inline bool counts_as_word(const struct fitting *fitting, enum type type)
{
    enum leniency needed = is_source(fitting->spec) ? LENIENCY_FULL : LENIENCY_STORE;
    return type == TYPE_pred && fitting->checker->leniency >= needed;
}

static inline bool passes_for_word(const struct fitting *fitting, enum type type)
{
    return counts_as_word(fitting, type) && has_trait(fitting->spec, TRAIT_or_predicate) &&
           fitting->spec->type == TYPE_b32;
}

/* operands.c */
bool selector_fits(const struct fitting *fitting, const struct operand *operand);
bool prefix_fits(const struct fitting *fitting, const struct operand *operand);
bool special_type_fits(const struct operand_spec *spec, const struct binding *binding);
bool literal_fits(const struct fitting *fitting, const struct operand *operand, bool check_type);

/* address_operands.c */
bool element_fits(const struct fitting *fitting, struct operand *operand);
bool address_fits(const struct fitting *fitting, struct operand *operand);

/* vector_operands.c */
bool length_fits(const struct operand_spec *spec, uint32_t length);
bool elements_fit(const struct fitting *fitting, struct operand *vector);
bool vector_register_fits(const struct fitting *fitting, const struct operand *operand);

#endif
