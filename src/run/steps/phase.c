/* The phases of an mbarrier, and the completions that drive them. One happens only when a wait
 * needs it, which is as late as the program allows. */
#include "run/machine/finding.h"
#include "run/machine/masks.h"
#include "run/observe/order.h"
#include "run/steps/mbarrier_state.h"

enum { MOST_QUEUED = 1 << 12 };

const char *mbarrier_text(struct worker *worker, const struct mbarrier *mbarrier)
{
    if (mbarrier->object->size == sizeof(uint64_t))
        return arena_printf(&worker->arena, "the mbarrier %s", mbarrier->object->name);
    return arena_printf(&worker->arena, "the mbarrier at %s",
                        place_text(worker, mbarrier->object, mbarrier->offset));
}

static void record(struct mbarrier *mbarrier, struct phase_event event)
{
    struct phase_record *record = &mbarrier->record;
    record->expected_bytes += event.expected_bytes;
    record->come_bytes += event.come_bytes;
    uint32_t at = 0;
    while (at < record->count && record->events[at].step != event.step)
        at++;
    if (at == NOTED_STEPS)
        return;
    if (at == record->count)
        record->events[record->count++] = (struct phase_event){.step = event.step};
    record->events[at].expected_bytes += event.expected_bytes;
    record->events[at].come_bytes += event.come_bytes;
    record->events[at].arrivals += event.arrivals;
}

void expect_bytes(const struct issue *issue, struct mbarrier *mbarrier, uint64_t bytes)
{
    record(mbarrier, (struct phase_event){.step = issue->step, .expected_bytes = bytes});
}

static void report_overrun(struct issue *issue, const struct mbarrier *mbarrier,
                           const struct step *cause, uint64_t arrivals, unsigned lane)
{
    struct finding *finding =
        fault_lanes(issue, RULE_MBARRIER_COUNT, lane_bit(lane), LAUNCH_ILLEGAL);
    if (!finding)
        return;
    say(finding, "in %s, %s needs only %u more arrival%s in this phase, and gets %llu",
        block_text(issue->worker, mbarrier->owner->id), mbarrier_text(issue->worker, mbarrier),
        mbarrier->pending, mbarrier->pending == 1 ? "" : "s", (unsigned long long)arrivals);
    if (cause != issue->step)
        note(finding, cause, "the arrival comes from here");
    note_mbarrier_history(finding, issue->worker, mbarrier);
}

static void report_unseen_phase(const struct issue *issue, const struct mbarrier *mbarrier,
                                const struct step *cause)
{
    struct finding *finding = found(issue, RULE_MBARRIER_PHASE, 1, cause);
    if (!finding)
        return;
    say(finding,
        "in %s, phase %u of %s ends before any wait has seen phase %u end, so a wait for that one "
        "would miss it",
        block_text(issue->worker, mbarrier->owner->id), mbarrier->phase,
        mbarrier_text(issue->worker, mbarrier), mbarrier->phase - 1);
    note_mbarrier_history(finding, issue->worker, mbarrier);
    advise(finding, "arrive only as often as the count says, and not again until the phase has "
                    "been waited for");
}

void change_phase(struct issue *issue, struct mbarrier *mbarrier, const struct step *cause,
                  uint64_t come_bytes, uint64_t arrivals, unsigned lane)
{
    if (arrivals > mbarrier->pending) {
        report_overrun(issue, mbarrier, cause, arrivals, lane);
        return;
    }
    record(mbarrier, (struct phase_event){cause, 0, come_bytes, arrivals});
    mbarrier->pending -= (uint32_t)arrivals;
    if (mbarrier->pending || mbarrier->record.expected_bytes != mbarrier->record.come_bytes)
        return;
    if (!mbarrier->is_last_phase_seen && mbarrier->expected)
        report_unseen_phase(issue, mbarrier, cause);
    mbarrier->phase++;
    mbarrier->pending = mbarrier->expected;
    mbarrier->passed = mbarrier->arriving;
    mbarrier->is_last_phase_seen = false;
    mbarrier->asked = 0;
    mbarrier->record.count = 0;
    mbarrier->record.expected_bytes = mbarrier->record.come_bytes = 0;
}

void queue_signal(const struct issue *issue, struct mbarrier *mbarrier,
                  const struct completion *completion, uint32_t lanes)
{
    struct cluster *cluster = issue->warp->block->cluster;
    if (mbarrier->queued == MOST_QUEUED) {
        struct issue bystander = *issue;
        deliver_signal(&bystander, mbarrier, first_lane(issue->lanes | lanes));
    }
    struct signal *signal =
        cluster->spare_signals ? cluster->spare_signals : cluster_alloc(issue, sizeof *signal);
    cluster->spare_signals = signal->next;
    *signal = (struct signal){mbarrier, issue->step, *completion, lanes, NULL};
    *cluster->last_signal = signal;
    cluster->last_signal = &signal->next;
    mbarrier->queued++;
}

void complete_later(const struct issue *issue, struct mbarrier *mbarrier, unsigned lane,
                    const struct completion *completion)
{
    (void)lane;
    queue_signal(issue, mbarrier, completion, lane_bit(completion->moment.thread % WARP_SIZE));
}

static struct signal take_signal(struct cluster *cluster, struct signal **link)
{
    struct signal *signal = *link, taken = *signal;
    *link = signal->next;
    if (!*link)
        cluster->last_signal = link;
    signal->next = cluster->spare_signals;
    cluster->spare_signals = signal;
    taken.mbarrier->queued--;
    return taken;
}

