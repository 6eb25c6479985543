/* cp.async.bulk and cp.reduce.async.bulk. */
#include "run/tensor/bulk.h"
#include "run/tensor/handlers.h"
#include "sem/matrix/swizzle.h"

#include <string.h>

enum { WHOLE_CHUNK = 0xffff };

static struct reduction reduction_of(const struct issue *issue, bool is_global)
{
    const struct decoded *decoded = issue->step->decoded;
    if (decoded->action != ACTION_bulk_reduce)
        return (struct reduction){0};
    return (struct reduction){decoded->options.combiner, decoded->signature->types[0],
                              is_global && !decoded->options.noftz};
}

static void copy_part(const struct transfer *transfer, const struct range *to, uint64_t offset,
                      const struct range *from)
{
    struct range part = part_of(to, offset, from->size);
    struct reduction reduction = reduction_of(transfer->issue, !to->owner);
    if (transfer->issue->worker->sanitizes)
        observe_range(&transfer->reading, from, ACCESS_READ);
    deliver(transfer, &part, from->bytes, from->set, &reduction);
}

static void copy_to_global(struct transfer *transfer, uint32_t size)
{
    struct issue *issue = transfer->issue;
    uint32_t mask = (uint32_t)role_value(issue, ROLE_byte_mask, transfer->lane, WHOLE_CHUNK);
    struct range to, from;
    if (!reach_role(issue, ROLE_source, transfer->lane, size, CHUNK_BYTES, &from) ||
        !reach_role(issue, ROLE_destination, transfer->lane, size, CHUNK_BYTES, &to))
        return;
    begin_to_global(transfer);
    if (mask == WHOLE_CHUNK) {
        copy_part(transfer, &to, 0, &from);
        return;
    }
    for (uint32_t at = 0; at < size; at++)
        if (mask >> at % CHUNK_BYTES & 1) {
            struct range byte = part_of(&from, at, 1);
            copy_part(transfer, &to, at, &byte);
        }
}

/* With .ignore_oob, some bytes at each end are not read, and arrive unset. */
static bool reach_source(struct issue *issue, unsigned lane, uint32_t size, uint32_t *skipped,
                         struct range *from)
{
    if (!role_at(issue, ROLE_ignore_left))
        return reach_role(issue, ROLE_source, lane, size, CHUNK_BYTES, from);
    uint64_t address = role_address(issue, ROLE_source, lane);
    uint64_t left = role_value(issue, ROLE_ignore_left, lane, 0);
    uint64_t right = role_value(issue, ROLE_ignore_right, lane, 0);
    if (address % CHUNK_BYTES || left >= CHUNK_BYTES || right >= CHUNK_BYTES ||
        left + right > size) {
        say(fault_lanes(issue, RULE_MISALIGNED_ADDRESS, 1u << lane, LAUNCH_MISALIGNED),
            "%s must give a source that is a multiple of 16, and ignore at most 15 bytes at each "
            "end",
            lane_text(issue, lane));
        return false;
    }
    *skipped = (uint32_t)left;
    struct range_request request = {.address = address + left,
                                    .size = size - left - right,
                                    .space = SPACE_global,
                                    .access = ACCESS_READ,
                                    .lane = lane};
    return reach_range(issue, &request, from);
}

static void spoil(const struct transfer *transfer, uint64_t offset, uint64_t size)
{
    struct range part = part_of(&transfer->shared, offset, size);
    if (!size || !part.set || !transfer->issue->worker->sanitizes)
        return;
    observe_range(&transfer->writing, &part, ACCESS_WRITE);
    memset(part.set, 0, size);
}

static void copy_to_shared(struct transfer *transfer, uint32_t size)
{
    struct range from;
    uint32_t skipped = 0;
    if (!reach_source(transfer->issue, transfer->lane, size, &skipped, &from))
        return;
    EACH_LANE_OF (rank, destination_ranks(transfer->issue, transfer->lane)) {
        if (!begin_to_shared(transfer, rank, size, CHUNK_BYTES))
            return;
        copy_part(transfer, &transfer->shared, skipped, &from);
        spoil(transfer, 0, skipped);
        spoil(transfer, skipped + from.size, size - skipped - from.size);
        end_to_shared(transfer, size);
    }
}

void perform_bulk_copy(struct issue *issue)
{
    EACH_LANE_OF (lane, issue->lanes) {
        struct transfer transfer = {.issue = issue, .lane = lane};
        uint32_t size = (uint32_t)role_value(issue, ROLE_size, lane, 0);
        if (size % CHUNK_BYTES)
            say(fault_lanes(issue, RULE_MISALIGNED_ADDRESS, 1u << lane, LAUNCH_MISALIGNED),
                "%s copies %u bytes in bulk, which is not a multiple of 16", lane_text(issue, lane),
                size);
        else if (role_at(issue, ROLE_mbarrier))
            copy_to_shared(&transfer, size);
        else
            copy_to_global(&transfer, size);
    }
}
