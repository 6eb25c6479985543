/* SARIF 2.1.0. The section numbers are those of the OASIS standard. */
#include "api/printable.h"
#include "api/render.h"
#include "cli/formats/format.h"
#include "config.h"

#include <ctype.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/* A lone brace would start a placeholder (3.11.5). */
static json_t *message_of(struct job *job, const char *text, const char *help)
{
    struct buffer plain = {.job = job}, escaped = {.job = job};
    buffer_printf(&plain, "%s%s%s", text, help ? "\nhelp: " : "", help ? help : "");
    for (const char *at = buffer_string(&plain); *at; at++) {
        buffer_putc(&escaped, *at);
        if (*at == '{' || *at == '}')
            buffer_putc(&escaped, *at);
    }
    json_t *message = json_pack("{so}", "text", json_text(job, buffer_string(&escaped)));
    job_free(job, plain.text);
    job_free(job, escaped.text);
    return message;
}

static json_t *artifact_of(const struct source *source)
{
    struct buffer uri = {.job = source->job};
    const char *path = source->path;
    if (path[0] == '/')
        buffer_puts(&uri, "file://");
    else if (!strncmp(path, "./", 2))
        path += 1 + strspn(path + 1, "/");
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
            buffer_putc(&uri, *path);
        else
            buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    json_t *artifact = json_pack("{ss}", "uri", buffer_string(&uri));
    job_free(source->job, uri.text);
    return artifact;
}

/* SARIF's columns count characters, not bytes. */
static struct position character_position(struct source *source, uint32_t offset)
{
    struct position position = shown_position(source, offset);
    for (uint32_t at = offset - (position.column - 1); at < offset; at++)
        position.column -= is_continuation_byte(source->text[at]);
    return position;
}

static json_t *region_of(struct source *source, struct span span)
{
    struct position begin = character_position(source, span.begin);
    struct position end = character_position(source, span.end);
    return json_pack("{si si si si}", "startLine", (int)begin.line, "startColumn",
                     (int)begin.column, "endLine", (int)end.line, "endColumn", (int)end.column);
}

static json_t *location_of(struct source *source, struct span span)
{
    return json_pack("{s{so so}}", "physicalLocation", "artifactLocation", artifact_of(source),
                     "region", region_of(source, span));
}

static json_t *related_locations(struct source *source, const struct note *notes)
{
    json_t *all = json_array();
    for (const struct note *note = notes; note; note = note->next) {
        json_t *location = location_of(source, note->span);
        json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(all)));
        json_object_set_new(location, "message", message_of(source->job, note->message, NULL));
        json_array_append_new(all, location);
    }
    return all;
}

static json_t *fixes_of(struct source *source, const struct fix *fix)
{
    json_t *replacement =
        json_pack("{so s{so}}", "deletedRegion", region_of(source, fix->span), "insertedContent",
                  "text", json_text(source->job, fix->replacement));
    return json_pack("[{s[{so s[o]}]}]", "artifactChanges", "artifactLocation", artifact_of(source),
                     "replacements", replacement);
}

static void add(struct task *task, struct source *source, const struct diagnostic *diagnostic)
{
    json_t *result = json_pack("{ss ss so s[o]}", "ruleId", rule_info(diagnostic->rule)->name,
                               "level", severity_name(diagnostic->severity), "message",
                               message_of(task->job, diagnostic->message, diagnostic->help),
                               "locations", location_of(source, diagnostic->span));
    json_array_append_new(task->records, result);
    if (diagnostic->notes)
        json_object_set_new(result, "relatedLocations",
                            related_locations(source, diagnostic->notes));
    if (diagnostic->fix.replacement)
        json_object_set_new(result, "fixes", fixes_of(source, &diagnostic->fix));
}

static json_t *descriptor_of(struct job *job, const struct rule_info *rule)
{
    return json_pack("{ss so so s{ss sb}}", "id", rule->name, "shortDescription",
                     message_of(job, rule->summary, NULL), "fullDescription",
                     message_of(job, rule->explanation, NULL), "defaultConfiguration", "level",
                     rule->level <= LEVEL_OPTIONAL_ERROR ? "error" : "warning", "enabled",
                     rule->level <= LEVEL_WARNING);
}

/* The rules that the results name. */
static json_t *rules_of(struct job *job, const json_t *results)
{
    bool is_named[RULE_COUNT] = {0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *name = json_object_get(json_array_get(results, i), "ruleId");
        is_named[rule_find(json_string_value(name), json_string_length(name))] = true;
    }
    json_t *rules = json_array();
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        if (is_named[rule])
            json_array_append_new(rules, descriptor_of(job, rule_info(rule)));
    return rules;
}

static json_t *wrap(struct job *job, json_t *results, const struct tally *total, enum status status)
{
    (void)total;
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", PACKAGE_NAME, "version",
                             PACKAGE_VERSION, "rules", rules_of(job, results));
    json_t *run =
        json_pack("{so s[{sb}] ss so}", "tool", tool, "invocations", "executionSuccessful",
                  status != STATUS_TROUBLE, "columnKind", "unicodeCodePoints", "results", results);
    return json_pack("{ss ss s[o]}", "$schema", schema, "version", "2.1.0", "runs", run);
}

const struct output_format sarif_format = {add, wrap};
