/* Decides whether two accesses race, and says so. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/observe/order.h"
#include "run/observe/visit.h"
#include "run/steps/mbarrier.h"

/* One side of a conflict. */
struct party {
    struct moment moment;
    const struct step *step;
    enum plane plane;
};

static struct party party_of(const struct visit *visit, stamp access, enum plane plane)
{
    const struct launch *launch = visit->issue->worker->launch;
    return (struct party){moment_in(&launch->stamps, access),
                          launch->layout->sites[site_in(&launch->stamps, access)], plane};
}

static bool knows_moment(struct visit *visit, struct moment moment)
{
    const struct warp *warp = visit->issue->warp;
    const struct clock *own = visit->async       ? visit->async->knows
                              : warp->has_clocks ? warp->clocks[visit->lane]
                                                 : NULL;
    const struct clock *common = visit->async ? NULL : warp->block->clock;
    if (moment.channel == CHANNEL_COPY && !visit->async && warp->copy_groups &&
        moment.block == warp->block->id && moment.thread == thread_of(warp, visit->lane) &&
        moment.time < warp->copy_groups->done_before.lane[visit->lane])
        return true;
    if (!own && !common)
        return false;
    if (own != visit->cached_for)
        visit->cached = 0;
    visit->cached_for = own;
    uint32_t index = moment.thread / WARP_SIZE;
    stamp key = (stamp)moment.block << 16 | (stamp)moment.channel << 8 | index;
    unsigned slot =
        (index + (moment.channel == CHANNEL_FENCED ? CACHED_WARPS / 2U : 0)) % CACHED_WARPS;
    uint32_t *bounds = visit->known[slot].bounds;
    if (!(visit->cached & lane_bit(slot)) || visit->known[slot].key != key) {
        memset(bounds, 0, sizeof visit->known[slot].bounds);
        if (own)
            clock_raise_bounds(clocks_of(warp), own, moment, bounds);
        if (common)
            clock_raise_bounds(clocks_of(warp), common, moment, bounds);
        visit->known[slot].key = key;
        visit->cached |= lane_bit(slot);
    }
    return moment.time < bounds[moment.thread % WARP_SIZE];
}

bool is_known(struct visit *visit, stamp earlier)
{
    return knows_moment(visit, moment_in(&visit->issue->worker->launch->stamps, earlier));
}

static enum thread_scope scope_of(const struct party *party)
{
    const struct form_options *options = &party->step->decoded->options;
    if (party->moment.channel != CHANNEL_THREAD)
        return party->plane == PLANE_WRITE || party->plane >= PLANE_READ ? SCOPE_NONE : SCOPE_SYS;
    return options->order == ORDER_WEAK ? SCOPE_NONE : options->scope;
}

bool covers(const struct visit *visit, stamp earlier, enum plane plane)
{
    struct party party = party_of(visit, earlier, plane);
    return scope_of(&party) >= visit->scope || scope_of(&party) >= SCOPE_GPU;
}

/* The narrowest scope that holds both blocks. */
static enum thread_scope scope_between(const struct launch *launch, uint32_t first, uint32_t second)
{
    if (first == second)
        return SCOPE_CTA;
    struct extent a = position_in(launch->grid, first), b = position_in(launch->grid, second);
    struct extent size = launch->cluster;
    return a.x / size.x == b.x / size.x && a.y / size.y == b.y / size.y &&
                   a.z / size.z == b.z / size.z
               ? SCOPE_CLUSTER
               : SCOPE_GPU;
}

static const char *verb(const struct party *party)
{
    enum action action = party->step->decoded->action;
    if (party->plane >= PLANE_READ)
        return "reads";
    return party->plane != PLANE_WRITE && action != ACTION_store ? "updates" : "writes";
}

static const char *who(struct worker *worker, const struct party *party)
{
    const char *name = party->step->decoded->signature->name;
    if (party->moment.channel == CHANNEL_MBARRIER)
        return arena_printf(&worker->arena, "a %s for %s", name,
                            block_text(worker, party->moment.block));
    const char *thread = thread_text(worker, party->moment.block, party->moment.thread);
    if (party->moment.channel == CHANNEL_THREAD)
        return thread;
    return arena_printf(&worker->arena, "the %s of %s", name, thread);
}

static const char *wait_advice(enum channel channel)
{
    switch (channel) {
    case CHANNEL_COPY:
        return "the copying thread must first wait for it with cp.async.wait_group or .wait_all; "
               "any other thread then needs a barrier after that wait";
    case CHANNEL_BULK_READ:
        return "first wait for its group with cp.async.bulk.wait_group.read; "
               "any other thread then needs a barrier after that wait";
    case CHANNEL_BULK_WRITE:
        return "first wait for its group with cp.async.bulk.wait_group, without .read";
    case CHANNEL_MBARRIER:
        return "first wait on the copy's mbarrier, for the phase that expects its bytes";
    case CHANNEL_WGMMA:
        return "first wait for its group with wgmma.wait_group";
    case CHANNEL_TCGEN:
        return "first wait on the mbarrier of a tcgen05.commit that follows it";
    case CHANNEL_TMEM_LOAD:
        return "first wait with tcgen05.wait::ld; any other warp then needs a barrier after that";
    default:
        return "first wait with tcgen05.wait::st; any other warp then needs a barrier after that";
    }
}