static bool comes_before(const struct signal *earlier, const struct signal *later)
{
    const struct moment *a = &earlier->completion.moment, *b = &later->completion.moment;
    return a->channel != CHANNEL_MBARRIER && a->channel == b->channel && a->block == b->block &&
           a->thread / WARP_SIZE == b->thread / WARP_SIZE && earlier->lanes & later->lanes;
}

void deliver_signal(struct issue *issue, struct mbarrier *mbarrier, unsigned lane)
{
    struct cluster *cluster = issue->warp->block->cluster;
    const struct signal *wanted = cluster->signals;
    while (wanted->mbarrier != mbarrier)
        wanted = wanted->next;
    for (struct signal **link = &cluster->signals; wanted;) {
        if (*link != wanted && !comes_before(*link, wanted)) {
            link = &(*link)->next;
            continue;
        }
        wanted = *link == wanted ? NULL : wanted;
        struct signal signal = take_signal(cluster, link);
        const struct completion *done = &signal.completion;
        struct mbarrier *target = signal.mbarrier;
        if (issue->worker->sanitizes)
            target->arriving = clock_with_lanes(
                &cluster->clocks, clock_join(&cluster->clocks, target->arriving, done->knows),
                done->moment, signal.lanes);
        change_phase(issue, target, signal.step, done->bytes, done->arrivals, lane);
    }
}

void drop_signals(const struct issue *issue, struct mbarrier *mbarrier, bool is_exit)
{
    struct cluster *cluster = issue->warp->block->cluster;
    for (struct signal **link = &cluster->signals; *link && mbarrier->queued;) {
        if ((*link)->mbarrier != mbarrier) {
            link = &(*link)->next;
            continue;
        }
        struct signal signal = take_signal(cluster, link);
        /* Triton never waits for the last arrival at a stage that is free again. */
        if (!issue->worker->sanitizes || !signal.completion.bytes ||
            knows(issue->warp, first_lane(issue->lanes), signal.completion.moment))
            continue;
        struct finding *finding = found(issue, RULE_COPY_IN_FLIGHT, 1, signal.step);
        if (!finding)
            continue;
        say(finding, "%s %s while a %s is still to end on %s",
            block_text(issue->worker, mbarrier->owner->id),
            is_exit ? "exits" : "ends an mbarrier's life", signal.step->decoded->signature->name,
            mbarrier_text(issue->worker, mbarrier));
        note(finding, signal.step, "it started here");
        advise(finding, "first wait for the phase that it ends");
    }
}

void check_signals_at_exit(const struct issue *issue)
{
    const struct cluster *cluster = issue->warp->block->cluster;
    for (uint32_t i = 0; i < cluster->mbarriers.count; i++)
        if (cluster->mbarriers.items[i]->owner == issue->warp->block)
            drop_signals(issue, cluster->mbarriers.items[i], true);
}

void keep_mbarrier_clocks(struct cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->mbarriers.count; i++) {
        clock_keep(&cluster->clocks, &cluster->mbarriers.items[i]->arriving);
        clock_keep(&cluster->clocks, &cluster->mbarriers.items[i]->passed);
    }
    for (struct signal *signal = cluster->signals; signal; signal = signal->next)
        clock_keep(&cluster->clocks, &signal->completion.knows);
}

enum rule mbarrier_hang_rule(const struct mbarrier *mbarrier)
{
    return mbarrier->phase && !mbarrier->record.count ? RULE_MBARRIER_PHASE : RULE_MBARRIER_COUNT;
}

const char *mbarrier_wait_text(struct worker *worker, const struct mbarrier *mbarrier)
{
    const struct phase_record *record = &mbarrier->record;
    uint64_t come = 0;
    for (uint32_t i = 0; i < record->count; i++)
        come += record->events[i].arrivals;
    const char *text = arena_printf(&worker->arena, "on %s, whose phase %u waits for",
                                    mbarrier_text(worker, mbarrier), mbarrier->phase);
    uint64_t wanted = mbarrier->pending + come;
    if (mbarrier->pending)
        text = arena_printf(&worker->arena, "%s %llu arrival%s, and %llu came", text,
                            (unsigned long long)wanted, wanted == 1 ? "" : "s",
                            (unsigned long long)come);
    if (record->expected_bytes != record->come_bytes)
        text = arena_printf(&worker->arena, "%s%s %llu bytes, and %llu came", text,
                            mbarrier->pending ? "; and for" : "",
                            (unsigned long long)record->expected_bytes,
                            (unsigned long long)record->come_bytes);
    return text;
}

void note_mbarrier_history(struct finding *finding, struct worker *worker,
                           const struct mbarrier *mbarrier)
{
    note(finding, mbarrier->set_up, "%s is initialized here, for %u arrival%s in a phase",
         mbarrier_text(worker, mbarrier), mbarrier->expected, mbarrier->expected == 1 ? "" : "s");
    for (uint32_t i = 0; i < mbarrier->record.count; i++) {
        const struct phase_event *event = &mbarrier->record.events[i];
        if (event->expected_bytes)
            note(finding, event->step, "%llu bytes are expected here",
                 (unsigned long long)event->expected_bytes);
        else if (event->arrivals)
            note(finding, event->step, "%llu arrival%s from here",
                 (unsigned long long)event->arrivals, event->arrivals == 1 ? " comes" : "s come");
        if (event->come_bytes)
            note(finding, event->step, "%llu bytes come from here",
                 (unsigned long long)event->come_bytes);
    }
    if (mbarrier->phase && !mbarrier->record.count)
        advise(finding,
               "phase %u is over and nothing has begun the next: check the wait's parity, and the "
               "number of trips on both sides",
               mbarrier->phase - 1);
}
