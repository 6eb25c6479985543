/* The life cycle, and the way from a message to its handler. */
#include "lsp/server.h"

#include "lsp/lsp.h"

enum { MAX_WAITING = 64 };

/* Messages are read ahead, so that a request that is already cancelled costs nothing. */
struct queue {
    struct incoming items[MAX_WAITING];
    unsigned count;
};

/* What must be ready before a handler runs. */
enum need {
    NEED_DOCUMENT = 1 << 0,
    NEED_POSITION = 1 << 1,
    NEED_ANALYSIS = 1 << 2,
    NEED_CURSOR = 1 << 3,
    AT_CURSOR = NEED_DOCUMENT | NEED_POSITION | NEED_CURSOR,
    AT_NAME = NEED_DOCUMENT | NEED_POSITION | NEED_ANALYSIS,
};

struct method {
    const char *name;
    handler *handle;
    bool is_request;
    unsigned needs;
};

static void publish_all(struct server *server)
{
    for (struct document *document = server->documents; document; document = document->next)
        publish_diagnostics(server, document);
}

static json_t *handle_shutdown(struct request *request)
{
    publish_all(request->server);
    request->server->phase = PHASE_SHUT_DOWN;
    return NULL;
}

static const struct method methods[] = {
    {"initialize", handle_initialize, true, 0},
    {"shutdown", handle_shutdown, true, 0},
    {"textDocument/didOpen", handle_open, false, 0},
    {"textDocument/didChange", handle_change, false, NEED_DOCUMENT},
    {"textDocument/didClose", handle_close, false, NEED_DOCUMENT},
    {"textDocument/codeAction", handle_code_action, true, NEED_DOCUMENT | NEED_ANALYSIS},
    {"textDocument/completion", handle_completion, true, AT_CURSOR},
    {"textDocument/definition", handle_definition, true, AT_NAME},
    {"textDocument/documentSymbol", handle_document_symbol, true, NEED_DOCUMENT | NEED_ANALYSIS},
    {"textDocument/formatting", handle_formatting, true, NEED_DOCUMENT},
    {"textDocument/hover", handle_hover, true, AT_CURSOR | AT_NAME},
    {"textDocument/prepareRename", handle_prepare_rename, true, AT_NAME},
    {"textDocument/references", handle_references, true, AT_NAME},
    {"textDocument/rename", handle_rename, true, AT_NAME},
    {"textDocument/semanticTokens/full", handle_all_tokens, true, NEED_DOCUMENT | NEED_ANALYSIS},
    {"textDocument/semanticTokens/range", handle_some_tokens, true, NEED_DOCUMENT | NEED_ANALYSIS},
    {"textDocument/signatureHelp", handle_signature_help, true, AT_CURSOR},
};

static const struct method *find_method(const char *name, bool is_request)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (methods[i].is_request == is_request && !strcmp(methods[i].name, name))
            return &methods[i];
    return NULL;
}

