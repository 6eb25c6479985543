/* GCC's raw output, cut into the pieces that have to be reordered. It is not valid PTX yet, and
 * --no-verify must pass syntax that the grammar does not know, so the parser is not used. */
#ifndef PTXKIT_CLI_ORDER_PIECES_H
#define PTXKIT_CLI_ORDER_PIECES_H

#include "base/map.h"
#include "base/unit.h"

/* In the order of the output. */
enum piece_kind { PIECE_DECLARATION, PIECE_VARIABLE, PIECE_BODY };

/* The comments before a statement go with it, because the linker reads them. */
struct piece {
    enum piece_kind kind;
    struct span comments, text;
    bool is_header;
    uint32_t first_use, use_count; /* a variable's */
};

/* A name in an initializer. */
struct name_use {
    uint32_t atom;
    struct span span;
};

struct pieces {
    VECTOR(struct piece) all;
    VECTOR(struct name_use) uses;
    struct map definitions; /* from the atom of a variable to the index of its piece, plus 1 */
};

struct pieces cut_into_pieces(struct unit *unit);

#endif
