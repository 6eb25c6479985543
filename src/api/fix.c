#include "api/fix.h"

#include "api/check_unit.h"

#include <limits.h>
#include <stdlib.h>

/* One fix can uncover the next, as a missing semicolon hides the statement after it. */
enum { MAX_ROUNDS = 8 };

static int by_start(const void *left, const void *right)
{
    const struct diagnostic *a = *(struct diagnostic *const *)left;
    const struct diagnostic *b = *(struct diagnostic *const *)right;
    if (a->fix.span.begin != b->fix.span.begin)
        return a->fix.span.begin < b->fix.span.begin ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static bool has_certain_fix(const struct diagnostic *diagnostic)
{
    return diagnostic->fix.replacement && diagnostic->fix.certainty == FIX_CERTAIN &&
           rule_info(diagnostic->rule)->level <= LEVEL_OPTIONAL_ERROR;
}

/* A fix that touches the one before it waits for the next round. */
static uint32_t apply_fixes(struct unit *unit, struct buffer *out)
{
    struct diagnostics *all = &unit->diagnostics;
    if (!all->shown.count)
        return 0;
    qsort(all->shown.items, all->shown.count, sizeof *all->shown.items, by_start);
    uint32_t count = 0, copied = 0;
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct fix *fix = &all->shown.items[i]->fix;
        if (!has_certain_fix(all->shown.items[i]) || (count && fix->span.begin <= copied))
            continue;
        buffer_append(out, unit->source.text + copied, fix->span.begin - copied);
        buffer_puts(out, fix->replacement);
        copied = fix->span.end;
        count++;
    }
    if (count)
        buffer_append(out, unit->source.text + copied, unit->source.length - copied);
    return count;
}

uint32_t fix_source(struct unit *unit, const struct check_options *options)
{
    struct rule_settings *rules =
        arena_copy(&unit->arena, unit->diagnostics.settings, sizeof *rules);
    rules->no_warnings = true;
    rules->max_shown = UINT_MAX;

    struct buffer fixed = {.job = unit->job};
    uint32_t total = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct unit *trial = unit_new(unit->job, unit->source.path, rules);
        source_copy(&trial->source, unit->source.text, unit->source.length);
        check_unit(trial, options, NULL);
        fixed.length = 0;
        uint32_t count = apply_fixes(trial, &fixed);
        job_free(unit->job, trial->source.text);
        if (!count)
            break;
        source_copy(&unit->source, fixed.text, fixed.length);
        total += count;
    }
    job_free(unit->job, fixed.text);
    return total;
}
