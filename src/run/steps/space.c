/* Conversions and tests of addresses. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/observe/unset.h"
#include "run/steps/behaviours.h"

static enum space space_named(const struct issue *issue)
{
    return issue->step->decoded->signature->spaces[0];
}

static void read_value(const struct issue *issue, struct lanes value[2])
{
    const struct argument *argument = role_at(issue, ROLE_value);
    const struct lanes *words = term_at(issue, argument, 0);
    value[0] = words[0];
    if (words_of(argument->terms->type) > 1)
        value[1] = words[1];
    else
        fill_lanes(&value[1], 0);
}

static void write_result(const struct issue *issue, const struct lanes *result)
{
    const struct argument *argument = role_at(issue, ROLE_result);
    uint32_t slot = slots_of(issue->step, argument)->terms[0];
    struct unset_origin origin;
    uint32_t unset =
        issue->frame->unset ? unset_lanes(issue, role_at(issue, ROLE_value), &origin) : 0;
    for (uint32_t word = 0; word < words_of(argument->terms->type); word++) {
        write_slot(issue, slot + word, &result[word]);
        if (unset)
            mark_unset(issue, slot + word, unset, origin);
    }
}

static void convert_address(struct issue *issue)
{
    struct lanes value[2];
    read_value(issue, value);
    uint32_t window = (uint32_t)(window_of(space_named(issue)) >> 32);
    if (issue->step->decoded->action == ACTION_from_generic)
        window = -window;
    EACH_LANE (i)
        value[1].lane[i] += window;
    write_result(issue, value);
}

static void test_space(struct issue *issue)
{
    const struct signature *signature = issue->step->decoded->signature;
    struct lanes value[2], holds;
    read_value(issue, value);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t address = lane64(value, lane);
        enum space space = space_of_generic(address);
        /* The window of kernel parameters lies in that of global memory. */
        holds.lane[lane] = space == space_named(issue) ||
                           (space == SPACE_param && space_named(issue) == SPACE_global);
        if (space == SPACE_shared && !has_modifier(signature, MOD_shared_cluster))
            holds.lane[lane] &= (uint32_t)address >> RANK_SHIFT == issue->warp->block->rank;
    }
    write_result(issue, &holds);
}

static void map_to_rank(struct issue *issue)
{
    struct lanes value[2];
    read_value(issue, value);
    const struct lanes *ranks = term_at(issue, role_at(issue, ROLE_rank), 0);
    EACH_LANE (i) {
        uint32_t rank = ranks->lane[i] < MAX_CLUSTER_BLOCKS ? ranks->lane[i] : MAX_CLUSTER_BLOCKS;
        value[0].lane[i] = (value[0].lane[i] & SHARED_OFFSET_MASK) | rank << RANK_SHIFT;
    }
    write_result(issue, value);
}

static void find_rank(struct issue *issue)
{
    struct lanes value[2];
    read_value(issue, value);
    EACH_LANE (i)
        value[0].lane[i] >>= RANK_SHIFT;
    write_result(issue, value);
}

struct behaviour space_behaviour(const struct decoded *decoded)
{
    static handler *const handlers[ACTION_COUNT] = {
        [ACTION_to_generic] = convert_address, [ACTION_from_generic] = convert_address,
        [ACTION_is_space] = test_space,        [ACTION_map_to_rank] = map_to_rank,
        [ACTION_rank_of] = find_rank,
    };
    return (struct behaviour){.perform = handlers[decoded->action]};
}
