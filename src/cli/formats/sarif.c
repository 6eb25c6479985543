/* SARIF 2.1.0. The section numbers are those of the OASIS standard. */
#include "api/fingerprint.h"
#include "api/printable.h"
#include "api/render.h"
#include "cli/formats/format.h"
#include "config.h"

#include <ctype.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

enum { STRETCH = 32 };

struct writer {
    struct unit *unit;
    /* For each STRETCH bytes, the characters before it, so that a long line is not read again. */
    uint32_t *characters;
    json_t *artifact; /* shared by all its locations */
};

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

static json_t *artifact_of(struct job *job, const char *path)
{
    struct buffer uri = {.job = job};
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
    job_free(job, uri.text);
    return artifact;
}

static uint32_t count_characters(const char *text, uint32_t begin, uint32_t end)
{
    uint32_t count = 0;
    for (uint32_t at = begin; at < end; at++)
        count += !is_continuation_byte(text[at]);
    return count;
}

static uint32_t *index_characters(const struct source *source)
{
    uint32_t *before = job_zalloc(source->job, source->length / STRETCH + 1, sizeof *before);
    for (uint32_t i = 0; i < source->length / STRETCH; i++)
        before[i + 1] = before[i] + count_characters(source->text, i * STRETCH, (i + 1) * STRETCH);
    return before;
}

static uint32_t characters_before(const struct writer *writer, uint32_t offset)
{
    return writer->characters[offset / STRETCH] +
           count_characters(writer->unit->source.text, offset - offset % STRETCH, offset);
}

/* SARIF's columns count characters, not bytes. */
static struct position character_position(const struct writer *writer, uint32_t offset)
{
    struct position position = shown_position(&writer->unit->source, offset);
    uint32_t line_start = offset - (position.column - 1);
    position.column = 1 + characters_before(writer, offset) - characters_before(writer, line_start);
    return position;
}

static json_t *region_of(const struct writer *writer, struct span span)
{
    struct position begin = character_position(writer, span.begin);
    struct position end = character_position(writer, span.end);
    return json_pack("{si si si si}", "startLine", (int)begin.line, "startColumn",
                     (int)begin.column, "endLine", (int)end.line, "endColumn", (int)end.column);
}

static json_t *physical_location(json_t *artifact, json_t *region)
{
    return json_pack("{s{so so}}", "physicalLocation", "artifactLocation", artifact, "region",
                     region);
}

static json_t *location_of(const struct writer *writer, struct span span)
{
    return physical_location(json_incref(writer->artifact), region_of(writer, span));
}

static void relate(struct job *job, json_t *related, json_t *location, const char *message)
{
    json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
    json_object_set_new(location, "message", message_of(job, message, NULL));
    json_array_append_new(related, location);
}

static void relate_source(struct job *job, json_t *related, struct source_place place,
                          const char *message)
{
    if (!place.file)
        return;
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)place.line);
    if (place.column)
        json_object_set_new(region, "startColumn", json_integer(place.column));
    relate(job, related, physical_location(artifact_of(job, place.file), region), message);
}

static void relate_origin(struct unit *unit, json_t *related, struct span span)
{
    struct origin origin = origin_at(unit, span.begin);
    char message[40];
    snprintf(message, sizeof message, "line %u comes from here",
             source_position(&unit->source, span.begin).line);
    relate_source(unit->job, related, origin.place, message);
    relate_source(unit->job, related, origin.inlined_at, "which was inlined here");
}

static json_t *related_locations(const struct writer *writer, const struct diagnostic *diagnostic)
{
    json_t *related = json_array();
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        relate(writer->unit->job, related, location_of(writer, note->span), note->message);
    relate_origin(writer->unit, related, diagnostic->span);
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        relate_origin(writer->unit, related, note->span);
    return related;
}

static json_t *fixes_of(const struct writer *writer, const struct fix *fix)
{
    const struct unit *unit = writer->unit;
    json_t *replacement =
        json_pack("{so s{so}}", "deletedRegion", region_of(writer, fix->span), "insertedContent",
                  "text", json_text(unit->job, fix->replacement));
    return json_pack("[{s[{so s[o]}]}]", "artifactChanges", "artifactLocation",
                     json_incref(writer->artifact), "replacements", replacement);
}

static json_t *result_of(const struct writer *writer, const struct diagnostic *diagnostic)
{
    json_t *location = location_of(writer, diagnostic->span);
    json_t *result =
        json_pack("{ss ss so s[o] s{ss}}", "ruleId", rule_info(diagnostic->rule)->name, "level",
                  severity_name(diagnostic->severity), "message",
                  message_of(writer->unit->job, diagnostic->message, diagnostic->help), "locations",
                  location, "partialFingerprints", "statementHash/v1", diagnostic->fingerprint);
    const char *function = origin_at(writer->unit, diagnostic->span.begin).function;
    if (function)
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{so ss}]", "name", json_text(writer->unit->job, function),
                                      "kind", "function"));
    json_t *related = related_locations(writer, diagnostic);
    if (json_array_size(related))
        json_object_set(result, "relatedLocations", related);
    json_decref(related);
    if (diagnostic->fix.replacement)
        json_object_set_new(result, "fixes", fixes_of(writer, &diagnostic->fix));
    return result;
}

static void add(struct task *task, struct unit *unit)
{
    struct writer writer = {unit, index_characters(&unit->source),
                            artifact_of(unit->job, unit->source.path)};
    set_fingerprints(unit);
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        json_array_append_new(task->records, result_of(&writer, unit->diagnostics.shown.items[i]));
    json_decref(writer.artifact);
}

/* Code scanning services show this beside each alert. */
static json_t *help_of(struct job *job, const struct rule_info *rule)
{
    struct buffer text = {.job = job};
    buffer_printf(&text, "%s\n\nWrong:\n%s\n\nRight:\n%s", rule->explanation, rule->bad_example,
                  rule->good_example);
    return message_of(job, buffer_string(&text), NULL);
}

static json_t *descriptor_of(struct job *job, const struct rule_info *rule)
{
    return json_pack("{ss so so so s{ss sb}}", "id", rule->name, "shortDescription",
                     message_of(job, rule->summary, NULL), "fullDescription",
                     message_of(job, rule->explanation, NULL), "help", help_of(job, rule),
                     "defaultConfiguration", "level",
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
