/* What the two kinds of completion, of mnemonics and of operands, share. */
#ifndef PTXKIT_LSP_COMPLETION_H
#define PTXKIT_LSP_COMPLETION_H

#include "lsp/server.h"

/* The protocol's CompletionItemKind, which has none for a label. */
enum completion_kind {
    COMPLETE_FUNCTION = 3,
    COMPLETE_VARIABLE = 6,
    COMPLETE_KEYWORD = 14,
    COMPLETE_LABEL = 18,
    COMPLETE_SPECIAL = 21,
};

struct completion {
    struct request *request;
    uint32_t begin; /* in the excerpt, of the text that an item replaces */
    VECTOR(struct candidate) candidates;
    struct arena arena;
    bool is_incomplete; /* more would be offered after more is typed */
};

/* `detail` may be null. */
void offer(struct completion *completion, enum completion_kind kind, const char *word,
           const char *detail);

void complete_mnemonic(struct completion *completion);
void complete_operand(struct completion *completion);

#endif
