#pragma GCC visibility push(default)
#include "api/ptxkit.h"
#pragma GCC visibility pop

#include "api/check_unit.h"
#include "api/render.h"
#include "api/settings.h"
#include "base/float_environment.h"
#include "config.h"
#include "emit/format/format.h"

#include <stdlib.h>

struct ptxkit_diagnostic {
    ptxkit_severity severity;
    const char *rule, *message, *help;
    struct span span;
    struct position position;
    struct ptxkit_diagnostic *notes;
    size_t note_count;
};

/* It holds copies, so that the memory of the work is free as soon as the call returns. */
struct ptxkit_result {
    struct job job;
    struct arena arena;
    ptxkit_status status;
    struct buffer log, output;
    struct ptxkit_diagnostic *diagnostics;
    size_t diagnostic_count;
};

enum service { CHECK, FORMAT, NORMALIZE };

struct call {
    enum service action;
    const char *name, *text;
    size_t length;
    const char *const *options;
    struct settings settings;
    struct job job;
};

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

static void export_findings(ptxkit_result *result, struct unit *unit)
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
    result->status = unit->diagnostics.errors ? PTXKIT_ERRORS : PTXKIT_OK;
}

static void perform(struct call *call, ptxkit_result *result)
{
    struct settings *settings = &call->settings;
    settings->rules.no_warnings = call->action != CHECK;
    for (const char *const *option = call->options; option && *option; option++)
        if (!settings_apply(settings, *option))
            job_abort(&call->job, JOB_LIMIT, "%s", settings->complaint);
    if (!call->text && call->length)
        job_abort(&call->job, JOB_LIMIT, "the text is null, but its length is not 0");

    struct unit *unit = unit_new(&call->job, call->name ? call->name : "<input>", &settings->rules);
    source_copy(&unit->source, call->text, call->length);
    if (call->action == CHECK)
        check_unit(unit, &settings->checking, NULL);
    else if (call->action == FORMAT)
        format_source(unit, &result->output);
    else
        normalize_source(unit, &settings->checking, &settings->normalizing, &result->output);
    if (call->action != CHECK)
        buffer_string(&result->output);
    export_findings(result, unit);
}

static void attempt(struct call *call, ptxkit_result *result)
{
    if (setjmp(result->job.escape) != 0)
        return;
    if (setjmp(call->job.escape) == 0)
        perform(call, result);
    else
        job_abort(&result->job, call->job.failure, "%s", call->job.reason);
}

static ptxkit_result *run(enum service action, const char *name, const char *text, size_t length,
                          const char *const *options)
{
    ptxkit_result *result = malloc(sizeof *result);
    if (!result)
        return NULL;
    struct job *job = &result->job;
    *result = (ptxkit_result){
        .status = PTXKIT_FAILED, .arena.job = job, .log.job = job, .output.job = job};
    struct call call = {
        .action = action, .name = name, .text = text, .length = length, .options = options};
    fenv_t host = float_environment_enter();
    attempt(&call, result);
    float_environment_leave(&host);
    job_release(&call.job);
    return result;
}

const char *ptxkit_version(void)
{
    return PACKAGE_VERSION;
}

ptxkit_result *ptxkit_check(const char *name, const char *text, size_t length,
                            const char *const *options)
{
    return run(CHECK, name, text, length, options);
}

ptxkit_result *ptxkit_format(const char *name, const char *text, size_t length,
                             const char *const *options)
{
    return run(FORMAT, name, text, length, options);
}

ptxkit_result *ptxkit_normalize(const char *name, const char *text, size_t length,
                                const char *const *options)
{
    return run(NORMALIZE, name, text, length, options);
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
    return result->status == PTXKIT_FAILED ? result->job.reason : result->log.text;
}

const char *ptxkit_result_output(const ptxkit_result *result, size_t *length)
{
    bool is_ok = ptxkit_result_status(result) == PTXKIT_OK;
    if (length)
        *length = is_ok ? result->output.length : 0;
    return is_ok ? result->output.text : NULL;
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