static const char *scope_name(enum thread_scope scope)
{
    return scope == SCOPE_CTA ? ".cta" : scope == SCOPE_CLUSTER ? ".cluster" : ".gpu";
}

static void advise_order(struct finding *finding, const struct launch *launch,
                         const struct party *now, const struct party *earlier)
{
    enum thread_scope needed = scope_between(launch, now->moment.block, earlier->moment.block);
    if (earlier->moment.channel != CHANNEL_THREAD)
        advise(finding, "%s", wait_advice(earlier->moment.channel));
    else if (scope_of(now) && scope_of(earlier))
        advise(finding, "both are atomic, but not to each other: give both the scope %s",
               scope_name(needed));
    else if (needed == SCOPE_GPU)
        advise(finding, "blocks run in any order: use atomics for both, split the kernel, or order "
                        "them with a release and an acquire of scope .gpu");
    else if (needed == SCOPE_CLUSTER)
        advise(finding, "put barrier.cluster.arrive and .wait between them, or a release and an "
                        "acquire of scope .cluster");
    else if (now->moment.channel == CHANNEL_MBARRIER)
        advise(finding, "before the copy starts, wait at a barrier or an mbarrier that the other "
                        "thread reaches after its access");
    else if (now->moment.thread / WARP_SIZE != earlier->moment.thread / WARP_SIZE)
        advise(finding, "put a barrier between them that both threads reach, such as bar.sync");
    else if (now->step == earlier->step && now->moment.time == earlier->moment.time)
        advise(finding, "let only one lane write there, or use an atomic");
    else
        advise(finding, "the lanes of a warp are not in lockstep: put bar.warp.sync between them");
}

static struct finding *report_pair(const struct visit *visit, enum rule rule,
                                   const struct party *earlier, uint64_t offset, const char *link,
                                   const char *ending)
{
    struct worker *worker = visit->issue->worker;
    struct party now = party_of(visit, visit->stamp, visit->plane);
    /* The threads that are furthest apart show what it takes to order them all. */
    unsigned apart = now.moment.thread / WARP_SIZE == earlier->moment.thread / WARP_SIZE ? 0 : 1;
    if (now.moment.block != earlier->moment.block)
        apart = scope_between(worker->launch, now.moment.block, earlier->moment.block);
    struct finding *finding = found_ranked(visit->issue, rule, earlier->step, apart);
    if (!finding)
        return NULL;
    const char *other = who(worker, earlier);
    say(finding, "%s %s %s, %s %s %s%s", who(worker, &now), verb(&now),
        place_text(worker, visit->use.object, offset), link, other, verb(earlier), ending);
    note(finding, earlier->step, "%s %s it here", other, verb(earlier));
    return finding;
}

static void report_race(const struct visit *visit, const struct party *earlier, uint64_t offset)
{
    enum channel channel = earlier->moment.channel;
    struct party now = party_of(visit, visit->stamp, visit->plane);
    struct finding *finding =
        channel == CHANNEL_THREAD
            ? report_pair(visit, RULE_DATA_RACE, earlier, offset, "which",
                          " too, and nothing orders the two")
            : report_pair(visit,
                          channel == CHANNEL_WGMMA ? RULE_WGMMA_IN_FLIGHT : RULE_COPY_IN_FLIGHT,
                          earlier, offset, "while", " it and is not known to be done");
    if (finding)
        advise_order(finding, visit->issue->worker->launch, &now, earlier);
}

static void check_proxy(struct visit *visit, const struct party *earlier, uint64_t offset)
{
    struct moment fenced = earlier->moment;
    fenced.channel = CHANNEL_FENCED;
    /* Triton reads what cp.async wrote with no fence, and GPUs let it. */
    enum rule rule =
        earlier->moment.channel == CHANNEL_THREAD ? RULE_PROXY_FENCE : RULE_UNFENCED_COPY;
    if (earlier->moment.channel > CHANNEL_COPY || !is_looked_for(visit->issue->worker, rule) ||
        knows_moment(visit, fenced))
        return;
    advise(report_pair(visit, rule, earlier, offset, "which", " with no proxy fence in between"),
           "put fence.proxy.async after the writes, before the barrier that follows them");
}

