#include "run/machine/reach.h"

#include "run/machine/finding.h"
#include "run/machine/hint.h"
#include "run/machine/locate.h"
#include "run/machine/masks.h"

/* Offsets have 32 bits, so in a larger object they count from near the first lane's. */
#define WIDEST_REACH (UINT64_C(1) << 30)

static struct range_request request_of(const struct addresses *addresses, unsigned lane)
{
    uint64_t address = addresses->low->lane[lane] + (uint64_t)addresses->offset;
    address = addresses->high ? address + ((uint64_t)addresses->high->lane[lane] << 32)
                              : (uint32_t)address;
    return (struct range_request){address,
                                  addresses->size,
                                  addresses->space,
                                  addresses->is_cluster_wide,
                                  addresses->access,
                                  addresses->align,
                                  lane};
}

/* `origin` is what a lane's register would hold to reach offset 0, and `last` the last offset. */
VECTORIZED(measure_offsets,
           (const struct addresses *addresses, uint64_t origin, uint32_t last, struct reach *reach,
            uint32_t *low_bits),
           (addresses, origin, last, reach, low_bits))
{
    const struct lanes *low = addresses->low, *high = addresses->high;
    uint32_t origin_low = (uint32_t)origin, origin_high = (uint32_t)(origin >> 32);
    uint32_t lanes = 0, bits = 0, scatter = 0, size = addresses->size;
    if (high)
        EACH_LANE (i)
            lanes |= lane_bits.lane[i] &
                     -(uint32_t)((low->lane[i] - origin_low <= last) &
                                 (high->lane[i] - (low->lane[i] < origin_low) == origin_high));
    else
        EACH_LANE (i)
            lanes |= lane_bits.lane[i] & -(uint32_t)(low->lane[i] - origin_low <= last);
    lanes &= addresses->rest;
    uint32_t first = first_lane(lanes), line = low->lane[first] - origin_low - first * size;
    EACH_LANE (i) {
        uint32_t offset = (low->lane[i] - origin_low) & spread_bit(lanes, i);
        reach->offsets.lane[i] = offset;
        bits |= (offset - line - first * size) & spread_bit(lanes, i);
        scatter |= (offset - line - i * size) & spread_bit(lanes, i);
    }
    uint32_t run = lanes >> first;
    reach->lanes = lanes;
    reach->is_dense = !scatter && !(run & (run + 1));
    *low_bits = bits;
}

static void check_alignment_of(struct issue *issue, const struct addresses *addresses,
                               const struct reach *reach)
{
    uint32_t lanes = 0;
    EACH_LANE_OF (lane, reach->lanes)
        if (request_of(addresses, lane).address & (addresses->align - 1))
            lanes |= lane_bit(lane);
    struct range_request request = request_of(addresses, first_lane(lanes));
    struct location location = locate(issue, &request);
    report_misaligned(issue, &request, &location, lanes, false);
}

static void fill_reach(struct issue *issue, const struct addresses *addresses,
                       const struct range_request *request, const struct location *location,
                       struct reach *reach)
{
    struct object *object = location->object;
    uint64_t start =
        location->offset > WIDEST_REACH ? (location->offset - WIDEST_REACH) & ~UINT64_C(0xfff) : 0;
    uint64_t last = object->size - start - request->size;
    last = last < 2 * WIDEST_REACH ? last : 2 * WIDEST_REACH;
    uint64_t origin = request->address - (uint64_t)addresses->offset - (location->offset - start);
    uint32_t low_bits;
    BEST(measure_offsets)
    (addresses, origin, (uint32_t)last, reach, &low_bits);
    reach->object = object;
    reach->owner = location->owner;
    reach->bytes = object->bytes + start;
    reach->set = object->set ? object->set + start : NULL;
    reach->start = start;
    reach->size = addresses->size;
    bool is_suspect =
        issue->worker->sanitizes && (is_generic_by_mistake(request) ||
                                     (is_underaligned(request, object) &&
                                      is_looked_for(issue->worker, RULE_UNDERALIGNED_VARIABLE)));
    if (issue->worker->sanitizes && addresses->align &&
        (low_bits | request->address) & (addresses->align - 1))
        check_alignment_of(issue, addresses, reach);
    else if (is_suspect)
        check_reached(issue, request, location, reach->lanes);
    if (!object->stride) {
        if (!is_suspect)
            *hint_for(issue, request->access) =
                (struct reach_hint){issue->step,
                                    location->owner ? issue->warp->block : NULL,
                                    object,
                                    location->owner,
                                    origin + (uint64_t)addresses->offset,
                                    start,
                                    (uint32_t)(last + request->size)};
        return;
    }
    reach->is_dense = false;
    EACH_LANE (i)
        reach->offsets.lane[i] += i * object->stride & spread_bit(reach->lanes, i);
}

VECTORIZED(try_hint,
           (const struct issue *issue, const struct addresses *addresses, struct reach *reach,
            bool *holds),
           (issue, addresses, reach, holds))
{
    *holds = follow_hint(issue, addresses, reach);
}

bool next_reach(struct issue *issue, struct addresses *addresses, struct reach *reach)
{
    bool is_hinted = false;
    if (addresses->rest &= issue->lanes)
        BEST(try_hint)(issue, addresses, reach, &is_hinted);
    if (is_hinted) {
        addresses->rest = 0;
        return true;
    }
    while (addresses->rest &= issue->lanes) {
        struct range_request request = request_of(addresses, first_lane(addresses->rest));
        struct location location = locate(issue, &request);
        if (!is_reachable(&location, &request)) {
            reject_access(issue, &request, &location);
            continue;
        }
        fill_reach(issue, addresses, &request, &location, reach);
        addresses->rest &= ~reach->lanes;
        return true;
    }
    return false;
}

bool reach_range(struct issue *issue, const struct range_request *request, struct range *range)
{
    struct location location = locate(issue, request);
    if (!is_reachable(&location, request)) {
        reject_access(issue, request, &location);
        return false;
    }
    if (request->align && request->address & (request->align - 1)) {
        report_misaligned(issue, request, &location, lane_bit(request->lane), true);
        return false;
    }
    if (issue->worker->sanitizes)
        check_reached(issue, request, &location, lane_bit(request->lane));
    struct object *object = location.object;
    uint64_t at = location.offset + (uint64_t)object->stride * request->lane;
    *range = (struct range){
        object,          location.owner, object->bytes + at, object->set ? object->set + at : NULL,
        location.offset, request->size};
    return true;
}
