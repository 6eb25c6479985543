#include "base/origin.h"

#include "base/map.h"
#include "base/unit.h"

#include <stdlib.h>

/* These three start with the key that they are sorted by. */

struct origin_function {
    struct span span;
    struct name name;
    const char *text; /* once asked for */
};

struct origin_range {
    uint32_t begin;
    struct loc loc;
    uint32_t caller; /* one more than its index in `callers`, or 0 */
};

struct origin_file {
    uint32_t number, quoted_path;
    const char *path; /* once asked for */
};

void record_function(struct unit *unit, struct span span, struct name name)
{
    *VECTOR_PUSH(unit->job, unit->origins.functions) = (struct origin_function){span, name, NULL};
}

void record_loc(struct unit *unit, uint32_t offset, struct loc loc, const struct loc *caller)
{
    struct origins *origins = &unit->origins;
    if (caller)
        *VECTOR_PUSH(unit->job, origins->callers) = *caller;
    *VECTOR_PUSH(unit->job, origins->ranges) =
        (struct origin_range){offset, loc, caller ? origins->callers.count : 0};
    origins->is_resolved = false;
}

void record_file(struct unit *unit, uint32_t number, uint32_t quoted_path_atom)
{
    *VECTOR_PUSH(unit->job, unit->origins.files) =
        (struct origin_file){number, quoted_path_atom, NULL};
    unit->origins.is_resolved = false;
}

void forget_origins(struct origins *origins)
{
    origins->functions.count = origins->ranges.count = 0;
    origins->callers.count = origins->files.count = 0;
}

static uint32_t *slot_of(struct map *lines, struct map *places, struct loc loc)
{
    uint32_t *line = map_slot(lines, (uint64_t)loc.file << 32 | loc.line);
    if (!*line)
        *line = lines->count;
    return map_slot(places, (uint64_t)*line << 32 | loc.column);
}

/* inlined_at means the latest .loc of that place, which may itself have been inlined. */
static void find_outermost_callers(struct job *job, struct origins *origins)
{
    struct map lines = {.job = job}, callers_by_place = {.job = job};
    for (uint32_t i = 0; i < origins->ranges.count; i++) {
        const struct origin_range *range = &origins->ranges.items[i];
        if (range->caller) {
            struct loc *caller = &origins->callers.items[range->caller - 1];
            uint32_t outer = *slot_of(&lines, &callers_by_place, *caller);
            if (outer)
                *caller = origins->callers.items[outer - 1];
        }
        *slot_of(&lines, &callers_by_place, range->loc) = range->caller;
    }
    job_free(job, lines.entries);
    job_free(job, callers_by_place.entries);
}

static int by_number(const void *left, const void *right)
{
    const struct origin_file *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static void resolve(struct job *job, struct origins *origins)
{
    if (origins->callers.count)
        find_outermost_callers(job, origins);
    qsort(origins->files.items, origins->files.count, sizeof *origins->files.items, by_number);
    origins->is_resolved = true;
}

/* The last of the items whose key is at most `key`, or null. */
static void *last_up_to(void *items, uint32_t count, size_t size, uint32_t key)
{
    char *bytes = items;
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2, found;
        memcpy(&found, bytes + middle * size, sizeof found);
        if (found <= key)
            low = middle + 1;
        else
            count = middle;
    }
    return low ? bytes + (low - 1) * size : NULL;
}

#define LAST_UP_TO(vector, key)                                                                    \
    last_up_to((vector).items, (vector).count, sizeof *(vector).items, key)

/* Compilers double a backslash, and write a byte outside ASCII in octal. */
static const char *unquote(struct arena *arena, const struct atom *string)
{
    char *path = arena_alloc(arena, string->length), *out = path;
    const char *end = string->text + string->length - 1;
    for (const char *at = string->text + 1; at < end; at++) {
        if (at[0] == '\\' && (at[1] == '2' || at[1] == '3') && strspn(at + 1, "01234567") >= 3) {
            *out++ = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else {
            *out++ = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    *out = '\0';
    return path;
}

/* Line 0 marks code that no source line stands behind. */
static struct source_place place_of(struct unit *unit, struct loc loc)
{
    struct origin_file *file = LAST_UP_TO(unit->origins.files, loc.file);
    if (!file || file->number != loc.file || !loc.line)
        return (struct source_place){0};
    if (!file->path)
        file->path = unquote(&unit->arena, atom_at(&unit->names, file->quoted_path));
    return (struct source_place){*file->path ? file->path : NULL, loc.line, loc.column};
}

struct origin origin_at(struct unit *unit, uint32_t offset)
{
    struct origins *origins = &unit->origins;
    struct origin_function *function = LAST_UP_TO(origins->functions, offset);
    if (!function || offset >= function->span.end)
        return (struct origin){0};
    if (!function->text)
        function->text = name_text(&unit->names, function->name);
    struct origin origin = {.function = function->text};

    const struct origin_range *range = LAST_UP_TO(origins->ranges, offset);
    if (!range || range->begin < function->span.begin || !origins->files.count)
        return origin;
    if (!origins->is_resolved)
        resolve(unit->job, origins);
    origin.place = place_of(unit, range->loc);
    if (origin.place.file && range->caller)
        origin.inlined_at = place_of(unit, origins->callers.items[range->caller - 1]);
    return origin;
}
