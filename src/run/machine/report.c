/* Turns the workers' findings into diagnostics. */
#include "run/machine/finding_record.h"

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

/* A read that races with the write finds nothing there, and that is no fault of its own. */
static bool follows_from_race(const struct finding *finding)
{
    const struct worker *worker = finding->worker;
    for (uint32_t i = 0; finding->rule == RULE_UNSET_MEMORY && i < worker->findings.count; i++) {
        const struct finding *race = worker->findings.items[i];
        if (race->rule == RULE_DATA_RACE &&
            (race->step == finding->other || race->other == finding->other))
            return true;
    }
    return false;
}

static bool is_ignored_at(const struct step *step, enum rule rule)
{
    struct unit *unit = step ? step->routine->unit : NULL;
    return unit && is_ignored(&unit->diagnostics.ignores, &unit->source, rule, step->span.begin);
}

static enum severity severity_of(const struct launch *launch, const struct finding *finding)
{
    const struct rule_settings *rules = launch->request->rules;
    if (finding->is_fatal)
        return SEVERITY_ERROR;
    if (follows_from_race(finding))
        return SEVERITY_OFF;
    if (is_ignored_at(finding->step, finding->rule) || is_ignored_at(finding->other, finding->rule))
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
