/* Checks the annotated inputs below testsuite/expect, or below the paths given. */
#include "api/check_unit.h"
#include "api/render.h"
#include "testsuite/flags.h"
#include "testsuite/unit/harness.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct expectation {
    uint32_t line;
    enum severity severity;
    const char *rule, *words;
    bool is_met;
};

struct sample {
    struct unit *unit;
    struct settings settings;
    VECTOR(struct expectation) expected;
    uint32_t faults;
};

static char **roots;

PRINTF_LIKE(3, 4) static void fault(struct sample *sample, uint32_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%u: ", sample->unit->source.path, line);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    sample->faults++;
}

static bool skip(const char **text, const char *prefix)
{
    const char *at = *text + strspn(*text, " \t");
    if (strncmp(at, prefix, strlen(prefix)) != 0)
        return false;
    *text = at + strlen(prefix);
    return true;
}

static const char *take_until(struct sample *sample, const char **text, const char *stops)
{
    size_t length = strcspn(*text, stops);
    *text += length;
    return arena_string(&sample->unit->arena, *text - length, length);
}

/* One comment may announce several: error: a "words" warning: b */
static void read_expectations(struct sample *sample, uint32_t line, const char *text)
{
    for (;;) {
        struct expectation expectation = {.line = line, .words = ""};
        if (skip(&text, "error: "))
            expectation.severity = SEVERITY_ERROR;
        else if (skip(&text, "warning: "))
            expectation.severity = SEVERITY_WARNING;
        else
            return;
        expectation.rule = take_until(sample, &text, " \t,");
        if (skip(&text, "\"")) {
            expectation.words = take_until(sample, &text, "\"");
            skip(&text, "\"");
        }
        skip(&text, ",");
        *VECTOR_PUSH(sample->unit->job, sample->expected) = expectation;
    }
}

static void read_annotations(struct sample *sample)
{
    struct source *source = &sample->unit->source;
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        struct span span = source_line(source, line);
        const char *text =
            arena_string(&sample->unit->arena, source->text + span.begin, span.end - span.begin);
        while ((text = strpbrk(text, "/#;"))) {
            text++;
            read_expectations(sample, line, text);
        }
    }
}

static bool says(const struct diagnostic *diagnostic, const char *words)
{
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        if (strstr(note->message, words))
            return true;
    return strstr(diagnostic->message, words) ||
           (diagnostic->help && strstr(diagnostic->help, words));
}

static void match(struct sample *sample, const struct diagnostic *diagnostic)
{
    uint32_t line = source_position(&sample->unit->source, diagnostic->span.begin).line;
    const char *rule = rule_info(diagnostic->rule)->name;
    for (uint32_t i = 0; i < sample->expected.count; i++) {
        struct expectation *expectation = &sample->expected.items[i];
        if (!expectation->is_met && expectation->line == line &&
            expectation->severity == diagnostic->severity && !strcmp(expectation->rule, rule) &&
            says(diagnostic, expectation->words)) {
            expectation->is_met = true;
            return;
        }
    }
    fault(sample, line, "unexpected %s: %s \"%s\"%s%s", severity_name(diagnostic->severity), rule,
          diagnostic->message, diagnostic->help ? " help: " : "",
          diagnostic->help ? diagnostic->help : "");
}

static uint32_t count_of(const struct unit *unit, enum rule rule)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        count += unit->diagnostics.shown.items[i]->rule == rule;
    return count;
}

/* Certain or not, an edit must make its finding go, and bring no error. */
static void try_fix(struct sample *sample, const struct diagnostic *diagnostic)
{
    struct source *source = &sample->unit->source;
    const struct fix *fix = &diagnostic->fix;
    struct unit *edited = unit_new(test_job(), source->path, &sample->settings.rules);
    const char *text = arena_printf(&edited->arena, "%.*s%s%s", (int)fix->span.begin, source->text,
                                    fix->replacement, source->text + fix->span.end);
    source_copy(&edited->source, text, strlen(text));
    check_unit(edited, &sample->settings.checking, NULL);
    uint32_t line = source_position(source, diagnostic->span.begin).line;
    if (count_of(edited, diagnostic->rule) >= count_of(sample->unit, diagnostic->rule))
        fault(sample, line, "the edit '%s' leaves %s", fix->replacement,
              rule_info(diagnostic->rule)->name);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        if (rule_info(rule)->level <= LEVEL_OPTIONAL_ERROR &&
            count_of(edited, rule) > count_of(sample->unit, rule))
            fault(sample, line, "the edit '%s' brings %s", fix->replacement, rule_info(rule)->name);
}

