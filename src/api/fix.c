#include "api/fix.h"

#include "api/check_unit.h"
#include "api/render.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MAX_ROUNDS = 4,   /* one fix can uncover the next, as a wrong mnemonic hides its operands */
    MAX_ATTEMPTS = 3, /* each leaves out the lines that the one before did not put right */
    MAX_CONTEXT = 40,
};

/* No certain fix adds or removes a line end, so a line's number holds in every round. */
struct fixer {
    struct unit *unit;
    const struct check_options *options;
    struct rule_settings *rules;
    struct map spared_lines;
    struct repair repair;
};

static uint32_t line_of(struct unit *unit, uint32_t offset)
{
    return source_position(&unit->source, offset).line;
}

static struct unit *checked(const struct fixer *fixer, const char *text, size_t length)
{
    struct unit *trial = unit_new(fixer->unit->job, fixer->unit->source.path, fixer->rules);
    source_copy(&trial->source, text, length);
    check_unit(trial, fixer->options, NULL);
    return trial;
}

static bool is_in_word(char byte)
{
    return (unsigned char)byte > ' ' && byte != ',' && byte != '"';
}

static struct applied_fix record_of(struct unit *trial, const struct diagnostic *diagnostic)
{
    const char *text = trial->source.text;
    struct span span = diagnostic->fix.span, words = span;
    while (words.begin && span.begin - words.begin < MAX_CONTEXT &&
           is_in_word(text[words.begin - 1]))
        words.begin--;
    while (words.end - span.end < MAX_CONTEXT && is_in_word(text[words.end]))
        words.end++;
    return (struct applied_fix){
        diagnostic->rule, shown_position(&trial->source, span.begin),
        arena_string(&trial->arena, text + words.begin, words.end - words.begin),
        arena_printf(&trial->arena, "%.*s%s%.*s", (int)(span.begin - words.begin),
                     text + words.begin, diagnostic->fix.replacement, (int)(words.end - span.end),
                     text + span.end)};
}

/* A fix that touches the one before it waits for the next round. False if there is none. */
static bool apply_round(struct fixer *fixer, struct unit *trial)
{
    struct repair *repair = &fixer->repair;
    uint32_t earlier = repair->fixes.count, copied = 0;
    for (uint32_t i = 0; i < trial->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = trial->diagnostics.shown.items[i];
        const struct fix *fix = &diagnostic->fix;
        bool is_first = repair->fixes.count == earlier;
        if (!fix->replacement || fix->certainty != FIX_CERTAIN ||
            (!is_first && fix->span.begin <= copied) ||
            map_get(&fixer->spared_lines, line_of(trial, fix->span.begin)))
            continue;
        if (is_first)
            repair->text.length = 0;
        buffer_append(&repair->text, trial->source.text + copied, fix->span.begin - copied);
        buffer_puts(&repair->text, fix->replacement);
        copied = fix->span.end;
        *VECTOR_PUSH(trial->job, repair->fixes) = record_of(trial, diagnostic);
    }
    if (repair->fixes.count == earlier)
        return false;
    buffer_append(&repair->text, trial->source.text + copied, trial->source.length - copied);
    return true;
}

/* Gives the checked result, which is `original` if nothing applies. */
static struct unit *apply_rounds(struct fixer *fixer, struct unit *original)
{
    struct unit *trial = original;
    fixer->repair.fixes.count = 0;
    for (int round = 0; round < MAX_ROUNDS && apply_round(fixer, trial); round++) {
        if (trial != original)
            job_free(trial->job, trial->source.text);
        trial = checked(fixer, fixer->repair.text.text, fixer->repair.text.length);
    }
    return trial;
}

/* For each error, its own line and those between the ';' before it and the ';' after it. */
static struct map lines_of_wrong_statements(struct unit *trial)
{
    struct map lines = {.job = trial->job};
    const char *text = trial->source.text, *end = text + trial->source.length, *done = text;
    for (uint32_t i = 0; i < trial->diagnostics.shown.count; i++) {
        uint32_t offset = trial->diagnostics.shown.items[i]->span.begin;
        const char *at = text + offset;
        *map_slot(&lines, line_of(trial, offset)) = 1;
        if (at < done)
            continue;
        const char *before = last_byte(text, ';', offset),
                   *after = memchr(at, ';', (size_t)(end - at));
        done = after ? after : end;
        uint32_t last = line_of(trial, (uint32_t)(done - text));
        for (uint32_t line = before ? line_of(trial, (uint32_t)(before - text)) + 1 : 1;
             line <= last; line++)
            *map_slot(&lines, line) = 1;
    }
    return lines;
}

/* A fix that leaves its statement wrong has misread it. False if there is none. */
static bool spare_misread_lines(struct fixer *fixer, struct unit *result)
{
    struct map wrong = lines_of_wrong_statements(result);
    uint32_t spared = fixer->spared_lines.count;
    for (uint32_t i = 0; i < fixer->repair.fixes.count; i++) {
        uint32_t line = fixer->repair.fixes.items[i].position.line;
        if (map_get(&wrong, line))
            *map_slot(&fixer->spared_lines, line) = 1;
    }
    return fixer->spared_lines.count > spared;
}

static bool has_new_error(struct unit *original, struct unit *result)
{
    struct map wrong = {.job = original->job};
    for (uint32_t i = 0; i < original->diagnostics.shown.count; i++)
        *map_slot(&wrong, line_of(original, original->diagnostics.shown.items[i]->span.begin)) = 1;
    for (uint32_t i = 0; i < result->diagnostics.shown.count; i++)
        if (!map_get(&wrong, line_of(result, result->diagnostics.shown.items[i]->span.begin)))
            return true;
    return false;
}

static int by_position(const void *left, const void *right)
{
    const struct applied_fix *a = left, *b = right;
    if (a->position.line != b->position.line)
        return a->position.line < b->position.line ? -1 : 1;
    return (a->position.column > b->position.column) - (a->position.column < b->position.column);
}

struct repair repair_source(struct unit *unit, const struct check_options *options)
{
    struct fixer fixer = {
        .unit = unit,
        .options = options,
        .rules = arena_copy(&unit->arena, unit->diagnostics.settings, sizeof *fixer.rules),
        .spared_lines = {.job = unit->job},
        .repair = {.text = {.job = unit->job}}};
    fixer.rules->no_warnings = true;
    fixer.rules->max_shown = UINT_MAX;
    struct unit *original = checked(&fixer, unit->source.text, unit->source.length);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        struct unit *result = apply_rounds(&fixer, original);
        if (spare_misread_lines(&fixer, result))
            continue;
        if (result == original || has_new_error(original, result))
            break;
        qsort(fixer.repair.fixes.items, fixer.repair.fixes.count, sizeof(struct applied_fix),
              by_position);
        return fixer.repair;
    }
    return (struct repair){.text = {.job = unit->job}};
}
