#include "run/tensor/bulk.h"

#include "run/observe/unset.h"
#include "run/steps/mbarrier.h"
#include "run/tensor/handlers.h"
#include "run/tensor/state.h"
#include "sem/matrix/swizzle.h"

#include <string.h>

uint32_t masked_ranks(struct issue *issue, unsigned lane)
{
    uint32_t mask = (uint32_t)role_value(issue, ROLE_cta_mask, lane, 0);
    uint32_t blocks = issue->worker->launch->cluster_blocks;
    if (!(mask >> blocks))
        return mask;
    say(fault_lanes(issue, RULE_OUT_OF_BOUNDS, 1u << lane, LAUNCH_STRAY_ACCESS),
        "%s gives the multicast mask 0x%x, but its cluster has %u block%s", lane_text(issue, lane),
        mask, blocks, blocks == 1 ? "" : "s");
    return 0;
}

uint32_t destination_ranks(struct issue *issue, unsigned lane)
{
    if (role_at(issue, ROLE_cta_mask))
        return masked_ranks(issue, lane);
    struct range first;
    return reach_role(issue, ROLE_destination, lane, 0, 0, &first) ? 1u << first.owner->rank : 0;
}

static void check_mbarrier_rank(const struct issue *issue, unsigned lane, uint32_t named,
                                uint32_t destination)
{
    uint32_t free_bit = step_has(issue, MOD_cta_group_2);
    if (!role_at(issue, ROLE_mbarrier)->is_cluster_wide ||
        (named | free_bit) == (destination | free_bit))
        return;
    struct finding *finding = found(issue, RULE_ADDRESS_SPACE, 1u << lane, NULL);
    if (!finding)
        return;
    say(finding, "%s copies to the block of rank %u, but names an mbarrier in that of rank %u",
        lane_text(issue, lane), destination, named);
    advise(finding, "map the mbarrier's address to the destination's block with mapa");
}

/* In a multicast the mbarrier is each destination's own, or with .cta_group::2 that of the block in
 * its pair that is odd or even as the named one is. */
static struct mbarrier *mbarrier_for(struct issue *issue, unsigned lane, uint32_t rank)
{
    uint64_t address = role_address(issue, ROLE_mbarrier, lane);
    if (!role_at(issue, ROLE_cta_mask)) {
        check_mbarrier_rank(issue, lane, (uint32_t)address >> RANK_SHIFT, rank);
        return mbarrier_at(issue, address, SPACE_shared, lane);
    }
    if (step_has(issue, MOD_cta_group_2))
        rank = (rank & ~1u) | (address >> RANK_SHIFT & 1);
    return mbarrier_at(issue, address_in_rank(address, rank), SPACE_shared, lane);
}

bool begin_to_shared(struct transfer *transfer, uint32_t rank, uint64_t size, uint32_t align)
{
    struct issue *issue = transfer->issue;
    struct range_request request = {
        .address = address_in_rank(role_address(issue, ROLE_destination, transfer->lane), rank),
        .size = size,
        .space = SPACE_shared,
        .is_cluster_wide = true,
        .access = ACCESS_WRITE,
        .align = align,
        .lane = transfer->lane,
    };
    if (!reach_range(issue, &request, &transfer->shared))
        return false;
    transfer->mbarrier = mbarrier_for(issue, transfer->lane, rank);
    if (transfer->mbarrier && issue->worker->sanitizes)
        transfer->reading = transfer->writing =
            begin_copy_to(issue, transfer->mbarrier, transfer->lane);
    return transfer->mbarrier;
}

void end_to_shared(const struct transfer *transfer, uint32_t bytes)
{
    struct completion completion = {.bytes = bytes, .moment.channel = CHANNEL_MBARRIER};
    if (transfer->issue->worker->sanitizes) {
        completion.moment = transfer->writing.moment;
        completion.knows = transfer->writing.knows;
    }
    complete_later(transfer->issue, transfer->mbarrier, transfer->lane, &completion);
}

void begin_to_global(struct transfer *transfer)
{
    const struct issue *issue = transfer->issue;
    if (!issue->worker->sanitizes)
        return;
    transfer->reading = transfer->writing = begin_async(issue, CHANNEL_BULK_READ, transfer->lane);
    transfer->writing.moment.channel = CHANNEL_BULK_WRITE;
    struct bulk_groups **bulk = &state_of_warp(issue)->bulk[transfer->lane];
    if (!*bulk)
        *bulk = cluster_alloc(issue, sizeof **bulk);
    (*bulk)->groups.last = transfer->reading.moment;
    (*bulk)->unread = issue->step;
    state_of_block(issue, issue->warp->block);
}

