/* Copies a source's tokens and comments, in order, deciding only the white space between them.
 * Its user says where lines start; it spaces the tokens of a line and wraps long ones. */
#ifndef PTXKIT_EMIT_FORMAT_PRINTER_H
#define PTXKIT_EMIT_FORMAT_PRINTER_H

#include "ast/ast.h"
#include "base/unit.h"
#include "parse/tokens.h"

enum { LINE_WIDTH = 100, INDENT_WIDTH = 4 };

/* Whether an empty line comes before a new one. */
enum blank { BLANK_NEVER, BLANK_AS_WRITTEN, BLANK_ALWAYS };

struct printer {
    struct unit *unit;
    const char *text;
    struct buffer *out;
    struct token_stream stream;
    uint32_t position; /* everything before it is printed */
    bool has_ignores;  /* some line is under a "ptxkit: ignore" comment */

    /* The line asked for. Comments that come first take `comment_level`. */
    bool wants_line;
    enum blank blank;
    unsigned level, comment_level;
    bool closes; /* it is a closing bracket, so no empty line comes just before it */

    /* The line under way. */
    size_t line_start;
    unsigned wrap_level;
    size_t last_comma, last_outer_comma; /* the spaces after them, or 0 */
    unsigned brackets;
    struct token previous;
    bool after_comment, after_own_comment, must_end;
    bool after_spaced_operator, in_range;
    struct span mnemonic; /* empty outside an instruction */
};

void printer_open(struct printer *printer, struct unit *unit, struct buffer *out);

/* Prints the comments that are left. */
void printer_close(struct printer *printer);

/* The next token starts a line. */
void start_line(struct printer *printer, unsigned level, enum blank blank);

/* The same for a closing bracket: comments before it stay with what it closes. */
void start_closing_line(struct printer *printer, unsigned level);

/* The next token other than a comment, which is not printed yet. */
struct token peek_token(struct printer *printer);

/* Prints that token and the comments before it. */
void print_token(struct printer *printer);

/* If a comma was printed last, prints the plain numbers that follow it, each with its comma. */
void print_numbers(struct printer *printer);

/* Prints tokens up to the one that ends at `end`. */
void print_through(struct printer *printer, uint32_t end);

void print_instruction(struct printer *printer, const struct statement *statement);

#endif
