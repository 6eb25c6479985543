#include "api/fingerprint.h"

#include <inttypes.h>

/* The most bytes that are read on each side, which keeps a file of one line linear. */
enum { REACH = 256 };

#define FNV_BASIS UINT64_C(0xCBF29CE484222325)
#define FNV_PRIME UINT64_C(0x100000001B3)

/* FNV-1a over all but white space, and then a zero byte. */
static uint64_t mix(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] > ' ')
            hash = (hash ^ (unsigned char)text[i]) * FNV_PRIME;
    return hash * FNV_PRIME;
}

static bool starts_comment(const char *text)
{
    return (text[0] == '/' && (text[1] == '/' || text[1] == '*')) ||
           (text[0] == '#' && text[1] == ' ');
}

/* The part of the offset's line that lies between two semicolons, without a comment after it. */
static struct span statement_around(const struct source *source, uint32_t offset)
{
    const char *text = source->text;
    struct span span = {offset, offset};
    while (span.begin && offset - span.begin < REACH && text[span.begin - 1] != '\n' &&
           text[span.begin - 1] != ';')
        span.begin--;
    if (!span.begin && offset >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3))
        span.begin = 3;
    while (span.end < source->length && span.end - offset < REACH && text[span.end] != '\n' &&
           text[span.end] != ';' && !starts_comment(text + span.end))
        span.end++;
    return span;
}

static uint64_t hash_of(struct unit *unit, const struct diagnostic *diagnostic)
{
    const char *rule = rule_info(diagnostic->rule)->name, *text = unit->source.text;
    uint32_t offset = diagnostic->span.begin;
    const char *function = origin_at(unit, offset).function;
    struct span statement = statement_around(&unit->source, offset);
    uint64_t hash = mix(FNV_BASIS, rule, strlen(rule));
    hash = mix(hash, function, function ? strlen(function) : 0);
    hash = mix(hash, text + statement.begin, offset - statement.begin);
    return mix(hash, text + offset, statement.end - offset);
}

void set_fingerprints(struct unit *unit)
{
    struct map occurrences = {.job = unit->job};
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        if (diagnostic->fingerprint)
            continue;
        uint64_t hash = hash_of(unit, diagnostic);
        diagnostic->fingerprint =
            arena_printf(&unit->arena, "%016" PRIx64 ":%u", hash, ++*map_slot(&occurrences, hash));
    }
    job_free(unit->job, occurrences.entries);
}
