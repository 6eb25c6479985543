#include "lint/merge.h"

static const char *copied(struct unit *unit, const char *text)
{
    return text ? arena_string(&unit->arena, text, strlen(text)) : NULL;
}

static struct diagnostic *copy_diagnostic(struct unit *unit, const struct diagnostic *original)
{
    struct diagnostic *copy = arena_copy(&unit->arena, original, sizeof *copy);
    copy->message = copied(unit, original->message);
    copy->help = copied(unit, original->help);
    copy->fix.replacement = copied(unit, original->fix.replacement);
    for (struct note **note = &copy->notes; *note; note = &(*note)->next) {
        *note = arena_copy(&unit->arena, *note, sizeof **note);
        (*note)->message = copied(unit, (*note)->message);
    }
    return copy;
}

void merge_diagnostics(struct unit *unit, const struct diagnostics *others, const uint32_t *places)
{
    struct diagnostics *all = &unit->diagnostics;
    const struct diagnostics own = *all;
    all->shown.items = NULL;
    all->shown.count = all->shown.capacity = 0;
    uint32_t errors = 0, warnings = 0;
    for (uint32_t mine = 0, theirs = 0; mine < own.shown.count || theirs < others->shown.count;) {
        bool is_mine =
            mine < own.shown.count && (theirs == others->shown.count || mine < places[theirs]);
        struct diagnostic *next = is_mine ? own.shown.items[mine++]
                                          : copy_diagnostic(unit, others->shown.items[theirs++]);
        next->sequence = all->shown.count;
        if ((next->severity == SEVERITY_ERROR ? ++errors : ++warnings) <= max_shown(all->settings))
            *VECTOR_PUSH(unit->job, all->shown) = next;
    }
    all->errors += others->errors;
    all->warnings += others->warnings;
    all->rejections += others->rejections;
}
