/* Two threads that touch the same shared memory with no barrier between. */
#include "lint/hazard/callees.h"

enum {
    MAX_COMPARED = 32, /* earlier reads, and earlier writes, for one access */
    SHORTEST_ROW = 4,  /* threads that are nearer than this are neighbours */
};

struct record {
    const struct site *site;
    const struct record *earlier;
};

/* The accesses that have one epoch, latest first. */
struct epoch {
    uint32_t number;
    bool has_race; /* one missing barrier gives one warning */
    const struct record *reads, *writes;
};

/* Few epochs are live at once: one for each branch that has been opened and not closed. */
enum { EPOCH_SLOTS = 61 };

struct races {
    struct linter *linter;
    struct epoch epochs[EPOCH_SLOTS];
};

static const char *verb(const struct site *site)
{
    return site->access == ACCESS_READ    ? "reads"
           : site->access == ACCESS_WRITE ? "writes"
                                          : "updates";
}

/* Threads often store one value to one place, which does no harm.
 */
static bool may_store_the_same(struct linter *linter, const struct site *a, const struct site *b,
                               const struct overlap *overlap)
{
    if (a->access != ACCESS_WRITE || b->access != ACCESS_WRITE)
        return false;
    const struct quantity *one = visit_operand(a->visit, ROLE_value);
    const struct quantity *other = visit_operand(b->visit, ROLE_value);
    if (one && other && one->term == other->term && same_base(one, other) && !one->variance)
        return pattern_at(one->known, overlap->first) == pattern_at(other->known, overlap->second);
    return a->visit->step == b->visit->step ||
           function_trace(linter)->shape.source == SHAPE_GUESSED;
}

/* An index from data can be anywhere in its range. If both ends collide, it cannot be safe. */
static bool range_overlaps(struct linter *linter, const struct site *fixed,
                           const struct site *ranging, enum pairing pairing,
                           struct overlap *overlap)
{
    if (fixed->address->term || ranging->access != ACCESS_UPDATE ||
        ranging->address->span == UNBOUNDED)
        return false;
    struct quantity address = *ranging->address;
    struct site end = *ranging;
    end.address = &address;
    address.term = 0;
    address.variance = VARIES_NOT;
    address.known.offset += ranging->address->span;
    if (!find_sure_overlap(linter, fixed, &end, pairing, overlap))
        return false;
    address.known.offset -= ranging->address->span;
    return find_sure_overlap(linter, fixed, &end, pairing, overlap);
}

static bool either_range_overlaps(struct linter *linter, const struct site *first,
                                  const struct site *second, enum pairing pairing,
                                  struct overlap *overlap)
{
    if (range_overlaps(linter, first, second, pairing, overlap))
        return true;
    if (!range_overlaps(linter, second, first, pairing, overlap))
        return false;
    *overlap = (struct overlap){overlap->second, overlap->first, overlap->offset};
    return true;
}

static void report_race(struct linter *linter, const struct site *first, const struct site *second,
                        const struct overlap *overlap)
{
    struct unit *unit = linter->unit;
    if (!is_new_finding(linter, second->visit->step, RULE_DATA_RACE) ||
        !is_among_first(linter, second, RULE_DATA_RACE, MOST_ALIKE))
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_DATA_RACE, second->span,
               "thread %s %s %s, which thread %s %s, with no barrier between",
               thread_name(linter, overlap->second), verb(second),
               site_place_text(linter, first->address->term ? second : first, overlap->offset),
               thread_name(linter, overlap->first), verb(first));
    if (first != second)
        add_note(unit, diagnostic, first->span, "thread %s %s it here%s",
                 thread_name(linter, overlap->first), verb(first),
                 first->visit->step >= second->visit->step && first->visit->action != ACTION_call
                     ? ", on the trip before"
                     : "");
    if (second->visit->action == ACTION_call)
        add_note(unit, diagnostic, step_span(second->visit->step), "thread %s comes by this call",
                 thread_name(linter, overlap->second));
    if (first->visit->action == ACTION_call && first->visit->step != second->visit->step)
        add_note(unit, diagnostic, step_span(first->visit->step), "thread %s comes by this call",
                 thread_name(linter, overlap->first));
    const struct step *bypass = second->visit->who->bypass;
    if (bypass && bypass != first->visit->who->bypass)
        add_note(unit, diagnostic, step_span(bypass), "this branch can lead round the barrier");
    add_help(unit, diagnostic, "%s",
             first == second ? "give each thread a place of its own, or let only one store"
                             : "put a barrier between the two, where all threads come to it");
}

/* Lanes that read and then write, in straight code, keep in step in practice. Libraries rely on
 * that, and on every lane of a warp making the same update. */
static bool is_safe_in_step(const struct site *first, const struct site *second)
{
    return first->access == ACCESS_READ && first->visit->step < second->visit->step &&
           second->agent == AGENT_THREAD;
}

/* A store on which threads collide, under a bound, shows that the bound is meant to be lower. */
static bool collides_under_bound(struct linter *linter, const struct site *site)
{
    struct overlap overlap;
    return site->access == ACCESS_WRITE && premise_variance(site->visit->who->premise) &&
           find_overlap(function_trace(linter)->pool, site, site, OTHER_THREAD, &overlap);
}

static struct site under_least_limit(struct pool *pool, const struct site *site)
{
    struct site limited = *site;
    uint32_t first = site->threads->first, warps[MAX_WARPS] = {0};
    warps[first / WARP_SIZE] = ((1U << SHORTEST_ROW) - 1) << first % WARP_SIZE;
    if (premise_limits_index(site->visit->who->premise))
        limited.threads = threads_both(pool, site->threads, threads_of(pool, warps));
    return limited;
}

