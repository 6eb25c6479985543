/* cp.async and its groups. The bytes move at once, so groups matter only to the sanitizer. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/observe/order.h"
#include "run/steps/behaviours.h"
#include "run/steps/transfer.h"

struct copied {
    struct lane_data data, set;
    uint32_t size;
};

/* Reads `size` bytes for the lanes; the rest of each lane's stays zero. */
static void read_source(struct issue *issue, uint32_t lanes, uint32_t size, struct copied *copied)
{
    struct addresses addresses = addresses_of(issue, role_at(issue, ROLE_source));
    addresses.rest = lanes;
    addresses.size = size;
    for (struct reach reach; next_reach(issue, &addresses, &reach);) {
        if (issue->worker->sanitizes)
            observe_lanes(issue, &reach, ACCESS_READ, NULL);
        EACH_LANE_OF (lane, reach.lanes) {
            uint8_t *data = copied->data.bytes + lane * copied->size;
            if (size == 16)
                memcpy(data, reach.bytes + reach.offsets.lane[lane], 16);
            else
                memcpy(data, reach.bytes + reach.offsets.lane[lane], size);
            if (reach.set)
                memcpy(copied->set.bytes + lane * copied->size,
                       reach.set + reach.offsets.lane[lane], size);
        }
    }
}

static void read_sources(struct issue *issue, struct copied *copied)
{
    const struct argument *sizes = role_at(issue, ROLE_source_size);
    const struct argument *ignore = role_at(issue, ROLE_ignore_source);
    for (uint32_t rest = issue->lanes & (ignore ? ~lanes_where(issue, ignore) : ALL_LANES); rest;) {
        unsigned lane = first_lane(rest);
        uint32_t size = sizes ? (uint32_t)steering_value(issue, sizes, 0, lane) : copied->size;
        uint32_t same = sizes ? rest & ~lanes_other_than(term_at(issue, sizes, 0), size) : rest;
        rest &= ~same;
        struct finding *finding = size > copied->size
                                      ? fault_lanes(issue, RULE_OUT_OF_BOUNDS, same, LAUNCH_ILLEGAL)
                                      : NULL;
        if (finding)
            say(finding, "%s asks to read %u bytes for a copy of %u", lane_text(issue, lane), size,
                copied->size);
        if (size && size <= copied->size)
            read_source(issue, same, size, copied);
    }
}

static void copy(struct issue *issue)
{
    const struct argument *destination = role_at(issue, ROLE_destination);
    struct copied copied;
    copied.size = destination->size;
    memset(copied.data.bytes, 0, WARP_SIZE * copied.size);
    if (issue->worker->sanitizes)
        memset(copied.set.bytes, 0xff, WARP_SIZE * copied.size);
    read_sources(issue, &copied);
    struct addresses addresses = addresses_of(issue, destination);
    for (struct reach reach; next_reach(issue, &addresses, &reach);) {
        if (issue->worker->sanitizes) {
            observe_lanes(issue, &reach, ACCESS_WRITE, copied.data.bytes);
            scatter(&reach, reach.set, copied.set.bytes);
        }
        scatter(&reach, reach.bytes, copied.data.bytes);
    }
}

static void commit(struct issue *issue)
{
    struct warp *warp = issue->warp;
    if (!issue->worker->sanitizes)
        return;
    if (!warp->copy_groups)
        warp->copy_groups = cluster_alloc(issue, sizeof *warp->copy_groups);
    uint32_t time = tick(issue->worker, warp->block);
    EACH_LANE_OF (lane, issue->lanes)
        warp->copy_groups->times[warp->copy_groups->counts[lane]++ % KEPT_GROUPS][lane] = time;
}

static void wait_for_all_but(struct issue *issue, uint64_t open)
{
    struct warp *warp = issue->warp;
    struct copy_groups *groups = warp->copy_groups;
    open = open < KEPT_GROUPS ? open : KEPT_GROUPS - 1;
    EACH_LANE_OF (lane, groups ? issue->lanes : 0) {
        if (groups->counts[lane] <= open)
            continue;
        uint32_t time = groups->times[(groups->counts[lane] - open - 1) % KEPT_GROUPS][lane];
        if (time >= groups->done_before.lane[lane])
            groups->done_before.lane[lane] = time + 1;
    }
}

static void wait(struct issue *issue)
{
    wait_for_all_but(issue, role_at(issue, ROLE_groups)->terms->bits);
}

static void wait_all(struct issue *issue)
{
    commit(issue);
    wait_for_all_but(issue, 0);
}

struct behaviour copy_behaviour(const struct decoded *decoded)
{
    static handler *const handlers[ACTION_COUNT] = {[ACTION_copy] = copy,
                                                    [ACTION_copy_commit] = commit,
                                                    [ACTION_copy_wait] = wait,
                                                    [ACTION_copy_wait_all] = wait_all};
    return (struct behaviour){.perform = handlers[decoded->action]};
}
