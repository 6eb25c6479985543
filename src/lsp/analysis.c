#include "lsp/analysis.h"

#include "api/check_unit.h"
#include "lsp/mentions.h"

struct collector {
    struct item_listener listener;
    struct analysis *analysis;
};

static void collect(struct item_listener *listener, struct item *item)
{
    struct analysis *analysis = ((struct collector *)listener)->analysis;
    struct item *kept = VECTOR_PUSH(&analysis->job, analysis->module.items);
    *kept = *item;
    if (item->kind == ITEM_BROKEN && item->function) {
        item->function->has_errors = true;
        *kept = (struct item){ITEM_FUNCTION, item->function->span, .function = item->function};
    }
}

static void check_and_keep(struct analysis *analysis, const struct buffer *text,
                           enum language language, const struct settings *settings)
{
    struct job *job = &analysis->job;
    bool is_ptx = language == LANGUAGE_PTX;
    struct unit *unit = analysis->unit = unit_new(job, "document", &settings->rules);
    source_copy(&unit->source, text->text, text->length);
    struct check_options options = settings->checking;
    options.language = language;
    options.keep_bodies = options.keep_headless = is_ptx;
    struct collector collector = {{collect}, analysis};
    check_unit(unit, &options, is_ptx ? &collector.listener : NULL);

    token_stream_open(&analysis->tokens, &unit->source);
    scopes_init(&analysis->scopes, job, &unit->names);
    analysis->locals.job = job;
    analysis->flow = flow_new(job);
    declare_module_names(analysis);
}

void analyze(struct analysis *analysis, const struct buffer *text, enum language language,
             const struct settings *settings)
{
    if (analysis->is_done)
        return;
    analysis->is_done = true;
    if (setjmp(analysis->job.escape) == 0) {
        check_and_keep(analysis, text, language, settings);
        return;
    }
    job_release(&analysis->job);
    analysis->unit = NULL;
    analysis->module = (struct module){0};
}

void analysis_forget(struct analysis *analysis)
{
    job_release(&analysis->job);
    *analysis = (struct analysis){0};
}

struct token token_from(struct analysis *analysis, uint32_t offset)
{
    token_stream_seek(&analysis->tokens, offset);
    return token_stream_next(&analysis->tokens);
}

const struct flow *flow_of(struct analysis *analysis, const struct function *function)
{
    if (function->has_errors)
        return NULL;
    if (analysis->flow->function != function) {
        analysis->has_graph = flow_build(analysis->flow, function);
        if (analysis->has_graph)
            analysis->unset = unset_search_for(analysis->flow, &analysis->unit->names);
    }
    return analysis->has_graph ? analysis->flow : NULL;
}
