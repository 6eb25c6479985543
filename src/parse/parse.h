/* PTX text to AST. */
#ifndef PTXKIT_PARSE_PARSE_H
#define PTXKIT_PARSE_PARSE_H

#include "ast/ast.h"
#include "base/unit.h"

struct parse_options {
    bool keep_bodies;         /* otherwise a body lasts only until the listener returns */
    struct arena *body_arena; /* for kept bodies, if not the unit's */
    /* The body after a broken header comes too: as the function of an ITEM_BROKEN that spans
     * nothing. It has no name, and nobody checks it. */
    bool keep_headless;
    bool is_fragment;  /* the text comes from an asm statement */
    bool grammar_only; /* without the scanner's short cut for plain statements, to test that */
};

/* Reports every syntax error, and hands the listener what it could read. The listener, which may
 * be null, finds the source text intact. */
void parse_module(struct unit *unit, const struct parse_options *options,
                  struct item_listener *listener);

#endif
