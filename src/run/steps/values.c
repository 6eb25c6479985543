#include "run/steps/values.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/observe/unset.h"

enum { WARPS_PER_SM = 64, NANOSECONDS_PER_STEP = 1 };

const char *unsupported_special(enum special special)
{
    switch (special) {
    case SPECIAL_pm:
    case SPECIAL_pm_64:
        return "performance counters are not modelled";
    case SPECIAL_perctamemoryoffset:
    case SPECIAL_perctamemorysize:
        return "per-block memory is not modelled";
    default:
        return NULL;
    }
}

static uint32_t component(struct extent extent, uint32_t element, uint32_t unused)
{
    return element == 0 ? extent.x : element == 1 ? extent.y : element == 2 ? extent.z : unused;
}

static uint64_t now(const struct issue *issue)
{
    const struct worker *worker = issue->worker;
    issue->warp->timer_reads++;
    return worker->time + (worker->steps - (uint64_t)worker->steps_left) * NANOSECONDS_PER_STEP;
}

static uint64_t grid_special(const struct issue *issue, enum special special, uint32_t member)
{
    const struct launch *launch = issue->worker->launch;
    const struct block *block = issue->warp->block;
    uint32_t cluster = component(launch->cluster, member, 1);
    switch (special) {
    case SPECIAL_ntid:
        return component(launch->block, member, 0);
    case SPECIAL_ctaid:
        return component(block->position, member, 0);
    case SPECIAL_nctaid:
        return component(launch->grid, member, 0);
    case SPECIAL_clusterid:
        return component(block->position, member, 0) / cluster;
    case SPECIAL_nclusterid:
        return component(launch->grid, member, 0) / cluster;
    case SPECIAL_cluster_ctaid:
        return component(block->position, member, 0) % cluster;
    case SPECIAL_cluster_nctaid:
        return component(launch->cluster, member, 0);
    case SPECIAL_cluster_ctarank:
        return block->rank;
    case SPECIAL_cluster_nctarank:
        return launch->cluster_blocks;
    case SPECIAL_is_explicit_cluster:
        return launch->is_explicit_cluster;
    case SPECIAL_gridid:
        return launch->device->launches;
    case SPECIAL_warpid:
        return issue->warp->index;
    case SPECIAL_nwarpid:
        return WARPS_PER_SM;
    case SPECIAL_smid:
        return block->id % MULTIPROCESSORS;
    case SPECIAL_nsmid:
        return MULTIPROCESSORS;
    case SPECIAL_dynamic_smem_size:
        return launch->request->dynamic_shared;
    case SPECIAL_total_smem_size:
    case SPECIAL_aggr_smem_size:
        return launch->layout->shared_bytes + launch->request->dynamic_shared;
    case SPECIAL_reserved_smem_offset_begin:
        return RESERVED_FIRST;
    case SPECIAL_reserved_smem_offset_end:
        return SHARED_FIRST;
    case SPECIAL_reserved_smem_offset_cap:
        return SHARED_FIRST - RESERVED_FIRST;
    case SPECIAL_reserved_smem_offset_:
        return (block->rank << RANK_SHIFT) + RESERVED_FIRST + member * RESERVED_STRIDE;
    case SPECIAL_envreg:
        return member == 1   ? launch->grid_workspace->base >> 32
               : member == 2 ? (uint32_t)launch->grid_workspace->base
                             : 0;
    case SPECIAL_clock_hi:
    case SPECIAL_globaltimer_hi:
        return now(issue) >> 32;
    case SPECIAL_current_graph_exec:
        return 0;
    default:
        return now(issue);
    }
}

static uint32_t lane_special(enum special special, unsigned lane)
{
    uint32_t own = lane_bit(lane), below = own - 1;
    switch (special) {
    case SPECIAL_lanemask_eq:
        return own;
    case SPECIAL_lanemask_lt:
        return below;
    case SPECIAL_lanemask_le:
        return below | own;
    case SPECIAL_lanemask_ge:
        return ~below;
    case SPECIAL_lanemask_gt:
        return ~(below | own);
    default:
        return lane;
    }
}

