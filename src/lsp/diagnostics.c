/* The checker's diagnostics, and their fixes as code actions. */
#include "lsp/server.h"

#include <stdlib.h>

enum lsp_severity { LSP_ERROR = 1, LSP_WARNING, LSP_INFORMATION };

static json_t *bare_diagnostic(struct document *document, struct span span,
                               enum lsp_severity severity, const char *message)
{
    return json_pack("{so si ss so}", "range", range_json(&document->text, span), "severity",
                     severity, "source", "ptxkit", "message",
                     message_json(document->text.bytes.job, message));
}

static json_t *diagnostic_json(struct document *document, const struct diagnostic *diagnostic)
{
    struct job *job = document->text.bytes.job;
    struct buffer message = {.job = job};
    buffer_puts(&message, diagnostic->message);
    if (diagnostic->help)
        buffer_printf(&message, "\nhelp: %s", diagnostic->help);
    json_t *json = bare_diagnostic(document, diagnostic->span,
                                   diagnostic->severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING,
                                   buffer_string(&message));
    job_free(job, message.text);
    json_object_set_new(json, "code", json_string(rule_info(diagnostic->rule)->name));
    if (!diagnostic->notes)
        return json;
    json_t *notes = json_array();
    for (const struct note *note = diagnostic->notes; note; note = note->next)
        json_array_append_new(notes,
                              json_pack("{so so}", "location", location_json(document, note->span),
                                        "message", message_json(job, note->message)));
    json_object_set_new(json, "relatedInformation", notes);
    return json;
}

static json_t *all_diagnostics(struct document *document, const struct diagnostics *all)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < all->shown.count; i++)
        json_array_append_new(list, diagnostic_json(document, all->shown.items[i]));
    uint32_t hidden = all->errors + all->warnings - all->shown.count;
    if (hidden && all->shown.count) {
        char message[64];
        snprintf(message, sizeof message, "errors and warnings not shown: %u", hidden);
        struct span last = all->shown.items[all->shown.count - 1]->span;
        json_array_append_new(list, bare_diagnostic(document, last, LSP_INFORMATION, message));
    }
    return list;
}

/* A limit has no rule and no span, but most name their line. */
static json_t *limit_diagnostic(struct document *document, const char *reason)
{
    unsigned long line = strncmp(reason, "line ", 5) ? 1 : strtoul(reason + 5, NULL, 10);
    uint32_t offset = text_offset(&document->text, (struct place){(uint32_t)line - 1, 0});
    struct span span = text_line_at(&document->text, offset);
    return json_pack("[o]", bare_diagnostic(document, span, LSP_ERROR, reason));
}

void publish_diagnostics(struct server *server, struct document *document)
{
    struct analysis *analysis = &document->analysis;
    analyze(analysis, &document->text.bytes, document->language, &server->settings);
    if (document->is_published)
        return;
    document->is_published = true;
    json_t *list = analysis->unit ? all_diagnostics(document, &analysis->unit->diagnostics)
                                  : limit_diagnostic(document, analysis->job.reason);
    notify(server, "textDocument/publishDiagnostics",
           json_pack("{sO sI so}", "uri", document->uri, "version", document->version,
                     "diagnostics", list));
}

static void put_quoted(struct buffer *out, const char *text, size_t length)
{
    enum { LONGEST = 60 };
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    for (; length && strchr(" \t\r\n", *text); length--)
        text++;
    size_t shown = strcspn(text, "\r\n");
    shown = shown < length ? shown : length;
    shown = shown < LONGEST ? shown : LONGEST;
    if (length)
        buffer_printf(out, "'%.*s%s'", (int)shown, text, shown < length ? "..." : "");
    else
        buffer_puts(out, "white space");
}

static json_t *title_of(struct request *request, const struct fix *fix)
{
    struct buffer title = {.job = &request->job};
    uint32_t removed = fix->span.end - fix->span.begin;
    buffer_puts(&title, !removed ? "Insert " : *fix->replacement ? "Replace " : "Remove ");
    if (removed)
        put_quoted(&title, request->document->text.bytes.text + fix->span.begin, removed);
    if (removed && *fix->replacement)
        buffer_puts(&title, " with ");
    if (*fix->replacement)
        put_quoted(&title, fix->replacement, strlen(fix->replacement));
    return message_json(&request->job, buffer_string(&title));
}

static json_t *quick_fix(struct request *request, const struct diagnostic *diagnostic)
{
    struct document *document = request->document;
    const struct fix *fix = &diagnostic->fix;
    json_t *edit =
        edit_json(&document->text, fix->span, message_json(&request->job, fix->replacement));
    json_t *is_preferred = request->server->takes_preferred_actions
                               ? json_boolean(fix->certainty == FIX_CERTAIN)
                               : NULL;
    return json_pack("{so ss s[o] so* s{s{s[o]}}}",                        //
                     "title", title_of(request, fix),                      //
                     "kind", "quickfix",                                   //
                     "diagnostics", diagnostic_json(document, diagnostic), //
                     "isPreferred", is_preferred,                          //
                     "edit", "changes", json_string_value(document->uri), edit);
}

static bool wants_quick_fixes(json_t *params)
{
    json_t *kinds = json_object_get(json_object_get(params, "context"), "only");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const char *kind = json_string_value(json_array_get(kinds, i));
        if (kind && (!*kind || !strcmp(kind, "quickfix")))
            return true;
    }
    return !json_array_size(kinds);
}

/* Whole lines count, so that the cursor need not stand on the very token. */
json_t *handle_code_action(struct request *request)
{
    struct text *text = &request->document->text;
    struct span span;
    if (!read_range(text, json_object_get(request->params, "range"), &span))
        request_fail(request, ERROR_INVALID_PARAMS, "range needs a start, then an end");
    span = (struct span){text_line_at(text, span.begin).begin, text_line_at(text, span.end).end};

    json_t *actions = json_array();
    const struct unit *unit = request->document->analysis.unit;
    if (!unit || !request->server->takes_actions || !wants_quick_fixes(request->params))
        return actions;
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++) {
        const struct diagnostic *diagnostic = unit->diagnostics.shown.items[i];
        if (diagnostic->fix.replacement && diagnostic->span.begin <= span.end &&
            diagnostic->span.end >= span.begin)
            json_array_append_new(actions, quick_fix(request, diagnostic));
    }
    return actions;
}
