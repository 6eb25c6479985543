#include "flow/comparison.h"

static const uint8_t outcomes_of[] = {
    [RELATION_EQ] = EQUAL,
    [RELATION_NE] = LESS | GREATER,
    [RELATION_LT] = LESS,
    [RELATION_LE] = LESS | EQUAL,
    [RELATION_GT] = GREATER,
    [RELATION_GE] = GREATER | EQUAL,
    [RELATION_EQU] = UNORDERED | EQUAL,
    [RELATION_NEU] = UNORDERED | LESS | GREATER,
    [RELATION_LTU] = UNORDERED | LESS,
    [RELATION_LEU] = UNORDERED | LESS | EQUAL,
    [RELATION_GTU] = UNORDERED | GREATER,
    [RELATION_GEU] = UNORDERED | GREATER | EQUAL,
    [RELATION_NUM] = LESS | EQUAL | GREATER,
    [RELATION_NAN] = UNORDERED,
};

unsigned comparison_outcomes(const struct signature *signature)
{
    if (signature->action != ACTION_setp || signature->types[0] == TYPE_f16x2 ||
        signature->types[0] == TYPE_bf16x2)
        return 0;
    return outcomes_of[signature->options.relation];
}

struct interval interval_complement(struct interval interval)
{
    uint64_t mask = interval.mask;
    if (interval.is_empty)
        return (struct interval){0, mask, mask, false};
    return (struct interval){(interval.low + interval.extent + 1) & mask,
                             mask - interval.extent - 1, mask, interval.extent == mask};
}

struct interval interval_where(enum type type, unsigned outcomes, uint64_t constant)
{
    uint64_t mask = UINT64_MAX >> (64 - type_bits(type));
    uint64_t least = type_class(type) == CLASS_SIGNED ? mask / 2 + 1 : 0;
    bool is_complement = outcomes & GREATER;
    if (is_complement)
        outcomes = ~outcomes & (LESS | EQUAL);

    uint64_t below = (constant - least) & mask;
    struct interval interval = {least, below, mask, false};
    if (outcomes == EQUAL)
        interval = (struct interval){constant & mask, 0, mask, false};
    else if (outcomes != (LESS | EQUAL))
        interval = (struct interval){least, below - 1, mask, !below || !outcomes};
    return is_complement ? interval_complement(interval) : interval;
}

bool intervals_meet(struct interval a, struct interval b)
{
    return !a.is_empty && !b.is_empty && (interval_has(a, b.low) || interval_has(b, a.low));
}
