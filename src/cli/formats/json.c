#include "api/fingerprint.h"
#include "api/render.h"
#include "cli/formats/format.h"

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

static json_t *source_place_of(struct job *job, struct source_place place)
{
    if (!place.file)
        return json_null();
    return json_pack("{so sI sI}", "file", json_text(job, place.file), "line",
                     (json_int_t)place.line, "column", (json_int_t)place.column);
}

static void add_origin(json_t *object, struct unit *unit, struct span span)
{
    struct origin origin = origin_at(unit, span.begin);
    json_object_set_new(object, "function", json_text(unit->job, origin.function));
    json_object_set_new(object, "source", source_place_of(unit->job, origin.place));
    json_object_set_new(object, "inlined_at", source_place_of(unit->job, origin.inlined_at));
}

static json_t *notes_of(struct unit *unit, const struct diagnostic *diagnostic)
{
    json_t *notes = json_array();
    for (const struct note *note = diagnostic->notes; note; note = note->next) {
        json_t *object = json_pack("{so}", "message", json_text(unit->job, note->message));
        json_array_append_new(notes, placed(object, &unit->source, note->span));
        add_origin(object, unit, note->span);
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

static void add_one(struct task *task, struct unit *unit, const struct diagnostic *diagnostic)
{
    struct source *source = &unit->source;
    json_t *record = json_pack("{so}", "file", json_text(task->job, source->path));
    json_array_append_new(task->records, placed(record, source, diagnostic->span));
    json_object_set_new(record, "severity", json_string(severity_name(diagnostic->severity)));
    json_object_set_new(record, "rule", json_string(rule_info(diagnostic->rule)->name));
    json_object_set_new(record, "message", json_text(task->job, diagnostic->message));
    json_object_set_new(record, "help", json_text(task->job, diagnostic->help));
    json_object_set_new(record, "notes", notes_of(unit, diagnostic));
    json_object_set_new(record, "fix", fix_of(source, &diagnostic->fix));
    add_origin(record, unit, diagnostic->span);
    json_object_set_new(record, "fingerprint", json_string(diagnostic->fingerprint));
}

static void add(struct task *task, struct unit *unit)
{
    set_fingerprints(unit);
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        add_one(task, unit, unit->diagnostics.shown.items[i]);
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
    json_object_set_new(summary, "baselined", json_integer((json_int_t)total->baselined));
    return json_pack("{so so}", "diagnostics", records, "summary", summary);
}

const struct output_format json_format = {add, wrap};