void notify(struct server *server, const char *method, json_t *params)
{
    transport_send(&server->transport,
                   json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", params));
}

void warn_user(struct server *server, const char *message)
{
    enum { MESSAGE_WARNING = 2 };
    json_t *text = message_json(server->job, message);
    notify(server, "window/showMessage",
           json_pack("{si so}", "type", MESSAGE_WARNING, "message", text));
}

static void respond(struct server *server, json_t *id, const char *key, json_t *value)
{
    transport_send(&server->transport,
                   json_pack("{ss sO? so?}", "jsonrpc", "2.0", "id", id, key, value));
}

static void refuse(struct server *server, json_t *id, enum error_code code, const char *reason)
{
    respond(server, id, "error",
            json_pack("{si so}", "code", code, "message", message_json(server->job, reason)));
}

json_t *with_analysis(struct request *request, handler *handle)
{
    struct analysis *analysis = &request->document->analysis;
    publish_diagnostics(request->server, request->document);
    if (setjmp(analysis->job.escape) == 0)
        return handle(request);
    analysis_forget(analysis);
    request_fail(request, ERROR_REQUEST_FAILED, "out of memory");
}

static json_t *prepare_and_handle(struct request *request, const struct method *method)
{
    if (!(method->needs & NEED_DOCUMENT))
        return method->handle(request);
    request->document = find_document(request->server, request->params);
    if (!request->document)
        request_fail(request, ERROR_INVALID_PARAMS, "textDocument names no open document");
    json_t *position = json_object_get(request->params, "position");
    if (method->needs & NEED_POSITION &&
        !read_position(&request->document->text, position, &request->offset))
        request_fail(request, ERROR_INVALID_PARAMS, "position needs a line and a character");
    if (method->needs & NEED_CURSOR) {
        struct check_options options = request->server->settings.checking;
        options.language = request->document->language;
        request->cursor =
            find_cursor(&request->job, &request->document->text.bytes, request->offset, &options);
    }
    return method->needs & NEED_ANALYSIS ? with_analysis(request, method->handle)
                                         : method->handle(request);
}

static json_t *attempt(struct request *request, const struct method *method)
{
    if (setjmp(request->job.escape) != 0)
        return NULL;
    return prepare_and_handle(request, method);
}

static void perform(struct server *server, const struct method *method, json_t *id, json_t *params)
{
    struct request request = {.server = server, .params = params, .error = ERROR_REQUEST_FAILED};
    json_t *result = attempt(&request, method);
    job_release(&request.job);
    if (id && request.job.failure) {
        refuse(server, id, request.error, request.job.reason);
    } else if (id) {
        respond(server, id, "result", result);
    } else if (request.job.failure) {
        char message[sizeof request.job.reason + 64];
        snprintf(message, sizeof message, "ptxkit ignored a %s: %s", method->name,
                 request.job.reason);
        warn_user(server, message);
    }
}

static bool is_cancelled(const struct queue *queue, json_t *id)
{
    for (unsigned i = 0; i < queue->count; i++) {
        const char *name;
        json_t *cancelled;
        if (!json_unpack(queue->items[i].message, "{ss s{so}}", "method", &name, "params", "id",
                         &cancelled) &&
            !strcmp(name, "$/cancelRequest") && json_equal(cancelled, id))
            return true;
    }
    return false;
}

static void take_request(struct server *server, const struct queue *queue, const char *name,
                         json_t *id, json_t *params)
{
    const struct method *method = find_method(name, true);
    bool is_initialize = method && method->handle == handle_initialize;
    if (server->phase == PHASE_STARTING && !is_initialize)
        refuse(server, id, ERROR_NOT_INITIALIZED, "the first request must be initialize");
    else if (server->phase == PHASE_SHUT_DOWN)
        refuse(server, id, ERROR_INVALID_REQUEST, "the server has been shut down");
    else if (server->phase == PHASE_RUNNING && is_initialize)
        refuse(server, id, ERROR_INVALID_REQUEST, "initialize may be sent only once");
    else if (!method)
        refuse(server, id, ERROR_METHOD_NOT_FOUND, "ptxkit has no such method");
    else if (method->needs && is_cancelled(queue, id))
        refuse(server, id, ERROR_CANCELLED, "the request was cancelled");
    else
        perform(server, method, id, params);
}

static void take_notification(struct server *server, const char *name, json_t *params)
{
    const struct method *method = find_method(name, false);
    if (!strcmp(name, "exit"))
        server->has_exited = true;
    else if (method && server->phase == PHASE_RUNNING)
        perform(server, method, NULL, params);
}

static void take_message(struct server *server, const struct queue *queue, json_t *message)
{
    json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
    const char *name = json_string_value(json_object_get(message, "method"));
    const char *version = json_string_value(json_object_get(message, "jsonrpc"));
    bool has_id = json_is_integer(id) || json_is_string(id);
    if (!name && (json_object_get(message, "result") || json_object_get(message, "error")))
        return; /* a response, which nothing answers */
    if (!name || !version || strcmp(version, "2.0") != 0 || (id && !has_id))
        refuse(server, has_id ? id : NULL, ERROR_INVALID_REQUEST,
               "the message is not a JSON-RPC 2.0 request or notification");
    else if (id)
        take_request(server, queue, name, id, params);
    else
        take_notification(server, name, params);
}

static void take_first(struct server *server, struct queue *queue)
{
    struct incoming first = queue->items[0];
    memmove(queue->items, queue->items + 1, --queue->count * sizeof first);
    if (first.message)
        take_message(server, queue, first.message);
    else
        refuse(server, NULL, first.error, first.reason);
    json_decref(first.message);
}

/* A document is checked only when no message is waiting, so a burst of changes costs one check. */
static void serve(struct server *server, struct queue *queue)
{
    struct transport *transport = &server->transport;
    while (!server->has_exited) {
        while (queue->count < MAX_WAITING &&
               transport_receive(transport, false, &queue->items[queue->count]))
            queue->count++;
        struct document *stale = server->documents;
        while (stale && stale->is_published)
            stale = stale->next;
        if (queue->count)
            take_first(server, queue);
        else if (stale)
            publish_diagnostics(server, stale);
        else if (transport_receive(transport, true, &queue->items[0]))
            queue->count++;
        else
            return;
    }
}

static void serve_until_aborted(struct server *server, struct queue *queue)
{
    if (setjmp(server->job->escape) == 0)
        serve(server, queue);
}

bool serve_language(struct job *job, int input, int output)
{
    struct server server = {.job = job,
                            .transport = {.input = input, .output = output, .bytes = {.job = job}}};
    struct queue queue = {0};
    serve_until_aborted(&server, &queue);
    while (queue.count)
        json_decref(queue.items[--queue.count].message);
    while (server.documents)
        free_document(&server, server.documents);
    job_release(job);
    return server.phase == PHASE_SHUT_DOWN;
}
