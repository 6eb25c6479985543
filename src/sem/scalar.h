/* What a lane action means, stated for one element of one lane. compute.c takes the operands apart
 * and packs the results. sem/vector/ has faster ways for the common forms. */
#ifndef PTXKIT_SEM_SCALAR_H
#define PTXKIT_SEM_SCALAR_H

#include "sem/compute.h"

struct scalars {
    const struct decoded *decoded;
    struct form_options options;
    /* A packed input gives the element that belongs to the result's, if it has as many. */
    unsigned element, element_count;
    enum type result_type, types[MAX_INPUTS];
    unsigned bits; /* these two are about the first input */
    bool is_signed;
    /* Extended by the sign for a signed type, and otherwise with zeros. */
    union {
        uint64_t in[MAX_INPUTS];
        struct {
            uint64_t a, b, c, d;
        };
    };
    bool flag; /* the function sets it where there is a second output: a carry or a predicate */
};

/* Each gives null for the actions of other families. */
scalar_function *integer_meaning(enum action action);
scalar_function *logic_meaning(enum action action);
scalar_function *compare_meaning(enum action action);
scalar_function *real_meaning(enum action action);
scalar_function *convert_meaning(enum action action);
scalar_function *video_meaning(enum action action);

static inline bool is_written(const struct scalars *x, enum modifier modifier)
{
    return has_modifier(x->decoded->signature, modifier);
}

#endif
