#include "flow/formula.h"

enum { MAX_SPLITS = 32 };

void formula_init(struct formula *formula)
{
    formula->count = 1; /* node 0 is the constant */
    formula->required_count = 0;
    formula->is_overfull = false;
}

uint32_t formula_atom(struct formula *formula, struct node atom)
{
    if (formula->count == MAX_NODES) {
        formula->is_overfull = true;
        return TERM_TRUE;
    }
    formula->nodes[formula->count] = atom;
    return 2 * formula->count++;
}

uint32_t formula_and(struct formula *formula, uint32_t a, uint32_t b)
{
    if (a == TERM_FALSE || b == TERM_FALSE || a == (b ^ 1))
        return TERM_FALSE;
    if (a == TERM_TRUE || a == b)
        return b;
    if (b == TERM_TRUE)
        return a;
    return formula_atom(formula, (struct node){.kind = NODE_AND, .left = a, .right = b});
}

uint32_t formula_choice(struct formula *formula, uint32_t condition, uint32_t yes, uint32_t no)
{
    uint32_t first = formula_and(formula, condition, yes);
    uint32_t second = formula_and(formula, condition ^ 1, no);
    return formula_and(formula, first ^ 1, second ^ 1) ^ 1;
}

void formula_require(struct formula *formula, uint32_t term)
{
    if (formula->required_count == MAX_NODES)
        formula->is_overfull = true;
    else
        formula->required[formula->required_count++] = term;
}

/* The terms taken to be true. Both a term and its negation is a contradiction. */
struct assumptions {
    bool holds[2 * MAX_NODES];
    bool grew, is_contradictory;
};

static void assume(struct assumptions *all, uint32_t term)
{
    all->grew |= !all->holds[term];
    all->is_contradictory |= all->holds[term ^ 1];
    all->holds[term] = true;
}

static void draw_consequences(const struct formula *formula, struct assumptions *all)
{
    while (all->grew && !all->is_contradictory) {
        all->grew = false;
        for (uint32_t i = formula->count; --i;) {
            const struct node *node = &formula->nodes[i];
            if (node->kind != NODE_AND)
                continue;
            if (all->holds[2 * i]) {
                assume(all, node->left);
                assume(all, node->right);
            }
            if (all->holds[2 * i + 1] && all->holds[node->left])
                assume(all, node->right ^ 1);
            if (all->holds[2 * i + 1] && all->holds[node->right])
                assume(all, node->left ^ 1);
        }
    }
}

static struct interval interval_of(const struct formula *formula, uint32_t term)
{
    struct interval interval = formula->nodes[term / 2].interval;
    return term & 1 ? interval_complement(interval) : interval;
}

static unsigned outcomes_of(const struct formula *formula, uint32_t term)
{
    const struct node *node = &formula->nodes[term / 2];
    return (term & 1 ? ~node->outcomes : node->outcomes) & possible_outcomes(node->type);
}

static bool ignores_order(unsigned outcomes)
{
    return outcomes == mirror_outcomes(outcomes);
}

static bool atoms_conflict(const struct formula *formula, uint32_t first, uint32_t second)
{
    const struct node *a = &formula->nodes[first / 2], *b = &formula->nodes[second / 2];
    if (a->kind != b->kind || a->left != b->left || a->right != b->right)
        return false;
    if (a->kind == NODE_OPAQUE)
        return (first ^ second) & 1;
    if (a->kind == NODE_RANGE)
        return a->interval.mask == b->interval.mask &&
               !intervals_meet(interval_of(formula, first), interval_of(formula, second));
    /* Signed and unsigned integers are ordered differently, but are equal or not alike. */
    bool comparable = a->type == b->type ||
                      (!((possible_outcomes(a->type) | possible_outcomes(b->type)) & UNORDERED) &&
                       (ignores_order(a->outcomes) || ignores_order(b->outcomes)));
    return comparable && !(outcomes_of(formula, first) & outcomes_of(formula, second));
}

static bool any_atoms_conflict(const struct formula *formula, const struct assumptions *all)
{
    uint32_t atoms[MAX_NODES], count = 0;
    for (uint32_t i = 1; i < formula->count; i++) {
        if (formula->nodes[i].kind == NODE_AND || !(all->holds[2 * i] || all->holds[2 * i + 1]))
            continue;
        uint32_t term = term_if(2 * i, all->holds[2 * i]);
        for (uint32_t j = 0; j < count; j++)
            if (atoms_conflict(formula, atoms[j], term))
                return true;
        atoms[count++] = term;
    }
    return false;
}

/* One side of a conjunction that is false, though neither side is yet; or else TERM_FALSE. */
static uint32_t open_choice(const struct formula *formula, const struct assumptions *all)
{
    for (uint32_t i = formula->count; --i;) {
        const struct node *node = &formula->nodes[i];
        if (node->kind == NODE_AND && all->holds[2 * i + 1] && !all->holds[node->left ^ 1] &&
            !all->holds[node->right ^ 1])
            return node->left;
    }
    return TERM_FALSE;
}

static enum possibility search(const struct formula *formula, struct assumptions *all,
                               unsigned *splits_left)
{
    for (;;) {
        draw_consequences(formula, all);
        if (all->is_contradictory || any_atoms_conflict(formula, all))
            return IMPOSSIBLE;
        uint32_t choice = open_choice(formula, all);
        if (choice == TERM_FALSE)
            return POSSIBLE;
        if (!*splits_left)
            return UNDECIDED;
        --*splits_left;
        struct assumptions trial = *all;
        assume(&trial, choice ^ 1);
        enum possibility result = search(formula, &trial, splits_left);
        if (result != IMPOSSIBLE)
            return result;
        assume(all, choice);
    }
}

enum possibility formula_solve(const struct formula *formula)
{
    if (formula->is_overfull)
        return UNDECIDED;
    struct assumptions all = {.holds[TERM_TRUE] = true};
    for (uint32_t i = 0; i < formula->required_count; i++)
        assume(&all, formula->required[i]);
    unsigned splits_left = MAX_SPLITS;
    return search(formula, &all, &splits_left);
}
