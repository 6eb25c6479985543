#include "value/premise.h"

enum { MAX_SEARCHED = 24, MAX_COMPARED = 64 };

static uint32_t length_of(const struct premise *premise)
{
    return premise ? premise->length : 0;
}

const struct premise *premise_add(struct arena *arena, const struct premise *earlier,
                                  struct condition condition)
{
    struct premise *premise = arena_alloc(arena, sizeof *premise);
    enum variance before = premise_variance(earlier);
    *premise = (struct premise){earlier,
                                condition,
                                length_of(earlier) + 1,
                                condition.variance > before ? condition.variance : before,
                                condition.can_hold_in_all && premise_admits_all(earlier),
                                condition.is_plain && premise_is_plain(earlier)};
    return premise;
}

const struct condition *premise_find(const struct premise *premise, uint64_t symbol)
{
    for (unsigned i = 0; premise && i < MAX_SEARCHED; i++, premise = premise->earlier)
        if (premise->condition.symbol == symbol)
            return &premise->condition;
    return NULL;
}

bool premise_limits_index(const struct premise *premise)
{
    for (unsigned i = 0; premise && i < MAX_SEARCHED; i++, premise = premise->earlier)
        if (premise->condition.limits_index && premise->condition.truth)
            return true;
    return false;
}

const struct premise *premise_common(const struct premise *a, const struct premise *b)
{
    for (unsigned i = 0; a && b && i < MAX_COMPARED; i++) {
        if (a == b)
            return a;
        if (a->length >= b->length)
            a = a->earlier;
        else
            b = b->earlier;
    }
    return NULL;
}

bool premise_implies(const struct premise *strong, const struct premise *weak)
{
    const struct premise *common = premise_common(strong, weak);
    if (length_of(weak) > length_of(strong))
        return false;
    for (; weak != common; weak = weak->earlier) {
        const struct condition *found = premise_find(strong, weak->condition.symbol);
        if (!found || found->truth != weak->condition.truth)
            return false;
    }
    return true;
}

static bool holds_with_room(const struct premise *premise, const struct premise *common)
{
    for (unsigned i = 0; premise != common; i++, premise = premise->earlier)
        if (i == MAX_COMPARED || premise->condition.with_room !=
                                     (premise->condition.truth ? TRUE_WITH_ROOM : FALSE_WITH_ROOM))
            return false;
    return true;
}

bool premises_agree(const struct premise *a, const struct premise *b)
{
    if (a == b || premise_implies(a, b) || premise_implies(b, a))
        return true;
    const struct premise *common = premise_common(a, b);
    return holds_with_room(a, common) && holds_with_room(b, common);
}

/* Which of two is the better reason to give for threads parting. */
static bool explains_more(const struct condition *a, const struct condition *b)
{
    if (!a->source || !b->source)
        return a->source;
    return a->only_stops != b->only_stops ? b->only_stops : a->variance > b->variance;
}

void condition_absorb(struct condition *summary, const struct premise *premise,
                      const struct premise *common)
{
    for (unsigned i = 0; premise != common; i++, premise = premise->earlier) {
        const struct condition *part = &premise->condition;
        if (i == MAX_COMPARED) {
            summary->variance = VARIES_BY_LANE;
            summary->can_hold_in_all = summary->is_plain = false;
            return;
        }
        if (!summary->split || explains_more(part, summary)) {
            summary->source = part->source;
            summary->split = part->split;
            summary->only_stops = part->only_stops;
        }
        summary->variance = part->variance > summary->variance ? part->variance : summary->variance;
        summary->is_plain &= part->is_plain;
        summary->can_hold_in_all &= part->can_hold_in_all && !part->variance;
    }
}
