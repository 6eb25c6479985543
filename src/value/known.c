/* Runs one instruction in every thread of the block, by sem. */
#include "sem/compute.h"
#include "value/walk.h"

#include <string.h>

enum { MAX_WORDS = 2 };

struct warp_values {
    struct lanes in[MAX_INPUTS][MAX_WORDS], out[MAX_OUTPUTS][MAX_WORDS];
    struct ports ports;
};

static bool fits(const struct term *terms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (words_of(terms[i].type) > MAX_WORDS)
            return false;
    return true;
}

static void spread_input(const struct pool *pool, struct pattern input, uint32_t warp,
                         struct lanes *lanes)
{
    for (uint32_t lane = 0, thread = warp * WARP_SIZE; lane < WARP_SIZE; lane++, thread++)
        set_lane64(lanes, lane,
                   (uint64_t)pattern_at(input, thread < pool->thread_count ? thread : 0));
}

static bool run_block(struct pool *pool, const struct decoded *decoded,
                      const struct quantity *const *inputs, uint32_t output, unsigned bits,
                      struct pattern *result)
{
    struct operation operation;
    bool is_lanewise = is_lane_action(decoded->action), varies = !is_lanewise;
    if (pool_is_spent(pool) || !fits(decoded->inputs, decoded->input_count) ||
        !fits(decoded->outputs, decoded->output_count) ||
        (is_lanewise && prepare_operation(decoded, &operation)))
        return false;
    struct warp_values values;
    memset(values.out, 0, sizeof values.out);
    for (uint32_t i = 0; i < decoded->output_count; i++)
        values.ports.out[i] = values.out[i];
    for (uint32_t i = 0; i < decoded->input_count; i++) {
        values.ports.in[i] = values.in[i];
        varies |= inputs[i]->known.table != NULL;
    }
    uint64_t numbers[MAX_THREADS], warp = 0;
    do {
        for (uint32_t i = 0; i < decoded->input_count; i++)
            if (!warp || inputs[i]->known.table)
                spread_input(pool, inputs[i]->known, (uint32_t)warp, values.in[i]);
        struct lanes sources;
        if (is_lanewise)
            operation.compute(&operation, &values.ports);
        else
            compute_warp(decoded, &values.ports, pool->all->warps[warp], &sources);
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            numbers[warp * WARP_SIZE + lane] = lane64(values.out[output], lane);
    } while (varies && ++warp < pool->warp_count);
    if (varies)
        return pattern_of(pool, numbers, bits, result);
    uint64_t first = bits < 64 ? numbers[0] & ((UINT64_C(1) << bits) - 1) : numbers[0];
    *result = (struct pattern){bits == 32 ? (int32_t)first : (int64_t)first, NULL};
    return true;
}

bool compute_known(struct walk *walk, const struct computation *at, struct pattern *result)
{
    uint64_t key = mix((uintptr_t)at->step->signature, at->variant << 8 | at->bits);
    for (uint32_t i = 0; i < at->count; i++)
        key = mix_pattern(key, at->in[i]->known);
    if (pool_recall(walk->pool, key, result))
        return true;
    const struct decoded *decoded = step_decoded(walk, at->step);
    if (decoded->action == ACTION_unsupported || decoded->input_count != at->count ||
        !run_block(walk->pool, decoded, at->in, at->output, at->bits, result))
        return false;
    pool_remember(walk->pool, key, *result);
    return true;
}
