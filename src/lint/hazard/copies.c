/* Shared memory that is used while cp.async or cp.async.bulk may still be copying it. */
#include "lint/hazard/groups.h"
#include "lint/hazard/pointers.h"

/* How a copy's end is awaited. */
enum family { FAMILY_GROUP, FAMILY_BULK_GROUP, FAMILY_MBARRIER, FAMILY_COUNT };

#define NOTHING_AWAITED USER_FACT(0)
#define UNFENCED_STORE USER_FACT(1)
#define TIED_TO_MBARRIER USER_FACT(2)
#define EVER_COMMITTED(family) USER_FACT(3 + (family))
#define EVER_AWAITED(stream) (UINT64_C(0x80) << 8 * (stream))
#define AFTER_ANYTHING (EVER_COMMITTED(FAMILY_GROUP) | EVER_COMMITTED(FAMILY_BULK_GROUP))

static const char *const remedies[FAMILY_COUNT] = {
    "put cp.async.wait_all before this, or cp.async.commit_group and a cp.async.wait_group that "
    "leaves only later groups",
    "put cp.async.bulk.commit_group and cp.async.bulk.wait_group.read before this",
    "wait for the copy's mbarrier with mbarrier.try_wait before this"};

/* A stream is the copies that have the same shared address. */
struct copies {
    struct block_problem problem;
    struct linter *linter;
    const struct pointers *pointers;
    struct access_site sites[MAX_STREAMS];
    uint32_t count;
    uint64_t families[FAMILY_COUNT]; /* the stream_facts() of each */
    const struct step *store;        /* the latest to shared memory */
    bool reports;
};

/* Finds the copy's operand in shared memory. FAMILY_COUNT if the step is no copy. */
static enum family find_copy(const struct copies *copies, const struct step *step,
                             struct access_site *site)
{
    if (step->signature->opcode != OP_cp || step->instruction->operand_count < 2 ||
        has_modifier(step->signature, MOD_prefetch))
        return FAMILY_COUNT;
    bool goes_out = has_modifier(step->signature, MOD_bulk_group);
    if (!find_access(copies->pointers, step, goes_out, site))
        return FAMILY_COUNT;
    return !has_modifier(step->signature, MOD_bulk) ? FAMILY_GROUP
           : goes_out                               ? FAMILY_BULK_GROUP
                                                    : FAMILY_MBARRIER;
}

/* The stream_facts() of the copy, or 0 if there is no room for another stream. */
static uint64_t stream_for(struct copies *copies, const struct access_site *site,
                           enum family family)
{
    for (uint32_t i = 0; i < copies->count; i++) {
        const struct pointer *known = &copies->sites[i].pointer;
        if (copies->families[family] & stream_facts(i) && same_base(known, &site->pointer) &&
            known->term == site->pointer.term && known->offset == site->pointer.offset)
            return stream_facts(i);
    }
    if (copies->count == MAX_STREAMS)
        return 0;
    copies->sites[copies->count] = *site;
    copies->families[family] |= stream_facts(copies->count);
    return stream_facts(copies->count++);
}

static enum family family_of(const struct copies *copies, uint32_t stream)
{
    enum family family = FAMILY_GROUP;
    while (family < FAMILY_MBARRIER && !(copies->families[family] & stream_facts(stream)))
        family++;
    return family;
}

/* A pipeline works on one stage of a buffer while it fills another. */
static bool may_have_ready_stage(const struct copies *copies, const struct access_site *site,
                                 uint64_t facts)
{
    if (facts & NOTHING_AWAITED)
        return false;
    for (uint32_t i = 0; i < copies->count; i++)
        if (facts & EVER_AWAITED(i) && same_base(&site->pointer, &copies->sites[i].pointer))
            return true;
    return copies->count == MAX_STREAMS || copies->families[FAMILY_MBARRIER];
}

/* A copy that was reported is forgotten, so that one missing wait gives one warning. */
static uint64_t check_access(const struct copies *copies, const struct access_site *site,
                             uint64_t facts)
{
    struct unit *unit = copies->linter->unit;
    for (uint32_t i = 0; i < copies->count; i++) {
        enum family family = family_of(copies, i);
        if (!(facts & stream_facts(i)) ||
            (family == FAMILY_BULK_GROUP && site->access == ACCESS_READ))
            continue;

        enum overlap overlap = sites_overlap(site, &copies->sites[i]);
        if (!overlap || (overlap == OVERLAP_POSSIBLE && may_have_ready_stage(copies, site, facts)))
            continue;
        /* Other threads may wait for an mbarrier; and a store is often the other arm of a copy. */
        bool is_certain =
            overlap == OVERLAP_CERTAIN && family != FAMILY_MBARRIER && site->access == ACCESS_READ;
        if (!is_certain && site->access != ACCESS_READ && family == FAMILY_GROUP &&
            (overlap == OVERLAP_POSSIBLE || site->step->instruction->guard))
            continue;
        struct diagnostic *diagnostic = report(
            unit, is_certain ? RULE_COPY_IN_FLIGHT : RULE_MAYBE_COPY_IN_FLIGHT, site->operand->span,
            "this %s shared memory that an asynchronous copy may still be %s",
            site->access == ACCESS_READ ? "reads" : "writes",
            family == FAMILY_BULK_GROUP ? "reading" : "writing");
        add_note(unit, diagnostic, step_span(copies->sites[i].step), "the copy starts here%s",
                 family != FAMILY_MBARRIER && facts & stream_facts(i) & UNCOMMITTED
                     ? ", and is in no group yet"
                     : "");
        add_help(unit, diagnostic, "%s", remedies[family]);
        return facts & ~copies->families[family];
    }
    return facts;
}

