#include "run/tensor/tmem.h"

#include "run/steps/mbarrier.h"
#include "run/tensor/bulk.h"
#include "run/tensor/handlers.h"
#include "run/tensor/state.h"

enum { LANE_BYTES = TMEM_COLUMNS * sizeof(uint32_t), TMEM_BYTES = TMEM_LANES * LANE_BYTES };

static struct object *tmem_of(const struct issue *issue, struct block *block)
{
    struct object *tmem = &state_of_block(issue, block)->tmem;
    if (!tmem->bytes) {
        tmem->size = TMEM_BYTES;
        tmem->name = "tensor memory";
        tmem->bytes = cluster_alloc(issue, TMEM_BYTES);
        tmem->set = issue->worker->sanitizes ? cluster_alloc(issue, TMEM_BYTES) : NULL;
    }
    return tmem;
}

static void check_allocated(const struct issue *issue, const struct tmem_request *request)
{
    uint32_t first = request->place.column, last = first + request->columns - 1;
    for (uint32_t unit = first / COLUMN_UNIT; unit <= last / COLUMN_UNIT; unit++) {
        const struct tmem_allocation *allocation = &request->owner->tensor->units[unit];
        if (allocation->columns)
            continue;
        struct finding *finding = found(issue, RULE_TENSOR_MEMORY, 1u << request->lane, NULL);
        if (!finding)
            return;
        say(finding,
            "%s uses columns %u to %u of tensor memory, but %s has not allocated column %u",
            lane_text(issue, request->lane), first, last,
            block_text(issue->worker, request->owner->id),
            unit * COLUMN_UNIT > first ? unit * COLUMN_UNIT : first);
        if (allocation->step)
            note(finding, allocation->step, "it was freed here");
        return;
    }
}

bool reach_tmem(struct issue *issue, const struct tmem_request *request, struct tmem_area *area)
{
    uint64_t lane = request->place.lane, column = request->place.column;
    if (lane + request->lanes > TMEM_LANES || column + request->columns > TMEM_COLUMNS) {
        say(fault_lanes(issue, RULE_TENSOR_MEMORY, 1u << request->lane, LAUNCH_STRAY_ACCESS),
            "%s uses %u lanes from lane %u and %u columns from column %u of tensor memory, which "
            "has 128 lanes of 512 columns",
            lane_text(issue, request->lane), request->lanes, request->place.lane, request->columns,
            request->place.column);
        return false;
    }
    struct object *tmem = tmem_of(issue, request->owner);
    struct range whole = {tmem, request->owner, tmem->bytes, tmem->set, 0, TMEM_BYTES};
    uint64_t start = lane * LANE_BYTES + column * sizeof(uint32_t);
    *area = (struct tmem_area){(uint32_t *)(tmem->bytes + start),
                               tmem->set ? (uint32_t *)(tmem->set + start) : NULL};
    if (!request->async)
        return true;
    check_allocated(issue, request);
    for (uint32_t i = 0; i < request->lanes; i++, start += LANE_BYTES) {
        struct range row = part_of(&whole, start, request->columns * sizeof(uint32_t));
        observe_range(request->async, &row, request->access);
    }
    return true;
}

unsigned working_blocks(struct issue *issue, uint32_t lanes, struct block *blocks[2])
{
    struct block *block = issue->warp->block;
    blocks[0] = block;
    if (!step_has(issue, MOD_cta_group_2))
        return 1;
    if ((block->rank | 1) >= issue->worker->launch->cluster_blocks) {
        struct finding *finding = illegal(issue, RULE_TENSOR_MEMORY, lanes);
        say(finding, ".cta_group::2 needs a pair of blocks, but %s has no peer in its cluster",
            block_text(issue->worker, block->id));
        advise(finding, "launch the kernel in clusters of an even number of blocks");
        return 0;
    }
    blocks[0] = &block->cluster->blocks[block->rank & ~1u];
    blocks[1] = blocks[0] + 1;
    return 2;
}

/* The tensor cores also keep the order of two threads' operations, if the threads do. */
struct async begin_tmem_operation(const struct issue *issue, unsigned lane)
{
    struct block *block = issue->warp->block;
    struct tensor_block *state = state_of_block(issue, block);
    struct moment started = moment_now(issue, lane);
    struct async async = begin_async(issue, CHANNEL_TCGEN, lane);
    for (uint64_t i = 0; i < state->operation_count && i < REMEMBERED_OPERATIONS; i++) {
        const struct tmem_operation *earlier = &state->operations[i];
        if (earlier->started.thread != started.thread && knows(issue->warp, lane, earlier->started))
            async.knows = clock_with_lanes(&block->cluster->clocks, async.knows, earlier->operation,
                                           1u << earlier->operation.thread % WARP_SIZE);
    }
    state->operations[state->operation_count++ % REMEMBERED_OPERATIONS] =
        (struct tmem_operation){started, async.moment};
    return async;
}

bool read_tmem_descriptor(struct issue *issue, enum role role, unsigned lane,
                          struct descriptor *descriptor)
{
    uint64_t bits = role_value(issue, role, lane, 0);
    const char *why = tcgen05_descriptor(bits, descriptor);
    if (why)
        say(illegal(issue, RULE_MATRIX_OPERAND, 1u << lane),
            "%s gives the invalid matrix descriptor 0x%016llx: %s", lane_text(issue, lane),
            (unsigned long long)bits, why);
    else if (descriptor->has_absolute_leading)
        refuse(issue, "a descriptor with an absolute leading address is not modelled");
    return !why;
}

void report_tmem_lane(struct issue *issue, unsigned lane, enum role role, uint32_t tmem_lane,
                      const char *allowed)
{
    say(illegal(issue, RULE_TENSOR_MEMORY, 1u << lane),
        "%s gives the operand '%s' an address in lane %u of tensor memory, but it must be %s",
        lane_text(issue, lane), role_name(role), tmem_lane, allowed);
}

static void commit_to(struct issue *issue, unsigned lane, uint64_t address, enum space space)
{
    struct mbarrier *mbarrier = mbarrier_at(issue, address, space, lane);
    if (!mbarrier)
        return;
    struct completion completion = {
        .arrivals = 1,
        .moment = {CHANNEL_TCGEN, issue->warp->block->id, thread_of(issue->warp, lane), 0}};
    if (issue->worker->sanitizes) {
        struct async async = begin_async(issue, CHANNEL_TCGEN, lane);
        completion.moment = async.moment;
        completion.knows = async.knows;
    }
    complete_later(issue, mbarrier, lane, &completion);
}

void perform_tmem_commit(struct issue *issue)
{
    const struct argument *mbarrier = role_at(issue, ROLE_mbarrier);
    EACH_LANE_OF (lane, issue->lanes) {
        uint64_t address = address_in(issue, mbarrier, lane);
        if (!role_at(issue, ROLE_cta_mask))
            commit_to(issue, lane, address, mbarrier->space);
        else
            EACH_LANE_OF (rank, masked_ranks(issue, lane))
                commit_to(issue, lane, address_in_rank(address, rank), SPACE_shared);
    }
}
