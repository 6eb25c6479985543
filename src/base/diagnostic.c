#include "base/diagnostic.h"

#include "base/limits.h"
#include "base/unit.h"

#include <stdlib.h>

bool rule_enabled(const struct unit *unit, enum rule rule)
{
    return rule_severity(unit->diagnostics.settings, rule) != SEVERITY_OFF;
}

uint32_t max_shown(const struct rule_settings *settings)
{
    return settings->max_shown ? settings->max_shown : DEFAULT_MAX_SHOWN;
}

bool count_hidden_error(struct unit *unit)
{
    struct diagnostics *all = &unit->diagnostics;
    if (all->errors < max_shown(all->settings))
        return false;
    all->errors++;
    all->rejections++;
    return true;
}

static PRINTF_LIKE(5, 0) struct diagnostic *record(struct unit *unit, enum rule rule,
                                                   enum severity severity, struct span span,
                                                   const char *format, va_list arguments)
{
    struct diagnostics *all = &unit->diagnostics;
    uint32_t count = severity == SEVERITY_ERROR ? ++all->errors : ++all->warnings;
    if (count > max_shown(all->settings))
        return NULL;
    struct diagnostic *diagnostic = ARENA_NEW(&unit->arena, struct diagnostic);
    *diagnostic = (struct diagnostic){
        .rule = rule, .severity = severity, .span = span, .sequence = all->shown.count};
    diagnostic->message = arena_vprintf(&unit->arena, format, arguments);
    *VECTOR_PUSH(unit->job, all->shown) = diagnostic;
    return diagnostic;
}

struct diagnostic *report(struct unit *unit, enum rule rule, struct span span, const char *format,
                          ...)
{
    struct diagnostics *all = &unit->diagnostics;
    enum severity severity = rule_severity(all->settings, rule);
    if (severity == SEVERITY_OFF)
        return NULL;
    if (rule_info(rule)->level != LEVEL_ERROR &&
        is_ignored(&all->ignores, &unit->source, rule, span.begin))
        return NULL;
    all->rejections += severity == SEVERITY_ERROR && rule_info(rule)->level <= LEVEL_OPTIONAL_ERROR;
    va_list arguments;
    va_start(arguments, format);
    struct diagnostic *diagnostic = record(unit, rule, severity, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

struct diagnostic *report_as(struct unit *unit, enum rule rule, enum severity severity,
                             struct span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct diagnostic *diagnostic = record(unit, rule, severity, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void add_note(struct unit *unit, struct diagnostic *diagnostic, struct span span,
              const char *format, ...)
{
    if (!diagnostic)
        return;
    struct note *note = ARENA_NEW(&unit->arena, struct note);
    note->span = span;
    va_list arguments;
    va_start(arguments, format);
    note->message = arena_vprintf(&unit->arena, format, arguments);
    va_end(arguments);
    struct note **last = &diagnostic->notes;
    while (*last)
        last = &(*last)->next;
    *last = note;
}

void add_help(struct unit *unit, struct diagnostic *diagnostic, const char *format, ...)
{
    if (!diagnostic)
        return;
    va_list arguments;
    va_start(arguments, format);
    diagnostic->help = arena_vprintf(&unit->arena, format, arguments);
    va_end(arguments);
}

void add_fix(struct unit *unit, struct diagnostic *diagnostic, struct span span,
             const char *replacement, enum fix_certainty certainty)
{
    if (!diagnostic)
        return;
    const char *copy = arena_string(&unit->arena, replacement, strlen(replacement));
    diagnostic->fix = (struct fix){span, copy, certainty};
}

static int by_position(const void *left, const void *right)
{
    const struct diagnostic *a = *(struct diagnostic *const *)left;
    const struct diagnostic *b = *(struct diagnostic *const *)right;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void sort_diagnostics(struct unit *unit)
{
    struct diagnostics *all = &unit->diagnostics;
    if (all->shown.count > 1)
        qsort(all->shown.items, all->shown.count, sizeof *all->shown.items, by_position);
}
