/* As much of a host language's tokens as it takes to find the PTX in it. */
#ifndef PTXKIT_INLINE_LEXEME_H
#define PTXKIT_INLINE_LEXEME_H

#include "inline/mapped_text.h"

enum __attribute__((packed)) lexeme_kind {
    LEXEME_EDGE, /* before the first, after the last, and at the end of a directive or a line */
    LEXEME_DIRECTIVE,
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_STRING,  /* with its quotes and any prefix */
    LEXEME_SPELT,   /* what '#' makes of a macro's argument: a string without quotes or escapes */
    LEXEME_MARK,    /* one byte of punctuation, so "::" is two */
    LEXEME_OTHER,   /* a character, or a string that is not closed */
    LEXEME_UNKNOWN, /* whatever a macro's parameter stands for */
};

struct lexeme {
    const char *text; /* is the source's text at `span`, unless a macro has put it there */
    uint32_t length;
    struct span span;
    enum lexeme_kind kind;
    char mark; /* 0 for the other kinds */
    enum place_kind origin;
    bool follows_space : 1;
    bool may_be_macro : 1; /* it was due to be expanded, by a definition that we lack */
};

/* From begin up to, but not including, end. */
struct lexeme_range {
    const struct lexeme *begin, *end;
};

/* Edges at both ends, so that a reader may look that far either way without asking where it is. */
enum { LEXEME_MARGIN = 4 };

struct lexemes {
    struct unit *unit;
    VECTOR(struct lexeme) all; /* without comments */
    uint32_t *closers;         /* see pair_brackets */
};

void add_lexeme(struct lexemes *lexemes, enum lexeme_kind kind, struct span span);
void add_margin(struct lexemes *lexemes, uint32_t offset);

/* Adds the word, number or mark at an offset, and gives the offset after it. */
uint32_t add_plain_lexeme(struct lexemes *lexemes, uint32_t at);

static inline struct lexeme_range all_lexemes(const struct lexemes *lexemes)
{
    return (struct lexeme_range){lexemes->all.items + LEXEME_MARGIN,
                                 lexemes->all.items + lexemes->all.count - LEXEME_MARGIN};
}

static inline struct span range_span(struct lexeme_range range)
{
    struct span first = range.begin->span, last = range.end[-1].span;
    return last.end > first.begin ? (struct span){first.begin, last.end} : first;
}

static inline uint32_t lexeme_atom(struct unit *unit, const struct lexeme *lexeme)
{
    return intern(&unit->names, lexeme->text, lexeme->length);
}

static inline bool is_string(const struct lexeme *lexeme)
{
    return lexeme->kind == LEXEME_STRING || lexeme->kind == LEXEME_SPELT;
}

static inline bool is_spelt_alike(const struct lexeme *a, const struct lexeme *b)
{
    return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

static inline bool lexeme_holds(const struct lexeme *lexeme, const char *part)
{
    return memmem(lexeme->text, lexeme->length, part, strlen(part));
}

/* Whether the text is one of the words of a list such as "if for while". */
bool is_listed(const char *text, size_t length, const char *list);
bool is_word(const struct lexeme *lexeme, const char *list);
bool is_mark(const struct lexeme *lexeme, const char *marks);

/* What closes a ( or a [, or null if nothing does before `end`. It takes time to look. */
const struct lexeme *find_closer(const struct lexeme *opener, const struct lexeme *end);

/* After pair_brackets, closer_of answers the same at once, and for a { too. */
void pair_brackets(struct lexemes *lexemes);
const struct lexeme *closer_of(const struct lexemes *lexemes, const struct lexeme *opener);

/* The next lexeme outside any brackets that this one opens. */
const struct lexeme *step_over(const struct lexemes *lexemes, const struct lexeme *lexeme);

/* Takes what stands before the next comma off a list in brackets. */
struct lexeme_range take_item(const struct lexemes *lexemes, struct lexeme_range *list);

/* A plain integer literal in decimal, as a compiler pastes it, or null. */
const char *decimal_of_literal(struct unit *unit, const struct lexeme *number);

#endif
