/* Keeps the server's copy of each open file the same as the editor's. */
#include "base/limits.h"
#include "lsp/server.h"

static json_t *document_field(json_t *params, const char *name)
{
    return json_object_get(json_object_get(params, "textDocument"), name);
}

struct document *find_document(struct server *server, json_t *params)
{
    struct document *document = server->documents;
    while (document && !json_equal(document->uri, document_field(params, "uri")))
        document = document->next;
    return document;
}

void free_document(struct server *server, struct document *document)
{
    struct document **link = &server->documents;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    analysis_forget(&document->analysis);
    text_free(&document->text);
    json_decref(document->uri);
    job_free(server->job, document);
}

json_t *location_json(struct document *document, struct span span)
{
    return json_pack("{sO so}", "uri", document->uri, "range", range_json(&document->text, span));
}

/* The editor knows the language even where a file has no name, or one such as "tuple". */
static enum language language_of(const char *identifier, const char *uri)
{
    static const char *const cuda_names[] = {"c", "cpp", "cuda-cpp"};
    for (size_t i = 0; identifier && i < COUNT_OF(cuda_names); i++)
        if (!strcmp(identifier, cuda_names[i]))
            return LANGUAGE_CUDA;
    return language_for(identifier ? language_named(identifier) : LANGUAGE_UNKNOWN, uri);
}

static void replace(struct document *document, struct span span, json_t *text)
{
    text_replace(&document->text, span, json_string_value(text), json_string_length(text));
    analysis_forget(&document->analysis);
    document->is_published = false;
}

json_t *handle_open(struct request *request)
{
    struct server *server = request->server;
    json_t *uri = document_field(request->params, "uri");
    json_t *text = document_field(request->params, "text");
    if (!json_is_string(uri) || !json_is_string(text))
        request_fail(request, ERROR_INVALID_PARAMS, "textDocument needs a uri and a text");
    const char *language = json_string_value(document_field(request->params, "languageId"));

    struct document *document = find_document(server, request->params);
    if (document)
        free_document(server, document);
    document = job_alloc(server->job, sizeof *document);
    *document = (struct document){
        .uri = json_incref(uri),
        .version = json_integer_value(document_field(request->params, "version")),
        .language = language_of(language, json_string_value(uri)),
        .text = {.bytes = {.job = server->job}},
        .next = server->documents,
    };
    server->documents = document;
    replace(document, (struct span){0, 0}, text);
    return NULL;
}

static void apply_change(struct request *request, json_t *change)
{
    struct document *document = request->document;
    size_t length = document->text.bytes.length;
    json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
    struct span span = {0, (uint32_t)length};
    if (!json_is_string(text))
        request_fail(request, ERROR_INVALID_PARAMS, "a change needs a text");
    if (range && !json_is_null(range) && !read_range(&document->text, range, &span))
        request_fail(request, ERROR_INVALID_PARAMS, "a change's range needs a start, then an end");
    if (length - (span.end - span.begin) + json_string_length(text) > MAX_FILE_SIZE)
        request_fail(request, ERROR_REQUEST_FAILED, "the file is over the limit of %d MiB",
                     MAX_FILE_SIZE >> 20);
    replace(document, span, text);
}

json_t *handle_change(struct request *request)
{
    json_t *changes = json_object_get(request->params, "contentChanges");
    if (!json_is_array(changes))
        request_fail(request, ERROR_INVALID_PARAMS, "contentChanges must be a list");
    request->document->version = json_integer_value(document_field(request->params, "version"));
    for (size_t i = 0; i < json_array_size(changes); i++)
        apply_change(request, json_array_get(changes, i));
    return NULL;
}

json_t *handle_close(struct request *request)
{
    notify(request->server, "textDocument/publishDiagnostics",
           json_pack("{sO s[]}", "uri", request->document->uri, "diagnostics"));
    free_document(request->server, request->document);
    return NULL;
}
