/* tcgen05.ld, tcgen05.st and their waits. */
#include "run/tensor/handlers.h"
#include "run/tensor/state.h"
#include "run/tensor/tmem.h"
#include "run/tensor/unset_cells.h"
#include "sem/floats.h"
#include "sem/real.h"

struct access_plan {
    struct tmem_access access;
    const uint32_t *slots;
    uint32_t count;
    int32_t of_thread[WARP_SIZE]; /* cells from the address; a register's own offset adds to it */
};

static int32_t offset_of(const struct tmem_access *access, unsigned thread, unsigned reg)
{
    struct tmem_place place = place_of_register(access, thread, reg);
    return (int32_t)(place.lane * TMEM_COLUMNS + place.column);
}

const char *prepare_tmem_access(struct arena *arena, struct step *step)
{
    const struct decoded *decoded = step->decoded;
    const struct argument *half = argument_of(decoded, ROLE_half_offset);
    const struct argument *registers =
        argument_of(decoded, decoded->action == ACTION_tmem_load ? ROLE_result : ROLE_value);
    struct access_plan *plan = arena_alloc(arena, sizeof *plan);
    plan->access = tmem_access_of(decoded->signature, registers->count,
                                  half ? (uint32_t)half->terms->bits : 0);
    plan->slots = slots_of(step, registers)->terms;
    plan->count = registers->count;
    for (unsigned thread = 0; thread < WARP_SIZE; thread++)
        plan->of_thread[thread] = offset_of(&plan->access, thread, 0);
    step->plan = plan;
    return NULL;
}

/* The hardware gives a warp its own quarter, whichever the address names. Some libraries rely on
 * that and always name the first. */
static void check_quarter(const struct issue *issue, uint32_t named, uint32_t own)
{
    if (named / QUARTER_LANES == own / QUARTER_LANES)
        return;
    struct finding *finding =
        found(issue, named < QUARTER_LANES ? RULE_IMPLIED_QUARTER : RULE_TENSOR_MEMORY,
              issue->lanes, NULL);
    if (!finding)
        return;
    say(finding, "%s names lane %u of tensor memory, but its warp reaches only lanes %u to %u",
        lane_text(issue, first_lane(issue->lanes)), named, own, own + QUARTER_LANES - 1);
    advise(finding, "put 32 * (warp %% 4) in the upper 16 bits of the address");
}

static bool reach_cells(struct issue *issue, const struct async *async, enum access access,
                        struct tmem_area *area)
{
    const struct tmem_access *shape = &((const struct access_plan *)issue->step->plan)->access;
    uint32_t own = issue->warp->index % QUARTERS * QUARTER_LANES;
    struct tmem_request request = {
        .owner = issue->warp->block,
        .place = tmem_place_of((uint32_t)uniform_value(issue, ROLE_address)),
        .lanes = shape->lanes,
        .columns = shape->columns,
        .access = access,
        .lane = first_lane(issue->lanes),
        .async = async,
    };
    if (request.place.lane % shape->lanes) {
        report_tmem_lane(issue, request.lane, ROLE_address, request.place.lane,
                         shape->lanes == 16 ? "a multiple of 16" : "a multiple of 32");
        return false;
    }
    check_quarter(issue, request.place.lane, own);
    request.place.lane = own + request.place.lane % QUARTER_LANES;
    if (!reach_tmem(issue, &request, area))
        return false;
    struct tmem_area second;
    request.place.column += shape->half_offset;
    return !shape->half_offset || reach_tmem(issue, &request, &second);
}

static void read_register(struct lanes *to, const uint32_t *cells, const struct access_plan *plan,
                          unsigned reg)
{
    cells += offset_of(&plan->access, 0, reg);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        const uint32_t *cell = cells + plan->of_thread[lane];
        to->lane[lane] = plan->access.is_packed ? (cell[0] & 0xffff) | cell[1] << 16 : cell[0];
    }
}

static void write_register(uint32_t *cells, const struct lanes *from,
                           const struct access_plan *plan, unsigned reg)
{
    cells += offset_of(&plan->access, 0, reg);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t *cell = cells + plan->of_thread[lane], word = from->lane[lane];
        cell[0] = plan->access.is_packed ? word & 0xffff : word;
        if (plan->access.is_packed)
            cell[1] = word >> 16;
    }
}

