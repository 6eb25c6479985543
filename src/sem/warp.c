/* Exchanges between the lanes of a warp. Each reads all its inputs before it writes. */
#include "sem/compute.h"
#include "sem/floats.h"
#include "sem/real.h"

static ALWAYS_INLINE void broadcast(struct lanes *result, uint32_t value)
{
    EACH_LANE (lane)
        result->lane[lane] = value;
}

/* `c` has the bits of a lane's number that name its segment, above a limit within the segment. */
VECTORIZED(shuffle,
           (const struct decoded *decoded, const struct ports *ports, struct lanes *sources),
           (decoded, ports, sources))
{
    bool is_up = has_modifier(decoded->signature, MOD_up);
    bool is_down = has_modifier(decoded->signature, MOD_down);
    bool is_butterfly = has_modifier(decoded->signature, MOD_bfly);
    struct lanes values = *ports->in[0], is_valid;
    EACH_LANE (lane) {
        uint32_t b = ports->in[1]->lane[lane] & 31, c = ports->in[2]->lane[lane];
        uint32_t segment = c >> 8 & 31, first = lane & segment;
        int32_t limit = (int32_t)(first | (c & 31 & ~segment));
        uint32_t source =
            blend(is_up, lane - b,
                  blend(is_down, lane + b, blend(is_butterfly, lane ^ b, first | (b & ~segment))));
        is_valid.lane[lane] = blend(is_up, (int32_t)source >= limit, (int32_t)source <= limit);
        sources->lane[lane] = blend(is_valid.lane[lane], source, lane);
    }
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        ports->out[0]->lane[lane] = values.lane[sources->lane[lane]];
    if (decoded->output_count > 1)
        *ports->out[1] = is_valid;
}

static void vote(const struct decoded *decoded, const struct ports *ports, uint32_t members)
{
    const struct signature *signature = decoded->signature;
    uint32_t ayes = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        ayes |= (ports->in[0]->lane[lane] & 1) << lane;
    ayes = (decoded->inputs[0].is_inverted ? ~ayes : ayes) & members;
    broadcast(ports->out[0], has_modifier(signature, MOD_ballot) ? ayes
                             : has_modifier(signature, MOD_any)  ? ayes != 0
                             : has_modifier(signature, MOD_all)  ? ayes == members
                                                                 : !ayes || ayes == members);
}

static uint32_t lanes_like(const struct decoded *decoded, const struct lanes *value, unsigned lane)
{
    uint32_t same = ALL_LANES;
    for (unsigned word = 0; word < words_of(decoded->inputs[0].type); word++)
        for (unsigned other = 0; other < WARP_SIZE; other++)
            same &= ~((uint32_t)(value[word].lane[other] != value[word].lane[lane]) << other);
    return same;
}

static void match_any(const struct decoded *decoded, const struct ports *ports, uint32_t members)
{
    struct lanes peers = {0};
    EACH_LANE_OF (lane, members)
        peers.lane[lane] = lanes_like(decoded, ports->in[0], lane) & members;
    *ports->out[0] = peers;
}

static void match_all(const struct decoded *decoded, const struct ports *ports, uint32_t members)
{
    bool agree = !(members & ~lanes_like(decoded, ports->in[0], first_lane(members)));
    broadcast(ports->out[0], agree ? members : 0);
    if (decoded->output_count > 1)
        broadcast(ports->out[1], agree);
}

static uint64_t reduce_floats(const struct decoded *decoded, const struct lanes *value,
                              uint32_t members)
{
    uint32_t kept = has_modifier(decoded->signature, MOD_abs) ? ~F32_SIGN : UINT32_MAX;
    bool nan_wins = has_modifier(decoded->signature, MOD_NaN);
    uint64_t result = value->lane[first_lane(members)] & kept;
    EACH_LANE_OF (lane, members)
        result = real_extreme(TYPE_f32, decoded->options.combiner == COMBINE_MAX, nan_wins, result,
                              value->lane[lane] & kept);
    return result;
}

static uint64_t reduce(const struct decoded *decoded, const struct lanes *value, uint32_t members)
{
    enum type type = decoded->inputs[0].type;
    if (type == TYPE_f32)
        return reduce_floats(decoded, value, members);
    uint64_t result = value->lane[first_lane(members)];
    EACH_LANE_OF (lane, members & (members - 1))
        result = combine(decoded->options.combiner, type, false, result, value->lane[lane], 0);
    return result;
}

static void elect(const struct ports *ports, uint32_t members)
{
    broadcast(ports->out[0], first_lane(members));
    broadcast(ports->out[1], false);
    ports->out[1]->lane[first_lane(members)] = true;
}

void compute_warp(const struct decoded *decoded, const struct ports *ports, uint32_t members,
                  struct lanes *sources)
{
    if (!members)
        return;
    switch (decoded->action) {
    case ACTION_shuffle:
        BEST(shuffle)(decoded, ports, sources);
        break;
    case ACTION_vote:
        vote(decoded, ports, members);
        break;
    case ACTION_match_any:
        match_any(decoded, ports, members);
        break;
    case ACTION_match_all:
        match_all(decoded, ports, members);
        break;
    case ACTION_redux:
        broadcast(ports->out[0], (uint32_t)reduce(decoded, ports->in[0], members));
        break;
    case ACTION_elect:
        elect(ports, members);
        break;
    default:
        broadcast(ports->out[0], members);
    }
}
