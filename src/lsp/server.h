/* What the handlers of the protocol's methods share. */
#ifndef PTXKIT_LSP_SERVER_H
#define PTXKIT_LSP_SERVER_H

#include "lsp/analysis.h"
#include "lsp/cursor.h"
#include "lsp/text.h"
#include "lsp/transport.h"

struct document {
    json_t *uri;
    json_int_t version;
    enum language language;
    bool is_published;
    struct text text;
    struct analysis analysis;
    struct document *next;
};

enum phase { PHASE_STARTING, PHASE_RUNNING, PHASE_SHUT_DOWN };

struct server {
    struct job *job; /* lasts as long as the server, which ends if it is aborted */
    struct transport transport;
    enum phase phase;
    bool has_exited;
    struct settings settings;
    bool takes_markdown, takes_symbol_trees, takes_label_offsets;
    bool takes_actions, takes_preferred_actions, prepares_rename;
    struct document *documents;
};

/* A request or a notification. */
struct request {
    struct server *server;
    struct job job; /* ends with the request */
    json_t *params;
    enum error_code error;
    struct document *document; /* if the method's entry asks for them */
    uint32_t offset;
    struct cursor cursor;
};

/* Gives the result, where null stands for JSON's. To fail, it calls request_fail. */
typedef json_t *handler(struct request *request);

handler handle_initialize;
handler handle_open, handle_change, handle_close;
handler handle_code_action, handle_formatting, handle_hover, handle_completion;
handler handle_definition, handle_references, handle_document_symbol;
handler handle_prepare_rename, handle_rename, handle_signature_help;
handler handle_all_tokens, handle_some_tokens;

json_t *semantic_legend(void);

/* Checks the request's document if that is not done, and then calls the handler. */
json_t *with_analysis(struct request *request, handler *handle);

#define request_fail(request, code, ...)                                                           \
    ((request)->error = (code), job_abort(&(request)->job, JOB_LIMIT, __VA_ARGS__))

/* Takes over `params`. */
void notify(struct server *server, const char *method, json_t *params);
void warn_user(struct server *server, const char *message);

/* The open document that the parameters name, or null. */
struct document *find_document(struct server *server, json_t *params);
void free_document(struct server *server, struct document *document);

/* Checks the document and sends the diagnostics, unless that is done for this version. */
void publish_diagnostics(struct server *server, struct document *document);

json_t *location_json(struct document *document, struct span span);

#endif