/* Under "tid < n", s[tid] and s[tid + 40] are two rows whose length n is not meant to pass. If the
 * threads clash under a low limit too, those become the witnesses. */
static bool needs_high_limit(struct linter *linter, const struct site *first,
                             const struct site *second, enum pairing pairing,
                             struct overlap *overlap)
{
    if (first->address->term != second->address->term ||
        (overlap->first < overlap->second + SHORTEST_ROW &&
         overlap->second < overlap->first + SHORTEST_ROW))
        return false;
    struct pool *pool = function_trace(linter)->pool;
    struct site a = under_least_limit(pool, first), b = under_least_limit(pool, second);
    return !find_sure_overlap(linter, &a, &b, pairing, overlap);
}

/* The function's own check has compared these. */
static bool are_of_one_call(const struct site *first, const struct site *second)
{
    return first->visit->action == ACTION_call &&
           first->visit->operands == second->visit->operands &&
           first->visit->step == second->visit->step && !first->is_from_arguments &&
           !second->is_from_arguments;
}

/* Compilers hoist and widen a load that one thread needs, to where all run it. */
static bool may_be_hoisted(struct flow *flow, const struct site *site)
{
    const struct step *load = site->visit->step;
    if (site->visit->action != ACTION_load || site->address->known.table || load->write_count != 1)
        return false;
    struct list users = value_users(flow, load->first_write);
    for (uint32_t i = 0; i < users.count; i++)
        if (users.items[i] >= flow->steps.count ||
            flow->steps.items[users.items[i]].block == load->block)
            return false;
    return true;
}

static bool check_pair(struct linter *linter, const struct site *first, const struct site *second)
{
    const struct visit *a = first->visit, *b = second->visit;
    if (!same_base(first->address, second->address) || (first->is_strong && second->is_strong) ||
        !can_both_run(a, b) || are_of_one_call(first, second) ||
        (a->who->bypass != b->who->bypass && a->who->premise != b->who->premise))
        return false;
    enum pairing pairing = unordered_threads(linter, a->who, b->who);
    if (is_safe_in_step(first, second))
        pairing = OTHER_WARP;
    struct overlap overlap;
    if (!(first->address->term == second->address->term
              ? find_sure_overlap(linter, first, second, pairing, &overlap)
              : either_range_overlaps(linter, first, second, pairing, &overlap)) ||
        (first->size > second->size && may_be_hoisted(linter->flow, first)) ||
        needs_high_limit(linter, first, second, pairing, &overlap) ||
        collides_under_bound(linter, first) || collides_under_bound(linter, second) ||
        may_store_the_same(linter, first, second, &overlap) ||
        reads_own_copy(first, second, overlap.second))
        return false;
    report_race(linter, first, second, &overlap);
    return true;
}

static bool check_against(struct linter *linter, const struct record *earlier,
                          const struct site *site)
{
    for (unsigned i = 0; earlier && i < MAX_COMPARED; i++, earlier = earlier->earlier)
        if (earlier->site->address->base == site->address->base &&
            (earlier->site->address->term != site->address->term
                 ? site->access == ACCESS_UPDATE || earlier->site->access == ACCESS_UPDATE
                 : !are_plainly_apart(earlier->site, site, OTHER_THREAD)) &&
            check_pair(linter, earlier->site, site))
            return true;
    return false;
}

static bool stores_own_values(const struct site *site)
{
    if (site->visit->action != ACTION_store)
        return false;
    const struct quantity *value = visit_operand(site->visit, ROLE_value);
    return value->known.table && !value->variance;
}

static void check_site(struct races *races, const struct site *site)
{
    struct linter *linter = races->linter;
    uint32_t number = site->visit->who->epoch;
    struct epoch *epoch = &races->epochs[number % EPOCH_SLOTS];
    if (epoch->number != number)
        *epoch = (struct epoch){.number = number};
    bool writes = site->access & ACCESS_WRITE;
    epoch->has_race = epoch->has_race || check_against(linter, epoch->writes, site) ||
                      (writes && check_against(linter, epoch->reads, site)) ||
                      (stores_own_values(site) && check_pair(linter, site, site));
    /* What follows an asynchronous access is for lint_copies(). */
    if (site->agent != AGENT_THREAD || site->visit->is_dead_end)
        return;
    const struct record **list = writes ? &epoch->writes : &epoch->reads;
    struct record *record = arena_alloc(&linter->flow->arena, sizeof *record);
    *record = (struct record){site, *list};
    *list = record;
}

static void take_site(struct races *races, const struct site *site)
{
    if (!races->linter->flow->function->is_kernel)
        remember_site(races->linter, site);
    if (site_is_shared(site) && site->address->base && !site->visit->who->is_signalled &&
        premise_admits_all(site->visit->who->premise) &&
        (!site->address->variance || site->address->span != UNBOUNDED))
        check_site(races, site);
}

void lint_races(struct linter *linter)
{
    const struct sites *sites = function_sites(linter);
    const struct trace *trace = function_trace(linter);
    if (!sites->has_shared_write && !trace->has_action[ACTION_call] &&
        linter->flow->function->is_kernel)
        return;
    struct races races = {.linter = linter};
    uint32_t next = 0;
    EACH_VISIT (visit, trace) {
        const struct site *called[MAX_CALLEE_SITES];
        uint32_t count = visit->action == ACTION_call ? call_sites(linter, visit, called) : 0;
        for (uint32_t i = 0; i < count; i++)
            take_site(&races, called[i]);
        for (const struct site *site; (site = next_site(sites, visit, &next));)
            take_site(&races, site);
    }
}
