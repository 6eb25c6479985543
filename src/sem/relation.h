/* A comparison, as the set of outcomes for which it holds. */
#ifndef PTXKIT_SEM_RELATION_H
#define PTXKIT_SEM_RELATION_H

#include "isa/meaning.h"

enum outcome { LESS, EQUAL, GREATER, UNORDERED };

static inline bool relation_holds(enum relation relation, enum outcome outcome)
{
    enum { L = 1 << LESS, E = 1 << EQUAL, G = 1 << GREATER, U = 1 << UNORDERED };
    static const unsigned char outcomes[] = {
        [RELATION_EQ] = E,          [RELATION_EQU] = E | U,     [RELATION_NE] = L | G,
        [RELATION_NEU] = L | G | U, [RELATION_LT] = L,          [RELATION_LTU] = L | U,
        [RELATION_LE] = L | E,      [RELATION_LEU] = L | E | U, [RELATION_GT] = G,
        [RELATION_GTU] = G | U,     [RELATION_GE] = G | E,      [RELATION_GEU] = G | E | U,
        [RELATION_NUM] = L | E | G, [RELATION_NAN] = U,
    };
    return outcomes[relation] >> outcome & 1;
}

#define OUTCOME_OF(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : (a) > (b) ? GREATER : UNORDERED)

/* The second step of set, setp and lop3. Without one, the answer stands. */
static inline bool combine_truths(enum combiner combiner, bool answer, bool other)
{
    return combiner == COMBINE_AND   ? answer & other
           : combiner == COMBINE_OR  ? answer | other
           : combiner == COMBINE_XOR ? answer ^ other
                                     : answer;
}

#endif
