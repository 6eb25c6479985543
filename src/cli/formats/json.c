#include "api/printable.h"
#include "api/render.h"
#include "cli/formats/format.h"

json_t *json_text(struct job *job, const char *text)
{
    if (!text)
        return json_null();
    struct buffer valid = {.job = job};
    append_valid_utf8(&valid, text, strlen(text));
    json_t *string = json_string(buffer_string(&valid));
    job_free(job, valid.text);
    return string;
}

/* Adds the span's fields to the object, and gives it back. */
static json_t *placed(json_t *object, struct source *source, struct span span)
{
    struct position begin = shown_position(source, span.begin);
    struct position end = shown_position(source, span.end);
    json_object_set_new(object, "line", json_integer(begin.line));
    json_object_set_new(object, "column", json_integer(begin.column));
    json_object_set_new(object, "end_line", json_integer(end.line));
    json_object_set_new(object, "end_column", json_integer(end.column));
    return object;
}

static json_t *notes_of(struct source *source, const struct diagnostic *diagnostic)
{
    json_t *notes = json_array();
    for (const struct note *note = diagnostic->notes; note; note = note->next) {
        json_t *object = json_pack("{so}", "message", json_text(source->job, note->message));
        json_array_append_new(notes, placed(object, source, note->span));
    }
    return notes;
}

static json_t *fix_of(struct source *source, const struct fix *fix)
{
    if (!fix->replacement)
        return json_null();
    json_t *object = json_pack("{so sb}", "replacement", json_text(source->job, fix->replacement),
                               "certain", fix->certainty == FIX_CERTAIN);
    return placed(object, source, fix->span);
}

static void add(struct task *task, struct source *source, const struct diagnostic *diagnostic)
{
    json_t *record = json_pack("{so}", "file", json_text(task->job, source->path));
    json_array_append_new(task->records, placed(record, source, diagnostic->span));
    json_object_set_new(record, "severity", json_string(severity_name(diagnostic->severity)));
    json_object_set_new(record, "rule", json_string(rule_info(diagnostic->rule)->name));
    json_object_set_new(record, "message", json_text(task->job, diagnostic->message));
    json_object_set_new(record, "help", json_text(task->job, diagnostic->help));
    json_object_set_new(record, "notes", notes_of(source, diagnostic));
    json_object_set_new(record, "fix", fix_of(source, &diagnostic->fix));
}

static json_t *wrap(struct job *job, json_t *records, const struct tally *total, enum status status)
{
    (void)job;
    json_t *summary = json_pack("{sI sI sI sI sI sb}",                         //
                                "files", (json_int_t)total->files,             //
                                "errors", (json_int_t)total->errors,           //
                                "warnings", (json_int_t)total->warnings,       //
                                "asm_checked", (json_int_t)total->asm_checked, //
                                "asm_skipped", (json_int_t)total->asm_skipped, //
                                "complete", status != STATUS_TROUBLE);
    return json_pack("{so so}", "diagnostics", records, "summary", summary);
}

const struct output_format json_format = {add, wrap};
