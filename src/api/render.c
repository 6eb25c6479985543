#include "api/render.h"

#include "api/printable.h"

enum {
    TAB_STOP = 8,
    WINDOW = 160,     /* the most bytes of a line that are shown */
    WINDOW_LEAD = 60, /* how many of them come before the span, in a longer line */
    LONGEST_WORD = 200,
    NUMBER_WIDTH = 5,
};

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

struct renderer {
    struct unit *unit;
    struct source *source;
    struct buffer *out;
    bool color;
    int margin; /* the width of the line number */
};

const char *severity_name(enum severity severity)
{
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

static uint32_t mark_length(const struct source *source)
{
    return memcmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

struct position shown_position(struct source *source, uint32_t offset)
{
    struct position position = source_position(source, offset);
    if (position.line == 1)
        position.column = offset < mark_length(source) ? 1 : position.column - mark_length(source);
    return position;
}

static void append_words(struct buffer *out, const char *message, const char *end)
{
    while (message < end) {
        const char *space = memchr(message + 1, ' ', (size_t)(end - message - 1));
        size_t length = (size_t)((space ? space : end) - message);
        if (length > LONGEST_WORD) {
            append_printable(out, message, LONGEST_WORD / 2);
            buffer_puts(out, "...");
            append_printable(out, message + length - LONGEST_WORD / 4, LONGEST_WORD / 4);
        } else {
            append_printable(out, message, length);
        }
        message += length;
    }
}

void append_message(struct buffer *out, const char *message)
{
    append_words(out, message, message + strlen(message));
}

static void style(const struct renderer *renderer, const char *code)
{
    if (renderer->color)
        buffer_puts(renderer->out, code);
}

static void repeat(struct buffer *out, char byte, size_t count)
{
    memset(buffer_reserve(out, count), byte, count);
    out->length += count;
}

static void put_label(const struct renderer *renderer, const char *color, const char *label)
{
    style(renderer, color);
    buffer_printf(renderer->out, "%s: ", label);
    style(renderer, PLAIN);
}

static void put_place(const struct renderer *renderer, struct span span)
{
    struct position position = shown_position(renderer->source, span.begin);
    style(renderer, BOLD);
    append_printable(renderer->out, renderer->source->path, strlen(renderer->source->path));
    buffer_printf(renderer->out, ":%u:%u: ", position.line, position.column);
}

static void start_source_note(const struct renderer *renderer, struct source_place place)
{
    style(renderer, BOLD);
    append_printable(renderer->out, place.file, strlen(place.file));
    buffer_printf(renderer->out, ":%u:%u: ", place.line, place.column);
    put_label(renderer, CYAN, "note");
}

static bool is_same_place(struct source_place a, struct source_place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

/* Says which source line the span was compiled from, unless that has just been said. */
static void put_origin(const struct renderer *renderer, struct span span, struct origin *said)
{
    struct origin origin = origin_at(renderer->unit, span.begin);
    if (!origin.place.file || (is_same_place(origin.place, said->place) &&
                               is_same_place(origin.inlined_at, said->inlined_at)))
        return;
    *said = origin;
    start_source_note(renderer, origin.place);
    buffer_printf(renderer->out, "line %u, in '",
                  source_position(renderer->source, span.begin).line);
    append_message(renderer->out, origin.function);
    buffer_puts(renderer->out, "', comes from here\n");
    if (origin.inlined_at.file) {
        start_source_note(renderer, origin.inlined_at);
        buffer_puts(renderer->out, "which was inlined here\n");
    }
}

/* The part of a line to show for a span that starts at `focus`. */
static struct span window_of(const char *text, struct span line, uint32_t focus)
{
    struct span window = line;
    if (line.end - line.begin <= WINDOW)
        return window;
    if (focus > line.begin + WINDOW_LEAD)
        window.begin = focus - WINDOW_LEAD;
    if (window.end > window.begin + WINDOW)
        window.end = window.begin + WINDOW;
    for (int i = 0; i < 3; i++) {
        window.begin += window.begin < focus && is_continuation_byte(text[window.begin]);
        window.end += window.end < line.end && is_continuation_byte(text[window.end]);
    }
    return window;
}

/* Prints and drops the part of `rest` before `end`, and gives the column after it. */
static size_t put_source(const struct renderer *renderer, struct span *rest, uint32_t end,
                         size_t column)
{
    while (rest->begin < end && rest->begin < rest->end) {
        const char *at = renderer->source->text + rest->begin;
        struct glyph glyph = glyph_at(at, rest->end - rest->begin);
        if (*at == '\t') {
            glyph.columns = TAB_STOP - column % TAB_STOP;
            repeat(renderer->out, ' ', glyph.columns);
        } else {
            buffer_puts(renderer->out, glyph.text);
        }
        column += glyph.columns;
        rest->begin += glyph.size;
    }
    return column;
}

static void start_annotation(const struct renderer *renderer, size_t column)
{
    repeat(renderer->out, ' ', (size_t)renderer->margin);
    buffer_puts(renderer->out, " | ");
    repeat(renderer->out, ' ', column);
    style(renderer, GREEN);
}

static void end_line(const struct renderer *renderer)
{
    style(renderer, PLAIN);
    buffer_putc(renderer->out, '\n');
}

/* A help line says the same as the fix, in words. */
static bool shows_fix(const struct diagnostic *diagnostic)
{
    const struct fix *fix = &diagnostic->fix;
    return !diagnostic->help && fix->replacement && *fix->replacement &&
           fix->span.begin == diagnostic->span.begin && strlen(fix->replacement) < WINDOW &&
           !strchr(fix->replacement, '\n');
}

static void put_excerpt(struct renderer *renderer, const struct diagnostic *diagnostic)
{
    struct buffer *out = renderer->out;
    struct span span = diagnostic->span;
    uint32_t number = source_position(renderer->source, span.begin).line;
    struct span line = source_line(renderer->source, number);
    if (number == 1)
        line.begin += mark_length(renderer->source);
    struct span rest = window_of(renderer->source->text, line, span.begin);

    size_t start = out->length;
    buffer_printf(out, "%*u", NUMBER_WIDTH, number);
    renderer->margin = (int)(out->length - start);
    buffer_puts(out, line.begin < line.end ? " | " : " |");
    const char *lead = rest.begin > line.begin ? "..." : "";
    buffer_puts(out, lead);
    size_t first = put_source(renderer, &rest, span.begin, strlen(lead));
    size_t last = put_source(renderer, &rest, span.end, first);
    put_source(renderer, &rest, rest.end, last);
    buffer_puts(out, rest.end < line.end ? "...\n" : "\n");

    start_annotation(renderer, first);
    buffer_putc(out, '^');
    repeat(out, '~', last > first ? last - first - 1 : 0);
    end_line(renderer);
    if (shows_fix(diagnostic)) {
        start_annotation(renderer, first);
        append_message(out, diagnostic->fix.replacement);
        end_line(renderer);
    }
}

/* A help may run over several lines, to show code. */
static void put_help(const struct renderer *renderer, const char *help)
{
    repeat(renderer->out, ' ', (size_t)renderer->margin);
    buffer_puts(renderer->out, " = ");
    put_label(renderer, CYAN, "help");
    for (;;) {
        size_t length = strcspn(help, "\n");
        append_words(renderer->out, help, help + length);
        buffer_putc(renderer->out, '\n');
        if (!help[length] || !help[length + 1])
            return;
        help += length + 1;
        repeat(renderer->out, ' ', (size_t)renderer->margin + strlen(" = help: "));
    }
}

static void put_diagnostic(struct renderer *renderer, const struct diagnostic *diagnostic)
{
    put_place(renderer, diagnostic->span);
    put_label(renderer, diagnostic->severity == SEVERITY_ERROR ? RED : MAGENTA,
              severity_name(diagnostic->severity));
    style(renderer, BOLD);
    append_message(renderer->out, diagnostic->message);
    style(renderer, PLAIN);
    buffer_printf(renderer->out, " [%s]\n", rule_info(diagnostic->rule)->name);
    put_excerpt(renderer, diagnostic);
    struct origin said = {0};
    put_origin(renderer, diagnostic->span, &said);
    for (const struct note *note = diagnostic->notes; note; note = note->next) {
        put_place(renderer, note->span);
        put_label(renderer, CYAN, "note");
        append_message(renderer->out, note->message);
        buffer_putc(renderer->out, '\n');
        put_origin(renderer, note->span, &said);
    }
    if (diagnostic->help)
        put_help(renderer, diagnostic->help);
}

static void put_omitted(const struct renderer *renderer, uint32_t count, const char *what)
{
    if (!count)
        return;
    append_printable(renderer->out, renderer->source->path, strlen(renderer->source->path));
    buffer_printf(renderer->out, ": %u more %s%s not shown; --max-shown=0 shows all\n", count, what,
                  plural(count));
}

void render_diagnostic(struct unit *unit, const struct diagnostic *diagnostic, bool color,
                       struct buffer *out)
{
    struct renderer renderer = {.unit = unit, .source = &unit->source, .out = out, .color = color};
    put_diagnostic(&renderer, diagnostic);
}

void render_diagnostics(struct unit *unit, bool color, struct buffer *out)
{
    struct renderer renderer = {.unit = unit, .source = &unit->source, .out = out, .color = color};
    const struct diagnostics *all = &unit->diagnostics;
    uint32_t errors = all->errors, warnings = all->warnings;
    sort_diagnostics(unit);
    for (uint32_t i = 0; i < all->shown.count; i++) {
        put_diagnostic(&renderer, all->shown.items[i]);
        if (all->shown.items[i]->severity == SEVERITY_ERROR)
            errors--;
        else
            warnings--;
    }
    put_omitted(&renderer, errors, "error");
    put_omitted(&renderer, warnings, "warning");
}
