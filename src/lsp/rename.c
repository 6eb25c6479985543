/* Rename. The result is checked before it is offered, so no name can come to mean another thing. */
#include "lsp/mentions.h"
#include "lsp/server.h"

#include <stdlib.h>

struct change {
    struct span span;
    const char *text;
    bool is_use;
    uint32_t new_begin;
};

struct renaming {
    struct request *request;
    struct subject subject;
    VECTOR(struct change) changes;
    uint32_t declaration; /* where the new name is declared, in the new text */
};

static bool is_range(const struct subject *subject)
{
    return subject->symbol.variable && subject->symbol.variable->is_range;
}

/* Debug sections name labels and variables, and the checker binds none of those. */
static bool is_named_by_section(const struct module *module, struct name name)
{
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (item->kind != ITEM_DIRECTIVE || item->directive->kind != DIRECTIVE_SECTION)
            continue;
        struct data_reader reader = {.rest = item->directive->data};
        for (struct datum datum; data_read(&reader, &datum);)
            if (name_equal(datum.name, name) || name_equal(datum.other, name))
                return true;
    }
    return false;
}

static bool find_renamed(struct request *request, struct subject *subject)
{
    struct analysis *analysis = &request->document->analysis;
    if (!find_subject(analysis, request->offset, subject))
        return false;
    if (subject->symbol.origin == ORIGIN_BUILTIN)
        request_fail(request, ERROR_REQUEST_FAILED, "a special register cannot be renamed");
    if (is_named_by_section(&analysis->module, subject->mention.name))
        request_fail(request, ERROR_REQUEST_FAILED, "a debug section refers to this name");
    return true;
}

json_t *handle_prepare_rename(struct request *request)
{
    struct subject subject;
    return find_renamed(request, &subject)
               ? range_json(&request->document->text, subject.mention.span)
               : NULL;
}

static const char *read_new_name(struct request *request)
{
    json_t *name = json_object_get(request->params, "newName");
    if (!json_is_string(name))
        request_fail(request, ERROR_INVALID_PARAMS, "newName must be a string");
    struct source source = {.job = &request->job};
    source_copy(&source, json_string_value(name), json_string_length(name));
    struct token_stream stream;
    token_stream_open(&stream, &source);
    struct token token = token_stream_next(&stream);
    token_stream_close(&stream);
    if (token.kind != TOKEN_NAME || token.span.begin || token.span.end != source.length)
        request_fail(request, ERROR_REQUEST_FAILED,
                     "a name is a letter, %%, _ or $, and then letters, digits, _ and $");
    return source.text;
}

/* Just after the '>' of %r<8>. */
static uint32_t end_of_range(struct analysis *analysis, uint32_t at)
{
    struct token token = token_from(analysis, at);
    while (token.kind != TOKEN_END && analysis->unit->source.text[token.span.begin] != '>')
        token = token_from(analysis, token.span.end);
    return token.span.end;
}

/* L<3> in a list of targets names L0 to L2 without spelling any. */
static bool is_spelt_out(struct request *request, const struct mention *mention)
{
    const char *text = request->document->text.bytes.text;
    struct name spelt =
        name_from_text(&request->document->analysis.unit->names, text + mention->span.begin,
                       mention->span.end - mention->span.begin);
    return name_equal(spelt, mention->name);
}

/* One member leaves its range, and is declared after it. The declaration renames all of them. */
static struct change change_for(const struct renaming *renaming, const struct mention *mention,
                                const char *name)
{
    struct request *request = renaming->request;
    bool is_member = renaming->subject.mention.member != NO_INDEX;
    struct change change = {mention->span, name, !mention->is_declaration, 0};
    struct buffer text = {.job = &request->job};
    if (is_range(&renaming->subject) && is_member && mention->is_declaration) {
        change.span.begin = change.span.end =
            end_of_range(&request->document->analysis, mention->span.end);
        buffer_printf(&text, ", %s", name);
    } else if (is_range(&renaming->subject) && !is_member && !mention->is_declaration) {
        buffer_printf(&text, "%s%u", name, mention->member);
    }
    change.text = text.length ? buffer_string(&text) : name;
    return change;
}

