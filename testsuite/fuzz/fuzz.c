#include "testsuite/fuzz/fuzz.h"

#include "api/render.h"

#include <stdio.h>
#include <stdlib.h>

struct unit *fuzz_unit(struct input input, const char *path)
{
    struct rule_settings *settings = job_zalloc(input.job, 1, sizeof *settings);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        settings->switches[rule] = SWITCH_ON;
    struct unit *unit = unit_new(input.job, path, settings);
    source_copy(&unit->source, input.text, input.length);
    return unit;
}

struct input input_from(struct buffer *buffer)
{
    return (struct input){buffer->job, buffer_string(buffer), buffer->length};
}

void insist(bool holds, const char *property)
{
    if (holds)
        return;
    fprintf(stderr, "BROKEN: %s\n", property);
    abort();
}

void insist_same(const struct buffer *first, const struct buffer *second, const char *property)
{
    if (first->length == second->length && !memcmp(first->text, second->text, first->length))
        return;
    fprintf(stderr, "--- first\n%.*s--- second\n%.*s", (int)first->length, first->text,
            (int)second->length, second->text);
    insist(false, property);
}

void insist_no_errors(struct unit *unit, const char *property)
{
    if (!unit->diagnostics.errors)
        return;
    struct buffer log = {.job = unit->job};
    render_diagnostics(unit, false, &log);
    fputs(buffer_string(&log), stderr);
    insist(false, property);
}

static void insist_inside(const struct unit *unit, struct span span)
{
    insist(span.begin <= span.end && span.end <= unit->source.length, "a span is in the file");
}

void insist_sound_diagnostics(struct unit *unit)
{
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        insist_inside(unit, diagnostic->span);
        insist_inside(unit, diagnostic->fix.span);
        for (const struct note *note = diagnostic->notes; note; note = note->next)
            insist_inside(unit, note->span);
    }
    struct buffer log = {.job = unit->job};
    render_diagnostics(unit, false, &log);
    bool is_printable = true;
    for (size_t i = 0; i < log.length; i++)
        is_printable &= (unsigned char)log.text[i] >= ' ' || log.text[i] == '\n';
    insist(is_printable, "no control byte is shown");
}

static void attempt(struct input input)
{
    if (setjmp(input.job->escape) == 0)
        fuzz_one(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct job job = {0};
    attempt((struct input){&job, (const char *)data, size});
    insist(job.failure != JOB_OUT_OF_MEMORY, "a small input fits in memory");
    job_release(&job);
    return 0;
}