void special_value(struct issue *issue)
{
    const struct value_plan *plan = issue->step->plan;
    enum special special = plan->special.name;
    uint32_t slot = issue->step->out[0], member = plan->special.member;
    bool is_of_lane = special == SPECIAL_laneid ||
                      (special >= SPECIAL_lanemask_eq && special <= SPECIAL_lanemask_gt);
    if (!is_of_lane && (special != SPECIAL_tid || member > 2)) {
        fill_slots(issue, slot, plan->words,
                   plan->offset +
                       (special == SPECIAL_tid ? 0 : grid_special(issue, special, member)));
        return;
    }
    const struct lanes *value = &issue->worker->launch->thread_ids[issue->warp->index][member];
    struct lanes made;
    if (is_of_lane || plan->offset) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            made.lane[lane] = (is_of_lane ? lane_special(special, lane) : value->lane[lane]) +
                              (uint32_t)plan->offset;
        value = &made;
    }
    write_slot(issue, slot, value);
    if (plan->words > 1)
        fill_slots(issue, slot + 1, plan->words - 1, 0);
}

void shared_address(struct issue *issue)
{
    const struct value_plan *plan = issue->step->plan;
    fill_slots(issue, issue->step->out[0], plan->words,
               plan->offset + issue->worker->launch->shared_addresses[plan->variable] +
                   (issue->warp->block->rank << RANK_SHIFT));
}

void local_address(struct issue *issue)
{
    const struct value_plan *plan = issue->step->plan;
    fill_slots(issue, issue->step->out[0], plan->words, plan->offset + issue->frame->local_base);
}

static uint64_t widened(const struct lanes *value, uint32_t words, bool is_signed, unsigned lane)
{
    if (words > 1)
        return lane64(value, lane);
    return is_signed ? (uint64_t)(int32_t)value->lane[lane] : value->lane[lane];
}

static void inherit_unset(const struct issue *issue, uint32_t slot, uint32_t from, uint32_t words)
{
    for (uint32_t word = 0; issue->frame->unset && word < words; word++)
        if (issue->frame->unset[from + word] & issue->lanes)
            mark_unset(issue, slot, issue->frame->unset[from + word] & issue->lanes,
                       origin_of(issue->frame, from + word));
}

void add_offset(struct issue *issue)
{
    const struct step *step = issue->step;
    const struct value_plan *plan = step->plan;
    struct lanes sum[MAX_WORDS] = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t bits = widened(slot_at(issue, step->in[0]), plan->sum.base_words, false, lane);
        if (plan->sum.index_words)
            bits += plan->sum.scale * widened(slot_at(issue, step->in[1]), plan->sum.index_words,
                                              plan->sum.is_signed, lane);
        set_lane64(sum, lane, bits + plan->offset);
    }
    for (uint32_t word = 0; word < plan->words; word++) {
        write_slot(issue, step->out[0] + word, &sum[word]);
        inherit_unset(issue, step->out[0] + word, step->in[0], plan->sum.base_words);
        inherit_unset(issue, step->out[0] + word, step->in[1], plan->sum.index_words);
    }
}

void extend_result(struct issue *issue)
{
    const struct value_plan *plan = issue->step->plan;
    uint32_t slot = issue->step->out[0], top = slot + plan->sum.base_words - 1;
    struct lanes fill;
    EACH_LANE (i)
        fill.lane[i] = -(slot_at(issue, top)->lane[i] >> 31 & plan->sum.is_signed);
    for (uint32_t word = plan->sum.base_words; word < plan->words; word++) {
        write_slot(issue, slot + word, &fill);
        inherit_unset(issue, slot + word, top, plan->sum.is_signed);
    }
}

void refuse_step(struct issue *issue)
{
    refuse(issue, issue->step->plan);
}