static uint64_t check_proxy(const struct copies *copies, const struct step *step, uint64_t facts)
{
    struct unit *unit = copies->linter->unit;
    if (!copies->reports || !(facts & UNFENCED_STORE))
        return facts;
    struct diagnostic *diagnostic =
        report(unit, RULE_PROXY_FENCE, step->instruction->mnemonic_span,
               "%s reads shared memory through the async proxy, and may not see an earlier store",
               step->signature->name);
    add_note(unit, diagnostic, step_span(copies->store), "no fence.proxy.async follows this store");
    add_help(unit, diagnostic, "put fence.proxy.async after the stores, before the barrier");
    return facts & ~UNFENCED_STORE;
}

static uint64_t after_other(struct copies *copies, const struct step *step, uint64_t facts)
{
    struct access_site site;
    enum family family = find_copy(copies, step, &site);
    if (family == FAMILY_BULK_GROUP)
        facts = check_proxy(copies, step, facts);
    if (family != FAMILY_COUNT)
        return facts | (stream_for(copies, &site, family) & UNCOMMITTED);
    if (step->signature->opcode == OP_cp)
        return facts;
    for (uint32_t i = 0; i < step->instruction->operand_count; i++) {
        if (!find_access(copies->pointers, step, i, &site) || !site.access ||
            (site.space ? site.space : site.pointer.space) != SPACE_shared)
            continue;
        if (copies->reports)
            facts = check_access(copies, &site, facts);
        if (site.access == ACCESS_WRITE) {
            copies->store = step;
            facts |= UNFENCED_STORE;
        }
    }
    return facts;
}

static uint64_t awaited(uint64_t before, uint64_t after)
{
    for (uint32_t i = 0; i < MAX_STREAMS; i++)
        if (before & ~after & stream_facts(i))
            after = (after | EVER_AWAITED(i)) & ~NOTHING_AWAITED;
    return after;
}

static uint64_t after_group_wait(const struct copies *copies, const struct step *wait,
                                 enum family family, uint64_t facts)
{
    struct unit *unit = copies->linter->unit;
    uint64_t loose = facts & copies->families[family] & UNCOMMITTED;
    if (copies->reports && loose && !(facts & EVER_COMMITTED(family))) {
        struct diagnostic *diagnostic =
            report(unit, RULE_WAIT_WITHOUT_COMMIT, wait->instruction->mnemonic_span,
                   "%s waits for nothing, because no group was committed", wait->signature->name);
        add_note(unit, diagnostic, step_span(copies->sites[__builtin_ctzll(loose) / 8].step),
                 "this copy is in no group");
        add_help(unit, diagnostic, "put cp.async%s.commit_group before the wait",
                 family == FAMILY_GROUP ? "" : ".bulk");
    }
    return awaited(facts, after_wait(facts, copies->families[family], step_operand(wait, 0)->bits));
}

static uint64_t after_copy_step(struct copies *copies, const struct step *step, uint64_t facts)
{
    const struct signature *signature = step->signature;
    enum family family = has_modifier(signature, MOD_bulk) ? FAMILY_BULK_GROUP : FAMILY_GROUP;
    if (has_modifier(signature, MOD_commit_group))
        return after_commit(facts, copies->families[family]) | EVER_COMMITTED(family);
    if (has_modifier(signature, MOD_wait_group))
        return after_group_wait(copies, step, family, facts);
    if (has_modifier(signature, MOD_wait_all))
        return awaited(facts, facts & ~copies->families[family]);
    return has_modifier(signature, MOD_arrive) ? facts | TIED_TO_MBARRIER
                                               : after_other(copies, step, facts);
}

static uint64_t after_step(struct copies *copies, const struct step *step, uint64_t facts)
{
    const struct signature *signature = step->signature;
    uint64_t before = facts;
    switch (signature->opcode) {
    case OP_cp:
        return after_copy_step(copies, step, facts);
    case OP_mbarrier:
        if (!has_modifier(signature, MOD_test_wait) && !has_modifier(signature, MOD_try_wait))
            return facts;
        if (facts & TIED_TO_MBARRIER)
            facts &= ~copies->families[FAMILY_GROUP];
        return awaited(before, facts & ~(copies->families[FAMILY_MBARRIER] | NOTHING_AWAITED));
    case OP_fence:
        return has_modifier(signature, MOD_proxy) ? facts & ~UNFENCED_STORE : facts;
    case OP_wgmma:
        return has_modifier(signature, MOD_mma_async) ? check_proxy(copies, step, facts) : facts;
    case OP_call:
        return AFTER_ANYTHING;
    default:
        return after_other(copies, step, facts);
    }
}

static uint64_t transfer(struct block_problem *self, uint32_t block, uint64_t facts)
{
    struct copies *copies = (struct copies *)self;
    const struct flow *flow = copies->linter->flow;
    for (uint32_t i = flow->blocks.items[block].first_step; i < flow->blocks.items[block].end_step;
         i++)
        facts = after_step(copies, &flow->steps.items[i], facts);
    return facts;
}

void lint_copies(struct linter *linter)
{
    struct flow *flow = linter->flow;
    if (!flow->has_opcode[OP_cp] && !flow->has_opcode[OP_wgmma])
        return;
    struct copies copies = {{transfer}, linter, .pointers = function_pointers(linter)};
    const uint64_t *before = solve_forward(
        flow, &copies.problem, NOTHING_AWAITED | (flow->function->is_kernel ? 0 : AFTER_ANYTHING));
    copies.reports = true;
    for (uint32_t i = 0; i < flow->dominators.order.count; i++)
        transfer(&copies.problem, flow->dominators.order.items[i],
                 before[flow->dominators.order.items[i]]);
}
