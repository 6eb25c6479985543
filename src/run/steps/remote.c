/* Small writes that end on an mbarrier: st.async, red.async, and the answer to a request to cancel
 * a cluster. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/steps/behaviours.h"
#include "run/steps/mbarrier_state.h"
#include "run/steps/transfer.h"

/* `rank` replaces that of both addresses, unless it is NO_INDEX. */
static void send(struct issue *issue, unsigned lane, uint32_t rank, const uint8_t *data,
                 const uint8_t *set)
{
    const struct decoded *decoded = issue->step->decoded;
    const struct argument *target = role_at(issue, ROLE_address),
                          *tracker = role_at(issue, ROLE_mbarrier);
    uint64_t kept = rank == NO_INDEX ? UINT64_MAX : ~(uint64_t)(UINT32_MAX - SHARED_OFFSET_MASK);
    uint64_t added = rank == NO_INDEX ? 0 : rank << RANK_SHIFT;
    bool reduces = decoded->action == ACTION_reduce_async;
    struct range_request request = {
        (address_in(issue, target, lane) & kept) | added, target->size,  target->space, true,
        reduces ? ACCESS_UPDATE : ACCESS_WRITE,           target->align, lane};
    struct range range;
    if (!reach_range(issue, &request, &range))
        return;
    struct mbarrier *mbarrier =
        mbarrier_at(issue, (address_in(issue, tracker, lane) & kept) | added, tracker->space, lane);
    if (!mbarrier)
        return;
    if (mbarrier->owner != range.owner) {
        struct finding *finding =
            fault_lanes(issue, RULE_SPACE_OPERATION, lane_bit(lane), LAUNCH_ILLEGAL);
        if (finding)
            say(finding, "%s names memory and an mbarrier that are not of the same block",
                lane_text(issue, lane));
        return;
    }
    struct async async = begin_copy_to(issue, mbarrier, lane);
    if (issue->worker->sanitizes)
        observe_range(&async, &range, request.access);
    if (reduces)
        combine_bytes(decoded->options.combiner, role_at(issue, ROLE_value)->terms->type, false,
                      range.bytes, data, range.size);
    else
        memcpy(range.bytes, data, range.size);
    if (range.set && !reduces)
        memcpy(range.set, set, range.size);
    /* Its completion is a release. */
    complete_later(issue, mbarrier, lane,
                   &(struct completion){target->size, 0, async.moment, async.knows});
}

static void send_values(struct issue *issue)
{
    const struct argument *value = role_at(issue, ROLE_value);
    uint32_t size = role_at(issue, ROLE_address)->size;
    struct lane_data room, set_room;
    const uint8_t *data = pack(issue, value, size, &room);
    const uint8_t *set =
        issue->worker->sanitizes ? pack_set_bits(issue, value, size, &set_room) : all_set();
    EACH_LANE_OF (lane, issue->lanes)
        send(issue, lane, NO_INDEX, data + lane * size, set + lane * size);
}

/* The answer is the first block of the cluster, then whether there was one. */
static void cancel_cluster(struct issue *issue)
{
    struct launch *launch = issue->worker->launch;
    bool is_for_all = has_modifier(issue->step->decoded->signature, MOD_multicast_cluster_all);
    EACH_LANE_OF (lane, issue->lanes) {
        uint64_t index = launch->next_cluster++;
        uint32_t answer[4] = {0};
        if (index < launch->clusters) {
            struct extent first = first_block_of(launch, index);
            memcpy(answer, (uint32_t[]){first.x, first.y, first.z, true}, sizeof answer);
            launch->finished_clusters++;
        }
        for (uint32_t rank = 0;
             rank < (is_for_all ? launch->cluster_blocks : 1) && issue->lanes & lane_bit(lane);
             rank++)
            send(issue, lane, is_for_all ? rank : NO_INDEX, (const uint8_t *)answer, all_set());
    }
}

static void query_cancel(struct issue *issue)
{
    const struct signature *signature = issue->step->decoded->signature;
    const struct argument *result = role_at(issue, ROLE_result);
    struct lanes answer[4];
    memcpy(answer, term_at(issue, role_at(issue, ROLE_value), 0), sizeof answer);
    uint32_t first = has_modifier(signature, MOD_is_canceled) ? 3
                     : has_modifier(signature, MOD_get_first_ctaid_z)
                         ? 2
                         : has_modifier(signature, MOD_get_first_ctaid_y);
    EACH_LANE (i)
        answer[3].lane[i] &= 1;
    for (uint32_t i = 0; i < result->count; i++)
        write_slot(issue, slots_of(issue->step, result)->terms[i], &answer[first + i]);
}

struct behaviour remote_behaviour(const struct decoded *decoded)
{
    static handler *const handlers[ACTION_COUNT] = {[ACTION_store_async] = send_values,
                                                    [ACTION_reduce_async] = send_values,
                                                    [ACTION_cancel_cluster] = cancel_cluster,
                                                    [ACTION_query_cancel] = query_cancel};
    return (struct behaviour){.perform = handlers[decoded->action]};
}
