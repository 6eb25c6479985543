/* Where in a statement the cursor stands. It goes by the tokens nearby, so the statement may be
 * half typed and no check need be waited for. */
#ifndef PTXKIT_LSP_CURSOR_H
#define PTXKIT_LSP_CURSOR_H

#include "lsp/excerpt.h"

enum cursor_place { AT_NOTHING, AT_GUARD, AT_MNEMONIC, AT_OPERAND };

/* The spans are the excerpt's. */
struct cursor {
    struct excerpt excerpt;
    struct audience audience;
    enum cursor_place place;
    struct span mnemonic; /* from AT_MNEMONIC on */
    struct span word;     /* the name that is touched, with any selector; it may be empty */
    unsigned operand;
    bool is_in_address;
};

/* `text` is the whole document. The place is AT_NOTHING where it holds no PTX. */
struct cursor find_cursor(struct job *job, const struct buffer *text, uint32_t offset,
                          const struct check_options *options);

/* The ways to give operands to the cursor's mnemonic; null if it is unfinished or wrong. */
const struct signature *signatures_at(const struct cursor *cursor, struct arena *arena);

#endif
