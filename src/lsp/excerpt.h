/* Finds the PTX at a place of a document, and what it is written for. */
#ifndef PTXKIT_LSP_EXCERPT_H
#define PTXKIT_LSP_EXCERPT_H

#include "check/check.h"

/* The PTX around the cursor: a part of a PTX file, or what a string in another language says. */
struct excerpt {
    struct source source;
    uint32_t offset;                  /* of the cursor */
    uint32_t start;                   /* of a part, in its file */
    const struct mapped_text *string; /* or null */
};

bool find_excerpt(struct job *job, const struct buffer *text, uint32_t offset,
                  enum language language, struct excerpt *excerpt);

/* Where the excerpt's span stands in the document. */
struct span document_span(const struct excerpt *excerpt, struct span span);

/* What the code must suit. */
struct audience {
    struct platform platform;
    uint64_t targets; /* any one of these; 0 if that is unknown */
};

/* From the module's header if the text starts with one, or else from the options. */
struct audience find_audience(struct job *job, const char *text, size_t length,
                              const struct check_options *options);

static inline bool gate_suits(struct gate gate, const struct audience *audience)
{
    return gate_allows_version(gate, &audience->platform) &&
           (!audience->targets || audience->targets & ~gate.excluded);
}

#endif
