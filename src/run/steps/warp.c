#include "run/steps/warp.h"

#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/machine/registers.h"
#include "run/observe/order.h"
#include "run/observe/unset.h"
#include "run/steps/behaviours.h"

enum { MOST_WORDS = 2, MOST_RESULTS = 2 };

struct exchange {
    _Alignas(64) struct lanes inputs[MAX_INPUTS][MOST_WORDS], results[MOST_RESULTS], sources;
    uint32_t members;
};

static bool is_inverted(const struct issue *part, unsigned input)
{
    return part->step->decoded->inputs[input].is_inverted;
}

static void gather_inputs(const struct issue *parts, uint32_t count, struct exchange *exchange,
                          struct ports *ports)
{
    const struct step *first = parts->step;
    for (unsigned i = 0; i < first->input_count; i++) {
        ports->in[i] = slot_at(parts, first->in[i]);
        if (count == 1)
            continue;
        ports->in[i] = exchange->inputs[i];
        memset(exchange->inputs[i], 0, sizeof exchange->inputs[i]);
        for (const struct issue *part = parts; part < parts + count; part++)
            for (unsigned word = 0; word < first->in_words[i]; word++)
                EACH_LANE_OF (lane, part->lanes)
                    exchange->inputs[i][word].lane[lane] =
                        slot_at(part, part->step->in[i] + word)->lane[lane] ^
                        (is_inverted(part, i) != is_inverted(parts, i));
    }
}

/* The unset bits of each lane's result. A shuffle moves them with the value, and anything else
 * spreads them to all. */
static bool find_unset(const struct issue *parts, uint32_t count, const struct exchange *exchange,
                       struct lanes *unset, struct unset_origin *origin)
{
    bool is_shuffle = parts->step->decoded->action == ACTION_shuffle;
    uint32_t tainted = 0, outside = 0;
    struct lanes own = {0};
    for (const struct issue *part = parts; part < parts + count; part++) {
        const struct step *step = part->step;
        for (unsigned word = 0; step->input_count && word < step->in_words[0]; word++) {
            EACH_LANE_OF (lane, part->frame->unset[step->in[0] + word] & part->lanes) {
                own.lane[lane] |= unset_bits_of(part->frame, step->in[0] + word, lane);
                *origin = origin_of(part->frame, step->in[0] + word);
                tainted |= lane_bit(lane);
            }
        }
    }
    if (is_shuffle && exchange->members != ALL_LANES)
        EACH_LANE_OF (lane, exchange->members)
            outside |=
                exchange->members & lane_bit(exchange->sources.lane[lane]) ? 0 : lane_bit(lane);
    if (!tainted && !outside)
        return false;
    if (!tainted)
        *origin = loaded_here(parts);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        unset->lane[lane] = !is_shuffle || outside & lane_bit(lane)
                                ? UINT32_MAX
                                : own.lane[exchange->sources.lane[lane]];
    return true;
}

void exchange(const struct issue *parts, uint32_t count)
{
    const struct decoded *decoded = parts->step->decoded;
    struct exchange exchange;
    exchange.members = 0;
    for (uint32_t i = 0; i < count; i++)
        exchange.members |= parts[i].lanes;
    if (decoded->action == ACTION_warp_sync) {
        if (parts->worker->sanitizes)
            synchronize_lanes(parts->worker, parts->warp, exchange.members);
        return;
    }
    /* CUDA's own libraries let one lane acquire, and shuffle what it read to the others. */
    if (decoded->action == ACTION_shuffle && parts->warp->has_clocks)
        share_acquired(parts->warp, exchange.members);
    struct ports ports = {.out = {&exchange.results[0], &exchange.results[1]}};
    gather_inputs(parts, count, &exchange, &ports);
    /* Any part may be the one that wants the second result. */
    for (uint32_t i = 1; i < count; i++)
        if (parts[i].step->output_count > decoded->output_count)
            decoded = parts[i].step->decoded;
    compute_warp(decoded, &ports, exchange.members, &exchange.sources);
    struct lanes unset;
    struct unset_origin origin;
    bool has_unset =
        parts->worker->sanitizes && find_unset(parts, count, &exchange, &unset, &origin);
    for (const struct issue *part = parts; part < parts + count; part++) {
        for (unsigned i = 0; i < part->step->output_count; i++)
            write_slot(part, part->step->out[i], &exchange.results[i]);
        if (has_unset)
            mark_unset_bits(part, part->step->out[0], &unset, origin);
    }
}

static void exchange_here(struct issue *issue)
{
    exchange(issue, 1);
}

struct behaviour warp_behaviour(const struct decoded *decoded)
{
    enum action action = decoded->action;
    if (action != ACTION_warp_sync && (action < ACTION_shuffle || action > ACTION_active_mask))
        return (struct behaviour){0};
    if (action == ACTION_active_mask)
        return (struct behaviour){.perform = exchange_here};
    return (struct behaviour){.perform = exchange_here,
                              .meeting =
                                  argument_of(decoded, ROLE_mask) ? MEET_MASK : MEET_CONVERGED};
}
