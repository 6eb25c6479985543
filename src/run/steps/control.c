/* Exits, traps and indexed branches; and fences and hints, which change no value. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/machine/worker.h"
#include "run/observe/order.h"
#include "run/steps/behaviours.h"

static void branch_indexed(struct issue *issue)
{
    const struct branch_table *table = issue->step->plan;
    const struct argument *argument = role_at(issue, ROLE_index);
    for (uint32_t rest = issue->lanes; rest;) {
        uint32_t index = (uint32_t)steering_value(issue, argument, 0, first_lane(rest));
        struct issue part = *issue;
        part.lanes = rest & ~lanes_other_than(term_at(issue, argument, 0), index);
        rest &= ~part.lanes;
        if (index >= table->count) {
            struct finding *finding = fault_lanes(issue, RULE_BAD_JUMP, part.lanes, LAUNCH_ILLEGAL);
            if (finding)
                say(finding, "%s branches to entry %u of a list of %u",
                    lane_text(issue, first_lane(part.lanes)), index, table->count);
            continue;
        }
        const struct step *target = issue->step->routine->steps + table->targets[index];
        park(issue->warp, issue->frame, target, part.lanes, STRAND_READY);
        if (target <= issue->step && ++issue->warp->trips % TRIPS_IN_A_TURN == 0) {
            issue->warp->tired |= part.lanes;
            raise_activity(issue->warp->block->cluster, ACTIVITY_WORKING);
        }
    }
}

static void trap(struct issue *issue)
{
    unsigned lane = first_lane(issue->lanes);
    struct finding *finding = fault_lanes(issue, RULE_TRAP, issue->lanes, LAUNCH_TRAPPED);
    if (finding)
        say(finding, "%s reaches %s", lane_text(issue, lane), mnemonic_of(issue->step));
}

static void do_nothing(struct issue *issue)
{
    (void)issue;
}

/* A policy is opaque, and changes no value. */
static void make_policy(struct issue *issue)
{
    write_uniform(issue, role_at(issue, ROLE_result), 0, 0);
}

static void pass_time(struct issue *issue)
{
    issue->worker->time +=
        term_at(issue, issue->step->decoded->arguments, 0)->lane[first_lane(issue->lanes)];
}

static void fence(struct issue *issue)
{
    const struct form_options *options = &issue->step->decoded->options;
    atomic_thread_fence(memory_order_seq_cst);
    if (issue->worker->sanitizes)
        observe_fence(issue, options->order, options->scope);
}

static void fence_proxies(struct issue *issue)
{
    if (issue->worker->sanitizes)
        observe_proxy_fence(issue);
}

struct behaviour control_behaviour(const struct decoded *decoded)
{
    static const struct behaviour behaviours[ACTION_COUNT] = {
        [ACTION_branch_indexed] = {.perform = branch_indexed, .moves_lanes = true},
        [ACTION_exit] = {.perform = end_lanes, .moves_lanes = true},
        [ACTION_trap] = {.perform = trap, .moves_lanes = true},
        [ACTION_breakpoint] = {.perform = trap},
        [ACTION_hint] = {.perform = do_nothing},
        [ACTION_grid_dependency] = {.perform = do_nothing}, /* launches never overlap */
        [ACTION_fence_alias] = {.perform = do_nothing},
        [ACTION_make_policy] = {.perform = make_policy},
        [ACTION_sleep] = {.perform = pass_time},
        [ACTION_fence] = {.perform = fence},
        [ACTION_fence_mbarrier_init] = {.perform = fence},
        [ACTION_fence_async] = {.perform = fence_proxies},
    };
    return behaviours[decoded->action];
}
