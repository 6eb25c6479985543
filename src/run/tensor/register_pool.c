/* setmaxnreg. It changes no value, but a warp that asks for more than its block has waits. */
#include "run/tensor/handlers.h"
#include "run/tensor/state.h"

enum {
    FEWEST_REGISTERS = 24,
    MOST_REGISTERS = 256,
    REGISTER_STEP = 8,
    REGISTERS_PER_LANE = 65536 / WARP_SIZE
};

/* What each thread starts with, or 0 where only ptxas knows. */
static uint32_t first_registers(const struct launch *launch)
{
    const struct prototype *kernel = &launch->request->kernel->routine->function->prototype;
    for (const struct directive *directive = kernel->directives; directive;
         directive = directive->next)
        if (directive->kind == DIRECTIVE_MAXNREG && directive->numbers[0] <= MOST_REGISTERS)
            return ((uint32_t)directive->numbers[0] + REGISTER_STEP - 1) / REGISTER_STEP *
                   REGISTER_STEP;
    return 0;
}

static uint32_t registers_of(const struct warp *warp, uint32_t first)
{
    return warp->tensor && warp->tensor->registers ? warp->tensor->registers : first;
}

/* With no .maxnreg, this assumes whatever lets the most through. */
static bool has_room(const struct issue *issue, uint32_t wanted, uint32_t first)
{
    const struct block *block = issue->warp->block;
    EACH_LANE_OF (other, block->live_warps & ~(1u << issue->warp->index))
        wanted += registers_of(&block->warps[other], first ? first : FEWEST_REGISTERS);
    return wanted <= (first ? first * issue->worker->launch->warps : REGISTERS_PER_LANE);
}

void perform_set_registers(struct issue *issue)
{
    uint32_t first = first_registers(issue->worker->launch),
             held = registers_of(issue->warp, first);
    uint32_t wanted = (uint32_t)role_at(issue, ROLE_registers)->terms->bits;
    bool grows = step_has(issue, MOD_inc);
    if (held && (grows ? wanted < held : wanted > held)) {
        struct finding *finding = found(issue, RULE_REGISTER_POOL, issue->lanes, NULL);
        if (finding)
            say(finding, "%s has %u registers, so %u is no %s",
                lane_text(issue, first_lane(issue->lanes)), held, wanted,
                grows ? "increase" : "decrease");
    } else if (grows && !has_room(issue, wanted, first)) {
        retry_later(issue, "for registers, which other warps must release with setmaxnreg.dec");
        return;
    }
    state_of_warp(issue)->registers = wanted;
}
