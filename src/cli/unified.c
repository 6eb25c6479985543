#include "cli/unified.h"

#include "api/printable.h"
#include "base/align.h"

enum { CONTEXT = 3 };

struct patch {
    struct buffer *out;
    struct names lines; /* each with its line end */
    struct sequence old, new;
    bool color;
    bool is_for_reading; /* and not for patch, which needs every byte as it is */
};

static struct sequence intern_lines(struct job *job, struct names *lines, const char *text,
                                    size_t length)
{
    VECTOR(uint32_t) atoms = {0};
    VECTOR_RESERVE(job, atoms, 1);
    for (const char *end = text + length; text < end;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *next = newline ? newline + 1 : end;
        uint32_t atom = intern(lines, text, (size_t)(next - text));
        *VECTOR_PUSH(job, atoms) = atom;
        text = next;
    }
    return (struct sequence){atoms.items, atoms.count};
}

static void style(const struct patch *patch, const char *code)
{
    if (patch->color)
        buffer_printf(patch->out, "\033[%sm", code);
}

static void put_line(const struct patch *patch, char sign, const char *text, size_t length)
{
    if (sign != ' ')
        style(patch, sign == '+' ? "32" : "31");
    buffer_putc(patch->out, sign);
    (patch->is_for_reading ? append_printable : append_for_stdout)(patch->out, text, length);
    if (sign != ' ')
        style(patch, "0");
    buffer_putc(patch->out, '\n');
}

static void put_lines(const struct patch *patch, char sign, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        const struct atom *line =
            atom_at(&patch->lines, (sign == '+' ? patch->new : patch->old).items[i]);
        bool is_ended = line->text[line->length - 1] == '\n';
        put_line(patch, sign, line->text, line->length - is_ended);
        if (!is_ended)
            buffer_puts(patch->out, "\\ No newline at end of file\n");
    }
}

/* An empty range is named by the line before it. */
static void put_range(struct buffer *out, char sign, uint32_t begin, uint32_t end)
{
    buffer_printf(out, " %c%u,%u", sign, begin + (end > begin), end - begin);
}

static void put_hunk(const struct patch *patch, const struct edit *first, const struct edit *last)
{
    uint32_t left = patch->old.count - last->old_end;
    uint32_t before = first->old_begin < CONTEXT ? first->old_begin : CONTEXT;
    uint32_t after = left < CONTEXT ? left : CONTEXT;
    style(patch, "36");
    buffer_puts(patch->out, "@@");
    put_range(patch->out, '-', first->old_begin - before, last->old_end + after);
    put_range(patch->out, '+', first->new_begin - before, last->new_end + after);
    buffer_puts(patch->out, " @@");
    style(patch, "0");
    buffer_putc(patch->out, '\n');

    uint32_t at = first->old_begin - before;
    for (const struct edit *edit = first; edit <= last; at = edit++->old_end) {
        put_lines(patch, ' ', at, edit->old_begin);
        put_lines(patch, '-', edit->old_begin, edit->old_end);
        put_lines(patch, '+', edit->new_begin, edit->new_end);
    }
    put_lines(patch, ' ', at, at + after);
}

/* The tab tells patch(1) where a name with spaces ends. */
static void put_header(const struct patch *patch, const char *mark, const char *path)
{
    style(patch, "1");
    buffer_puts(patch->out, mark);
    append_printable(patch->out, path, strlen(path));
    style(patch, "0");
    buffer_puts(patch->out, strchr(path, ' ') ? "\t\n" : "\n");
}

void print_line_diff(struct task *task, const struct source *source, const char *text,
                     size_t length)
{
    struct patch patch = {.out = &task->out, .color = wants_color(task->options->color, stdout)};
    names_init(&patch.lines, task->job);
    patch.old = intern_lines(task->job, &patch.lines, source->text, source->length);
    patch.new = intern_lines(task->job, &patch.lines, text, length);
    struct alignment alignment = align_sequences(task->job, patch.old, patch.new);
    put_header(&patch, "--- ", source->path);
    put_header(&patch, "+++ ", source->path);
    for (uint32_t first = 0, end; first < alignment.edits.count; first = end) {
        end = hunk_end(&alignment, first, CONTEXT);
        put_hunk(&patch, &alignment.edits.items[first], &alignment.edits.items[end - 1]);
    }
}

static void put_module_hunk(const struct patch *patch, const struct hunk *hunk)
{
    style(patch, "36");
    buffer_printf(patch->out, "@@ -%u,%u +%u,%u @@", hunk->old_line, hunk->old_count,
                  hunk->new_line, hunk->new_count);
    style(patch, "0");
    buffer_printf(patch->out, "%s%s\n", *hunk->function ? " " : "", hunk->function);
    for (const char *line = hunk->text, *end; (end = strchr(line, '\n')); line = end + 1)
        put_line(patch, line[0], line + 1, (size_t)(end - line - 1));
}

void print_module_diff(struct task *task, const char *old_path, const char *new_path,
                       const struct difference *difference)
{
    struct patch patch = {.out = &task->out,
                          .color = wants_color(task->options->color, stdout),
                          .is_for_reading = true};
    put_header(&patch, "--- ", old_path);
    put_header(&patch, "+++ ", new_path);
    for (uint32_t i = 0; i < difference->hunks.count; i++)
        put_module_hunk(&patch, &difference->hunks.items[i]);
}
