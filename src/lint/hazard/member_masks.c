/* The member mask of a warp-wide instruction against the lanes that run it. */
#include "lint/hazard/meetings.h"

static struct span mask_span(const struct visit *visit)
{
    return operand_span(visit, ROLE_mask);
}

/* Whether the mask is of the lanes that were active at a place that every thread comes to. */
static bool is_whole_warp(const struct flow *flow, const struct visit *visit)
{
    const struct operand *mask =
        &visit->step->instruction->operands[operand_with_role(visit->step->signature, ROLE_mask)];
    const struct step *source = value_step(flow, value_read(flow, visit->step, mask));
    return source && source->signature->action == ACTION_active_mask && flow->function->is_kernel &&
           source->block == ENTRY_BLOCK + 1 && !source->instruction->guard;
}

static uint32_t unnamed_thread(const struct trace *trace, const struct visit *visit,
                               struct pattern mask)
{
    if (!mask.table && (uint32_t)mask.offset == ALL_LANES)
        return NO_INDEX;
    EACH_THREAD (thread, visit->who->threads)
        if (!(pattern_at(mask, thread) >> thread % WARP_SIZE & 1) &&
            (thread < WARP_SIZE || trace->shape.source != SHAPE_GUESSED))
            return thread;
    return NO_INDEX;
}

static bool reads_unnamed_lane(const struct visit *visit, uint32_t mask, uint32_t *source)
{
    uint32_t clamp;
    return visit->action == ACTION_shuffle && mask != ALL_LANES &&
           has_modifier(visit->step->signature, MOD_idx) &&
           visit_constant(visit, ROLE_lane, source) && visit_constant(visit, ROLE_clamp, &clamp) &&
           clamp == WARP_SIZE - 1 && !(mask >> *source % WARP_SIZE & 1);
}

static struct diagnostic *report_unnamed(struct linter *linter, const struct visit *visit,
                                         uint32_t thread, uint32_t mask)
{
    bool is_certain = function_trace(linter)->shape.source != SHAPE_GUESSED;
    return report(linter->unit, is_certain ? RULE_MEMBER_MASK : RULE_PARTIAL_MASK, mask_span(visit),
                  "lane %u %s this, but is not in the member mask 0x%x", thread % WARP_SIZE,
                  is_certain ? "runs" : "may run", mask);
}

bool check_member_mask(struct linter *linter, const struct visit *visit, uint32_t *mask)
{
    struct unit *unit = linter->unit;
    const struct quantity *given = visit_operand(visit, ROLE_mask);
    if (!is_known(given))
        return is_whole_warp(linter->flow, visit);
    bool is_one = visit_constant(visit, ROLE_mask, mask);
    uint32_t source, unnamed = unnamed_thread(function_trace(linter), visit, given->known);
    if (premise_variance(visit->who->premise) || !premise_admits_all(visit->who->premise) ||
        (given->taints & TAINT_SIZE) || visit->who->depends_on_size)
        unnamed = NO_INDEX;
    if (unnamed == NO_INDEX && (!is_one || (*mask && !reads_unnamed_lane(visit, *mask, &source))))
        return is_one;
    if (!is_new_finding(linter, visit->step, RULE_MEMBER_MASK))
        return false;
    struct diagnostic *diagnostic;
    if (is_one && !*mask)
        diagnostic =
            report(unit, RULE_MEMBER_MASK, mask_span(visit), "the member mask names no lane");
    else if (unnamed != NO_INDEX)
        diagnostic =
            report_unnamed(linter, visit, unnamed, (uint32_t)pattern_at(given->known, unnamed));
    else
        diagnostic = report(unit, RULE_MEMBER_MASK, mask_span(visit),
                            "this reads lane %u, which is not in the member mask 0x%x",
                            source % WARP_SIZE, *mask);
    add_help(unit, diagnostic,
             "give the mask one bit for each lane that takes part: 0xffffffff for the whole warp");
    return false;
}