/* Blank lines stand for the modules before this one, so that line numbers are the file's. */
static void check_sample(const char *path, size_t lines_before, const char *text, size_t length)
{
    struct sample sample = {.settings.rules.max_shown = UINT_MAX};
    sample.settings.rules.no_warnings = strstr(path, "expect/isa/") != NULL;
    sample.unit = unit_new(test_job(), path, &sample.settings.rules);
    char *copy = source_allocate(&sample.unit->source, lines_before + length);
    memset(copy, '\n', lines_before);
    memcpy(copy + lines_before, text, length);
    if (!apply_flag_comments(sample.unit, &sample.settings))
        fault(&sample, (uint32_t)lines_before + 1, "%s", sample.settings.complaint);
    read_annotations(&sample);
    for (uint32_t i = 0; i < sample.expected.count; i++)
        if (sample.expected.items[i].severity == SEVERITY_WARNING)
            sample.settings.rules.no_warnings = false;

    check_unit(sample.unit, &sample.settings.checking, NULL);
    for (uint32_t i = 0; i < sample.unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = sample.unit->diagnostics.shown.items[i];
        match(&sample, diagnostic);
        if (diagnostic->fix.replacement)
            try_fix(&sample, diagnostic);
    }
    for (uint32_t i = 0; i < sample.expected.count; i++) {
        const struct expectation *expectation = &sample.expected.items[i];
        if (!expectation->is_met)
            fault(&sample, expectation->line, "missing %s: %s \"%s\"",
                  severity_name(expectation->severity), expectation->rule, expectation->words);
    }
    CU_ASSERT_EQUAL(sample.faults, 0);
}

static void check_file(const char *path, size_t size)
{
    static const char divider[] = "\n// -----";
    char *text = job_alloc(test_job(), size + 1);
    FILE *file = fopen(path, "rb");
    CU_ASSERT_PTR_NOT_NULL_FATAL(file);
    const char *end = text + fread(text, 1, size, file);
    fclose(file);

    size_t lines_before = 0;
    for (const char *at = text;;) {
        const char *next = memmem(at, (size_t)(end - at), divider, strlen(divider));
        check_sample(path, lines_before, at, (size_t)((next ? next + 1 : end) - at));
        if (!next)
            break;
        while (at <= next)
            lines_before += *at++ == '\n';
    }
    job_release(test_job());
}

/* Returns how many files it found. */
static unsigned check_below(const char *path)
{
    struct stat about;
    struct dirent **entries = NULL;
    int entry_count = stat(path, &about);
    if (entry_count == 0 && S_ISDIR(about.st_mode))
        entry_count = scandir(path, &entries, NULL, alphasort);
    if (entry_count < 0) {
        printf("%s: %s\n", path, strerror(errno));
        CU_FAIL("an input cannot be read");
        return 0;
    }
    if (S_ISREG(about.st_mode) && language_of_path(path)) {
        check_file(path, (size_t)about.st_size);
        return 1;
    }
    unsigned count = 0;
    for (int i = 0; entries && i < entry_count; i++) {
        char inner[PATH_MAX];
        snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.')
            count += check_below(inner);
        free(entries[i]);
    }
    free(entries);
    return count;
}

static void inputs_draw_what_they_announce(void)
{
    putchar('\n');
    unsigned count = 0;
    for (char **root = roots; *root; root++)
        count += check_below(*root);
    printf("%u files: ", count);
    CU_ASSERT(count > 0);
}

int main(int argc, char **argv)
{
    static char directory[] = EXPECT_DIRECTORY;
    static char *everything[] = {directory, NULL};
    static const struct test tests[] = {TEST(inputs_draw_what_they_announce)};
    roots = argc > 1 ? argv + 1 : everything;
    setvbuf(stdout, NULL, _IOLBF, 0);
    return RUN_TESTS("expect", tests);
}
