/* Workflow commands, which GitHub Actions turns into annotations. */
#include "api/printable.h"
#include "api/render.h"
#include "cli/formats/format.h"

static const char special_in_data[] = "%\r\n";
static const char special_in_property[] = "%\r\n:,";

static void put_escaped(struct buffer *out, const char *text, const char *special)
{
    for (;;) {
        size_t plain = strcspn(text, special);
        append_printable(out, text, plain);
        if (!text[plain])
            return;
        buffer_printf(out, "%%%02X", text[plain]);
        text += plain + 1;
    }
}

static void put_source_place(struct buffer *out, const char *lead, struct source_place place)
{
    if (!place.file)
        return;
    buffer_printf(out, "%%0A%s ", lead);
    put_escaped(out, place.file, special_in_data);
    buffer_printf(out, ":%u:%u", place.line, place.column);
}

static void add_one(struct buffer *out, struct unit *unit, const struct diagnostic *diagnostic)
{
    struct source *source = &unit->source;
    struct span span = diagnostic->span;
    struct position first = shown_position(source, span.begin);
    struct position last =
        shown_position(source, span.end > span.begin ? span.end - 1 : span.begin);
    bool has_dot = !strncmp(source->path, "./", 2); /* GitHub matches paths as text */

    buffer_printf(out, "::%s file=", severity_name(diagnostic->severity));
    put_escaped(out, source->path + (has_dot ? 2 : 0), special_in_property);
    buffer_printf(out, ",line=%u,endLine=%u", first.line, last.line);
    if (first.line == last.line)
        buffer_printf(out, ",col=%u,endColumn=%u", first.column, last.column);
    buffer_printf(out, ",title=%s::", rule_info(diagnostic->rule)->name);
    put_escaped(out, diagnostic->message, special_in_data);
    struct origin origin = origin_at(unit, span.begin);
    put_source_place(out, "from", origin.place);
    put_source_place(out, "inlined at", origin.inlined_at);
    for (const struct note *note = diagnostic->notes; note; note = note->next) {
        buffer_printf(out, "%%0Aline %u: ", shown_position(source, note->span.begin).line);
        put_escaped(out, note->message, special_in_data);
    }
    if (diagnostic->help) {
        buffer_puts(out, "%0Ahelp: ");
        put_escaped(out, diagnostic->help, special_in_data);
    }
    buffer_putc(out, '\n');
}

static void add(struct task *task, struct unit *unit)
{
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        add_one(&task->out, unit, unit->diagnostics.shown.items[i]);
}

const struct output_format github_format = {add, NULL};
