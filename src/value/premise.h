/* What must be true for a thread to come to a place, beyond what its index decides: a list of
 * conditions whose values are unknown. Null is the empty list. */
#ifndef PTXKIT_VALUE_PREMISE_H
#define PTXKIT_VALUE_PREMISE_H

#include "flow/flow.h"
#include "value/pattern.h"

/* What a comparison with an unknown limit comes to if the limit is large enough. */
enum __attribute__((packed)) with_room { ROOM_DECIDES_NOTHING, TRUE_WITH_ROOM, FALSE_WITH_ROOM };

struct condition {
    uint64_t symbol; /* the same for the same question */
    bool truth;
    enum variance variance;
    /* Some launch makes it so in all threads at once: it compares what they share, or their index
     * with such a bound. */
    bool can_hold_in_all;
    /* It asks whether something is there at all, or is below a limit with nothing added. A guard
     * that is not plain may be all that keeps an unrolled loop inside its array. */
    bool is_plain;
    enum with_room with_room;
    bool limits_index; /* it asks whether the index within the block is below an unknown limit */
    bool only_stops;   /* the threads that fail it just end */
    const struct step *source; /* of the difference between threads; null if there may be none */
    const struct step *split;  /* the step that it guards */
};

struct premise {
    const struct premise *earlier;
    struct condition condition;
    /* Of the whole list. */
    uint32_t length;
    enum variance variance;
    bool can_hold_in_all, is_plain;
};

const struct premise *premise_add(struct arena *arena, const struct premise *earlier,
                                  struct condition condition);

/* Among the latest few. */
const struct condition *premise_find(const struct premise *premise, uint64_t symbol);

/* Whether `weak` holds wherever `strong` does. It takes bounded time, and may wrongly say no. */
bool premise_implies(const struct premise *strong, const struct premise *weak);

/* The longest list that both end in. */
const struct premise *premise_common(const struct premise *a, const struct premise *b);

/* One condition that stands for all those of `premise` that are not in its tail `common`. */
void condition_absorb(struct condition *summary, const struct premise *premise,
                      const struct premise *common);

/* Whether, as with "tid < n", only the first few threads are sure to meet it. */
bool premise_limits_index(const struct premise *premise);

static inline enum variance premise_variance(const struct premise *premise)
{
    return premise ? premise->variance : VARIES_NOT;
}

/* Whether a launch can bring every thread that the index allows to the place. */
static inline bool premise_admits_all(const struct premise *premise)
{
    return !premise || premise->can_hold_in_all;
}

static inline bool premise_is_plain(const struct premise *premise)
{
    return !premise || premise->is_plain;
}

/* Whether two places that can each be reached can be reached in one launch. */
bool premises_agree(const struct premise *a, const struct premise *b);

#endif
