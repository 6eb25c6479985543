/* What the client can do and wants, and what the server offers. */
#include "config.h"
#include "lsp/server.h"

static void warn_about_option(struct request *request, const char *name, const char *problem)
{
    struct buffer message = {.job = &request->job};
    buffer_printf(&message, "ptxkit ignored the option '%.60s': %s", name, problem);
    warn_user(request->server, buffer_string(&message));
}

static void set_option(struct request *request, const char *name, json_t *value,
                       bool set(struct settings *, const char *))
{
    struct settings *settings = &request->server->settings;
    if (!json_is_string(value))
        warn_about_option(request, name, "expected a string");
    else if (!set(settings, json_string_value(value)))
        warn_about_option(request, name, settings->complaint);
}

static void read_option(struct request *request, const char *name, json_t *value)
{
    if (!strcmp(name, "arch"))
        set_option(request, name, value, settings_set_arch);
    else if (!strcmp(name, "dialect"))
        set_option(request, name, value, settings_set_dialect);
    else if (strcmp(name, "warnings") != 0)
        warn_about_option(request, name, "the options are arch, dialect and warnings");
    else if (!json_is_array(value))
        warn_about_option(request, name, "expected a list such as [\"all\"]");
    else
        for (size_t i = 0; i < json_array_size(value); i++)
            set_option(request, name, json_array_get(value, i), settings_set_warning);
}

static void read_capabilities(struct server *server, json_t *capabilities)
{
    json_t *features = json_object_get(capabilities, "textDocument");
    json_t *formats = json_object_get(json_object_get(features, "hover"), "contentFormat");
    const char *preferred = json_string_value(json_array_get(formats, 0));
    server->takes_markdown = preferred && !strcmp(preferred, "markdown");
    server->takes_symbol_trees = json_is_true(json_object_get(
        json_object_get(features, "documentSymbol"), "hierarchicalDocumentSymbolSupport"));
    server->prepares_rename =
        json_is_true(json_object_get(json_object_get(features, "rename"), "prepareSupport"));

    json_t *actions = json_object_get(features, "codeAction");
    server->takes_actions = json_is_object(json_object_get(actions, "codeActionLiteralSupport"));
    server->takes_preferred_actions = json_is_true(json_object_get(actions, "isPreferredSupport"));

    json_t *signatures =
        json_object_get(json_object_get(features, "signatureHelp"), "signatureInformation");
    server->takes_label_offsets = json_is_true(
        json_object_get(json_object_get(signatures, "parameterInformation"), "labelOffsetSupport"));
}

static json_t *offered_capabilities(const struct server *server)
{
    enum { SYNC_INCREMENTAL = 2 };
    json_t *rename =
        server->prepares_rename ? json_pack("{sb}", "prepareProvider", true) : json_true();
    json_t *tokens =
        json_pack("{so sb sb}", "legend", semantic_legend(), "full", true, "range", true);
    return json_pack("{ss s{sb si} s{s[ss]} s{s[ss]} so so sb sb sb sb sb sb}",         //
                     "positionEncoding", "utf-16",                                      //
                     "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL, //
                     "completionProvider", "triggerCharacters", ".", "%",               //
                     "signatureHelpProvider", "triggerCharacters", " ", ",",            //
                     "renameProvider", rename,                                          //
                     "semanticTokensProvider", tokens,                                  //
                     "codeActionProvider", server->takes_actions,                       //
                     "definitionProvider", true,                                        //
                     "documentFormattingProvider", true,                                //
                     "documentSymbolProvider", true,                                    //
                     "hoverProvider", true,                                             //
                     "referencesProvider", true);
}

json_t *handle_initialize(struct request *request)
{
    read_capabilities(request->server, json_object_get(request->params, "capabilities"));
    json_t *options = json_object_get(request->params, "initializationOptions");
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
        if (!json_is_null(json_object_iter_value(at)))
            read_option(request, json_object_iter_key(at), json_object_iter_value(at));
    request->server->phase = PHASE_RUNNING;
    return json_pack("{so s{ss ss}}", "capabilities", offered_capabilities(request->server),
                     "serverInfo", "name", PACKAGE_NAME, "version", PACKAGE_VERSION);
}
