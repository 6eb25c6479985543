/* The special registers. */
#include "value/walk.h"

static uint64_t index_in(const struct shape *shape, enum special special, unsigned axis,
                         uint32_t thread)
{
    uint32_t own = 1U << thread % WARP_SIZE;
    switch (special) {
    case SPECIAL_tid:
        return thread_coordinate(shape, thread, axis);
    case SPECIAL_lanemask_eq:
        return own;
    case SPECIAL_lanemask_lt:
        return own - 1;
    case SPECIAL_lanemask_le:
        return own | (own - 1);
    case SPECIAL_lanemask_ge:
        return ~(own - 1);
    case SPECIAL_lanemask_gt:
        return ~(own | (own - 1));
    default:
        return thread % WARP_SIZE;
    }
}

static struct pattern index_pattern(struct walk *walk, enum special special, unsigned axis)
{
    const struct shape *shape = &walk->trace->shape;
    uint64_t key = mix(mix(special, axis), (uint64_t)shape->extents[0] << 32 | shape->extents[1]);
    struct pattern pattern = {0};
    if (pool_recall(walk->pool, key, &pattern))
        return pattern;
    uint64_t numbers[MAX_THREADS] = {0};
    for (uint32_t i = 0; i < shape->threads; i++)
        numbers[i] = index_in(shape, special, axis, i);
    pattern_of(walk->pool, numbers, 32, &pattern);
    pool_remember(walk->pool, key, pattern);
    return pattern;
}

static bool is_clock(enum special special)
{
    return special >= SPECIAL_clock && special <= SPECIAL_pm_64;
}

struct quantity special_quantity(struct walk *walk, const struct step *step,
                                 const struct term *term)
{
    const struct binding *binding = &walk->flow->function->bindings[term->binding];
    const struct shape *shape = &walk->trace->shape;
    enum special special = binding->symbol->special;
    unsigned axis = term->element;
    bool is_lane = special == SPECIAL_laneid ||
                   (special >= SPECIAL_lanemask_eq && special <= SPECIAL_lanemask_gt);
    bool is_rowless = shape_has_guessed_rows(shape);
    if ((special == SPECIAL_tid && axis < (is_rowless ? 2U : 3U)) || (is_lane && !is_rowless))
        return (struct quantity){.known = index_pattern(walk, special, axis), .source = step};
    if (special == SPECIAL_ntid && axis < 3 && !is_rowless)
        return (struct quantity){.known = {shape->extents[axis], NULL},
                                 .taints = shape->source == SHAPE_REQUIRED ? 0 : TAINT_SIZE};
    enum spread spread = binding->symbol->spread;
    struct quantity result =
        unknown(is_clock(special) ? fresh_symbol(walk) : mix(term->binding, axis),
                spread == SPREAD_BLOCK || shape->threads == 1 ? VARIES_NOT
                : spread == SPREAD_WARP                       ? VARIES_BY_WARP
                                                              : VARIES_BY_LANE);
    result.source = result.variance ? step : NULL;
    return result;
}
