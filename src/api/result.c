#include "api/result.h"

#include "api/render.h"

#include <stdlib.h>

struct ptxkit_diagnostic {
    ptxkit_severity severity;
    const char *rule, *message, *help;
    struct span span;
    struct position position;
    struct ptxkit_diagnostic *notes;
    size_t note_count;
};

ptxkit_result *new_result(void)
{
    ptxkit_result *result = malloc(sizeof *result);
    if (!result)
        return NULL;
    struct job *job = &result->job;
    *result = (ptxkit_result){
        .status = PTXKIT_FAILED, .arena.job = job, .log.job = job, .output.job = job};
    return result;
}

static const char *keep(ptxkit_result *result, const char *text)
{
    return text ? arena_string(&result->arena, text, strlen(text)) : NULL;
}

static ptxkit_diagnostic export_diagnostic(ptxkit_result *result, struct source *source,
                                           const struct diagnostic *diagnostic)
{
    ptxkit_diagnostic copy = {.severity = diagnostic->severity == SEVERITY_ERROR ? PTXKIT_ERROR
                                                                                 : PTXKIT_WARNING,
                              .rule = rule_info(diagnostic->rule)->name,
                              .message = keep(result, diagnostic->message),
                              .help = keep(result, diagnostic->help),
                              .span = diagnostic->span,
                              .position = shown_position(source, diagnostic->span.begin)};
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        copy.note_count++;
    ptxkit_diagnostic *next = ARENA_ARRAY(&result->arena, ptxkit_diagnostic, copy.note_count);
    copy.notes = next;
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        *next++ = (ptxkit_diagnostic){.severity = PTXKIT_NOTE,
                                      .rule = copy.rule,
                                      .message = keep(result, note->message),
                                      .span = note->span,
                                      .position = shown_position(source, note->span.begin)};
    return copy;
}

void export_findings(ptxkit_result *result, struct unit *unit)
{
    uint32_t count = unit->diagnostics.shown.count;
    render_diagnostics(unit, false, &result->log);
    buffer_string(&result->log);
    if (count)
        result->diagnostics = ARENA_ARRAY(&result->arena, ptxkit_diagnostic, count);
    for (uint32_t i = 0; i < count; i++)
        result->diagnostics[i] =
            export_diagnostic(result, &unit->source, unit->diagnostics.shown.items[i]);
    result->diagnostic_count = count;
}

void ptxkit_result_free(ptxkit_result *result)
{
    if (result)
        job_release(&result->job);
    free(result);
}

ptxkit_status ptxkit_result_status(const ptxkit_result *result)
{
    return result ? result->status : PTXKIT_FAILED;
}

const char *ptxkit_result_log(const ptxkit_result *result)
{
    if (!result)
        return "out of memory";
    return result->job.failure ? result->job.reason : result->log.text;
}

const char *ptxkit_result_output(const ptxkit_result *result, size_t *length)
{
    bool has_output = result && result->has_output;
    if (length)
        *length = has_output ? result->output.length : 0;
    return has_output ? result->output.text : NULL;
}

const ptxkit_diagnostic *ptxkit_result_diagnostic(const ptxkit_result *result, size_t index)
{
    return result && index < result->diagnostic_count ? &result->diagnostics[index] : NULL;
}

ptxkit_severity ptxkit_diagnostic_severity(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->severity;
}

const char *ptxkit_diagnostic_rule(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->rule;
}

const char *ptxkit_diagnostic_message(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->message;
}

const char *ptxkit_diagnostic_help(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->help;
}

size_t ptxkit_diagnostic_line(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->position.line;
}

size_t ptxkit_diagnostic_column(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->position.column;
}

size_t ptxkit_diagnostic_offset(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->span.begin;
}

size_t ptxkit_diagnostic_length(const ptxkit_diagnostic *diagnostic)
{
    return diagnostic->span.end - diagnostic->span.begin;
}

const ptxkit_diagnostic *ptxkit_diagnostic_note(const ptxkit_diagnostic *diagnostic, size_t index)
{
    return index < diagnostic->note_count ? &diagnostic->notes[index] : NULL;
}
