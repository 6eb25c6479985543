/* tcgen05.alloc, tcgen05.dealloc and tcgen05.relinquish_alloc_permit. */
#include "run/tensor/handlers.h"
#include "run/tensor/state.h"
#include "run/tensor/tmem.h"

#include <string.h>

/* With .cta_group::2, whether a warp of the peer has come to its matching step. */
static bool has_met_peer(struct issue *issue)
{
    struct block *blocks[2], *own = issue->warp->block;
    unsigned count = working_blocks(issue, issue->lanes, blocks);
    if (count < 2)
        return count;
    struct tensor_warp *warp = state_of_warp(issue);
    if (!warp->pair_ticket)
        warp->pair_ticket = ++state_of_block(issue, own)->pair_tickets;
    if (state_of_block(issue, blocks[own == blocks[0]])->pair_tickets >= warp->pair_ticket)
        return true;
    retry_later(issue, "for a warp of the other block of its pair to do the same");
    return false;
}

static uint32_t columns_of(struct issue *issue)
{
    uint32_t columns = (uint32_t)uniform_value(issue, ROLE_columns);
    if (columns >= COLUMN_UNIT && columns <= TMEM_COLUMNS && !(columns & (columns - 1)))
        return columns;
    const char *thread = lane_text(issue, first_lane(issue->lanes));
    say(illegal(issue, RULE_TENSOR_MEMORY, issue->lanes),
        "%s names %u columns of tensor memory, which is not a power of two from 32 to 512", thread,
        columns);
    return 0;
}

/* TMEM_COLUMNS if there is no room. */
static uint32_t first_free(const struct tensor_block *state, uint32_t columns)
{
    uint32_t first = 0;
    for (uint32_t at = 0; at < TMEM_COLUMNS && at < first + columns; at += COLUMN_UNIT)
        if (state->units[at / COLUMN_UNIT].columns)
            first = at + COLUMN_UNIT;
    return first + columns <= TMEM_COLUMNS ? first : TMEM_COLUMNS;
}

static void check_permit(const struct issue *issue, const struct step *relinquished)
{
    struct finding *finding =
        relinquished ? found(issue, RULE_TENSOR_MEMORY, issue->lanes, relinquished) : NULL;
    if (!finding)
        return;
    say(finding, "%s allocates tensor memory after it has given up its permit",
        block_text(issue->worker, issue->warp->block->id));
    note(finding, relinquished, "it does that here");
}

static void store_address(struct issue *issue, uint32_t address)
{
    struct range to;
    if (!reach_role(issue, ROLE_address, first_lane(issue->lanes), sizeof address, sizeof address,
                    &to))
        return;
    if (issue->worker->sanitizes)
        observe_together(issue, &to, ACCESS_WRITE);
    memcpy(to.bytes, &address, sizeof address);
    if (to.set)
        memset(to.set, 0xff, sizeof address);
}

void perform_tmem_allocate(struct issue *issue)
{
    struct tensor_block *state = state_of_block(issue, issue->warp->block);
    uint32_t columns = columns_of(issue);
    if (!columns || !has_met_peer(issue))
        return;
    uint32_t first = first_free(state, columns);
    if (first == TMEM_COLUMNS) {
        retry_later(issue, "for columns of tensor memory, too many of whose 512 are allocated");
        return;
    }
    state_of_warp(issue)->pair_ticket = 0;
    check_permit(issue, state->relinquished);
    for (uint32_t at = first; at < first + columns; at += COLUMN_UNIT) {
        struct tmem_allocation *unit = &state->units[at / COLUMN_UNIT];
        if (unit->freed.time)
            learn(issue->warp, issue->lanes, unit->freed);
        *unit = (struct tmem_allocation){.step = issue->step, .first = first, .columns = columns};
    }
    store_address(issue, first);
}

static void report_bad_free(const struct issue *issue, uint32_t address, uint32_t columns,
                            const struct tmem_allocation *near)
{
    struct finding *finding = found(issue, RULE_TENSOR_MEMORY, issue->lanes, NULL);
    if (!finding)
        return;
    say(finding, "%s frees %u columns of tensor memory at 0x%x, which %s",
        lane_text(issue, first_lane(issue->lanes)), columns, address,
        near->columns ? "is not what was allocated" : "are not allocated");
    if (near->columns)
        note(finding, near->step, "%u columns at 0x%x are allocated here", near->columns,
             near->first);
    else if (near->step)
        note(finding, near->step, "they were freed here");
}

/* Freeing counts as a write, so it races with whatever is still using the columns. */
static struct moment discard_columns(struct issue *issue, uint32_t first, uint32_t columns)
{
    struct async async = begin_together(issue);
    struct tmem_request request = {.owner = issue->warp->block,
                                   .place.column = first,
                                   .lanes = TMEM_LANES,
                                   .columns = columns,
                                   .access = ACCESS_WRITE,
                                   .lane = first_lane(issue->lanes),
                                   .async = &async};
    struct tmem_area area;
    if (reach_tmem(issue, &request, &area))
        for (uint32_t lane = 0; lane < TMEM_LANES; lane++)
            memset(area.set + lane * TMEM_COLUMNS, 0, columns * sizeof *area.set);
    end_together(&async);
    return async.moment;
}

void perform_tmem_free(struct issue *issue)
{
    struct tensor_block *state = state_of_block(issue, issue->warp->block);
    uint32_t columns = columns_of(issue);
    if (!columns || !has_met_peer(issue))
        return;
    state_of_warp(issue)->pair_ticket = 0;
    uint32_t address = (uint32_t)uniform_value(issue, ROLE_address);
    const struct tmem_allocation freed = state->units[address % TMEM_COLUMNS / COLUMN_UNIT];
    if (freed.first != address || freed.columns != columns)
        report_bad_free(issue, address, columns, &freed);
    struct tmem_allocation unit = {.step = issue->step};
    if (freed.columns && issue->worker->sanitizes)
        unit.freed = discard_columns(issue, freed.first, freed.columns);
    for (uint32_t at = freed.first; at < freed.first + freed.columns; at += COLUMN_UNIT)
        state->units[at / COLUMN_UNIT] = unit;
}

void perform_tmem_relinquish(struct issue *issue)
{
    state_of_block(issue, issue->warp->block)->relinquished = issue->step;
}

void check_columns_at_exit(const struct issue *issue)
{
    const struct block *block = issue->warp->block;
    for (uint32_t at = 0; at < TMEM_COLUMNS; at += COLUMN_UNIT) {
        const struct tmem_allocation *unit = &block->tensor->units[at / COLUMN_UNIT];
        if (!unit->columns || unit->first != at)
            continue;
        struct finding *finding = found(issue, RULE_TENSOR_MEMORY, 1, unit->step);
        if (!finding)
            continue;
        say(finding, "%s ends with %u columns of tensor memory still allocated",
            block_text(issue->worker, block->id), unit->columns);
        note(finding, unit->step, "they are allocated here");
        advise(finding, "have one warp free them with tcgen05.dealloc once all have finished");
    }
}
