/* Predicates with an unknown part. Those made with and, or and not keep their known part, which
 * still says which threads a guard can let through. */
#include "value/walk.h"

enum { MAX_CONDITIONS = 6 };

struct quantity predicate_not(struct walk *walk, const struct quantity *predicate)
{
    struct quantity result = *predicate;
    if (!predicate->term) {
        result.known = pattern_not(walk->pool, predicate->known);
    } else if (!predicate->conditions) {
        make_condition(walk, &result);
        return predicate_not(walk, &result);
    } else if (!predicate->is_negated && !predicate->known.table &&
               predicate->conditions->length == 1) {
        struct condition opposite = predicate->conditions->condition;
        opposite.truth = !opposite.truth;
        result.conditions = premise_add(walk->arena, NULL, opposite);
        result.term = mix(opposite.symbol, opposite.truth) | 1;
    } else {
        result.is_negated = !predicate->is_negated;
    }
    return result;
}

static void make_comparison(struct walk *walk, struct quantity *result, struct condition kind)
{
    bool is_free = !(result->taints & (TAINT_TRIP | TAINT_SIGNAL));
    struct condition condition = {.symbol = result->term,
                                  .truth = true,
                                  .variance = result->variance,
                                  .can_hold_in_all =
                                      is_free && (kind.can_hold_in_all || !result->variance),
                                  .is_plain = kind.is_plain,
                                  .with_room = kind.with_room,
                                  .limits_index = kind.limits_index,
                                  .source = result->variance ? result->source : NULL};
    result->conditions = premise_add(walk->arena, NULL, condition);
    result->term = mix(condition.symbol, true) | 1;
    result->known = (struct pattern){1, NULL};
    result->zeros = 0;
}

void make_condition(struct walk *walk, struct quantity *result)
{
    make_comparison(walk, result, (struct condition){0});
}

/* `result` comes as a condition of its own, which stands if the two cannot be listed together. */
static void conjoin(struct walk *walk, const struct quantity *a, const struct quantity *b,
                    struct quantity *result)
{
    if (!a->term && b->term) {
        conjoin(walk, b, a, result);
        return;
    }
    if (is_constant(b)) {
        *result = b->known.offset ? *a : *b;
        return;
    }
    if (!a->conditions || (b->term && !b->conditions) || a->is_negated || b->is_negated ||
        a->conditions->length + (b->term ? b->conditions->length : 0) > MAX_CONDITIONS)
        return;
    struct quantity both = *a;
    inherit(&both, b);
    pattern_blend(walk->pool, (struct pattern){0}, a->known, threads_where(walk->pool, b->known), 1,
                  &both.known);
    for (const struct premise *at = b->conditions; at; at = at->earlier)
        both.conditions = premise_add(walk->arena, both.conditions, at->condition);
    both.variance = both.conditions->variance;
    both.term = b->term ? mix(a->term, b->term) | 1 : a->term;
    *result = both.known.table || both.known.offset ? both : number(0);
}

static void combine_predicates(struct walk *walk, bool is_or, const struct quantity *a,
                               const struct quantity *b, struct quantity *result)
{
    if (!is_or) {
        conjoin(walk, a, b, result);
        return;
    }
    struct quantity not_a = predicate_not(walk, a), not_b = predicate_not(walk, b);
    struct quantity neither = predicate_not(walk, result);
    conjoin(walk, &not_a, &not_b, &neither);
    *result = predicate_not(walk, &neither);
}

/* An index against a limit that all threads share, rather than against data. */
static bool is_bound(const struct quantity *a, const struct quantity *b, enum relation relation)
{
    return !a->variance && !b->variance && relation != RELATION_EQ;
}

/* Of a < b. */
static enum with_room with_room(const struct quantity *a, const struct quantity *b)
{
    if (a->known.table && !b->known.table && !is_known(b))
        return TRUE_WITH_ROOM;
    return is_constant(b) && !a->known.table ? FALSE_WITH_ROOM : ROOM_DECIDES_NOTHING;
}

static bool adds_nothing(const struct quantity *side)
{
    return side->known.offset == 0 || (side->known.offset == 1 && is_constant(side));
}

/* Whether both sides are whole warps' worth apart, so that a warp's lanes agree. */
static bool compares_warps(struct walk *walk, const struct quantity *a, const struct quantity *b)
{
    enum { LANE_BITS = 5 };
    struct quantity gap;
    if (a->variance > VARIES_BY_WARP || b->variance > VARIES_BY_WARP || a->kind || b->kind ||
        !quantity_sum(walk->pool, a, b, -1, 32, &gap) || term_zeros(&gap) < LANE_BITS)
        return false;
    for (uint32_t i = 0; i < walk->pool->thread_count; i++)
        if (pattern_at(gap.known, i) >> LANE_BITS !=
            pattern_at(gap.known, i - i % WARP_SIZE) >> LANE_BITS)
            return false;
    return true;
}

/* Opposite questions get one symbol. */
static void compare(struct walk *walk, const struct computation *at, struct quantity *result)
{
    enum relation relation = at->step->signature->options.relation;
    enum type type = at->from;
    const struct quantity *a = at->in[0], *b = at->in[1];
    if (!type_is_integral(type)) {
        make_comparison(walk, result, (struct condition){.is_plain = true});
        return;
    }
    if (relation == RELATION_GT || relation == RELATION_LE) {
        a = at->in[1];
        b = at->in[0];
    }
    bool is_opposite =
        relation == RELATION_NE || relation == RELATION_GE || relation == RELATION_LE;
    relation = relation == RELATION_EQ || relation == RELATION_NE ? RELATION_EQ : RELATION_LT;
    struct quantity successor = *a;
    if (relation == RELATION_LT && is_constant(a) && a->known.offset >= 0 &&
        a->known.offset < INT16_MAX) {
        successor.known.offset++;
        a = b;
        b = &successor;
        is_opposite = !is_opposite;
    }
    uint64_t question = relation == RELATION_EQ ? type_bits(type) : (uint64_t)type << 8;
    result->term = mix(mix(question, quantity_hash(a)), quantity_hash(b)) | 1;
    if (relation == RELATION_LT && result->variance == VARIES_BY_LANE && term_zeros(a) >= 5 &&
        term_zeros(b) >= 5 && compares_warps(walk, a, b))
        result->variance = VARIES_BY_WARP;
    enum with_room room = relation == RELATION_LT ? with_room(a, b) : ROOM_DECIDES_NOTHING;
    make_comparison(walk, result,
                    (struct condition){.can_hold_in_all = is_bound(a, b, relation),
                                       .is_plain = adds_nothing(a) && adds_nothing(b),
                                       .with_room = room,
                                       .limits_index = room == TRUE_WITH_ROOM && is_known(a)});
    if (is_opposite)
        *result = predicate_not(walk, result);
}

void compute_predicate(struct walk *walk, const struct computation *at, struct quantity *result)
{
    enum action action = at->step->signature->action;
    if (action == ACTION_setp && at->count == 2 && at->is_plain) {
        compare(walk, at, result);
        return;
    }
    make_condition(walk, result);
    if (!at->is_plain)
        return;
    if (action == ACTION_not)
        *result = predicate_not(walk, at->in[0]);
    else if (action == ACTION_and || action == ACTION_or)
        combine_predicates(walk, action == ACTION_or, at->in[0], at->in[1], result);
    else if (action == ACTION_xor && is_constant(at->in[1]))
        *result = at->in[1]->known.offset ? predicate_not(walk, at->in[0]) : *at->in[0];
}
