/* Definition, references and the outline. */
#include "lsp/mentions.h"
#include "lsp/server.h"

json_t *handle_definition(struct request *request)
{
    struct analysis *analysis = &request->document->analysis;
    struct subject subject;
    if (!find_subject(analysis, request->offset, &subject) ||
        subject.symbol.origin == ORIGIN_BUILTIN)
        return NULL;
    return location_json(request->document,
                         narrow_to_name(analysis, subject.symbol.span, subject.symbol.name));
}

json_t *handle_references(struct request *request)
{
    struct analysis *analysis = &request->document->analysis;
    struct subject subject;
    if (!find_subject(analysis, request->offset, &subject))
        return NULL;
    bool with_declarations = json_is_true(
        json_object_get(json_object_get(request->params, "context"), "includeDeclaration"));
    struct mentions mentions = find_mentions(analysis, &subject, &request->job);
    json_t *locations = json_array();
    for (uint32_t i = 0; i < mentions.list.count; i++)
        if (with_declarations || !mentions.list.items[i].is_declaration)
            json_array_append_new(locations,
                                  location_json(request->document, mentions.list.items[i].span));
    return locations;
}

/* The protocol has no kind for a label. */
enum outline_kind { OUTLINE_FUNCTION = 12, OUTLINE_VARIABLE = 13, OUTLINE_LABEL = 14 };

/* One level of the outline. For a client that takes no tree, all levels share one list. */
struct outline {
    struct request *request;
    json_t *list;
    json_t *container; /* the function's name, or null */
};

static json_t *add_symbol(const struct outline *outline, enum outline_kind kind, struct span name,
                          struct span whole)
{
    struct document *document = outline->request->document;
    json_t *entry = json_pack("{ss% si}", "name", document->text.bytes.text + name.begin,
                              (size_t)(name.end - name.begin), "kind", kind);
    if (outline->request->server->takes_symbol_trees) {
        json_object_set_new(entry, "range", range_json(&document->text, whole));
        json_object_set_new(entry, "selectionRange", range_json(&document->text, name));
    } else {
        json_object_set_new(entry, "location", location_json(document, whole));
        if (outline->container)
            json_object_set(entry, "containerName", outline->container);
    }
    json_array_append_new(outline->list, entry);
    return entry;
}

/* Parameters are a list of declarations. */
static void add_variables(const struct outline *outline, const struct declaration *first)
{
    for (const struct declaration *declaration = first; declaration;
         declaration = declaration->next)
        for (const struct variable *at = declaration->variables; at; at = at->next)
            if (at->name.stem)
                add_symbol(outline, OUTLINE_VARIABLE, at->span,
                           declaration->variables->next ? at->span : declaration->span);
}

static void add_function(const struct outline *outline, const struct function *function)
{
    struct request *request = outline->request;
    json_t *entry = add_symbol(outline, OUTLINE_FUNCTION, function->name_span, function->span);
    if (!function->has_body)
        return;
    struct outline inner = {request, outline->list, json_object_get(entry, "name")};
    if (request->server->takes_symbol_trees) {
        inner.list = json_array();
        json_object_set_new(entry, "children", inner.list);
    }
    add_variables(&inner, function->prototype.results);
    add_variables(&inner, function->prototype.parameters);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *at = &function->statements[i];
        /* Compilers make thousands of labels such as $L__BB0_1, which nobody looks up by name. */
        if (at->kind == STATEMENT_LABEL &&
            request->document->text.bytes.text[at->span.begin] != '$')
            add_symbol(&inner, OUTLINE_LABEL,
                       narrow_to_name(&request->document->analysis, at->span, at->label.name),
                       at->span);
    }
}

json_t *handle_document_symbol(struct request *request)
{
    const struct module *module = &request->document->analysis.module;
    struct outline outline = {request, json_array(), NULL};
    for (uint32_t i = 0; i < module->items.count; i++) {
        const struct item *item = &module->items.items[i];
        if (item->kind == ITEM_DECLARATION)
            add_variables(&outline, item->declaration);
        else if (item->kind == ITEM_FUNCTION && item->function->name.stem &&
                 !item->function->is_local)
            add_function(&outline, item->function);
    }
    return outline.list;
}
