/* What a setp asks, in a form in which two of them can be set against each other. */
#ifndef PTXKIT_FLOW_COMPARISON_H
#define PTXKIT_FLOW_COMPARISON_H

#include "flow/flow.h"

/* A comparison is the set of these for which it is true. */
enum outcome { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static inline unsigned possible_outcomes(enum type type)
{
    bool is_float = !type_is_integer(type) && type_class(type) != CLASS_BITS;
    return LESS | EQUAL | GREATER | (is_float ? UNORDERED : 0);
}

/* The same question with its operands exchanged. */
static inline unsigned mirror_outcomes(unsigned outcomes)
{
    return (outcomes & (EQUAL | UNORDERED)) | (outcomes & LESS ? GREATER : 0) |
           (outcomes & GREATER ? LESS : 0);
}

/* 0 unless it is a setp of two scalars. */
unsigned comparison_outcomes(const struct signature *signature);

/* The bit patterns from `low` to `low + extent`, counting round past the largest, `mask`. */
struct interval {
    uint64_t low, extent, mask;
    bool is_empty;
};

/* The integers of this type that compare so with the constant. */
struct interval interval_where(enum type type, unsigned outcomes, uint64_t constant);
struct interval interval_complement(struct interval interval);
bool intervals_meet(struct interval a, struct interval b);

static inline bool interval_has(struct interval interval, uint64_t bits)
{
    return !interval.is_empty && ((bits - interval.low) & interval.mask) <= interval.extent;
}

#endif
