/* What many of the handlers do with an operand. */
#include "run/tensor/handlers.h"

#include <string.h>

bool has_all_lanes(struct issue *issue)
{
    uint32_t lanes = issue->lanes;
    if (lanes == ALL_LANES)
        return true;
    struct finding *finding = illegal(issue, RULE_DIVERGENT_ALIGNED, lanes);
    say(finding, "%s needs 32 lanes, but the warp of %s has only %d", mnemonic_of(issue->step),
        lane_text(issue, first_lane(lanes)), __builtin_popcount(lanes));
    advise(finding, "launch blocks of a multiple of 32 threads");
    return false;
}

uint64_t uniform_value(const struct issue *issue, enum role role)
{
    const struct argument *argument = role_at(issue, role);
    unsigned first = first_lane(issue->lanes);
    uint64_t value = argument->is_address ? address_in(issue, argument, first)
                                          : steering_value(issue, argument, 0, first);
    if (!issue->worker->sanitizes)
        return value;
    const struct lanes *words = term_at(issue, argument, 0);
    bool is_wide = argument->is_address ? !slots_of(issue->step, argument)->is_narrow
                                        : words_of(argument->terms->type) == 2;
    uint32_t differing = 0;
    for (unsigned word = 0; word < (is_wide ? 2 : 1); word++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            differing |= (uint32_t)(words[word].lane[lane] != words[word].lane[first]) << lane;
    differing &= issue->lanes;
    if (differing) {
        struct finding *finding = found(issue, RULE_MATRIX_OPERAND, differing, NULL);
        if (finding)
            say(finding,
                "the operand '%s' of %s must be the same in all lanes, but %s and %s differ",
                role_name(role), mnemonic_of(issue->step), lane_text(issue, first),
                lane_text(issue, first_lane(differing)));
    }
    return value;
}

bool reach_role(struct issue *issue, enum role role, unsigned lane, uint64_t size, uint32_t align,
                struct range *range)
{
    const struct argument *argument = role_at(issue, role);
    struct range_request request = {
        .address = address_in(issue, argument, lane),
        .size = size,
        .space = argument->space,
        .is_cluster_wide = argument->is_cluster_wide,
        .access = argument->access,
        .align = align,
        .lane = lane,
    };
    return reach_range(issue, &request, range);
}

struct async begin_together(const struct issue *issue)
{
    struct async async = begin_async(issue, CHANNEL_THREAD, first_lane(issue->lanes));
    async.is_async_proxy = false;
    return async;
}

void end_together(const struct async *async)
{
    learn(async->issue->warp, async->issue->lanes, async->moment);
}

void observe_together(const struct issue *issue, const struct range *range, enum access access)
{
    struct async async = begin_together(issue);
    observe_range(&async, range, access);
    end_together(&async);
}

void observe_in_lane(const struct issue *issue, unsigned lane, const struct range *range,
                     enum access access)
{
    struct issue alone = *issue;
    alone.lanes = 1u << lane;
    observe_together(&alone, range, access);
}

bool is_all_set(const uint8_t *set, uint64_t size)
{
    return !set || !size || (set[0] == 0xff && !memcmp(set, set + 1, size - 1));
}

struct finding *illegal(struct issue *issue, enum rule rule, uint32_t lanes)
{
    return fault_lanes(issue, rule, lanes, LAUNCH_ILLEGAL);
}