static int by_start(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

static struct buffer apply_changes(struct renaming *renaming)
{
    const struct buffer *old = &renaming->request->document->text.bytes;
    struct buffer text = {.job = &renaming->request->job};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < renaming->changes.count; i++) {
        struct change *change = &renaming->changes.items[i];
        buffer_append(&text, old->text + copied, change->span.begin - copied);
        change->new_begin = (uint32_t)text.length;
        buffer_puts(&text, change->text);
        if (!change->is_use)
            renaming->declaration = (uint32_t)text.length - 1;
        copied = change->span.end;
    }
    buffer_append(&text, old->text + copied, old->length - copied);
    return text;
}

static bool has_same_uses(const struct renaming *renaming, struct analysis *trial)
{
    struct subject subject;
    if (!find_subject(trial, renaming->declaration, &subject))
        return false;
    struct mentions mentions = find_mentions(trial, &subject, &trial->job);
    struct map expected = {.job = &trial->job};
    for (uint32_t i = 0; i < renaming->changes.count; i++)
        if (renaming->changes.items[i].is_use)
            *map_slot(&expected, renaming->changes.items[i].new_begin) = 1;
    uint32_t found = 0;
    for (uint32_t i = 0; i < mentions.list.count; i++) {
        const struct mention *mention = &mentions.list.items[i];
        if (!mention->is_declaration && !map_get(&expected, mention->span.begin))
            return false;
        found += !mention->is_declaration;
    }
    return found == expected.count;
}

static bool passes_trial(const struct renaming *renaming, struct analysis *trial)
{
    const struct unit *before = renaming->request->document->analysis.unit;
    if (!trial->unit || trial->unit->diagnostics.rejections > before->diagnostics.rejections)
        return false;
    if (setjmp(trial->job.escape) != 0)
        return false;
    return has_same_uses(renaming, trial);
}

static bool keeps_meaning(struct renaming *renaming)
{
    struct buffer text = apply_changes(renaming);
    struct analysis *trial = job_zalloc(&renaming->request->job, 1, sizeof *trial);
    analyze(trial, &text, LANGUAGE_PTX, &renaming->request->server->settings);
    bool is_kept = passes_trial(renaming, trial);
    analysis_forget(trial);
    return is_kept;
}

json_t *handle_rename(struct request *request)
{
    struct document *document = request->document;
    struct renaming renaming = {.request = request};
    if (!find_renamed(request, &renaming.subject))
        return NULL;
    const char *name = read_new_name(request);
    struct mentions mentions = find_mentions(&document->analysis, &renaming.subject, &request->job);
    if (!mentions.list.count)
        return NULL;
    for (uint32_t i = 0; i < mentions.list.count; i++) {
        if (!is_spelt_out(request, &mentions.list.items[i]))
            request_fail(request, ERROR_REQUEST_FAILED, "a range of targets includes this name");
        struct change change = change_for(&renaming, &mentions.list.items[i], name);
        *VECTOR_PUSH(&request->job, renaming.changes) = change;
    }
    qsort(renaming.changes.items, renaming.changes.count, sizeof(struct change), by_start);
    for (uint32_t i = 1; i < renaming.changes.count; i++)
        if (renaming.changes.items[i].span.begin < renaming.changes.items[i - 1].span.end)
            request_fail(request, ERROR_REQUEST_FAILED, "correct the syntax errors first");
    if (!keeps_meaning(&renaming))
        request_fail(request, ERROR_REQUEST_FAILED, "'%.60s' would clash with another name", name);

    json_t *edits = json_array();
    for (uint32_t i = 0; i < renaming.changes.count; i++) {
        const struct change *change = &renaming.changes.items[i];
        json_array_append_new(edits,
                              edit_json(&document->text, change->span, json_string(change->text)));
    }
    return json_pack("{s{so}}", "changes", json_string_value(document->uri), edits);
}