/* Blocks on other host threads may be at the same element. */
#define COMBINE_ATOMICALLY(bits)                                                                   \
    static void combine_##bits(void *place, const void *from, const struct reduction *how)         \
    {                                                                                              \
        uint##bits##_t *element = place, value, old = __atomic_load_n(element, __ATOMIC_RELAXED);  \
        memcpy(&value, from, sizeof value);                                                        \
        while (!__atomic_compare_exchange_n(                                                       \
            element, &old,                                                                         \
            (uint##bits##_t)combine(how->combiner, how->type, how->flushes, old, value, 0), true,  \
            __ATOMIC_RELAXED, __ATOMIC_RELAXED))                                                   \
            ;                                                                                      \
    }
COMBINE_ATOMICALLY(16)
COMBINE_ATOMICALLY(32)
COMBINE_ATOMICALLY(64)

static void combine_elements(const struct range *to, const uint8_t *bytes,
                             const struct reduction *reduction)
{
    unsigned size = type_bits(reduction->type) / 8;
    for (uint64_t at = 0; at < to->size; at += size)
        (size == 2   ? combine_16
         : size == 4 ? combine_32
                     : combine_64)(to->bytes + at, bytes + at, reduction);
}

static bool has_unset_chunk(const uint8_t *set, uint64_t size)
{
    static const uint8_t none[CHUNK_BYTES];
    for (uint64_t at = 0; at + CHUNK_BYTES <= size; at += CHUNK_BYTES)
        if (!memcmp(set + at, none, CHUNK_BYTES))
            return true;
    return false;
}

/* A copy without a type may be of structs, which have padding. */
static void report_leaving(const struct transfer *transfer, const uint8_t *set, uint64_t size)
{
    const struct issue *issue = transfer->issue;
    if (issue->step->decoded->action != ACTION_bulk_copy || has_unset_chunk(set, size)) {
        report_unset(issue, 1u << transfer->lane, loaded_here(issue), USE_STORED);
        return;
    }
    struct finding *finding = found(issue, RULE_UNSET_PADDING, 1u << transfer->lane, NULL);
    if (finding)
        say(finding, "%s copies data to global memory of which a part was never set",
            lane_text(issue, transfer->lane));
}

static void deliver_set_bits(const struct transfer *transfer, const struct range *to,
                             const uint8_t *set, bool combines)
{
    if (!to->owner && !(is_all_set(set, to->size) && (!combines || is_all_set(to->set, to->size))))
        report_leaving(transfer, set, to->size);
    if (!to->set)
        return;
    if (!to->owner || (!set && !combines))
        memset(to->set, 0xff, to->size);
    else if (!combines)
        memmove(to->set, set, to->size);
    else
        for (uint64_t i = 0; set && i < to->size; i++)
            to->set[i] &= set[i];
}

void deliver(const struct transfer *transfer, const struct range *to, const uint8_t *bytes,
             const uint8_t *set, const struct reduction *reduction)
{
    bool combines = reduction->combiner != COMBINE_NONE;
    if (transfer->issue->worker->sanitizes) {
        observe_range(&transfer->writing, to, combines ? ACCESS_UPDATE : ACCESS_WRITE);
        deliver_set_bits(transfer, to, set, combines);
    }
    if (combines)
        combine_elements(to, bytes, reduction);
    else
        memmove(to->bytes, bytes, to->size);
}

static struct bulk_groups *groups_of(const struct warp *warp, unsigned lane)
{
    return warp->tensor ? warp->tensor->bulk[lane] : NULL;
}

/* Groups from before a thread's first copy are empty, and need no counting. */
void perform_bulk_commit(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes)
        if (groups_of(issue->warp, lane))
            commit_group(&groups_of(issue->warp, lane)->groups);
}

void perform_bulk_wait(struct issue *issue)
{
    uint64_t pending = role_at(issue, ROLE_groups)->terms->bits;
    EACH_LANE_OF (lane, issue->lanes) {
        struct bulk_groups *bulk = groups_of(issue->warp, lane);
        if (!bulk)
            continue;
        struct moment end = end_of_groups(&bulk->groups, ended_groups(&bulk->groups, pending));
        if (!end.time)
            continue;
        if (end.time == bulk->groups.last.time)
            bulk->unread = NULL;
        learn(issue->warp, 1u << lane, end);
        end.channel = CHANNEL_BULK_WRITE;
        if (!step_has(issue, MOD_read))
            learn(issue->warp, 1u << lane, end);
    }
}

void check_bulk_groups_at_exit(const struct issue *issue)
{
    const struct block *block = issue->warp->block;
    for (uint32_t thread = 0; thread < issue->worker->launch->threads; thread++) {
        const struct bulk_groups *bulk =
            groups_of(&block->warps[thread / WARP_SIZE], thread % WARP_SIZE);
        struct finding *finding =
            bulk && bulk->unread ? found(issue, RULE_COPY_IN_FLIGHT, 1, bulk->unread) : NULL;
        if (!finding)
            continue;
        say(finding, "%s ends while a bulk copy may still be reading its shared memory",
            block_text(issue->worker, block->id));
        note(finding, bulk->unread, "%s starts the copy here",
             thread_text(issue->worker, block->id, thread));
        advise(finding, "have that thread run cp.async.bulk.commit_group and then "
                        "cp.async.bulk.wait_group.read 0");
    }
}
