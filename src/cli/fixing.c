#include "cli/fixing.h"

#include "api/fix.h"
#include "api/printable.h"
#include "api/render.h"
#include "cli/replace.h"
#include "cli/unified.h"

static void append_text(struct buffer *out, const char *text)
{
    append_printable(out, text, strlen(text));
}

static void list_fixes(struct buffer *out, const char *path, const struct repair *repair)
{
    for (uint32_t i = 0; i < repair->fixes.count; i++) {
        const struct applied_fix *fix = &repair->fixes.items[i];
        append_text(out, path);
        buffer_printf(out, ":%u:%u: note: changed '", fix->position.line, fix->position.column);
        append_text(out, fix->old_text);
        buffer_puts(out, "' to '");
        append_text(out, fix->new_text);
        buffer_printf(out, "' [%s]\n", rule_info(fix->rule)->name);
    }
    append_text(out, path);
    buffer_printf(out, ": fixed %u error%s\n", repair->fixes.count, plural(repair->fixes.count));
}

void fix_file(struct task *task, struct unit *unit, const struct check_options *options)
{
    struct repair repair = repair_source(unit, options);
    if (repair.fixes.count) {
        source_copy(&unit->source, repair.text.text, repair.text.length);
        list_fixes(&task->err, unit->source.path, &repair);
    }
    if (!strcmp(task->path, "-"))
        append_for_stdout(&task->out, unit->source.text, unit->source.length);
    else if (repair.fixes.count)
        replace_file(task, unit->source.text, unit->source.length);
}

void show_fixes(struct task *task, struct unit *unit, const struct check_options *options)
{
    struct repair repair = repair_source(unit, options);
    if (repair.fixes.count)
        print_line_diff(task, &unit->source, repair.text.text, repair.text.length);
}
