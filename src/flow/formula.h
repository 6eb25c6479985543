/* Small Boolean formulas over comparisons, and whether they can hold. */
#ifndef PTXKIT_FLOW_FORMULA_H
#define PTXKIT_FLOW_FORMULA_H

#include "flow/comparison.h"

/* A term is twice the number of a node, plus one if it is negated. */
enum { TERM_FALSE, TERM_TRUE };
enum { MAX_NODES = 128 };

enum node_kind {
    NODE_AND,      /* of the terms left and right */
    NODE_OPAQUE,   /* the predicate value `left`, of which nothing is known */
    NODE_RELATION, /* between the values left and right, as `type` */
    NODE_RANGE,    /* the value `left` is in the interval */
};

struct node {
    enum node_kind kind;
    uint32_t left, right;
    enum type type;
    unsigned outcomes;
    struct interval interval;
};

/* Start one with formula_init(). */
struct formula {
    struct node nodes[MAX_NODES];
    uint32_t count;
    uint32_t required[MAX_NODES], required_count;
    bool is_overfull;
};

enum possibility { IMPOSSIBLE, POSSIBLE, UNDECIDED };

void formula_init(struct formula *formula);
uint32_t formula_atom(struct formula *formula, struct node atom);
uint32_t formula_and(struct formula *formula, uint32_t a, uint32_t b);
uint32_t formula_choice(struct formula *formula, uint32_t condition, uint32_t yes, uint32_t no);
void formula_require(struct formula *formula, uint32_t term);

/* Whether all the required terms can be true at once. It takes bounded time. */
enum possibility formula_solve(const struct formula *formula);

static inline uint32_t term_if(uint32_t term, bool truth)
{
    return term ^ !truth;
}

#endif
