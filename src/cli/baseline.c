#include "cli/baseline.h"

#include "api/fingerprint.h"
#include "cli/paths.h"
#include "cli/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BASELINE_VERSION = 1 };

static struct baseline baseline_at(const char *path)
{
    struct stat about;
    bool is_stream = stat(path, &about) == 0 && !S_ISREG(about.st_mode);
    size_t length = is_stream ? 0 : (size_t)(file_name_of(path) - path);
    return (struct baseline){path, must_have(strndup(path, length)), json_object()};
}

/* Windows editors put a byte order mark first. */
static json_t *load_json(const char *path, json_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        die("%s: %s", path, strerror(errno));
    int first = getc(file);
    if (first != 0xEF || getc(file) != 0xBB || getc(file) != 0xBF)
        ungetc(first, file);
    if (ferror(file))
        die("%s: %s", path, strerror(errno));
    json_t *document = json_loadf(file, 0, error);
    fclose(file);
    return document;
}

static void add_known(struct baseline *baseline, json_t *entry, size_t index)
{
    const char *file, *fingerprint;
    json_error_t error;
    if (json_unpack_ex(entry, &error, 0, "{ss ss}", "file", &file, "fingerprint", &fingerprint))
        die("%s: finding %zu is damaged: %s", baseline->path, index + 1, error.text);
    if (!json_object_get(baseline->known, file))
        json_object_set_new(baseline->known, file, json_object());
    json_object_set_new(json_object_get(baseline->known, file), fingerprint, json_true());
}

struct baseline open_baseline(const char *path)
{
    struct baseline baseline = baseline_at(path);
    json_error_t error;
    json_t *document = load_json(path, &error);
    if (!document)
        die("%s: not a baseline: line %d: %s", path, error.line, error.text);
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    json_t *findings = json_object_get(document, "findings");
    if (version > BASELINE_VERSION)
        die("%s: this baseline has version %lld, which needs a newer ptxkit", path, version);
    if (version != BASELINE_VERSION || !json_is_array(findings))
        die("%s: not a baseline: 'ptxkit check --write-baseline' makes one", path);
    for (size_t i = 0; i < json_array_size(findings); i++)
        add_known(&baseline, json_array_get(findings, i), i);
    json_decref(document);
    return baseline;
}

/* With its own name forgotten, --write-baseline would take the first input's. */
struct baseline start_baseline(const char *path)
{
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        die("%s: not written: %s", path, strerror(EISDIR));
    if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size) {
        json_t *old = load_json(path, NULL);
        if (!json_object_get(old, "version") || !json_object_get(old, "findings"))
            die("%s: not written: it is not a baseline; remove it, or name another file", path);
        json_decref(old);
    }
    return baseline_at(path);
}

void close_baseline(struct baseline *baseline)
{
    free(baseline->directory);
    json_decref(baseline->known);
}

static json_t *name_of(const struct baseline *baseline, const struct task *task)
{
    if (!strcmp(task->path, "-"))
        return json_string("<stdin>");
    char *path = path_from(baseline->directory, task->path);
    json_t *name = json_text(task->job, path);
    free(path);
    return name;
}

void apply_baseline(const struct baseline *baseline, struct task *task, struct unit *unit)
{
    struct diagnostics *all = &unit->diagnostics;
    if (!all->shown.count)
        return;
    set_fingerprints(unit);
    json_t *name = name_of(baseline, task);
    const json_t *known = json_object_get(baseline->known, json_string_value(name));
    json_decref(name);

    uint32_t count = all->shown.count;
    all->shown.count = all->errors = all->warnings = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct diagnostic *diagnostic = all->shown.items[i];
        uint32_t *kept = diagnostic->severity == SEVERITY_ERROR ? &all->errors : &all->warnings;
        if (json_object_get(known, diagnostic->fingerprint))
            task->tally.baselined++;
        else if (++*kept <= max_shown(&task->options->settings.rules))
            all->shown.items[all->shown.count++] = diagnostic;
    }
}

void add_to_baseline(const struct baseline *baseline, struct task *task, struct unit *unit)
{
    if (!unit->diagnostics.shown.count)
        return;
    set_fingerprints(unit);
    task->records = json_array();
    json_t *name = name_of(baseline, task);
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        json_t *entry =
            json_pack("{sO ss ss so}", "file", name, "fingerprint", diagnostic->fingerprint, "rule",
                      rule_info(diagnostic->rule)->name, "message",
                      json_text(task->job, diagnostic->message));
        json_array_append_new(task->records, entry);
    }
    json_decref(name);
    task->tally.baselined = unit->diagnostics.shown.count;
}

struct baseline_text {
    struct options shared;
    char *text;
};

static void save(struct task *task)
{
    struct buffer text = {.job = task->job};
    buffer_printf(&text, "%s\n", ((const struct baseline_text *)task->options)->text);
    write_file(task, text.text, text.length);
}

enum status write_baseline(const struct baseline *baseline, json_t *records)
{
    json_t *document = json_pack("{si sO}", "version", BASELINE_VERSION, "findings", records);
    struct baseline_text request = {.text = must_have(json_dumps(document, JSON_INDENT(2)))};
    json_decref(document);
    enum status status = run_task(&request.shared, baseline->path, save);
    free(request.text);
    return status;
}
