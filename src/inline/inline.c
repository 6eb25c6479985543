#include "inline/driver.h"
#include "inline/hosts/hosts.h"
#include "parse/input.h"

/* Either job can be aborted while the scratch one holds memory, so both escapes lead through here.
 */
static void check_with_scratch(struct driver *driver)
{
    struct job *job = driver->unit->job;
    jmp_buf caller;
    memcpy(caller, job->escape, sizeof caller);
    if (setjmp(job->escape) != 0) {
        job_release(&driver->scratch);
        memcpy(job->escape, caller, sizeof caller);
        longjmp(job->escape, 1);
    }
    if (setjmp(driver->scratch.escape) != 0) {
        if (driver->scratch.failure == JOB_OUT_OF_MEMORY)
            job_abort(job, JOB_OUT_OF_MEMORY, "%s", driver->scratch.reason);
        /* The line that a limit names is the fragment's. */
        const char *reason = driver->scratch.reason, *colon = strstr(reason, ": ");
        job_abort(job, driver->scratch.failure, "line %u: %s",
                  source_position(&driver->unit->source, driver->offset).line,
                  colon ? colon + 2 : reason);
    }
    check_asm_statements(driver);
    for (uint32_t i = 0; i < driver->file->files.count; i++)
        check_embedded_file(driver, &driver->file->files.items[i]);
    memcpy(job->escape, caller, sizeof caller);
}

/* UTF-16 is not read, but that is worth an error only if there is PTX to miss. */
static bool holds_ptx_between_nuls(const struct unit *unit, enum language language)
{
    const struct source *source = &unit->source;
    struct unit *narrow = unit_new(unit->job, source->path, unit->diagnostics.settings);
    char *text = source_allocate(&narrow->source, source->length);
    uint32_t length = 0;
    for (uint32_t i = 0; i < source->length; i++)
        if (source->text[i] && (i > 3 || (unsigned char)source->text[i] < 0xFE))
            text[length++] = source->text[i];
    source_allocate(&narrow->source, length);
    const struct host_file *file = read_host_file(narrow, language);
    return file->statements.count || file->files.count || file->skips.count;
}

struct asm_counts check_embedded(struct unit *unit, enum language language,
                                 const struct check_options *options)
{
    const struct source *source = &unit->source;
    if (memchr(source->text, '\0', source->length) &&
        (!holds_ptx_between_nuls(unit, language) || !input_is_text(unit)))
        return (struct asm_counts){0};
    struct driver *driver = ARENA_NEW(&unit->arena, struct driver);
    unit->diagnostics.ignores.language = language;
    driver->unit = unit;
    driver->options = options;
    driver->file = read_host_file(unit, language);
    driver->published.job = driver->fates.job = unit->job;
    driver->neighbours = (struct neighbours){.file = driver->file,
                                             .shared = {.unit = unit, .nearest.job = unit->job},
                                             .has_several_archs = options->other_archs};
    check_with_scratch(driver);
    report_skips(driver);
    return driver->counts;
}

/* Prefers the byte at the offset to the one that ends there. */
static bool find_in_text(const struct mapped_text *text, uint32_t offset, bool is_module,
                         struct embedded_ptx *found)
{
    bool is_found = false;
    for (uint32_t i = 0; i < text->places.count; i++) {
        struct span span = text->places.items[i].span;
        if (text->places.items[i].kind != PLACE_WRITTEN || offset < span.begin || offset > span.end)
            continue;
        *found = (struct embedded_ptx){text, i + (offset == span.end), is_module};
        is_found = true;
    }
    return is_found;
}

bool find_embedded_ptx(struct unit *unit, enum language language, uint32_t offset,
                       struct embedded_ptx *found)
{
    const struct host_file *file = read_host_file(unit, language);
    for (uint32_t i = 0; i < file->statements.count; i++)
        if (find_in_text(&file->statements.items[i]->template, offset, false, found))
            return true;
    for (uint32_t i = 0; i < file->drafts.count; i++)
        if (find_in_text(&file->drafts.items[i]->template, offset, false, found))
            return true;
    for (uint32_t i = 0; i < file->files.count; i++)
        if (file->files.items[i].language == LANGUAGE_PTX &&
            find_in_text(&file->files.items[i].text, offset, true, found))
            return true;
    return false;
}
