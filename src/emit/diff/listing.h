/* A function, or the rest of a module, as the lines that diff compares. */
#ifndef PTXKIT_EMIT_DIFF_LISTING_H
#define PTXKIT_EMIT_DIFF_LISTING_H

#include "emit/diff/diff.h"
#include "emit/print.h"

enum line_kind { LINE_STATEMENT, LINE_VARIABLE, LINE_NAME, LINE_PROTOTYPE };

struct line {
    enum line_kind kind;
    uint32_t offset; /* in the source */
    union {
        const struct statement *statement;
        const struct declaration *declaration;
        const struct function *function;
    };
    const struct variable *variable;

    uint32_t shape;                        /* the atom of its text with every local name left out */
    uint32_t first_mention, mention_count; /* the bindings that stood there */
    uint32_t key;                          /* lines match when their keys do */
};

struct lines {
    VECTOR(struct line) all;
};

struct listing {
    const struct version *version;
    const struct diff_options *options;
    struct names *shapes;       /* shared by both sides */
    struct ast_printer printer; /* abstract; it holds the mentions */
    struct map pinned;
    struct buffer text;
    struct flow *flow;

    const struct function *function; /* null outside functions */
    struct lines ordered, unordered; /* declarations may come in any order */
};

/* It must not move afterwards. */
void listing_init(struct listing *listing, const struct version *version,
                  const struct diff_options *options, struct names *shapes);

/* A null function has no lines. */
void list_function(struct listing *listing, const struct function *function);

/* `defined` has the name key of each function with a body: its prototypes add nothing. */
void list_module(struct listing *listing, const struct map *defined);

/* Moves the instructions whose place means nothing from the ordered lines to the unordered. */
void loosen_placeless_lines(struct listing *listing);

/* The line with its own names. */
void show_line(const struct listing *listing, const struct line *line, struct buffer *out);

#endif
