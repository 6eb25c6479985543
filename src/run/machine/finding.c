#include "run/machine/finding.h"

#include "run/machine/finding_record.h"
#include "run/machine/masks.h"
#include "run/machine/worker.h"

enum { MOST_CALLS_SHOWN = 8 };

bool is_looked_for(const struct worker *worker, enum rule rule)
{
    return worker->sanitizes && rule_severity(worker->launch->request->rules, rule) != SEVERITY_OFF;
}

static uint64_t place_key(const struct step *step)
{
    return step ? (uint64_t)step->routine->module << 32 | step->span.begin : UINT64_MAX;
}

/* The same for either order of the two steps. */
static uint64_t finding_key(enum rule rule, const struct step *step, const struct step *other)
{
    uint64_t a = place_key(step), b = place_key(other);
    return ((a < b ? a : b) * UINT64_C(0x9e3779b97f4a7c15) + (a < b ? b : a)) * RULE_COUNT + rule;
}

static struct remark *new_remark(struct worker *worker, struct unit *unit, struct span span,
                                 const char *text)
{
    struct remark remark = {unit, span, text, NULL};
    return arena_copy(&worker->arena, &remark, sizeof remark);
}

static struct remark *calls_to(struct worker *worker, const struct frame *frame)
{
    struct remark *calls = NULL, **last = &calls;
    for (unsigned i = 0; frame->caller && i < MOST_CALLS_SHOWN; i++, frame = frame->caller) {
        *last =
            new_remark(worker, frame->call->routine->unit, frame->call->span,
                       arena_printf(&worker->arena, "'%s' was called here", frame->routine->name));
        last = &(*last)->next;
    }
    return calls;
}

static void place_finding(struct finding *finding, const struct issue *issue,
                          const struct step *other)
{
    finding->step = issue->step;
    finding->other = other;
    finding->block = issue->warp->block->id;
    finding->notes = NULL;
    finding->last_note = &finding->notes;
    finding->calls = calls_to(issue->worker, issue->frame);
}

static struct finding *count_finding(const struct issue *issue, enum rule rule, uint32_t lanes,
                                     const struct step *other)
{
    struct worker *worker = issue->worker;
    uint64_t key = finding_key(rule, issue->step, other);
    uint32_t known = map_get(&worker->finding_index, key);
    if (known) {
        worker->findings.items[known - 1]->times += count_lanes(lanes);
        return NULL;
    }
    struct finding *finding = ARENA_NEW(&worker->arena, struct finding);
    *finding =
        (struct finding){.worker = worker, .rule = rule, .key = key, .times = count_lanes(lanes)};
    place_finding(finding, issue, other);
    *VECTOR_PUSH(&worker->job, worker->findings) = finding;
    *map_slot(&worker->finding_index, key) = worker->findings.count;
    return finding;
}

/* Once threads have died, what the others meet may only be their absence. */
struct finding *found(const struct issue *issue, enum rule rule, uint32_t lanes,
                      const struct step *other)
{
    struct worker *worker = issue->worker;
    if (!is_looked_for(worker, rule))
        return NULL;
    if (worker->launch->end != LAUNCH_FINISHED &&
        !map_get(&worker->finding_index, finding_key(rule, issue->step, other)))
        return NULL;
    return count_finding(issue, rule, lanes, other);
}

struct finding *found_ranked(const struct issue *issue, enum rule rule, const struct step *other,
                             unsigned rank)
{
    struct worker *worker = issue->worker;
    struct finding *finding = found(issue, rule, 1, other);
    if (finding) {
        finding->rank = rank;
        return finding;
    }
    uint32_t known = map_get(&worker->finding_index, finding_key(rule, issue->step, other));
    finding = known ? worker->findings.items[known - 1] : NULL;
    if (!finding || finding->rank >= rank)
        return NULL;
    finding->rank = rank;
    place_finding(finding, issue, other);
    return finding;
}

static struct finding *count_fatal(const struct issue *issue, enum rule rule, uint32_t lanes,
                                   enum launch_end end)
{
    struct launch *launch = issue->worker->launch;
    bool is_first = launch->end == LAUNCH_FINISHED;
    end_launch(launch, end);
    if (!is_first && (launch->end != end || (end != LAUNCH_STRAY_ACCESS &&
                                             !map_get(&issue->worker->finding_index,
                                                      finding_key(rule, issue->step, NULL)))))
        return NULL;
    struct finding *finding = count_finding(issue, rule, lanes, NULL);
    if (finding)
        finding->is_fatal = true;
    return finding;
}

struct finding *fault_lanes(struct issue *issue, enum rule rule, uint32_t lanes,
                            enum launch_end end)
{
    issue->faulted |= lanes & issue->lanes;
    issue->lanes &= ~lanes;
    /* The sanitizer goes on, to count the threads. */
    if (!issue->worker->sanitizes) {
        issue->worker->launch->is_stopping = true;
        issue->worker->steps_left = 0;
        issue->warp->has_yielded = true;
    }
    return count_fatal(issue, rule, lanes, end);
}

struct finding *hang(const struct issue *issue, enum rule rule)
{
    return count_fatal(issue, rule, 1, LAUNCH_HUNG);
}

void refuse(const struct issue *issue, const char *why)
{
    say(count_fatal(issue, RULE_UNSUPPORTED_INSTRUCTION, 1, LAUNCH_REFUSED),
        "%s is not supported: %s", mnemonic_of(issue->step), why);
    stop_launch(issue->worker);
}

#define FORMATTED(finding, format, text)                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *(text) = arena_vprintf(&(finding)->worker->arena, format, arguments);              \
    va_end(arguments)

void say(struct finding *finding, const char *format, ...)
{
    if (!finding)
        return;
    FORMATTED(finding, format, text);
    finding->message = text;
}

void advise(struct finding *finding, const char *format, ...)
{
    if (!finding)
        return;
    FORMATTED(finding, format, text);
    finding->help = text;
}

static void append_note(struct finding *finding, struct unit *unit, struct span span,
                        const char *text)
{
    *finding->last_note = new_remark(finding->worker, unit, span, text);
    finding->last_note = &(*finding->last_note)->next;
}

void note(struct finding *finding, const struct step *where, const char *format, ...)
{
    if (!finding || !where)
        return;
    FORMATTED(finding, format, text);
    append_note(finding, where->routine->unit, where->span, text);
}

void note_at(struct finding *finding, struct unit *unit, struct span span, const char *format, ...)
{
    if (!finding)
        return;
    FORMATTED(finding, format, text);
    append_note(finding, unit, span, text);
}
