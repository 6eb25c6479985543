/* What the PTX instructions that only compute give, as the ISA describes them. */
#ifndef PTXKIT_TESTSUITE_SEMANTICS_H
#define PTXKIT_TESTSUITE_SEMANTICS_H

#include "isa/signature.h"

/* The low bits of a value, filled to 64 as the type says. */
static inline uint64_t extended(uint64_t value, enum type type)
{
    unsigned spare = 64 - type_bits(type);
    return type_class(type) == CLASS_SIGNED ? (uint64_t)((int64_t)(value << spare) >> spare)
                                            : value << spare >> spare;
}

/* False if the instruction is not one that it knows. */
bool evaluate(const struct signature *signature, const uint64_t inputs[3], uint64_t *result);

#endif
