/* ldmatrix, stmatrix and movmatrix. Each of the first lanes names one row of a core. */
#include "run/tensor/handlers.h"
#include "run/tensor/unset_cells.h"
#include "sem/matrix/core.h"

#include <string.h>

enum { MAX_CORES = WARP_SIZE / CORE_ROWS };

struct move_plan {
    const struct argument *address;
    const uint32_t *slots;
    uint32_t count;
    enum { AS_STORED, HALVES_TRANSPOSED, BYTES_TRANSPOSED, BYTE_PAIRS_TRANSPOSED } order;
    unsigned packed_bits;
};

const char *prepare_matrix_move(struct arena *arena, struct step *step)
{
    const struct signature *signature = step->decoded->signature;
    bool loads = step->decoded->action == ACTION_ldmatrix;
    const struct argument *registers = argument_of(step->decoded, loads ? ROLE_result : ROLE_value);
    struct move_plan *plan = arena_alloc(arena, sizeof *plan);
    *plan = (struct move_plan){
        .address = argument_of(step->decoded, ROLE_address),
        .slots = slots_of(step, registers)->terms,
        .count = registers->count,
        .order = !has_modifier(signature, MOD_trans) ? AS_STORED
                 : has_modifier(signature, MOD_m8n8) ? HALVES_TRANSPOSED
                 : loads                             ? BYTES_TRANSPOSED
                                                     : BYTE_PAIRS_TRANSPOSED,
        .packed_bits = packed_bits_of(signature),
    };
    step->plan = plan;
    return NULL;
}

static void rearrange(const struct move_plan *plan, struct lanes *cores)
{
    for (unsigned i = 0; plan->packed_bits && i < plan->count; i++)
        unpack_core(&cores[i], plan->packed_bits, 0);
    for (unsigned i = 0; plan->order != AS_STORED && i < plan->count; i++)
        if (plan->order == HALVES_TRANSPOSED)
            transpose_halves(&cores[i]);
        else if (plan->order == BYTE_PAIRS_TRANSPOSED)
            transpose_byte_pairs(&cores[i]);
        else if (i % 2 == 0)
            transpose_bytes(&cores[i]);
}

static struct addresses row_addresses(const struct issue *issue)
{
    const struct move_plan *plan = issue->step->plan;
    struct issue naming = *issue;
    naming.lanes &= (uint32_t)((UINT64_C(1) << plan->count * CORE_ROWS) - 1);
    struct addresses addresses = addresses_of(&naming, plan->address);
    addresses.size = addresses.align = CHUNK_BYTES;
    return addresses;
}

static bool next_rows(struct issue *issue, struct addresses *addresses, struct reach *reach)
{
    if (!next_reach(issue, addresses, reach))
        return false;
    if (reach->owner)
        return true;
    const char *thread = lane_text(issue, first_lane(reach->lanes));
    say(fault_lanes(issue, RULE_ADDRESS_SPACE, issue->lanes, LAUNCH_STRAY_ACCESS),
        "%s gives %s the address of %s, which is not in shared memory", thread,
        mnemonic_of(issue->step), reach->object->name);
    return false;
}

static void read_rows(struct lanes *cores, const uint8_t *bytes, const struct reach *reach)
{
    EACH_LANE_OF (lane, reach->lanes)
        memcpy(core_row(cores, lane), bytes + reach->offsets.lane[lane], CHUNK_BYTES);
}

static void write_rows(uint8_t *bytes, struct lanes *cores, const struct reach *reach)
{
    EACH_LANE_OF (lane, reach->lanes)
        memcpy(bytes + reach->offsets.lane[lane], core_row(cores, lane), CHUNK_BYTES);
}

static void settle_loaded(const struct issue *issue, struct lanes *set)
{
    const struct move_plan *plan = issue->step->plan;
    bool is_set = is_all_set((const uint8_t *)set, plan->count * sizeof *set);
    if (!is_set) {
        invert_words(set, plan->count);
        rearrange(plan, set);
    }
    for (unsigned i = 0; i < plan->count; i++)
        settle_word(issue, plan->slots[i], is_set ? NULL : &set[i], loaded_here(issue));
}

void perform_ldmatrix(struct issue *issue)
{
    const struct move_plan *plan = issue->step->plan;
    bool sanitizes = issue->worker->sanitizes;
    struct lanes cores[MAX_CORES], set[MAX_CORES];
    if (!has_all_lanes(issue))
        return;
    struct addresses addresses = row_addresses(issue);
    for (struct reach reach; next_rows(issue, &addresses, &reach);) {
        read_rows(cores, reach.bytes, &reach);
        if (sanitizes) {
            observe_lanes(issue, &reach, ACCESS_READ, NULL);
            read_rows(set, reach.set, &reach);
        }
    }
    if (issue->faulted)
        return;
    rearrange(plan, cores);
    for (unsigned i = 0; i < plan->count; i++)
        *slot_at(issue, plan->slots[i]) = cores[i];
    if (sanitizes)
        settle_loaded(issue, set);
}

void perform_stmatrix(struct issue *issue)
{
    if (!has_all_lanes(issue))
        return;
    const struct move_plan *plan = issue->step->plan;
    bool sanitizes = issue->worker->sanitizes;
    struct lanes cores[MAX_CORES], set[MAX_CORES];
    for (unsigned i = 0; i < plan->count; i++)
        cores[i] = *slot_at(issue, plan->slots[i]);
    rearrange(plan, cores);
    if (sanitizes) {
        struct unset_origin origin;
        for (unsigned i = 0; i < plan->count; i++)
            set[i] = unset_word(issue, plan->slots[i], &origin);
        rearrange(plan, set);
        invert_words(set, plan->count);
    }
    struct addresses addresses = row_addresses(issue);
    for (struct reach reach; next_rows(issue, &addresses, &reach);) {
        if (sanitizes) {
            observe_lanes(issue, &reach, ACCESS_WRITE, (const uint8_t *)cores);
            write_rows(reach.set, set, &reach);
        }
        write_rows(reach.bytes, cores, &reach);
    }
}

void perform_movmatrix(struct issue *issue)
{
    if (!has_all_lanes(issue))
        return;
    uint32_t from = slots_of(issue->step, role_at(issue, ROLE_value))->terms[0];
    uint32_t to = slots_of(issue->step, role_at(issue, ROLE_result))->terms[0];
    *slot_at(issue, to) = *slot_at(issue, from);
    transpose_halves(slot_at(issue, to));
    if (issue->worker->sanitizes) {
        struct unset_origin origin = {0};
        struct lanes unset = unset_word(issue, from, &origin);
        transpose_halves(&unset);
        settle_word(issue, to, &unset, origin);
    }
}