static void check_volatile(const struct visit *visit, const struct party *earlier, uint64_t offset)
{
    struct moment now = party_of(visit, visit->stamp, visit->plane).moment;
    if (visit->issue->step->decoded->options.order != ORDER_VOLATILE ||
        earlier->step->decoded->options.order != ORDER_VOLATILE ||
        earlier->moment.block != now.block ||
        earlier->moment.thread / WARP_SIZE != now.thread / WARP_SIZE)
        return;
    advise(report_pair(visit, RULE_VOLATILE_EXCHANGE, earlier, offset, "which",
                       " too, and only lockstep would order the two"),
           "the lanes of a warp are not in lockstep: put bar.warp.sync between them");
}

static bool stores_the_same(const struct visit *visit)
{
    return visit->data &&
           !memcmp(visit->use.object->bytes + visit->offset, visit->data, visit->size);
}

static bool has_stored_there(const struct visit *visit, stamp earlier)
{
    const uint32_t *stores = visit->issue->warp->stores;
    return stores && !visit->async &&
           stores[site_in(&visit->issue->worker->launch->stamps, earlier)] & lane_bit(visit->lane);
}

/* Threads may all store one value to one place, and each may then read what it stored. */
static bool is_harmless(struct visit *visit, stamp earlier, const struct party *party,
                        uint64_t offset)
{
    if (party->plane >= PLANE_READ)
        return visit->stamp & STAMP_REPEATS;
    if (party->plane != PLANE_WRITE)
        return false;
    if (visit->plane == PLANE_READ)
        return earlier & STAMP_REPEATS && party->moment.channel == CHANNEL_THREAD &&
               has_stored_there(visit, earlier);
    if (!stores_the_same(visit) ||
        (party->moment.channel != CHANNEL_THREAD && party->step != visit->issue->step))
        return false;
    visit->stamp |= STAMP_REPEATS;
    advise(report_pair(visit, RULE_EQUAL_STORES, party, offset, "where",
                       " the same value, in no order"),
           "it is a race by the manual's letter; let one thread store, or use st.relaxed");
    return true;
}

static bool is_compare_and_swap(const struct party *party)
{
    return party->plane < PLANE_READ && party->step->decoded->options.combiner == COMBINE_CAS;
}

/* A loop round atom.cas starts with a plain load, whose value is only a guess. */
static bool is_guess(const struct visit *visit, const struct party *earlier, uint64_t offset)
{
    struct party now = party_of(visit, visit->stamp, visit->plane);
    const struct party *reader = is_compare_and_swap(&now)      ? earlier
                                 : is_compare_and_swap(earlier) ? &now
                                                                : NULL;
    if (!reader || reader->step->decoded->action != ACTION_load || scope_of(reader))
        return false;
    advise(report_pair(visit, RULE_PLAIN_GUESS, earlier, offset, "which", " too, in no order"),
           "it is a race by the manual's letter; load with ld.relaxed");
    return true;
}

static bool is_ordered(struct visit *visit, stamp earlier, struct moment moment)
{
    if (visit->async) {
        struct moment own = visit->async->moment;
        bool is_same_line = !((earlier ^ visit->stamp) & visit->thread_mask);
        if (is_same_line && (own.time == moment.time || own.channel >= CHANNEL_WGMMA))
            return true;
    } else if (moment.channel == CHANNEL_THREAD && earlier & STAMP_REPEATS) {
        return knows(visit->issue->warp, visit->lane, moment);
    }
    return knows_moment(visit, moment);
}

void examine(struct visit *visit, stamp earlier, enum plane plane, uint64_t offset)
{
    const struct launch *launch = visit->issue->worker->launch;
    struct party party = party_of(visit, earlier, plane);
    if (is_ordered(visit, earlier, party.moment)) {
        if (earlier & STAMP_REPEATS && stores_the_same(visit))
            visit->stamp |= STAMP_REPEATS;
        if (visit->async && visit->async->is_async_proxy && visit->plane == PLANE_READ)
            check_proxy(visit, &party, offset);
        return;
    }
    enum thread_scope needed = SCOPE_SYS;
    if (visit->scope)
        needed = scope_between(launch, visit->issue->warp->block->id, party.moment.block);
    if (visit->scope >= needed && scope_of(&party) >= needed)
        check_volatile(visit, &party, offset);
    else if (!is_harmless(visit, earlier, &party, offset) && !is_guess(visit, &party, offset))
        report_race(visit, &party, offset);
}

void check_noncoherent(const struct visit *visit, stamp earlier, enum plane plane, uint64_t offset)
{
    struct party party = party_of(visit, earlier, plane);
    if (!visit->is_noncoherent && !party.step->is_noncoherent)
        return;
    advise(report_pair(visit, RULE_NONCOHERENT_LOAD, &party, offset, "which",
                       " too, but ld.global.nc needs memory that nothing in the launch writes"),
           "load it without .nc");
}
