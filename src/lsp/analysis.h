/* One version of a document, checked once and kept for all the questions about it. */
#ifndef PTXKIT_LSP_ANALYSIS_H
#define PTXKIT_LSP_ANALYSIS_H

#include "api/settings.h"
#include "check/names/scope.h"
#include "flow/unset.h"
#include "parse/tokens.h"

/* Zero is "not done yet". It must not move. Questions take memory from its job too, so whoever
 * asks one sets job.escape. */
struct analysis {
    struct job job;
    bool is_done;
    struct unit *unit; /* null if a limit was passed: job.reason says which */
    /* Empty then, and for other languages. A function whose header is broken has no name and no
     * bindings. */
    struct module module;

    struct token_stream tokens;
    struct scopes scopes; /* holds the module's names */
    struct arena locals;  /* the scope entries of the function being walked */

    /* Of the function that was last asked about. */
    struct flow *flow;
    bool has_graph;
    struct unset_search unset;
};

void analyze(struct analysis *analysis, const struct buffer *text, enum language language,
             const struct settings *settings);
void analysis_forget(struct analysis *analysis);

/* The first token from the offset on, which must not be inside one. */
struct token token_from(struct analysis *analysis, uint32_t offset);

/* Null if the function has errors or is too tangled. */
const struct flow *flow_of(struct analysis *analysis, const struct function *function);

/* A cursor just after the last character still touches it. */
static inline bool span_touches(struct span span, uint32_t offset)
{
    return span.begin <= offset && offset <= span.end;
}

#endif
