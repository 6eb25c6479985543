#include "run/machine/finding.h"

#include "run/machine/masks.h"
#include "run/machine/worker.h"

#include <stdlib.h>

enum { MOST_CALLS_SHOWN = 8, MOST_RANGES_SHOWN = 6 };

struct remark {
    struct unit *unit;
    struct span span;
    const char *text;
    struct remark *next;
};

struct finding {
    struct worker *worker;
    enum rule rule;
    bool is_fatal;
    unsigned rank;
    const struct step *step;
    uint64_t key, times;
    uint32_t block; /* the one that it is worded for */
    const char *message, *help;
    struct remark *notes, **last_note, *calls;
};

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

static void place_finding(struct finding *finding, const struct issue *issue)
{
    finding->step = issue->step;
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
    place_finding(finding, issue);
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
    place_finding(finding, issue);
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

static const char *position_text(struct worker *worker, struct extent extent, uint32_t index)
{
    struct extent at = position_in(extent, index);
    if (extent.y == 1 && extent.z == 1)
        return arena_printf(&worker->arena, "%u", index);
    return arena_printf(&worker->arena, "(%u,%u,%u)", at.x, at.y, at.z);
}

const char *block_text(struct worker *worker, uint32_t block)
{
    return arena_printf(&worker->arena, "block %s",
                        position_text(worker, worker->launch->grid, block));
}

const char *thread_text(struct worker *worker, uint32_t block, uint32_t thread)
{
    return arena_printf(&worker->arena, "thread %s of %s",
                        position_text(worker, worker->launch->block, thread),
                        block_text(worker, block));
}

const char *lane_text(const struct issue *issue, unsigned lane)
{
    return thread_text(issue->worker, issue->warp->block->id, thread_of(issue->warp, lane));
}

static bool has_thread(const uint32_t *masks, uint32_t thread)
{
    return masks[thread / WARP_SIZE] & lane_bit(thread % WARP_SIZE);
}

const char *threads_text(struct worker *worker, const uint32_t *masks, uint32_t warps)
{
    const char *text = "";
    uint32_t ranges = 0, threads = 0;
    for (uint32_t thread = 0; thread < warps * WARP_SIZE; thread++) {
        if (!has_thread(masks, thread))
            continue;
        uint32_t first = thread;
        while (thread + 1 < warps * WARP_SIZE && has_thread(masks, thread + 1))
            thread++;
        threads += thread - first + 1;
        if (ranges++ >= MOST_RANGES_SHOWN)
            continue;
        text = arena_printf(&worker->arena, "%s%s%u", text, *text ? ", " : "", first);
        if (thread > first)
            text = arena_printf(&worker->arena, "%s-%u", text, thread);
    }
    return arena_printf(&worker->arena, "thread%s %s%s", threads == 1 ? "" : "s", text,
                        ranges > MOST_RANGES_SHOWN ? " and more" : "");
}

const char *lanes_text(struct worker *worker, const struct warp *warp, uint32_t lanes)
{
    uint32_t masks[MAX_WARPS] = {0};
    masks[warp->index] = lanes;
    return threads_text(worker, masks, warp->index + 1);
}

/* A note must be in its diagnostic's file, so one in another file gives its place in words. */
static void add_remarks(struct unit *unit, struct diagnostic *diagnostic,
                        const struct remark *remark)
{
    for (; diagnostic && remark; remark = remark->next) {
        if (remark->unit == unit) {
            add_note(unit, diagnostic, remark->span, "%s", remark->text);
            continue;
        }
        struct source *source = &remark->unit->source;
        add_note(unit, diagnostic, diagnostic->span, "at %s:%u: %s", source->path,
                 source_position(source, remark->span.begin).line, remark->text);
    }
}

static enum severity severity_of(const struct launch *launch, const struct finding *finding)
{
    const struct rule_settings *rules = launch->request->rules;
    if (finding->is_fatal)
        return SEVERITY_ERROR;
    struct unit *unit = finding->step->routine->unit;
    if (is_ignored(&unit->diagnostics.ignores, &unit->source, finding->rule,
                   finding->step->span.begin))
        return SEVERITY_OFF;
    for (const struct remark *other = finding->notes; other; other = other->next)
        if (is_ignored(&other->unit->diagnostics.ignores, &other->unit->source, finding->rule,
                       other->span.begin))
            return SEVERITY_OFF;
    if (rule_info(finding->rule)->level >= LEVEL_WALL)
        return rule_severity(rules, finding->rule);
    return rules->as_error[finding->rule] == SWITCH_OFF ? SEVERITY_WARNING : SEVERITY_ERROR;
}

static void report_finding(const struct finding *finding, enum severity severity)
{
    struct unit *unit = finding->step->routine->unit;
    const char *message = finding->message ? finding->message : rule_info(finding->rule)->summary;
    if (finding->times > 1 && finding->worker->sanitizes)
        message = arena_printf(&unit->arena, "%s (%llu times in all)", message,
                               (unsigned long long)finding->times);
    struct diagnostic *diagnostic =
        report_as(unit, finding->rule, severity, finding->step->span, "%s", message);
    add_remarks(unit, diagnostic, finding->notes);
    add_remarks(unit, diagnostic, finding->calls);
    if (finding->help)
        add_help(unit, diagnostic, "%s", finding->help);
}

/* Of the workers' findings with this key, the one for the first block, with the count of all. Null
 * unless that is `finding`. */
static const struct finding *merged(const struct launch *launch, struct finding *finding)
{
    uint64_t times = 0;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct worker *worker = &launch->workers[i];
        uint32_t known = map_get(&worker->finding_index, finding->key);
        const struct finding *other = known ? worker->findings.items[known - 1] : NULL;
        if (other && (other->rank != finding->rank ? other->rank > finding->rank
                                                   : other->block < finding->block))
            return NULL;
        times += other ? other->times : 0;
    }
    finding->times = times;
    return finding;
}

uint32_t report_findings(struct launch *launch)
{
    uint32_t errors = 0;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        for (uint32_t j = 0; j < launch->workers[i].findings.count; j++) {
            const struct finding *finding = merged(launch, launch->workers[i].findings.items[j]);
            enum severity severity = finding ? severity_of(launch, finding) : SEVERITY_OFF;
            if (severity == SEVERITY_OFF)
                continue;
            errors += severity == SEVERITY_ERROR && finding->rule != RULE_UNSUPPORTED_INSTRUCTION;
            uint32_t *is_reported = map_slot(&launch->program->reported, finding->key);
            if (*is_reported)
                continue;
            *is_reported = true;
            report_finding(finding, severity);
        }
    }
    return errors;
}
