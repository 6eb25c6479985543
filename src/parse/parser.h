/* The state of one parse, shared by the scanner, the grammar, the builder and recovery. */
#ifndef PTXKIT_PARSE_PARSER_H
#define PTXKIT_PARSE_PARSER_H

#include "grammar/ptx_parser.h"
#include "parse/parse.h"

enum { TOKEN_LIMIT = 384 };

/* Texts that plain statements held lately, padded with zeros. The atom is 0 if one is not plain. */
struct cached_word {
    uint64_t word;
    uint32_t atom;
};

struct cached_stem {
    char text[16];
    uint32_t atom;
};

struct cached_mnemonic {
    char head[16], tail[16];
    uint32_t atom;
};

/* Tokens that recovery supplies before the one at `offset`. */
struct insertion {
    int token;
    uint32_t offset, count;
};

struct parser {
    struct unit *unit;
    const char *text;
    struct parse_options options;
    struct item_listener *listener;

    /* Reading. "Statement" here includes an item up to its body. */
    struct scanner scanner;
    int token;
    struct span current, previous;
    uint32_t statement_begin;
    bool at_statement_start;
    bool tries_plain; /* statements, before the next token */
    uint32_t scopes;  /* open, counting the body */
    uint32_t nesting; /* of parentheses and initializer braces */

    /* Where nodes go: the unit's arena, or the one that is reused for each body. */
    struct arena *arena, body_arena;

    /* The nodes under way. */
    struct function *function; /* the one whose body is open */
    struct span open_brace;
    struct function *header;
    struct directive *callprototype;
    struct prototype *prototype;
    struct declaration **next_parameter;
    struct directive **next_tuning;
    struct declaration *declaration;
    struct variable *variable;
    struct attribute **next_attribute;
    struct instruction instruction;
    struct buffer spelling;
    struct datum datum;

    /* Lists that grow here, and are copied out when their node is complete. */
    VECTOR(struct statement) statements;
    VECTOR(struct operand) operands;
    VECTOR(uint64_t) numbers;
    VECTOR(struct word) words;
    struct data_writer data;
    uint64_t expanded_bytes;

    /* Errors. */
    bool faulty;   /* this statement has had its one error */
    bool repaired; /* it is being read again with a token inserted */
    bool truncated, saw_wide_space, counted_braces;
    int64_t unclosed_braces; /* in the whole file, less those reported */
    struct insertion insertion;
    bool expected[TOKEN_LIMIT];

    struct map plain_mnemonics; /* by atom, whether the grammar reads it as one mnemonic too */
    struct cached_word *register_cache;
    struct cached_stem *stem_cache;
    struct cached_mnemonic *mnemonic_cache;
    uint32_t cache_mask; /* one less than the size of each */
};

int next_token(struct parser *p, struct lexeme *lexeme);

/* Between two statements or items. `put_back` returns the token that was read ahead. */
void start_statement(struct parser *p, bool put_back);

void nest(struct parser *p);
_Noreturn void refuse_nesting(struct parser *p);

/* Like report(), but only a statement's first fault gets one. */
struct diagnostic *fault(struct parser *p, enum rule rule, struct span span, const char *format,
                         ...) PRINTF_LIKE(4, 5);

/* The text of a span for a message, cut short if it is long. */
const char *quoted(struct parser *p, struct span span);

static inline struct span span_of(struct lexeme first, struct lexeme last)
{
    return (struct span){first.span.begin, last.span.end};
}

#endif