static void reduce_loaded(const struct issue *issue, const struct argument *reduced)
{
    const struct access_plan *plan = issue->step->plan;
    enum type type = issue->step->decoded->signature->types[0];
    bool is_max = step_has(issue, MOD_max), nan_wins = step_has(issue, MOD_NaN);
    uint32_t kept = step_has(issue, MOD_abs) ? ~F32_SIGN : UINT32_MAX;
    struct lanes result;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t best = slot_at(issue, plan->slots[0])->lane[lane] & kept;
        for (uint32_t i = 1; i < plan->count; i++) {
            uint32_t next = slot_at(issue, plan->slots[i])->lane[lane] & kept;
            best = type == TYPE_f32
                       ? real_extreme(type, is_max, nan_wins, best, next)
                       : combine(is_max ? COMBINE_MAX : COMBINE_MIN, type, false, best, next, 0);
        }
        result.lane[lane] = (uint32_t)best;
    }
    struct unset_origin origin;
    uint32_t unset =
        issue->worker->sanitizes ? unset_lanes(issue, role_at(issue, ROLE_result), &origin) : 0;
    uint32_t slot = slots_of(issue->step, reduced)->terms[0];
    write_slot(issue, slot, &result);
    if (unset)
        mark_unset(issue, slot, unset, origin);
}

void perform_tmem_load(struct issue *issue)
{
    const struct access_plan *plan = issue->step->plan;
    bool sanitizes = issue->worker->sanitizes;
    struct async async;
    struct tmem_area area;
    if (sanitizes) {
        async = begin_async(issue, CHANNEL_TMEM_LOAD, first_lane(issue->lanes));
        state_of_warp(issue)->tmem_load = async.moment;
    }
    if (!has_all_lanes(issue) || !reach_cells(issue, sanitizes ? &async : NULL, ACCESS_READ, &area))
        return;
    for (uint32_t i = 0; i < plan->count; i++) {
        read_register(slot_at(issue, plan->slots[i]), area.cells, plan, i);
        if (!sanitizes)
            continue;
        struct lanes bits;
        read_register(&bits, area.set, plan, i);
        bool is_set = is_all_set((const uint8_t *)&bits, sizeof bits);
        invert_words(&bits, 1);
        settle_word(issue, plan->slots[i], is_set ? NULL : &bits, loaded_here(issue));
    }
    if (role_at(issue, ROLE_reduced))
        reduce_loaded(issue, role_at(issue, ROLE_reduced));
}

/* Libraries store what they compute from a load over its cells with no wait in between. So a store
 * follows its warp's loads, and a wait for the store covers them. */
static struct async begin_store(const struct issue *issue)
{
    struct tensor_warp *state = state_of_warp(issue);
    struct async async = begin_async(issue, CHANNEL_TMEM_STORE, first_lane(issue->lanes));
    if (state->tmem_load.time)
        async.knows = clock_with_lanes(&issue->warp->block->cluster->clocks, async.knows,
                                       state->tmem_load, issue->lanes);
    state->tmem_store = async.moment;
    state->load_before_store = state->tmem_load;
    return async;
}

void perform_tmem_store(struct issue *issue)
{
    const struct access_plan *plan = issue->step->plan;
    bool sanitizes = issue->worker->sanitizes;
    struct async async;
    struct tmem_area area;
    if (sanitizes)
        async = begin_store(issue);
    if (!has_all_lanes(issue) ||
        !reach_cells(issue, sanitizes ? &async : NULL, ACCESS_WRITE, &area))
        return;
    for (uint32_t i = 0; i < plan->count; i++) {
        write_register(area.cells, slot_at(issue, plan->slots[i]), plan, i);
        if (!sanitizes)
            continue;
        struct unset_origin origin;
        struct lanes bits = unset_word(issue, plan->slots[i], &origin);
        invert_words(&bits, 1);
        write_register(area.set, &bits, plan, i);
    }
}

static void learn_if_any(const struct issue *issue, struct moment moment)
{
    if (moment.time)
        learn(issue->warp, issue->lanes, moment);
}

void perform_tmem_wait(struct issue *issue)
{
    const struct tensor_warp *state = issue->warp->tensor;
    if (!state)
        return;
    if (issue->step->decoded->action == ACTION_tmem_wait_load) {
        learn_if_any(issue, state->tmem_load);
    } else {
        learn_if_any(issue, state->tmem_store);
        learn_if_any(issue, state->load_before_store);
    }
}
