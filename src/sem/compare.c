/* Comparisons, and choices by a sign. */
#include "sem/bits.h"
#include "sem/formats.h"
#include "sem/relation.h"
#include "sem/scalar.h"

#include <float.h>
#include <math.h>

static enum outcome compare(const struct scalars *x, enum type type, uint64_t a, uint64_t b)
{
    if (!is_real(type))
        return OUTCOME_OF(number_of(a, is_signed_type(type)), number_of(b, is_signed_type(type)));
    double first = real_value(type, x->options.ftz ? flush_subnormal(type, a) : a);
    double second = real_value(type, x->options.ftz ? flush_subnormal(type, b) : b);
    return OUTCOME_OF(first, second);
}

/* The answer for one element of inputs that are still packed, or for the only one. */
static bool holds(const struct scalars *x, unsigned element)
{
    struct packing packing = packing_of(x->types[0]);
    unsigned shift = element * packing.stride;
    return relation_holds(x->options.relation,
                          compare(x, packing.element, x->a >> shift, x->b >> shift));
}

static bool combined(const struct scalars *x, bool answer)
{
    return combine_truths(x->options.combiner, answer, x->c);
}

static uint64_t set_number(struct scalars *x)
{
    if (packing_of(x->types[0]).count == 2)
        return (combined(x, holds(x, 0)) ? 0xffff : 0) |
               (combined(x, holds(x, 1)) ? 0xffff0000 : 0);
    uint64_t truth = is_real(x->result_type) ? real_bits(x->result_type, 1) : UINT64_MAX;
    return combined(x, holds(x, 0)) ? truth : 0;
}

static uint64_t set_predicates(struct scalars *x)
{
    x->flag = combined(x, packing_of(x->types[0]).count == 2 ? holds(x, 1) : !holds(x, 0));
    return combined(x, holds(x, 0));
}

static uint64_t select_by_sign(struct scalars *x)
{
    return relation_holds(RELATION_GE, compare(x, x->types[2], x->c, 0)) ? x->a : x->b;
}

/* Zero counts as normal. */
static uint64_t test_class(struct scalars *x)
{
    double size = fabs(real_value(x->types[0], x->a));
    bool is_subnormal = size > 0 && size < (x->bits == 32 ? FLT_MIN : DBL_MIN);
    return is_written(x, MOD_finite)       ? isfinite(size) != 0
           : is_written(x, MOD_infinite)   ? isinf(size) != 0
           : is_written(x, MOD_number)     ? !isnan(size)
           : is_written(x, MOD_notanumber) ? isnan(size) != 0
           : is_written(x, MOD_normal)     ? isfinite(size) && !is_subnormal
                                           : is_subnormal;
}

scalar_function *compare_meaning(enum action action)
{
    static scalar_function *const meanings[ACTION_COUNT] = {
        [ACTION_set] = set_number,
        [ACTION_setp] = set_predicates,
        [ACTION_select_by_sign] = select_by_sign,
        [ACTION_testp] = test_class,
    };
    return meanings[action];
}
