/* The places where a module names something, and what each of them names. */
#ifndef PTXKIT_LSP_MENTIONS_H
#define PTXKIT_LSP_MENTIONS_H

#include "lsp/analysis.h"

struct mention {
    struct span span;
    struct name name; /* as it is spelt here */
    uint32_t member;  /* as in a binding; a range's declaration has NO_INDEX */
    bool is_declaration;
    const struct item *item;
    const struct statement *statement; /* null outside a body */
    const struct operand *operand;     /* or null */
};

/* What the cursor is on. A name of the module has the symbol of its definition. */
struct subject {
    struct mention mention;
    struct symbol symbol;
};

struct mentions {
    VECTOR(struct mention) list;
};

/* Once, before the functions below. */
void declare_module_names(struct analysis *analysis);

bool find_subject(struct analysis *analysis, uint32_t offset, struct subject *subject);

/* All mentions of the same thing. The declaration of %r<8> goes with each of its members. */
struct mentions find_mentions(struct analysis *analysis, const struct subject *subject,
                              struct job *job);

/* Put either first in a struct that holds your state. */
struct mention_visitor {
    void (*visit)(struct mention_visitor *visitor, const struct mention *mention,
                  const struct symbol *symbol);
};
struct symbol_visitor {
    void (*visit)(struct symbol_visitor *visitor, const struct symbol *symbol);
};

/* Those in each item that the span touches. */
void visit_mentions(struct analysis *analysis, struct span span, struct mention_visitor *visitor);

/* What can be named at the offset, innermost first. A name that is hidden comes too, later. */
void visit_visible(struct analysis *analysis, uint32_t offset, struct symbol_visitor *visitor);

/* The name alone, without the brackets, signs or colon that the span may include. */
struct span narrow_to_name(struct analysis *analysis, struct span span, struct name name);

#endif
